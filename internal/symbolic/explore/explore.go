// Package explore searches the paths of a function, and the borders on them.
//
// Each run of the interpreter adds its decisions to a [Tree]. A node is open until a
// [Search] has asked the solver for an input that takes none of its children, and the
// tree keeps account of all that stands in the way of a proof. Every search of paths
// is made of those two, and chooses only its order and how to run an input.
//
// [Target.Explore] and [Walk] take their order from a frontier. That has a queue for
// each way out of each instruction, and serves the one that was tried least, unreached
// ones sooner, so that a loop cannot starve the code after it. Explore gives only a
// share of its work to other packages' decisions, unless they could turn a branch in this one.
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
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxRoutes bounds Result.Routes, and maxReal the real inputs that are tried.
const maxRoutes, maxReal = 64, 12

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
	// ForFaults says that faults are what is sought, and ForProof that it is worth much to close the tree.
	ForFaults, ForProof bool
	// Size is how many functions' worth of code it runs, as a story does. Zero stands for 1.
	Size int
	// Seeds are inputs to try first.
	Seeds [][]value.Value
	// Real are inputs to go on from, if the search stalls with shifts left to catch. They come
	// last because a long one opens paths that a short search would never have to close.
	Real [][]value.Value
	// Excuses, where set, says which faults to pass over.
	Excuses func(Evidence) bool
}

// Result is what a search found.
type Result struct {
	// Inputs are those that did something new, with assertable outcomes.
	Inputs [][]value.Value
	// Unfinished are stories that a mutant infects, and that only a native run can take to their end.
	Unfinished [][]value.Value
	// Routes has an input for each of the first ways through the function's own blocks.
	Routes [][]value.Value
	Faults []Fault
	// Partial says why some path within MaxLength was not explored exactly.
	Partial reason.Reason
	// NeverEnds says that every run stopped before its end.
	NeverEnds bool
	// Stop says why the first run to stop did.
	Stop reason.Reason
	// Limited says that a run stopped at something that only the interpreter cannot do.
	Limited bool
	// Blocked says that a run stopped with fuel to spare.
	Blocked bool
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
	// Equivalent holds the mutants that change no outcome, for any input.
	Equivalent map[border.Mutant]bool
}

// explorer is the state of Explore.
type explorer struct {
	Session
	result Result

	paths Tree
	// unproved holds the nodes that no proof rests on.
	unproved Tree
	root     *Node
	frontier *frontier
	// goals lists the shifts by site, and uncaught counts those that are.
	goals    map[border.ID][]*goal
	uncaught int
	covered  coverage
	progress progress
}

// Explore searches a function's paths for inputs that catch some of its sites' Mutants.
// It takes up only those that move a border, and finds and proves nothing of others.
func (t Target) Explore(ctx context.Context, mutants []border.Mutant) (*Result, error) {
	defer debuglog.Phase(ctx, "explore")()
	e := &explorer{
		Session: t.NewSession(ctx), goals: map[border.ID][]*goal{}, covered: newCoverage(),
		result: Result{NeverEnds: true, Reached: map[border.ID]bool{}, Equivalent: map[border.Mutant]bool{}},
	}
	e.root, e.frontier = e.paths.Root(), newFrontier(e.Search)
	e.frontier.taken = e.covered.edges
	for _, m := range mutants {
		if m.Moves() {
			e.goals[m.Site] = append(e.goals[m.Site], &goal{mutant: m, site: &t.Sites[m.Site]})
			e.uncaught++
		}
	}
	e.try(e.Space.Complete(nil), 0)
	for _, seed := range t.Seeds {
		e.try(e.Space.Model(seed), 0)
	}
	e.progress.own = e.spent
	e.search()
	if e.uncaught > 0 && len(t.Real) > 0 && (e.paths.open > 0 || e.paths.Partial != reason.None) {
		for _, args := range t.Real[:min(len(t.Real), maxReal)] {
			e.try(e.Space.Model(args), 0)
		}
		e.search()
	}
	e.conclude()
	if err := e.Close(); err != nil {
		return nil, err
	}
	return &e.result, ctx.Err()
}

// search serves the frontier for as long as that is worth it.
func (e *explorer) search() {
	for e.ctx.Err() == nil && e.worthGoingOn() && e.frontier.serve(e.follow) {
		e.progress.served++
	}
}

func (e *explorer) follow(model term.Model, n *Node, g *goal) {
	if g != nil && n.tree != &e.unproved {
		e.pursue(g, n.origin(), model)
	} else {
		e.try(model, 0)
	}
}

// execution is a symbolic run of the function as it is.
type execution struct {
	args  []value.Value
	model term.Model
	trace *interp.Trace
	// novel says that it did something that no run did before, and is worth following.
	novel bool
	// novelElsewhere says that it is worth following in other packages, at least.
	novelElsewhere bool
}

// try runs an input, and learns all that it can from it. A scope asks for its symbolic outcome.
func (e *explorer) try(model term.Model, scope interp.Scope) *execution {
	x := &execution{args: e.Space.Args(e.Space.Complete(model)), model: model}
	x.trace = e.run(x.args, interp.Call{Space: e.Space, Encoding: interp.Encoding{Scope: scope}})
	e.paths.Vet(x.trace)
	e.result.SharesState = e.result.SharesState || x.trace.Stop.Is(reason.SharedState)
	e.result.NeverEnds = e.result.NeverEnds && x.trace.Stop != reason.None
	e.result.Stop = cmp.Or(e.result.Stop, x.trace.Stop)
	e.result.Limited = e.result.Limited || x.trace.Stop != reason.None && !x.trace.Unsteady
	e.result.Blocked = e.result.Blocked || x.trace.Stop != reason.None && x.trace.Outcome.End != value.Hung
	e.result.Unset = cmp.Or(e.result.Unset, x.trace.Unset)
	e.result.Assigned = cmp.Or(e.result.Assigned, x.trace.Assigned)
	e.result.Faults = e.addFaults(e.result.Faults, x.args, x.trace)
	discovered, elsewhere := e.notice(x)
	gained := e.judge(x) || discovered
	if gained {
		e.progress.own = e.spent
	}
	if gained || elsewhere {
		// The way out of an endless run is near its start, and its last decisions are the dearest.
		x.novelElsewhere = x.trace.Outcome.End != value.Hung
		x.novel = x.novelElsewhere && (x.novel || gained)
		if x.trace.Outcome.Assertable() {
			e.result.Inputs = append(e.result.Inputs, input.Canonical(e.Signature.Params, x.args))
		}
	}
	path := e.frontier.grow(e.root, nil, x.trace.Decisions, x)
	if e.rootGoals(x, path); discovered && x.trace.Outcome.Assertable() {
		e.revisit(x, path)
	}
	return x
}

func (e *explorer) conclude() {
	e.result.Exhaustive = e.Conclude(&e.paths)
	e.result.Partial = e.paths.Partial
	for _, goals := range e.goals {
		for _, g := range goals {
			if e.result.Exhaustive && !g.caught && g.proved() {
				e.result.Equivalent[g.mutant] = true
			}
		}
	}
}
