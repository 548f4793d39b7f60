package explore

import (
	"context"
	"errors"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Walk searches the paths of anything that makes decisions about an input, such as two
// versions of a function that are run one after the other.
type Walk struct {
	Space  *input.Space
	Solver solve.Options
	Seeds  [][]value.Value
	// Longest, where set, bounds each length in place of MaxLength.
	Longest func(length *term.Term) uint64
	// Share is the part of one function's budget that it may spend.
	Share float64
	// Follow runs an input. Its decisions must be distinct, and the first few of them must
	// settle which condition comes next.
	Follow func(args []value.Value, model term.Model) Path
}

// Path is what Follow makes of an input.
type Path struct {
	Decisions []interp.Decision
	// Urgent holds the edges that are worth turning round again and again.
	Urgent map[interp.Edge]bool
	// Traces are the runs that it took, which the budget pays for.
	Traces []*interp.Trace
	// Found says that it shows something new of the kind that is sought. After that, the
	// walk ends once it stops making progress. Enough ends it at once.
	Found, Enough bool
}

// Walked says how far a walk got.
type Walked struct {
	// Partial says why some inputs were not followed, and is empty if all were.
	Partial string
	// Bounded says that "all" holds only for lengths up to the bound.
	Bounded bool
	Paths   int
}

// TooManyPaths is why a walk is Partial when its budget runs out.
const TooManyPaths = "has more paths than the budget allows"

type walker struct {
	Walk
	*explorer
	found, enough bool
	followed      int
}

// Run carries out the walk.
func (walk Walk) Run(ctx context.Context) (Walked, error) {
	defer debuglog.Phase(ctx, "explore")()
	e := &explorer{
		Target: Target{Solver: walk.Solver}, ctx: ctx, space: walk.Space, solver: solve.New(walk.Space.Terms, walk.Solver),
		paths: &tree{}, seen: newNovelty(),
	}
	w := &walker{Walk: walk, explorer: e}
	e.root, e.walk = &node{tree: e.paths}, w
	for _, seed := range walk.Seeds {
		w.try(e.space.Model(seed))
	}
	w.try(e.space.Complete(nil))
	allowed := int64(walk.Share * budget * float64(walk.Solver.Effort))
	for ctx.Err() == nil && !w.enough && e.spent < allowed && (!w.found || e.spent-e.advanced < allowed/8) {
		next, q := e.frontier.next()
		if next == nil {
			break
		}
		e.expand(next, q)
	}
	if e.paths.waiting > 0 {
		e.paths.partial = TooManyPaths
	}
	return Walked{Partial: e.paths.partial, Bounded: e.paths.doubtful, Paths: w.followed}, errors.Join(e.solver.Close(), ctx.Err())
}

func (w *walker) try(model term.Model) *trial {
	t := &trial{args: w.space.Args(w.space.Complete(model)), model: model}
	path := w.Follow(t.args, w.space.Complete(model))
	for _, trace := range path.Traces {
		w.spent += int64(200 + 2*trace.Steps + 20*len(trace.Decisions))
	}
	t.novel = path.Found
	for _, d := range path.Decisions {
		if improves(w.seen.edges, d.Edge, true) {
			t.novel, w.frontier.queue(aim{edge: d.Edge}).reached = true, !path.Urgent[d.Edge]
		}
	}
	if t.novel {
		w.advanced = w.spent
	}
	w.found, w.enough = w.found || path.Found, w.enough || path.Enough
	if made := w.grow(w.root, path.Decisions, t); made[len(made)-1] != nil {
		w.followed++
	}
	return t
}
