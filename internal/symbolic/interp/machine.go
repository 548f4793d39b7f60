// Package interp runs SSA on concrete values that carry terms.
//
// Every value has a concrete part, so a run always follows one real path. What
// depends on the inputs also has a term, and each choice that such a term
// settles becomes a [Decision] of the run's [Trace]. The decisions of an exact
// trace describe its path in full: every input that satisfies them runs the same
// instructions on the same addresses. Where an operation needs a plain number,
// such as the offset of a slice, the number is pinned by a decision, which a
// search can turn round like any other. Where not even that will do, the run
// goes on concretely and the trace is marked inexact.
//
// Memory is flat and untyped: an object is a row of cells, one for each number,
// string, pointer and so on inside it, and the zero cell is every type's zero.
// Each function is compiled once into closures over numbered registers.
//
// Besides its plain outcome, a run can give a [SymbolicOutcome], which holds for the whole of
// its path. Every proof that two runs end alike rests on those.
//
// The interpreter performs no I/O. It runs the standard library's own source,
// down to a floor that is either written in Go, in package standin, or built in.
// A call to anything else stops the run. The target's own panics travel as a
// *targetPanic and the interpreter's stops as a halt, so neither is taken for
// the other.
package interp

import (
	_ "embed"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// StandIns is the source that load.Config needs for the interpreter.
//
//go:embed standin/standin.go
var StandIns string

const (
	// maxDepth bounds nested calls.
	maxDepth = 2000
	// maxCells bounds one allocation.
	maxCells = 1 << 20
	// maxNewTerms bounds the terms that one run may add.
	maxNewTerms = 30_000
)

// Machine runs the functions of one package. Each run starts from the same
// state, whatever ran before. It is not safe for concurrent use.
type Machine struct {
	prog *load.Program
	home *load.Package
	// constant holds the variables of home on which a proof may rest.
	constant map[*types.Var]bool

	types     typeutil.Map
	functions map[*ssa.Function]*function
	globals   map[*ssa.Global]*object
	started   map[*ssa.Package]bool
	undo      []func()
	// startOrder is the Order of initialisers. Unordered holds the packages in whose variables it may show.
	startOrder int
	unordered  map[*ssa.Package]bool
	// restarted are the machines with each other startOrder, once they are needed.
	restarted []*Machine
	// interned points to each value that unique.Make was given.
	interned []boxed

	// lookups and decided are caches for the terms of one space.
	space   *input.Space
	lookups map[lookup]*term.Term
	decided []uint32
	epoch   uint32

	run
}

// run is the state that each call starts afresh.
type run struct {
	Call
	terms     *term.Builder
	termLimit uint32
	trace     *Trace
	// turns are those of the latest decision in another package.
	turns *Turns
	// reachAt gives the place of each site in trace.Reached, plus 1.
	reachAt []int32
	fuel    int
	frame   *frame
	// operands is a stack of the arguments of calls under way.
	operands []Value
	// lifetime is that of the objects now being made.
	lifetime lifetime
	// recovered is the last panic that was, which keeps its place if it is raised again.
	recovered *targetPanic
	// once counts the calls of Do under way, on a sync.Once that outlasts the run.
	once int
	// locks counts the readers of each mutex, and is negative for a writer.
	locks map[address]int
	// lockChanges holds each taking and release of a lock, AcrossRuns.
	lockChanges []lockChange
	// synchronised holds the mutexes that have been taken, and the variables used atomically.
	synchronised []address
	// filled holds the pools that the user's code has put something in.
	filled []address
	// given holds the pointers, slices and maps in the arguments, AcrossRuns.
	given []boxed
	// overlaps says that two of the arguments could share memory.
	overlaps bool
	// history is kept AcrossVersions.
	history *history
	world
}

// New returns a machine for a package, given the result of effect.Constants.
func New(prog *load.Program, home *load.Package, constant map[*types.Var]bool) *Machine {
	return &Machine{
		prog: prog, home: home, constant: constant,
		functions: map[*ssa.Function]*function{}, globals: map[*ssa.Global]*object{}, started: map[*ssa.Package]bool{},
		unordered: map[*ssa.Package]bool{},
	}
}

// Restarted returns machines like this one, whose initialisers take maps in each other order.
func (m *Machine) Restarted() []*Machine {
	for order := len(m.restarted) + 1; order < Orders; order++ {
		other := New(m.prog, m.home, m.constant)
		other.startOrder, m.restarted = order, append(m.restarted, other)
	}
	return m.restarted
}

// Distrust makes a run stop where it reads one of the package's variables.
func (m *Machine) Distrust(names map[string]bool, why reason.Reason) {
	m.begin(Call{})
	for name := range names {
		if g := m.home.SSA.Var(name); g != nil {
			m.start(m.home.SSA)
			m.global(g).unknown = refusal(why)
		}
	}
}

// Call is a request to run a function.
type Call struct {
	Func      *ssa.Function
	Signature *value.Signature
	Args      []value.Value
	// Space gives the arguments their variables. Without one, the run is concrete.
	Space *input.Space
	// Mutant is applied at each visit to its site. With a Space it must be one of
	// the site's Mutants, and move its border.
	Mutant border.Mutant
	// Fuel is the number of instructions after which the call is Hung.
	Fuel int
	// Fused rounds floats as another processor might: it fuses multiply-adds, and
	// moves the last digit of what package math only approximates.
	Fused bool
	// Order picks the order in which maps are iterated, from 0 to Orders-1.
	Order int
	// Explain needs a Space. It asks for Trace.Explanation, and for fewer paths that are
	// easier to read: linear loops are folded, and strings compared whole.
	Explain bool
	// Overflows asks for Trace.Overflows, and makes each chance of one a decision.
	Overflows bool
	// Encoding, with a Space, asks for Trace.Symbolic.
	Encoding Encoding
	// Watcher, where set, follows the user's code.
	Watcher Watcher
	// Observed gives the parameters of the functions whose calls are to be in Trace.Seen.
	Observed map[*ssa.Function][]value.Shape
}

// Run makes a call.
func (m *Machine) Run(call Call) *Trace {
	m.begin(call)
	defer m.rollBack()
	trace := m.trace
	if stop := m.attempt(m.execute); stop != nil {
		trace.Outcome, trace.Stop, trace.Unsteady = value.Outcome{End: stop.end}, stop.why, stop.unsteady
	}
	trace.Steps = call.Fuel - m.fuel
	return trace
}

func (m *Machine) begin(call Call) {
	reachAt := m.reachAt
	if reachAt == nil {
		reachAt = make([]int32, len(m.home.Sites.Sites))
	}
	clear(reachAt)
	m.run = run{Call: call, trace: &Trace{}, fuel: call.Fuel, reachAt: reachAt, operands: m.operands[:0]}
	if call.Space == nil {
		return
	}
	if call.Space != m.space {
		m.space, m.lookups = call.Space, map[lookup]*term.Term{}
	}
	m.terms = call.Space.Terms
	m.termLimit = uint32(m.terms.Len() + maxNewTerms)
}

func (m *Machine) execute() {
	m.start(m.home.SSA)
	m.epoch++
	args := m.arguments()
	var result Value
	p := m.catch(func() { result = m.collect(m.call(m.function(m.Func), args, nil)) })
	m.checkLocks()
	if m.Watcher = nil; m.Encoding.Scope != 0 {
		m.trace.Symbolic = m.encodeOutcome(args, result, p)
	}
	// What follows only reads the outcome, and is no part of the path.
	trace := m.trace
	m.trace, m.Mutant = &Trace{}, border.Mutant{}
	clear(m.reachAt)
	if m.Explain {
		trace.Explanation = m.explain(args, result, p)
	}
	if m.catch(func() { trace.Outcome = m.outcome(args, result, p) }) != nil {
		m.halt(reason.ResultPanics)
	}
	trace.Guessed = trace.Guessed || m.trace.Guessed
	if p != nil {
		trace.Raised = p.under
	}
	if p != nil && (p.fault || p.foreign) {
		if trace.Fault = p.position; p.under != nil {
			trace.FaultUnder = p.under.Parent()
		}
		for _, operand := range p.operands {
			if operand.Sym != nil && p.operands[len(p.operands)-1].Sym != nil {
				trace.Culprits = append(trace.Culprits, operand.Sym)
			}
		}
	}
}

func (m *Machine) rollBack() {
	for _, undo := range slices.Backward(m.undo) {
		undo()
	}
	m.undo = m.undo[:0]
}

// halt ends a run that the interpreter cannot finish.
type halt struct {
	end      value.End
	why      reason.Reason
	unsteady bool
}

var endless = &halt{end: value.Hung, why: reason.Endless}

// limit is a halt at something that only the interpreter cannot do.
func limit(why reason.Reason) *halt { return &halt{end: value.Stopped, why: why} }

// refusal is a halt at something that no test should do, or depend on.
func refusal(why reason.Reason) *halt { return &halt{end: value.Stopped, why: why, unsteady: true} }

func (m *Machine) halt(why reason.Reason) { panic(limit(why)) }

// attempt runs f, and returns the halt that ended it, if any.
func (m *Machine) attempt(f func()) *halt { return intercept[halt](m, f) }

func (m *Machine) spend(steps int) {
	if m.fuel -= steps; m.fuel < 0 {
		panic(endless)
	}
}
