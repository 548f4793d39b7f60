package effect

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// IsStopwatch reports whether a call reads the clock only to print what it read.
func IsStopwatch(call *ssa.Call) bool {
	callee := call.Call.StaticCallee()
	return callee != nil && (callee.Name() == "Now" || callee.Name() == "Since") &&
		callee.String() == "time."+callee.Name() && onlyPrinted(call, map[ssa.Value]bool{})
}

// timing matches the functions that make one reading of the clock from another.
var timing = regexp.MustCompile(`^(time\.Since|\(time\.Time\)\.(Sub|UTC|Unix\w*)|\(time\.Duration\)\.\w+)$`)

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
			return !passesOn(use.Common()) || use.Value() != nil && !onlyPrinted(use.Value(), seen)
		}
		return true
	})
}

// passesOn reports whether a call shows its arguments only in its result or a log.
func passesOn(call *ssa.CallCommon) bool {
	callee := call.StaticCallee()
	if callee == nil || load.Owner(callee) == nil {
		return false
	}
	return timing.MatchString(callee.String()) || strings.HasPrefix(callee.String(), "fmt.Fprint") && isConsole(call.Args[0]) ||
		library.Logs(load.Owner(callee).Path(), load.NameOf(callee)) && !strings.HasPrefix(callee.Name(), "Panic")
}
