package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Overflow is integer arithmetic, in the machine's package, that wrapped round.
type Overflow struct {
	Op *ssa.BinOp
	// After is the number of decisions made by then.
	After int
}

// watching compiles an operation so that a run can ask whether it overflows.
func (c *compiler) watching(instr *ssa.BinOp, op term.Op, plain expr) expr {
	sort := c.typeOf(instr).sort
	if !c.fn.home || !sort.IsInteger() || !instr.Pos().IsValid() || load.IsHarness(c.fn.ssa) || op != term.Add && op != term.Sub && op != term.Mul {
		return plain
	}
	m, x, y := c.m, c.operand(instr.X), c.operand(instr.Y)
	return func(fr *frame) Value {
		result := plain(fr)
		if m.Overflows && m.decide(Check, m.wraps(op, sort, fr.get(x), fr.get(y), result)) &&
			!slices.ContainsFunc(m.trace.Overflows, func(o Overflow) bool { return o.Op == instr }) {
			m.trace.Overflows = append(m.trace.Overflows, Overflow{instr, len(m.trace.Decisions)})
		}
		return result
	}
}

// wraps returns whether a result differs from the true one.
func (m *Machine) wraps(op term.Op, sort term.Sort, x, y, result Value) Value {
	less := func(a, b Value) Value { return m.binary(term.Lt, sort, a, b) }
	equal := func(a, b Value) Value { return m.binary(term.Eq, sort, a, b) }
	differ := func(a, b Value) Value { return m.not(m.binary(term.Eq, term.Bool, a, b)) }
	or := func(a, b Value) Value { return m.binary(term.Or, term.Bool, a, b) }
	if op != term.Sub && x.Sym == nil {
		x, y = y, x
	}
	least, greatest, minusOne := Value{Bits: sort.Min()}, Value{Bits: sort.Max()}, Value{Bits: sort.Wrap(^uint64(0))}
	switch {
	case op == term.Add:
		return differ(less(result, x), less(y, Value{}))
	case op == term.Sub:
		return differ(less(x, result), less(y, Value{}))
	case y.Sym == nil && less(Value{}, y).Bits != 0:
		return or(less(x, m.binary(term.Div, sort, least, y)), less(m.binary(term.Div, sort, greatest, y), x))
	}
	lost := m.and(m.not(equal(y, Value{})), m.not(equal(m.binary(term.Div, sort, result, y), x)))
	if sort.Kind == term.KindUint {
		return lost
	}
	return or(lost, m.and(equal(x, least), equal(y, minusOne)))
}
