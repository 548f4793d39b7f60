package load

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Callable is how to run a function.
type Callable struct {
	// Body is the function itself, or its instance.
	Body *ssa.Function
	// Entry is what to interpret: Body, or a harness with the same parameters.
	Entry *ssa.Function
	// Native is what to call in the native build.
	Native *types.Func
}

// IsHarness reports whether a function is, or is within, one that fencepost added.
func IsHarness(fn *ssa.Function) bool { return strings.HasPrefix(NameOf(fn), input.HarnessStem) }

// IsPlayer reports whether a function plays the steps of a story.
func IsPlayer(fn *ssa.Function) bool { return IsHarness(fn) && strings.Contains(fn.Name(), "Story") }

// Callable returns how to run a function that has an Object, under its assume
// directives and on request its ensure directives.
func (pkg *Package) Callable(fn *Func, ensure bool) Callable {
	pkg.Build()
	if fn.harness == "" {
		body := pkg.SSA.Prog.FuncValue(fn.Object)
		return Callable{body, body, fn.Object}
	}
	harness := pkg.SSA.Func(fn.harness + "Call")
	var c Callable
	for _, instr := range harness.Blocks[0].Instrs {
		if call, ok := instr.(*ssa.Call); ok {
			c.Body = call.Call.StaticCallee()
		}
	}
	switch c.Entry = c.Body; {
	case ensure && len(fn.Ensures) > 0:
		harness = pkg.SSA.Func(fn.harness + ensuring)
		c.Entry = harness
	case len(fn.Assumes) > 0:
		harness = pkg.SSA.Func(fn.harness + assuming)
		c.Entry = harness
	}
	c.Native = harness.Object().(*types.Func)
	return c
}
