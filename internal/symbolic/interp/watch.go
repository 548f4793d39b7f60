package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Watcher follows a run through the user's code, and may steer it.
type Watcher interface {
	// Enter hears of each block, and of how many decisions came before it.
	Enter(block *ssa.BasicBlock, decisions int)
	// Decide hears of each condition, and says how it is to go. Only a run with no
	// Space may be steered, since its decisions would no longer describe a path.
	Decide(condition ssa.Instruction, holds bool) bool
}

// IsCondition reports whether an instruction is a comparison in the source, or a branch on
// some other boolean.
func IsCondition(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		_, compares := comparisons[instr.Op]
		return compares && instr.Pos().IsValid()
	case *ssa.If:
		switch cond := instr.Cond.(type) {
		case *ssa.BinOp:
		case *ssa.Phi:
			return cond.Comment != "&&" && cond.Comment != "||"
		case *ssa.Extract:
			_, ranges := cond.Tuple.(*ssa.Next)
			return !ranges
		default:
			return true
		}
	}
	return false
}

func (m *Machine) watch(fn *function, block *ssa.BasicBlock) {
	if m.Watcher != nil && fn.watched {
		m.Watcher.Enter(block, len(m.trace.Decisions))
	}
}

// steered lets a Watcher hear of a value, if it is a condition.
func (c *compiler) steered(v ssa.Value, compute expr) expr {
	m, instr := c.m, v.(ssa.Instruction)
	if !c.fn.watched || !IsCondition(instr) {
		return compute
	}
	return func(fr *frame) Value {
		result := compute(fr)
		if m.Watcher != nil {
			result.Bits = term.Truth(m.Watcher.Decide(instr, result.Bits != 0))
		}
		return result
	}
}
