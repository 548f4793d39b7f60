package interp

import (
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// maxDecisions bounds the decisions, and the visits, that a trace keeps.
const maxDecisions = 1500

// Trace is the record of one run.
type Trace struct {
	Outcome value.Outcome
	// Stop says why the run Stopped or Hung.
	Stop reason.Reason
	// Unsteady says that it stopped before a side effect, or at something that
	// differs between runs or processors.
	Unsteady bool
	// Fault is where, in the machine's package, a run came to a panic that only the
	// runtime or the standard library asked for.
	Fault token.Pos
	// FaultUnder is the outermost of the user's functions that was then running.
	FaultUnder *ssa.Function
	// Raised is what that function was running at a panic of any kind, which ended the run or which it recovered from.
	Raised ssa.Instruction
	// Culprits are the terms of the numbers at fault, where the length, divisor or size among
	// them came from the inputs.
	Culprits []*term.Term
	// NilPointer is the term of "is nil" for the pointer that it then followed, if any.
	NilPointer *term.Term
	// Exhausted holds the bit shifts, in that package, whose count was at least their width.
	Exhausted []token.Pos
	Overflows []Overflow
	Steps     int
	// Edges are the ways out of branches that it took in the machine's package, with a
	// decision or without.
	Edges []Edge
	// Route is a hash of the blocks that the function itself ran.
	Route uint64

	// Decisions are distinct, and in the order in which they were made.
	Decisions []Decision
	Visits    []Visit
	// Reached leaves out the sites of the form Condition.
	Reached []border.Reach
	// Seen holds the arguments of the first calls of each function in Call.Observed. Those that
	// are not observable are left empty.
	Seen map[*ssa.Function][][]value.Value
	// Symbolic is set under Call.Encoding, unless the run stopped.
	Symbolic *SymbolicOutcome
	// Extends says that it appended to an argument, whose spare capacity it would have used.
	Extends bool

	// Explanation, and whether a loop was Folded, are set under Call.Explain.
	Explanation *Explanation
	Folded      bool

	// Inexact says how a value lost its term, after which the decisions no
	// longer describe the path in full.
	Inexact reason.Reason
	// Doubt names something besides the arguments that the run depended on, or
	// did, so that it can be no part of a proof.
	Doubt reason.Reason
	// Guessed says that text was formatted in a way that may differ from Go's.
	Guessed bool
	// Unbuilt says that the run read part of an argument that is always zero.
	Unbuilt bool
	// Unordered says that it iterated over a map with several entries.
	Unordered bool
	// UnorderedStart says that it used a variable of a package whose initialiser did so.
	UnorderedStart bool
	// Unset names a package variable that it read, that is zero, and that start-up code
	// could have set.
	Unset string
	// Assigned names one that it read, and that a function of the machine's package assigns to.
	Assigned string
	// Build is something that the run rests on, and that another build could change.
	Build string
	// Words are the results that rest on the size of int, and WordInputs the inputs of that size.
	Words      []Word
	WordInputs []*term.Term
}

// Kind says what called for a decision.
type Kind uint8

// The kinds of decision.
const (
	Branch Kind = iota // the program chose
	Check              // the runtime would panic on one side
	Pin                // the interpreter needed a plain value
)

// Decision is a condition on the inputs that held on the path.
type Decision struct {
	Cond *term.Term
	Edge Edge
	Kind Kind
	// Next is set for a decision in another package than the machine's, and is shared by those
	// that were made with no branch of that package in between.
	Next *Turns
}

// IsForeign reports whether the decision was made in another package than the machine's.
func (d Decision) IsForeign() bool { return d.Next != nil }

// Turns are the first few ways out of branches that the machine's package took after a call.
type Turns []Edge

const maxTurns = 3

// Conditions returns those of some decisions.
func Conditions(decisions []Decision) []*term.Term {
	conds := make([]*term.Term, len(decisions))
	for i, d := range decisions {
		conds[i] = d.Cond
	}
	return conds
}

// Edge identifies one way out of an instruction, as called from one place in
// the machine's package. It is the same in every run.
type Edge uint64

// Other returns the other way out.
func (e Edge) Other() Edge { return e ^ 1 }

// Visit is a comparison of numbers, at least one symbolic, at a site. Where
// that rounds, X is the operand and Y the divisor or 1. Of times they are the seconds.
type Visit struct {
	Site border.ID
	X, Y *term.Term
	// After is the number of decisions made before it.
	After int
	// Listed says that a constant operand was loaded from memory, as from a table.
	Listed bool
	// near has the conditions for gaps of -1, 0 and 1, where the gap is not X-Y.
	near *[3]*term.Term
}

// decide returns the truth of cond, and makes it part of the path.
func (m *Machine) decide(kind Kind, cond Value) bool {
	if cond.Sym != nil {
		m.record(kind, cond)
	}
	return cond.Bits != 0
}

func (m *Machine) record(kind Kind, cond Value) {
	held := cond.Sym
	if cond.Bits == 0 {
		held = m.terms.Not(held)
	}
	if missing := int(held.ID) + 1 - len(m.decided); missing > 0 {
		m.decided = append(m.decided, make([]uint32, missing)...)
	}
	switch {
	case m.decided[held.ID] == m.epoch:
	case len(m.trace.Decisions) >= maxDecisions:
		m.lose(reason.TooManyDecisions)
	default:
		m.decided[held.ID] = m.epoch
		edge := Edge(mix(m.frame.place(), uint64(kind))<<1 | cond.Bits)
		m.trace.Decisions = append(m.trace.Decisions, Decision{Cond: held, Edge: edge, Kind: kind, Next: m.nextTurns()})
	}
}

// nextTurns returns those for a decision that is being made, or nil in the machine's own package.
func (m *Machine) nextTurns() *Turns {
	if m.frame == nil || m.frame.fn.home {
		return nil
	}
	if m.turns == nil || len(*m.turns) > 0 {
		m.turns = new(Turns)
	}
	return m.turns
}

func (m *Machine) turn(way Edge) {
	if m.turns != nil && len(*m.turns) < maxTurns {
		*m.turns = append(*m.turns, way)
	}
}

func mix(a, b uint64) uint64 { return (a ^ a>>29 + b) * 0x9e3779b97f4a7c15 }

// pin returns the value of an integer, and fixes it for the rest of the path.
func (m *Machine) pin(v Value) int {
	if v.Sym != nil {
		m.decide(Pin, m.binary(term.Eq, v.Sym.Sort, v, Value{Bits: v.Bits}))
	}
	return v.int()
}

func (m *Machine) lose(why reason.Reason) {
	if m.trace.Inexact == reason.None {
		m.trace.Inexact = why
	}
}

func (m *Machine) doubt(why reason.Reason) {
	if m.trace.Doubt == reason.None {
		m.trace.Doubt = why
	}
}

// settle returns a cell as a register holds it.
func (m *Machine) settle(cell Value) Value {
	if cell.Sym != unbuilt {
		return cell
	}
	if p, ok := cell.Ref.(*pending); ok {
		return m.force(p)
	}
	m.trace.Unbuilt = true
	m.lose(reason.UnbuiltInput)
	return Value{}
}
