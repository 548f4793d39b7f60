package gocode

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/fit"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// The budgets of a search. What it misses is left to sampling.
const (
	maxPaths     = 200
	maxDecisions = 100
	// solverShare is in budgets of one function.
	solverShare  = 3.75
	randomStarts = 32
)

// pathSearch is a search of the paths within some ranges.
type pathSearch struct {
	*Code
	axes    []model.Axis
	machine *interp.Machine
	call    interp.Call
	// vars has the variable of each axis, or nil.
	vars  []*term.Term
	paths []path
}

// path is a point, and its run.
type path struct {
	at    []float64
	trace *interp.Trace
}

// Knowledge returns the borders that the code has within some axes, and a point on each path.
func (c *Code) Knowledge(ctx context.Context, axes []model.Axis) (k fit.Knowledge) {
	entry := c.pkg.Callable(c.fn, false).Body
	signature, _ := effect.Survey(c.prog, c.fn.Object, entry)
	r := &pathSearch{
		Code: c, axes: axes, machine: interp.New(c.prog, c.pkg, effect.Constants(c.pkg)),
		call: interp.Call{Func: entry, Signature: &signature, Space: input.NewSpace(signature.Params), Fuel: interp.MaxFuel},
	}
	r.findVars()
	r.search(ctx)
	for _, p := range r.paths {
		k.Points = append(k.Points, p.at)
	}
	k.Borders = r.borders()
	return k
}

func (r *pathSearch) findVars() {
	r.vars = make([]*term.Term, len(r.axes))
	params := r.call.Space.Params
	if len(params) > len(r.inputOf) {
		receiver := params[0]
		if params = params[1:]; receiver.Shape.Kind == value.Pointer {
			receiver = receiver.At(0)
		}
		for i, way := range r.ways {
			// The tally comes between the inputs and the fields.
			if axis := len(params) + 1 + i; axis < len(r.axes) {
				r.vars[axis] = variable(receiver, way)
			}
		}
	}
	for i, param := range params {
		r.vars[r.inputOf[i]] = variable(param, nil)
	}
}

func variable(n *input.Node, way []int) *term.Term {
	for _, i := range way {
		if n == nil || n.Shape.Kind != value.Struct && n.Shape.Kind != value.Array || n.Shape.Described() || i >= n.Shape.Len {
			return nil
		}
		n = n.At(i)
	}
	if n == nil || !slices.Contains([]value.Kind{value.Bool, value.Int, value.Uint, value.Float}, n.Shape.Kind) {
		return nil
	}
	return n.Var
}

func encode(sort term.Sort, x float64) uint64 {
	if sort.Kind == term.KindFloat {
		return sort.Round(x)
	}
	return uint64(int64(x))
}

func (r *pathSearch) values(at []float64) term.Model {
	values := r.call.Space.Complete(nil)
	for axis, v := range r.vars {
		if v != nil {
			values[v.Value] = encode(v.Sort, at[axis])
		}
	}
	return values
}

func (r *pathSearch) run(at []float64) *interp.Trace {
	r.call.Args = r.call.Space.Args(r.values(at))
	return r.machine.Run(r.call)
}

// search starts from random points, and asks the solver for the other way out of each decision.
func (r *pathSearch) search(ctx context.Context) {
	terms := r.call.Space.Terms
	var ranges []*term.Term
	for axis, v := range r.vars {
		if v != nil && v.Sort != term.Bool {
			low, high := terms.Const(v.Sort, encode(v.Sort, r.axes[axis].Min)), terms.Const(v.Sort, encode(v.Sort, r.axes[axis].Max))
			ranges = append(ranges, terms.Binary(term.Le, low, v), terms.Binary(term.Le, v, high))
		}
	}
	random, queue := rand.New(rand.NewPCG(1, 1)), make([][]float64, randomStarts)
	for i := range queue {
		for _, axis := range r.axes {
			queue[i] = append(queue[i], axis.Near(axis.Span(), random.Float64(), 0.01))
		}
	}
	search := explore.NewSearch(ctx, r.call.Space, solve.Options{Effort: 1})
	root, ended := new(explore.Tree).Root(ranges...), map[*explore.Node]bool{}
	for ; len(queue) > 0 && len(r.paths) < maxPaths && ctx.Err() == nil; queue = queue[1:] {
		at := queue[0]
		trace, near := r.run(at), r.values(at)
		growth := root.Grow(trace.Decisions[:min(len(trace.Decisions), maxDecisions)], near)
		for _, n := range growth.Opened() {
			if n.Near = near; search.Used() >= solverShare {
				break
			}
			if values, found := search.Flip(n, explore.Long); found {
				queue = append(queue, r.point(at, values))
			}
		}
		if end := growth.Nodes[len(growth.Nodes)-1]; !ended[end] {
			ended[end], r.paths = true, append(r.paths, path{at, trace})
		}
	}
}

func (r *pathSearch) point(near []float64, values term.Model) []float64 {
	at := slices.Clone(near)
	for axis, v := range r.vars {
		if v != nil {
			at[axis] = min(max(v.Sort.Number(values[v.Value]), r.axes[axis].Min), r.axes[axis].Max)
		}
	}
	return at
}
