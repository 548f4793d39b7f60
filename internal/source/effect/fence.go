package effect

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// fencing is what one function of the home package does by itself, and through other packages.
type fencing struct {
	fences   instrument.Fences
	unfenced value.World
	// next are the functions of the home package that it leads to.
	next []*ssa.Function
}

type fencingKey struct{ fn *ssa.Function }

// fence returns the fences that keep a call from all effects, and what none can keep it from.
func fence(prog *load.Program, home *types.Package, entry *ssa.Function, passed []types.Type) (instrument.Fences, value.World) {
	all := &fencing{fences: instrument.Fences{}, next: []*ssa.Function{entry}}
	for _, t := range passed {
		all.unfenced |= all.examine(prog, home, atlasOf(prog).methodsOf(t, calling))
	}
	seen := map[*ssa.Function]bool{}
	for i := 0; i < len(all.next); i++ {
		fn := all.next[i]
		if seen[fn] {
			continue
		}
		seen[fn] = true
		one := load.Remember(prog, fencingKey{fn}, func() *fencing { return fenceFunction(prog, home, fn) })
		all.fences.Add(one.fences)
		all.unfenced, all.next = all.unfenced|one.unfenced, append(all.next, one.next...)
	}
	return all.fences, all.unfenced
}

// examine returns what a walk reaches outside the home package. Code that runs only once
// counts wherever it is, since a fence inside it would leave its work half done.
func (f *fencing) examine(prog *load.Program, home *types.Package, start *trail) value.World {
	if len(start.steps) == 0 {
		return start.world
	}
	w := newWalker(prog, home)
	w.passOver = func(t *task) bool {
		own := t.when == calling && t.owner == home && prog.Body(t.fn) != nil
		if own {
			f.next = append(f.next, t.fn)
		}
		return own
	}
	w.follow(start)
	w.drain()
	return w.world
}

func fenceFunction(prog *load.Program, home *types.Package, fn *ssa.Function) *fencing {
	f, a, when := &fencing{fences: instrument.Fences{}}, atlasOf(prog), calling.in(prog, fn)
	if isApart(prog, fn) {
		return f
	}
	for _, block := range fn.Blocks {
		for i, instr := range block.Instrs {
			world := f.examine(prog, home, a.read(func(r *reader) { r.instruction(instr, when) }))
			switch {
			case prog.IsInPlayers(fn.Pos()):
				if callsOtherModule(prog, instr) {
					f.unfenced |= world
				}
			case prog.IsInTests(fn.Pos()):
			case load.IsHarness(fn) || fn.Syntax() == nil:
				f.unfenced |= world
			case mayStayLocked(prog, instr):
				f.fences[positionOf(block, i)] |= value.Elsewhere
			case world != 0:
				f.fences[positionOf(block, i)] |= world
			}
		}
	}
	return f
}

// callsOtherModule reports whether a player's instruction is more than its own use of
// the standard library, or of a package variable.
func callsOtherModule(prog *load.Program, instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		callee := instr.Call.StaticCallee()
		return callee != nil && (load.Owner(callee) == nil || !prog.IsStandard(load.Owner(callee)))
	case *ssa.MakeInterface:
		t := instr.X.Type()
		if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
			t = pointer.Elem()
		}
		named, ok := types.Unalias(t).(*types.Named)
		return ok && named.Obj().Pkg() != nil && !prog.IsStandard(named.Obj().Pkg()) && !prog.IsInTests(named.Obj().Pos())
	}
	return false
}

// mayStayLocked reports whether an instruction takes a lock in a package variable that a
// stop at a later fence would not release.
func mayStayLocked(prog *load.Program, instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok || !isLocking(call.Common(), "Lock") {
		return false
	}
	lock := call.Call.Args[0]
	if field, ok := lock.(*ssa.FieldAddr); ok {
		lock = field.X
	}
	if load, ok := lock.(*ssa.UnOp); ok {
		lock = load.X
	}
	_, shared := lock.(*ssa.Global)
	return shared && !isReleasedAtOnce(prog, call) && !slices.ContainsFunc(call.Block().Instrs, func(other ssa.Instruction) bool {
		deferred, ok := other.(*ssa.Defer)
		return ok && isLocking(deferred.Common(), "Unlock")
	})
}

// isReleasedAtOnce reports whether a lock is held only to look into a memo, or to add to it.
func isReleasedAtOnce(prog *load.Program, lock *ssa.Call) bool {
	rest := lock.Block().Instrs[slices.Index(lock.Block().Instrs, ssa.Instruction(lock))+1:]
	for _, instr := range rest {
		switch instr := instr.(type) {
		case *ssa.Extract, *ssa.Lookup:
		case *ssa.UnOp:
			if g, ok := instr.X.(*ssa.Global); !ok || !isMemo(prog, g) {
				return false
			}
		case *ssa.MapUpdate:
			if !slices.Contains(MemoWrites(prog, lock.Parent()), ssa.Instruction(instr)) {
				return false
			}
		case *ssa.Call:
			return isLocking(instr.Common(), "Unlock") && instr.Call.Args[0] == lock.Call.Args[0]
		default:
			return false
		}
	}
	return false
}

func isLocking(call *ssa.CallCommon, method string) bool {
	callee := call.StaticCallee()
	return callee != nil && strings.HasPrefix(callee.String(), "(*sync.") && strings.HasSuffix(callee.Name(), method)
}

// positionOf returns a place in a statement that begins before an instruction can have any
// effect. One with no position of its own takes that of a neighbour in its block, and
// failing that the function's.
func positionOf(block *ssa.BasicBlock, at int) token.Pos {
	for _, instr := range block.Instrs[at:] {
		if isPlaced(instr) {
			return instr.Pos()
		} else if _, calls := instr.(ssa.CallInstruction); calls {
			break
		}
	}
	for _, instr := range slices.Backward(block.Instrs[:at]) {
		if isPlaced(instr) {
			return instr.Pos()
		}
	}
	return block.Parent().Syntax().Pos()
}

// isPlaced reports whether an instruction's position is in the statement that runs it.
func isPlaced(instr ssa.Instruction) bool {
	switch instr.(type) {
	case ssa.CallInstruction, *ssa.Return, *ssa.Send, *ssa.Select, *ssa.Panic, *ssa.MapUpdate, *ssa.BinOp, *ssa.Store, *ssa.UnOp:
		return instr.Pos().IsValid()
	}
	return false
}
