package pin

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	auditHint = "No generated test can do that. fencepost audit measures your own tests of such code."
	setupHint = "A set-up can give the variable a value for each row. Put this in a test file:\n" +
		"    func " + needs.Setup + "(t *testing.T) {\n        // assign the variable here\n    }"
)

// beyondSetup matches a reason that names another package's unexported variable, or one that is too large.
var beyondSetup = regexp.MustCompile(`^[^,]+, \S+\.[^\p{Lu}.]\w*,| allocates too much$`)

// providerHint says how to supply a type.
func providerHint(t types.Type, home *types.Package) string {
	if _, isChannel := t.Underlying().(*types.Chan); isChannel || strings.Contains(t.String(), "database/sql.") {
		return auditHint
	}
	name := "Value"
	if named := story.NamedOf(t); named != nil {
		name = literal.Capital(named.Obj().Name())
	}
	typ := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == home {
			return ""
		}
		return pkg.Name()
	})
	return fmt.Sprintf("A provider can make one. Put this in a test file:\n"+
		"    func fencepost%s(t *testing.T) %s {\n        var v %[2]s // build it here\n        return v\n    }", name, typ)
}

// hintFor says what would get a function past a reason, if anything would.
func (t *Target) hintFor(reason string) string {
	switch {
	case strings.HasPrefix(reason, interp.ReadsVariable) && !beyondSetup.MatchString(reason):
		return setupHint
	case reason == unit.Fruitless:
		return "A provider can make a value that it needs: a function fencepostName(t *testing.T) T in a test file.\nOr --state blind sets fields directly."
	case reason == library.Clock:
		return t.scope.Prog.ClockHint(t.pkg)
	case reason == library.Database, reason == library.Concurrency, reason == library.Files, reason == library.Network:
		return auditHint
	}
	return ""
}
