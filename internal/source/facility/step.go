package facility

import (
	"go/ast"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Step is one thing that a story can do to a facility. The search chooses its arguments, which
// are plain values. One of a facility's Controls gets the holder before them.
type Step struct {
	// Func makes it a plain call, which needs none of the fields below Most. Most bounds the only
	// argument of such a call, if it is set.
	Func *types.Func
	Most int64

	// Name tells it from the facility's other steps, and Label names it in a failed check.
	Name, Label     string
	Params, Results []types.Type
	// Samples are texts for its only parameter, with which a search starts.
	Samples []string
	// Presets says that it does all that the facility's Common set-up does.
	Presets bool
	// Play spells it in the function that plays stories.
	Play func(p Player, args []string) string
	// Write spells it in a test, given its *testing.T. A witness has none, so t is then empty.
	Write func(scope *literal.Scope, t string, args []string) string
	// Read returns the arguments of a call, if Write wrote it.
	Read func(call *ast.CallExpr) (args []ast.Expr, ok bool)
}

// Measure is a number that a story takes round a call. A test checks it unless it is 0.
type Measure struct {
	// Label names it in a failed check.
	Label string
	// Start is an expression to evaluate before the call. End is one for the number afterwards,
	// in which %s stands for the value of Start.
	Start, End string
	// Literal writes the number as a value of End's type.
	Literal func(scope *literal.Scope, v value.Value) string
}
