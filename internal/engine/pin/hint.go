package pin

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

const (
	auditHint = "No generated test can do that. fencepost audit measures your own tests of such code."
	setupHint = "A set-up can give the variable a value for each row. Put this in a test file:\n" +
		"    func " + needs.Setup + "(t *testing.T) {\n        // assign the variable here\n    }"
)

// isBeyondSetup reports whether the variable at which a run stopped is another package's
// unexported one, or is too large.
func isBeyondSetup(why reason.Reason) bool {
	variable := why.Subject()
	dot := strings.LastIndex(variable, ".")
	return dot >= 0 && !token.IsExported(variable[dot+1:]) || why.Root().Is(reason.TooMuchMemory)
}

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
func (t *Target) hintFor(why reason.Reason) string {
	switch {
	case unit.ReadsVariable(why) && !isBeyondSetup(why):
		return setupHint
	case why.Is(reason.OwnTransport):
		return "A test can stand in for a client that has no Transport, or for a client or RoundTripper that is passed in."
	case why.Is(reason.GoroutineLeak):
		return "A story can stop it by a method such as Close, Stop or Shutdown, by a context, or by closing a channel that it passes."
	case why.Is(reason.NoSequence):
		return "A provider can make a value that it needs: a function fencepostName(t *testing.T) T in a test file.\nOr --state blind sets fields directly."
	}
	return cmp.Or(t.scope.Prog.FacilityHint(why, t.pkg), t.effectHint(why))
}
