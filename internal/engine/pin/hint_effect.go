package pin

import (
	"go/ast"
	"path"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// remedies says, for each effect that no test can supply, how the code could come within reach.
var remedies = map[reason.Code]string{
	reason.Files.Code:              auditHint,
	reason.Network.Code:            auditHint,
	reason.Connection.Code:         auditHint,
	reason.Concurrency.Code:        auditHint,
	reason.OutsideFolder.Code:      "A test can choose the path if that is a parameter, a field or a package variable, or is relative.",
	reason.Exit.Code:               "A test can see an error that is returned, and leave the exit to main.",
	reason.SharedState.Code:        "A story can change state that is held in a value, if a function makes that value.",
	reason.ChangesEnvironment.Code: "A test can check settings that are returned, and leave it to the caller to put them in the environment.",
	reason.Flags.Code:              "A test can set a flag whose value is in a package variable, or pass one as an argument.",
	reason.Random.Code:             "A test can choose the numbers if they, or a seed for them, are passed in.",
}

// effectHint returns the remedy for an effect, and then where the package's own code has it.
func (t *Target) effectHint(why reason.Reason) string {
	hint, calls := remedies[why.Code], t.unsupplied()
	if at := slices.IndexFunc(calls, func(call effectCall) bool { return call.effect.Is(why) }); at >= 0 && hint != "" {
		hint += "\n" + calls[at].caller + " is stopped at " + calls[at].callee + "."
	}
	return hint
}

// effectCall is a use of something in the standard library that has an effect.
type effectCall struct {
	effect         reason.Reason
	caller, callee string
}

type effectCallsKey struct{ fn *load.Func }

// unsupplied returns those that the target can come to in its package and that its tests do not supply,
// the nearest first. They have no lines, which a cached hint would not keep up with.
func (t *Target) unsupplied() (calls []effectCall) {
	if t.summary.Effect == reason.None {
		return nil
	}
	for _, fn := range t.helpers() {
		for _, call := range load.Remember(t.scope.Prog, effectCallsKey{fn}, func() []effectCall { return t.effectCalls(fn) }) {
			if !t.Signature.World.Has(facilities.All.PartOf(call.effect)) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func (t *Target) effectCalls(fn *load.Func) (calls []effectCall) {
	for node := range ast.Preorder(fn.Decl) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		if callee := typeutil.StaticCallee(t.pkg.Info, call); callee != nil && callee.Pkg() != nil && t.scope.Prog.IsStandard(callee.Pkg()) {
			pkg, name := library.Symbol(callee)
			if effect := library.Effect(pkg, name); remedies[effect.Code] != "" {
				calls = append(calls, effectCall{effect, fn.Name, path.Base(pkg) + "." + name})
			}
		}
	}
	return calls
}
