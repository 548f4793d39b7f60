package interp

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Word is a result of type int or uint that the program goes on to test. It would be
// another number where those have 32 bits, unless it fits.
type Word struct {
	// At is the arithmetic, or the conversion from a type of fixed size.
	At   ssa.Value
	Term *term.Term
	// After is the number of decisions made before it.
	After int
}

// declaration returns the function or method whose source holds a function, or nil.
func declaration(fn *ssa.Function) types.Object {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn.Object()
}

// noteBuild records what a function that is entered takes from this build. The file of the
// function under test is no bound, since without it there is nothing to prove.
func (m *Machine) noteBuild(fn *function) {
	if m.trace.Build != "" || m.Space == nil {
		return
	}
	if bounds := m.prog.BoundsBeyond(m.Func.Pos(), declaration(fn.ssa)); len(bounds) > 0 {
		m.trace.Build = bounds[0]
	}
}

// sizing compiles an instruction so that it adds to Trace.Words, if it is one that does.
func (c *compiler) sizing(instr ssa.Value, plain expr) expr {
	if !c.fn.watched || !mayOutgrowWord(instr) || c.typeOf(instr).sort.Bits < 64 {
		return plain
	}
	m, sort := c.m, c.typeOf(instr).sort
	tested, returned := uses(instr, map[ssa.Value]bool{})
	return func(fr *frame) Value {
		v := plain(fr)
		switch fits := v.Bits == (term.Sort{Kind: sort.Kind, Bits: 32}).Wrap(v.Bits); {
		case m.Space == nil, v.Sym == nil && fits, !tested && (!returned || fr.caller == nil):
		case len(m.trace.Words) < maxDecisions:
			m.trace.Words = append(m.trace.Words, Word{instr, m.termOf(v, sort), len(m.trace.Decisions)})
		case m.trace.Build == "":
			m.trace.Build = m.prog.WordBound()
		}
		return v
	}
}

func mayOutgrowWord(instr ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp:
		return load.IsWord(instr.Type()) && (instr.Op == token.ADD || instr.Op == token.SUB || instr.Op == token.MUL || instr.Op == token.SHL)
	case *ssa.Convert:
		return load.IsWord(instr.Type()) && !load.IsWord(instr.X.Type())
	}
	return false
}

// uses reports whether a number may come to be tested, and whether it may be returned.
func uses(v ssa.Value, seen map[ssa.Value]bool) (tested, returned bool) {
	if seen[v] {
		return false, false
	}
	seen[v] = true
	for _, use := range *v.Referrers() {
		switch use := use.(type) {
		case *ssa.DebugRef:
		case *ssa.Return:
			returned = true
		case *ssa.BinOp, *ssa.UnOp, *ssa.Convert, *ssa.ChangeType, *ssa.Phi:
			laterTested, laterReturned := uses(use.(ssa.Value), seen)
			tested, returned = tested || laterTested || types.Identical(use.(ssa.Value).Type().Underlying(), types.Typ[types.Bool]), returned || laterReturned
		default:
			tested = true
		}
	}
	return tested, returned
}
