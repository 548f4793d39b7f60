package interp

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// folding wraps the op of a branch. Under Call.Explain, the test of a linear loop then
// leaves at once, with the values of the last round as a closed form.
func (c *compiler) folding(branch *ssa.If, plain op) op {
	if !c.fn.home {
		return plain
	}
	loop := findLinearLoop(branch)
	if loop == nil {
		return plain
	}
	m, cond, x, y := c.m, c.operand(branch.Cond), c.operand(loop.test.X), c.operand(loop.test.Y)
	f := &folder{m: m, sort: c.typeOf(loop.test.X).sort, x: x, y: y, closed: loop.op.Holds(0), stay: c.edge(loop.stay), head: &c.starts[loop.head.Index]}
	if loop.op.Holds(1) {
		f.x, f.y = y, x
	}
	for _, phi := range loop.counters {
		f.counters, f.sorts = append(f.counters, c.register(phi)), append(f.sorts, c.typeOf(phi).sort)
	}
	f.at = len(c.fn.code)
	return func(fr *frame) {
		if test := fr.get(cond); m.Explain && test.Sym != nil && m.decide(Branch, test) == (loop.stay == 0) && f.fold(fr) {
			fr.regs[cond] = boolValue(loop.stay != 0)
		}
		plain(fr)
	}
}

// folder skips a loop that goes on while x < y, or where closed x <= y.
type folder struct {
	m        *Machine
	sort     term.Sort
	x, y     operand
	closed   bool
	counters []operand
	sorts    []term.Sort
	// stay starts the next round. Head is the loop's first op, and at that of its test.
	stay op
	head *int
	at   int
}

// fold runs one round to learn each counter's step, and reports whether the gap closes steadily.
func (f *folder) fold(fr *frame) bool {
	m, trace, reachAt, first := f.m, f.m.trace, f.m.reachAt, slices.Clone(fr.regs)
	m.trace, m.reachAt = &Trace{}, make([]int32, len(reachAt))
	defer func() {
		lost := m.trace.Inexact
		m.trace, m.reachAt, fr.pc = trace, reachAt, f.at+1
		m.lose(lost)
	}()
	toTest := func() {
		for fr.pc != f.at {
			fr.pc++
			fr.fn.code[fr.pc-1](fr)
		}
	}
	sub := func(a, b Value) Value { return m.binary(term.Sub, f.sort, a, b) }
	x, y := fr.get(f.x), fr.get(f.y)
	f.stay(fr)
	toTest()
	pace := sub(sub(fr.get(f.x), x), sub(fr.get(f.y), y))
	if pace.Sym != nil || int64(term.Sort{Kind: term.KindInt, Bits: f.sort.Bits}.Wrap(pace.Bits)) <= 0 {
		copy(fr.regs, first)
		return false
	}
	// The gap between two narrow integers can be too wide for their type.
	wide := f.sort
	if wide.Bits < 64 {
		wide = term.Int64
	}
	gap := m.binary(term.Sub, wide, m.cast(f.sort, wide, y), m.cast(f.sort, wide, x))
	if !f.closed {
		gap = m.binary(term.Sub, wide, gap, intValue(1))
	}
	rounds := m.binary(term.Add, wide, m.binary(term.Div, wide, gap, pace), intValue(1))
	for i, counter := range f.counters {
		sort := f.sorts[i]
		step := m.binary(term.Sub, sort, fr.regs[counter], first[counter])
		fr.regs[counter] = m.binary(term.Add, sort, first[counter], m.binary(term.Mul, sort, m.cast(wide, sort, rounds), step))
	}
	fr.pc = *f.head
	toTest()
	if trace.Folded = true; trace.Doubt == reason.None {
		trace.Doubt = reason.FoldedLoop
	}
	return true
}

// linearLoop is a ring of blocks with one way out, which only adds to some integers amounts
// that are the same in every round.
type linearLoop struct {
	blocks   []*ssa.BasicBlock
	head     *ssa.BasicBlock
	counters []*ssa.Phi
	test     *ssa.BinOp
	// stay is the successor of the test that is in the loop, and op holds while it goes there.
	stay int
	op   border.Op
}

