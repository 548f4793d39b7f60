// Package explore searches the paths of a function, and the borders on them.
//
// Each run of the interpreter adds its decisions to a tree. A node is closed once
// the solver shows that its children leave nothing out, and until then it waits
// in the frontier. The frontier has a queue for each way out of each instruction,
// and serves the one that was tried least, unreached ones sooner, so that a loop
// cannot starve the code after it.
//
// Wherever a path visits a border with a shift that is not yet caught, another
// tree is rooted: that of the inputs for which the shift decides this visit the
// other way. Its paths are those of the shifted and the plain run together, and
// end by asking for different outcomes. Searching it moves along the border until
// the two sides compute different things, which defeats coincidental correctness.
// If every such tree closes, and the first one too, the shift is equivalent.
//
// A proof needs every run to be exact and every open question to be answered
// unsat, with no bound on lengths. It must also hold in any build, so no run may rest on
// the system, the build tags, the linker or the size of int. Budgets count steps, so results are reproducible.
package explore

import (
	"cmp"
	"context"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// budget is the work for one function, in steps of the interpreter and solver.
	budget = 16_000_000
	// patience is how much of it may pass with nothing new.
	patience = budget / 4
	// runFuel bounds one run.
	runFuel = 150_000
	// maxRoutes bounds Result.Routes.
	maxRoutes = 64
	// MaxLength is the length up to which strings, slices and maps are explored
	// in full. Longer ones are made only to reach something new.
	MaxLength = 16
)

// Target is a function, and the means to explore it.
type Target struct {
	Machine   *interp.Machine
	Func      *ssa.Function
	Signature *value.Signature
	// Sites are those of the whole package, by ID.
	Sites []border.Site
	// Solver also gives the effort, which multiplies the budget.
	Solver solve.Options
	// Overflows counts integer overflow as a fault.
	Overflows bool
	// Hasty wants only the catches, and gives up on them far sooner.
	Hasty bool
	// Seeds are inputs to try first.
	Seeds [][]value.Value
	// Excuses, where set, says which faults to pass over.
	Excuses func(Evidence) bool
}

// Result is what a search found.
type Result struct {
	// Inputs are those that did something new, with assertable outcomes.
	Inputs [][]value.Value
	// Routes has an input for each of the first ways through the function's own blocks.
	Routes [][]value.Value
	Faults []Fault
	// Partial says why some path within MaxLength was not explored exactly, and is
	// empty if all were.
	Partial string
	// NeverEnds says that every run stopped before its end.
	NeverEnds bool
	// Stop says why the first run to stop did.
	Stop string
	// Limited says that a run stopped at something that only the interpreter cannot do.
	Limited bool
	// Unset names a package variable that a run read, and that start-up code would have set.
	Unset string
	// Assigned names one that a run read, and that the package's own code assigns to.
	Assigned string
	// SharesState says that a run stopped at a change to a package variable.
	SharesState bool
	// Reached holds the sites that some run visited.
	Reached map[border.ID]bool
	// Exhaustive says that no input at all reaches any other site.
	Exhaustive bool
	// Equivalent holds the shifts that change no outcome, for any input.
	Equivalent map[border.Shift]bool
}

// explorer is one search.
type explorer struct {
	Target
	ctx    context.Context
	space  *input.Space
	solver *solve.Solver
	result Result

	paths    *tree
	root     *node
	frontier frontier
	// quests lists the shifts by site.
	quests map[border.ID][]*quest
	open   int
	seen   novelty
	words  Words
	// spent is the work so far, and advanced what it was at the last discovery.
	spent, advanced int64
	// walk is set where the paths are not those of the Target.
	walk *walker
}

func newExplorer(ctx context.Context, target Target) *explorer {
	space := input.NewSpace(target.Signature.Params)
	e := &explorer{
		Target: target, ctx: ctx, space: space, solver: solve.New(space.Terms, target.Solver),
		paths: &tree{}, quests: map[border.ID][]*quest{}, seen: newNovelty(),
		result: Result{NeverEnds: true, Reached: map[border.ID]bool{}, Equivalent: map[border.Shift]bool{}},
	}
	e.root = &node{tree: e.paths}
	return e
}

