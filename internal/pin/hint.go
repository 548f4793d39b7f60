package pin

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/needs"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/stdlib"
	"github.com/fencepost-go/fencepost/internal/story"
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

// hint says what would let the job get further, if anything would.
func (j *Job) hint(pkg *program.Package) string { return hintFor(j.Entry.Reason, j.shop.Prog, pkg) }

// hintFor says what would get a function past a reason, if anything would.
func hintFor(reason string, prog *program.Program, pkg *program.Package) string {
	switch {
	case strings.HasPrefix(reason, interp.ReadsVariable) && !beyondSetup.MatchString(reason):
		return setupHint
	case reason == fruitless:
		return "A provider can make a value that it needs: a function fencepostName(t *testing.T) T in a test file.\nOr --state blind sets fields directly."
	case reason == stdlib.Clock:
		return prog.ClockHint(pkg)
	case reason == stdlib.Database, reason == stdlib.Concurrency, reason == stdlib.Files, reason == stdlib.Network:
		return auditHint
	}
	return ""
}