// maxLoopBlocks is the most that a loop with no branch in it has: its test, body and step.
const maxLoopBlocks = 4

func findLinearLoop(branch *ssa.If) *linearLoop {
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || !comparisons[test.Op].Orders() || !isWhole(test.X) {
		return nil
	}
	for stay, next := range branch.Block().Succs {
		l := &linearLoop{blocks: []*ssa.BasicBlock{branch.Block()}, test: test, stay: stay, op: comparisons[test.Op]}
		for ; next != branch.Block() && len(next.Succs) == 1 && len(l.blocks) < maxLoopBlocks; next = next.Succs[0] {
			l.blocks = append(l.blocks, next)
		}
		if stay == 1 {
			l.op = l.op.Opposite()
		}
		if next == branch.Block() && l.holds(test) && l.isLinear() {
			return l
		}
	}
	return nil
}

func (l *linearLoop) holds(v ssa.Value) bool {
	instr, ok := v.(ssa.Instruction)
	return ok && slices.Contains(l.blocks, instr.Block())
}

func (l *linearLoop) isLinear() bool {
	for _, block := range l.blocks {
		if len(block.Preds) > 1 {
			if l.head != nil {
				return false
			}
			l.head = block
		}
		for _, instr := range block.Instrs {
			if phi, ok := instr.(*ssa.Phi); ok {
				l.counters = append(l.counters, phi)
			}
			if !l.allows(instr) {
				return false
			}
		}
	}
	return l.head != nil && l.isAffine(l.test.X) && l.isAffine(l.test.Y)
}

func (l *linearLoop) allows(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.If, *ssa.Jump, *ssa.DebugRef:
		return true
	case *ssa.Phi:
		back := slices.IndexFunc(instr.Block().Preds, func(b *ssa.BasicBlock) bool { return slices.Contains(l.blocks, b) })
		return isWhole(instr) && l.steps(instr.Edges[back], instr)
	case ssa.Value:
		return instr == l.test || l.isAffine(instr)
	}
	return false
}

// steps reports whether a value is a counter plus something steady.
func (l *linearLoop) steps(v ssa.Value, counter *ssa.Phi) bool {
	sum, ok := v.(*ssa.BinOp)
	return v == counter || ok && ((sum.Op == token.ADD || sum.Op == token.SUB) && l.steps(sum.X, counter) && l.isSteady(sum.Y) ||
		sum.Op == token.ADD && l.isSteady(sum.X) && l.steps(sum.Y, counter))
}

func isPlainArithmetic(op token.Token) bool {
	return op == token.ADD || op == token.SUB || op == token.MUL
}

// isSteady reports whether a value is the same in every round, and cannot panic.
func (l *linearLoop) isSteady(v ssa.Value) bool {
	if !l.holds(v) {
		return true
	}
	switch v := v.(type) {
	case *ssa.BinOp:
		return isWhole(v) && isPlainArithmetic(v.Op) && l.isSteady(v.X) && l.isSteady(v.Y)
	case *ssa.Convert:
		return isWhole(v) && isWhole(v.X) && l.isSteady(v.X)
	case *ssa.Call:
		builtin, ok := v.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == "len" && !l.holds(v.Call.Args[0])
	}
	return false
}

// isAffine reports whether a value changes by the same amount in every round.
func (l *linearLoop) isAffine(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Phi:
		return true
	case *ssa.BinOp:
		if isWhole(v) && isPlainArithmetic(v.Op) && l.holds(v) {
			return l.isAffine(v.X) && l.isAffine(v.Y) && (v.Op != token.MUL || l.isSteady(v.X) || l.isSteady(v.Y))
		}
	}
	return l.isSteady(v)
}

func isWhole(v ssa.Value) bool {
	basic, ok := v.Type().Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}