// Explore searches a function's paths for inputs that catch the shifts, each of
// which is one of its site's smallest.
func (t Target) Explore(ctx context.Context, shifts []border.Shift) (*Result, error) {
	defer debuglog.Phase(ctx, "explore")()
	e := newExplorer(ctx, t)
	for _, shift := range shifts {
		e.quests[shift.Site] = append(e.quests[shift.Site], &quest{shift: shift, site: &t.Sites[shift.Site]})
	}
	e.open = len(shifts)
	e.try(e.space.Complete(nil), 0)
	for _, seed := range t.Seeds {
		e.try(e.space.Model(seed), 0)
	}
	for ctx.Err() == nil && e.worthGoingOn() {
		next, q := e.frontier.next()
		if next == nil {
			break
		}
		e.expand(next, q)
	}
	e.conclude()
	if err := e.solver.Close(); err != nil {
		return nil, err
	}
	return &e.result, ctx.Err()
}

func (e *explorer) worthGoingOn() bool {
	effort, wait := int64(e.Solver.Effort), int64(patience)
	switch {
	case e.Hasty && e.open == 0:
		return false
	case e.Hasty:
		wait /= 4
	case e.open == 0 && len(e.quests) > 0:
		wait /= 2
	}
	return e.spent < budget*effort && e.spent-e.advanced < wait*effort
}

// run interprets the input that a model stands for.
func (e *explorer) run(args []value.Value, call interp.Call) *interp.Trace {
	call.Func, call.Signature, call.Args, call.Fuel = e.Func, e.Signature, args, runFuel*e.Solver.Effort
	call.Overflows = e.Overflows
	trace := e.Machine.Run(call)
	// Making terms and growing the tree cost several times a plain instruction.
	e.spent += int64(200 + 2*trace.Steps + 30*(len(trace.Decisions)+len(trace.Visits)))
	return trace
}

// trial is a symbolic run of the function as it is.
type trial struct {
	args  []value.Value
	model term.Model
	trace *interp.Trace
	// novel says that it did something that no run did before, and is worth following.
	novel bool
}

// try runs an input, and learns all that it can from it.
func (e *explorer) try(model term.Model, scope interp.Scope) *trial {
	if e.walk != nil {
		return e.walk.try(model)
	}
	t := &trial{args: e.space.Args(e.space.Complete(model)), model: model}
	t.trace = e.run(t.args, interp.Call{Space: e.space, Encoding: interp.Encoding{Scope: scope}})
	e.paths.vet(t.trace)
	e.result.SharesState = e.result.SharesState || t.trace.Stop == effect.SharedState
	e.result.NeverEnds = e.result.NeverEnds && t.trace.Stop != ""
	e.result.Stop = cmp.Or(e.result.Stop, t.trace.Stop)
	e.result.Limited = e.result.Limited || t.trace.Stop != "" && !t.trace.Unsteady
	e.result.Unset = cmp.Or(e.result.Unset, t.trace.Unset)
	e.result.Assigned = cmp.Or(e.result.Assigned, t.trace.Assigned)
	if e.paths.partial == "" && !e.paths.doubtful {
		e.words.Add(t.trace)
	}
	e.noticeFaults(t)
	discovered := e.notice(t)
	if e.judge(t) || discovered {
		// The way out of an endless run is near its start, and its last decisions are the dearest.
		e.advanced, t.novel = e.spent, t.trace.Outcome.End != value.Hung
		if t.trace.Outcome.Assertable() {
			e.result.Inputs = append(e.result.Inputs, input.Canonical(e.Signature.Params, t.args))
		}
	}
	e.rootQuests(t, e.grow(e.root, t.trace.Decisions, t))
	return t
}

func (e *explorer) conclude() {
	if e.paths.waiting > 0 {
		e.paths.fail(TooManyPaths)
	}
	e.result.Partial, e.result.Exhaustive = e.paths.partial, e.paths.proved() && !e.restsOnWords(&e.words)
	for _, quests := range e.quests {
		for _, q := range quests {
			if e.result.Exhaustive && !q.caught && q.proved() {
				e.result.Equivalent[q.shift] = true
			}
		}
	}
}
