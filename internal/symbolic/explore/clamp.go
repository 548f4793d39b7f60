package explore

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Clamps returns the shifts in a function that are equivalent by their form: the
// comparison only chooses one of its own integer operands, and the shift matters
// only where those are equal. So it is with any min or max. Nor does a shift
// matter at a value that a mask rules out. Unlike a search, this
// holds inside any loop. Unless the function is the same in every build, two of its
// constants may be equal only in this one.
func Clamps(index *instrument.Index, fn *ssa.Function, inEveryBuild bool) []border.Mutant {
	var shifts []border.Mutant
	for _, inner := range fn.AnonFuncs {
		shifts = append(shifts, Clamps(index, inner, inEveryBuild)...)
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			site, ok := index.At(instr.Pos())
			if !ok {
				continue
			}
			chooses := choosesOperand(site, instr, inEveryBuild)
			for _, s := range site.Shifts() {
				if chooses && slices.Equal(interp.FlippedGaps(site, s), []int64{0}) || inEveryBuild && isMaskedOut(site, instr, s) {
					shifts = append(shifts, s)
				}
			}
		}
	}
	return shifts
}

// isMaskedOut reports whether a comparison of x&mask with a constant is changed by a shift only
// at values with a bit that the mask lacks. So flags&4 > 0 is the same as flags&4 > 1.
func isMaskedOut(site *border.Site, instr ssa.Instruction, shift border.Mutant) bool {
	comparison, ok := instr.(*ssa.BinOp)
	if !ok || site.Form != border.Comparison || !site.Operands.IsInteger() || !site.Op.Orders() {
		return false
	}
	masked, ok := comparison.X.(*ssa.BinOp)
	if !ok || masked.Op != token.AND || !isConstant(comparison.Y) {
		return false
	}
	return slices.ContainsFunc([]ssa.Value{masked.X, masked.Y}, func(mask ssa.Value) bool {
		if !isConstant(mask) || constant.Sign(mask.(*ssa.Const).Value) < 0 {
			return false
		}
		return !slices.ContainsFunc(interp.FlippedGaps(site, shift), func(gap int64) bool {
			at := constant.BinaryOp(comparison.Y.(*ssa.Const).Value, token.ADD, constant.MakeInt64(gap))
			return constant.Sign(constant.BinaryOp(at, token.AND_NOT, mask.(*ssa.Const).Value)) == 0
		})
	})
}

func choosesOperand(site *border.Site, instr ssa.Instruction, inEveryBuild bool) bool {
	comparison, ok := instr.(*ssa.BinOp)
	if !ok || site.Form != border.Comparison || !site.Operands.IsInteger() {
		return site.Form == border.Min || site.Form == border.Max
	}
	uses := *comparison.Referrers()
	if len(uses) != 1 {
		return false
	}
	branch, ok := uses[0].(*ssa.If)
	if !ok {
		return false
	}
	then, otherwise := follow(branch.Block(), 0), follow(branch.Block(), 1)
	if then.join != otherwise.join || then.join != nil && then.from == otherwise.from {
		return false
	}
	for i, a := range then.values {
		b, x, y := otherwise.values[i], comparison.X, comparison.Y
		if !inEveryBuild && (isConstant(a) || isConstant(b)) || !same(a, b) && (!same(a, x) || !same(b, y)) && (!same(a, y) || !same(b, x)) {
			return false
		}
	}
	return true
}

func isConstant(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value != nil
}

// arm is one side of a branch that does nothing but pass values on: to the phis of
// the block that it joins, or with a nil join to the caller.
type arm struct {
	from, join *ssa.BasicBlock
	values     []ssa.Value
}

func follow(from *ssa.BasicBlock, successor int) arm {
	to := from.Succs[successor]
	last := len(to.Instrs) - 1
	if len(to.Preds) == 1 && !slices.ContainsFunc(to.Instrs[:last], func(i ssa.Instruction) bool { return lengthOf(i) == nil }) {
		switch end := to.Instrs[last].(type) {
		case *ssa.Return:
			return arm{values: end.Results}
		case *ssa.Jump:
			from, to = to, to.Succs[0]
		}
	}
	a := arm{from: from, join: to}
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			a.values = append(a.values, phi.Edges[slices.Index(to.Preds, from)])
		}
	}
	return a
}

// lengthOf returns x, given len(x) of a string or slice, and otherwise nil.
func lengthOf(instr ssa.Instruction) ssa.Value {
	call, ok := instr.(*ssa.Call)
	if !ok {
		return nil
	}
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "len" {
		switch call.Call.Args[0].Type().Underlying().(type) {
		case *types.Basic, *types.Slice:
			return call.Call.Args[0]
		}
	}
	return nil
}

// same reports whether two values are sure to be equal.
func same(a, b ssa.Value) bool {
	switch a := a.(type) {
	case *ssa.Const:
		b, ok := b.(*ssa.Const)
		return ok && types.Identical(a.Type(), b.Type()) &&
			(a.Value == b.Value || a.Value != nil && b.Value != nil && a.Value.ExactString() == b.Value.ExactString())
	case *ssa.Call:
		b, ok := b.(*ssa.Call)
		return ok && (a == b || lengthOf(a) != nil && lengthOf(a) == lengthOf(b))
	}
	return a == b
}
