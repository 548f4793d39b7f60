package effect

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// IsStopwatch reports whether a call reads the clock only to print what it read.
func IsStopwatch(call *ssa.Call) bool {
	return calls(call, library.Stopwatch) && onlyPrinted(call, map[ssa.Value]bool{})
}

// onlyPrinted reports whether a value, or what a local variable holds, goes nowhere
// but to the console or a log.
func onlyPrinted(v ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.MakeInterface, *ssa.Convert, *ssa.UnOp, *ssa.Slice, *ssa.Extract:
			return !onlyPrinted(use.(ssa.Value), seen)
		case *ssa.IndexAddr:
			return use.X != v || !onlyPrinted(use, seen)
		case *ssa.Store:
			variable := use.Addr
			if element, ok := variable.(*ssa.IndexAddr); ok {
				variable = element.X
			}
			_, local := variable.(*ssa.Alloc)
			return use.Val == v && (!local || !onlyPrinted(variable, seen))
		case *ssa.MakeClosure:
			return !onlyPrinted(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, v)], seen)
		case ssa.CallInstruction:
			return !passesOn(use) || use.Value() != nil && !onlyPrinted(use.Value(), seen)
		}
		return true
	})
}

// passesOn reports whether a call shows its arguments only in its result or a log.
func passesOn(call ssa.CallInstruction) bool {
	path, name := load.SymbolOf(call.Common().StaticCallee())
	return library.Elapsed.Covers(path, name) || path == "fmt" && strings.HasPrefix(name, "Fprint") && isConsole(call.Common().Args[0]) ||
		library.Logs.Covers(path, name) && !strings.Contains(name, "Panic")
}
