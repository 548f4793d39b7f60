package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// mayExceedLength reports whether a slice expression could take in spare capacity.
func mayExceedLength(slice *ssa.Slice) bool {
	if _, isSlice := slice.X.Type().Underlying().(*types.Slice); !isSlice || slice.High == nil {
		return false
	}
	high, by := offset(slice.High)
	if n, ok := number(slice.High); ok && n == 0 || by <= 0 && isLengthOf(high, slice.X) {
		return false
	}
	// Whatever a library finds in a slice lies within it.
	if call, ok := high.(*ssa.Call); ok && by <= 0 && slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool {
		return builtin(call.Common()) == "min" && isLengthOf(arg, slice.X) || builtin(call.Common()) == "" && isSame(arg, slice.X) && call.Call.StaticCallee() != nil && load.Owner(call.Call.StaticCallee()) != load.Owner(slice.Parent())
	}) {
		return false
	}
	for block := slice.Block(); block.Idom() != nil; block = block.Idom() {
		if branch, ok := block.Idom().Instrs[len(block.Idom().Instrs)-1].(*ssa.If); ok && len(block.Preds) == 1 && ensuresWithin(branch, block == block.Idom().Succs[0], slice) {
			return false
		}
	}
	return true
}

var (
	negations = map[token.Token]token.Token{token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS}
	slack     = map[token.Token]int64{token.LSS: 1, token.GTR: 1}
)

// ensuresWithin reports whether one way out of a branch puts the end of a slice expression within the length.
func ensuresWithin(branch *ssa.If, holds bool, slice *ssa.Slice) bool {
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || negations[test.Op] == token.ILLEGAL {
		return false
	}
	op, less, greater := test.Op, test.X, test.Y
	if !holds {
		op = negations[op]
	}
	if op == token.GTR || op == token.GEQ {
		less, greater = greater, less
	}
	high, by := offset(slice.High)
	least, isLeast := number(less)
	end, isEnd := number(slice.High)
	return isLengthOf(greater, slice.X) && (isLeast && isEnd && end <= least+slack[op] || isSame(less, slice.High) || isSame(less, high) && by <= slack[op])
}

func isLengthOf(v, slice ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	return ok && builtin(call.Common()) == "len" && isSame(call.Call.Args[0], slice)
}
