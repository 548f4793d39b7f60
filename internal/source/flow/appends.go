package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// appendedTo returns the argument whose spare capacity a call may fill, or nil. The call may
// be of append, or of a function that does so for it.
func appendedTo(call *ssa.Call, hops int) ssa.Value {
	args, callee := call.Call.Args, call.Call.StaticCallee()
	if builtin(call.Common()) == "append" {
		return args[0]
	}
	if callee == nil || hops == maxHops/2 {
		return nil
	}
	if callee.Origin() != nil {
		callee = callee.Origin()
	}
	isOwn := load.Owner(callee) == load.Owner(call.Parent())
	for i, arg := range args {
		if _, isSlice := arg.Type().Underlying().(*types.Slice); !isSlice {
			continue
		}
		if isOwn && i < len(callee.Params) && isExtended(callee.Params[i], hops+1) || !isOwn && isAppender(callee) {
			return arg
		}
	}
	return nil
}

// isAppender goes by the usual names, for a function of another package.
func isAppender(fn *ssa.Function) bool {
	return strings.Contains(fn.Name(), "Append") || library.Appends.Covers(load.SymbolOf(fn))
}

// isExtended reports whether a slice, or a part of it that keeps its capacity, is appended to.
func isExtended(v ssa.Value, hops int) bool {
	return hops <= maxHops/2 && slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.Call:
			return appendedTo(use, hops) == v
		case *ssa.Slice:
			return use.Max == nil && isExtended(use, hops+1)
		case *ssa.Phi:
			return isExtended(use, hops+1)
		}
		return false
	})
}

// outlives reports whether a slice is still used after a call has appended to it. Whether it then
// shares memory with the result depends on its capacity.
func outlives(slice ssa.Value, call *ssa.Call) bool {
	for instr := range Instructions([]*ssa.Function{call.Parent()}) {
		var used ssa.Value
		switch instr := instr.(type) {
		case *ssa.IndexAddr:
			used = instr.X
		case *ssa.Call:
			if used = appendedTo(instr, 0); builtin(instr.Common()) == "copy" {
				used = instr.Call.Args[0]
			}
		}
		if _, isNil := used.(*ssa.Const); used != nil && !isNil && isSame(used, slice) && follows(instr, call, used) {
			return true
		}
	}
	return false
}

// follows reports whether one instruction can run after another, while a value stays what it was.
func follows(later, earlier ssa.Instruction, v ssa.Value) bool {
	made, _ := v.(ssa.Instruction)
	seen := map[*ssa.BasicBlock]bool{}
	var search func(block *ssa.BasicBlock, from int) bool
	search = func(block *ssa.BasicBlock, from int) bool {
		for _, instr := range block.Instrs[from:] {
			if instr == later || instr == made {
				return instr == later
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			first := !seen[next]
			seen[next] = true
			return first && search(next, 0)
		})
	}
	return search(earlier.Block(), slices.Index(earlier.Block().Instrs, earlier)+1)
}

// isForked reports whether an append is to a field, and its result goes elsewhere.
func isForked(call *ssa.Call) bool {
	field := loadedField(appendedTo(call, 0), 0)
	return field != nil && !isStoredIn(call, field, 0)
}

// isStoredIn reports whether a slice is put in a field, perhaps after more appends.
func isStoredIn(v ssa.Value, field *types.Var, hops int) bool {
	return hops < maxHops && slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.Store:
			if address, ok := use.Addr.(*ssa.FieldAddr); ok {
				// The field of a copy is another one.
				_, isCopy := address.X.(*ssa.Alloc)
				return selected(address) == field && (!isCopy || !isCopied(address.X, v))
			}
		case *ssa.Phi, *ssa.Slice, *ssa.Call, *ssa.Extract:
			return isStoredIn(use.(ssa.Value), field, hops+1)
		}
		return false
	})
}

// isCopied reports whether a new struct takes over a slice of another: it is assigned as a
// whole, or the append to its field does not read that field.
func isCopied(made, appended ssa.Value) bool {
	reads := false
	for _, use := range *made.Referrers() {
		if store, ok := use.(*ssa.Store); ok && store.Addr == made {
			return true
		}
		if address, ok := use.(*ssa.FieldAddr); ok && types.Identical(address.Type(), types.NewPointer(appended.Type())) {
			reads = reads || slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool { _, ok := use.(*ssa.UnOp); return ok })
		}
	}
	return !reads
}
