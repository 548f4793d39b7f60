package system

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// MaxPieces bounds a composed model.
const MaxPieces = 500_000

// The work is bounded too, in visits to pieces: so many, and more for each piece that is allowed.
const (
	leastWork    = 200_000
	workPerPiece = 15
)

// trapRounds are those in which a loop is checked for having no way out.
var trapRounds = []int{0, 2, 8, 32}

// ErrTooLarge says that a system has more than MaxPieces.
var ErrTooLarge = errors.New("the system has too many subdomains to compose")

// flow is a region of the system's axes, all of whose points have gone the same way so far.
// Its numbers are functions of those axes. Its slices are shared, and never changed.
type flow struct {
	region
	value, seconds model.Affine
	state          []model.Affine
	// The errors that the value and the time have gathered, to first order.
	typical, worst, worstSeconds float64
}

type composer struct {
	*System
	ctx  context.Context
	axes []model.Axis
	// whole is axes with only the inputs marked Integer, since a state may be predicted between two.
	whole  []model.Axis
	pieces []model.Piece
	// limit bounds the pieces, and work counts the visits.
	limit, work int
	err         error
}

// Compose calculates the system's own model, of at most so many pieces. It runs nothing.
func (s *System) Compose(ctx context.Context, limit int) (*model.Model, error) {
	c := &composer{System: s, ctx: ctx, axes: s.Axes(), limit: limit}
	c.whole = slices.Concat(s.Inputs, make([]model.Axis, len(s.State)))
	start := flow{region: region{box: model.Spans(c.axes)}, value: model.Coordinate(0, len(c.axes))}
	for i := range s.State {
		start.state = append(start.state, model.Coordinate(len(s.Inputs)+i, len(c.axes)))
	}
	if c.steps(s.Steps, start, c.finish); c.err != nil {
		return nil, c.err
	}
	model.SortPieces(c.pieces, len(s.Inputs))
	m := &model.Model{Version: model.Version, Kind: model.Step, Inputs: s.Inputs, State: s.State, Pieces: c.pieces}
	for _, component := range s.Components {
		if m.Tolerance, m.Timed = max(m.Tolerance, component.Tolerance), m.Timed || component.Timed; component.Kind == model.Linear {
			m.Kind = model.Linear
		}
	}
	c.weigh(m)
	c.explain(m)
	m.Borders = s.jumps(m)
	return m, nil
}

// steps passes each part of a flow that comes out of some steps to next.
func (c *composer) steps(steps []Step, f flow, next func(flow)) {
	if len(steps) == 0 {
		next(f)
		return
	}
	rest := func(f flow) { c.steps(steps[1:], f, next) }
	switch step := &steps[0]; step.Form {
	case Call:
		c.use(step.Use, f, rest)
	case If:
		c.gate(step.Use, f, func(f flow) { c.steps(step.Then, f, rest) }, func(f flow) { c.steps(step.Else, f, rest) })
	case While:
		c.loop(step, f, rest)
	}
}

// loop keeps its own stack, since a call for each round of nested loops would go very deep.
func (c *composer) loop(step *Step, start flow, next func(flow)) {
	type waiting struct {
		flow
		round int
	}
	for stack := []waiting{{start, 0}}; len(stack) > 0 && c.err == nil; {
		w := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		c.gate(step.Use, w.flow, func(f flow) {
			if low, high := f.value.Over(f.box); w.round == step.Rounds || slices.Contains(trapRounds, w.round) && traps(step, Range{low, high}) {
				c.stop(f.region, model.Endless)
				return
			}
			c.steps(step.Then, f, func(f flow) {
				if equal(f.value, w.value) && slices.EqualFunc(f.state, w.state, equal) {
					c.stop(f.region, model.Endless)
				} else {
					stack = append(stack, waiting{f, w.round + 1})
				}
			})
		}, next)
	}
}

func equal(a, b model.Affine) bool {
	difference := a.Plus(-1, b)
	return difference.Constant == 0 && difference.IsConstant()
}

func (c *composer) gate(u *Use, before flow, open, shut func(flow)) {
	c.use(u, before, func(f flow) {
		output := f.value
		f.value, f.typical, f.worst = before.value, before.typical, before.worst
		c.bands(f, output, -u.zero(), u.zero(), func(f flow, band int) {
			if band == 0 {
				shut(f)
			} else {
				open(f)
			}
		})
	})
}

// bands parts a flow by whether a function is below an interval (-1), in it (0) or above it (1).
func (c *composer) bands(f flow, of model.Affine, from, to float64, next func(f flow, band int)) {
	whole := f.region
	var ok bool
	if f.region, ok = whole.keep(c.whole, of, from, true); ok {
		next(f, -1)
	}
	if f.region, ok = c.within(whole, of, model.Interval{From: from, To: to}); ok {
		next(f, 0)
	}
	if f.region, ok = whole.keep(c.whole, of, to, false); ok {
		next(f, 1)
	}
}

func (c *composer) within(r region, of model.Affine, in model.Interval) (_ region, ok bool) {
	if r, ok = r.keep(c.whole, of, in.From, false); !ok {
		return r, false
	}
	return r.keep(c.whole, of, in.To, true)
}

// use passes on a part of the flow for each piece of a component that it meets.
func (c *composer) use(u *Use, f flow, next func(flow)) {
	if c.err != nil {
		return
	}
	var at []model.Affine
	for _, from := range u.From {
		if from == 0 {
			at = append(at, f.value)
		} else {
			at = append(at, model.Coordinate(from, len(c.axes)))
		}
	}
	at = append(at, f.state[u.Offset:u.Offset+len(u.State)]...)
	reach := make(model.Box, len(at))
	for axis, coordinate := range at {
		inRange := false
		c.bands(f, coordinate, u.Range[axis].From, u.Range[axis].To, func(part flow, band int) {
			if band == 0 {
				f, inRange = part, true
			} else {
				c.stop(part.region, model.Outside)
			}
		})
		if !inRange {
			return
		}
		low, high := coordinate.Over(f.box)
		reach[axis] = model.Interval{From: low, To: model.Above(high)}
	}
	u.Each(reach, func(piece int) {
		part, p, ok := f, &u.Pieces[piece], c.spend(f)
		for axis := 0; ok && axis < len(at); axis++ {
			part.region, ok = c.within(part.region, at[axis], u.Boxes[piece][axis])
		}
		for i := 0; ok && i < len(p.Cuts); i++ {
			part.region, ok = part.keep(c.whole, p.Cuts[i].Of(at), 0, p.Cuts[i].Below)
		}
		switch {
		case !ok:
		case p.Status == model.NeverArose && !c.isKept(u, f):
			c.stop(part.region, model.Outside)
		case p.Status != model.Measured:
			c.stop(part.region, p.Status)
		default:
			c.apply(u, p, at, part, next)
		}
	})
}

// spend charges for a visit, and reports whether to go on. Slanted sides cost a linear program.
func (c *composer) spend(f flow) bool {
	if c.work += 1 + len(f.cuts)*(10+len(f.cuts)); c.err == nil && c.work > leastWork+workPerPiece*c.limit {
		c.err = fmt.Errorf("%w: stopped after %d%s", ErrTooLarge, len(c.pieces), c.firstEndless())
	} else if c.err == nil {
		c.err = c.ctx.Err()
	}
	return c.err == nil
}

// isKept reports whether a use still has the state in which the call began.
func (c *composer) isKept(u *Use, f flow) bool {
	for i := u.Offset; i < u.Offset+len(u.State); i++ {
		if !equal(f.state[i], model.Coordinate(len(c.Inputs)+i, len(c.axes))) {
			return false
		}
	}
	return true
}

func (c *composer) apply(u *Use, p *model.Piece, at []model.Affine, f flow, next func(flow)) {
	gain := 0.0
	if flowing := slices.Index(u.From, 0); flowing >= 0 && p.Output.Slopes != nil {
		gain = math.Abs(p.Output.Slopes[flowing])
	}
	f.typical, f.worst = min(math.Hypot(gain*f.typical, p.Error/100*u.Scale), 1e150), min(gain*f.worst+p.Worst, 1e150)
	f.worstSeconds += p.WorstSeconds
	var store func(f flow, i int)
	store = func(f flow, i int) {
		if i == len(p.Next) {
			next(f)
			return
		}
		c.formula(&p.Next[i], at, f, func(f flow, number model.Affine) {
			f.state = slices.Clone(f.state)
			f.state[u.Offset+i] = number
			store(f, i+1)
		})
	}
	c.formula(p.Seconds, at, f, func(f flow, seconds model.Affine) {
		f.seconds = f.seconds.Plus(1, seconds)
		c.formula(p.Output, at, f, func(f flow, output model.Affine) {
			f.value = output
			store(f, 0)
		})
	})
}

// formula parts a flow where a formula comes to its limits.
func (c *composer) formula(formula *model.Formula, at []model.Affine, f flow, next func(flow, model.Affine)) {
	result := formula.Of(at)
	if formula.Within == nil {
		next(f, result)
		return
	}
	c.bands(f, result, formula.Within[0], model.Above(formula.Within[1]), func(f flow, band int) {
		if band == 0 {
			next(f, result)
		} else {
			next(f, model.Affine{Constant: formula.Within[(band+1)/2]})
		}
	})
}

func (c *composer) finish(f flow) {
	// Error is in the output's units until the scale is known.
	p := model.Piece{
		Output: &model.Formula{Affine: f.value}, Seconds: &model.Formula{Affine: f.seconds},
		Error: f.typical, Worst: f.worst, WorstSeconds: f.worstSeconds,
	}
	for _, number := range f.state {
		p.Next = append(p.Next, model.Formula{Affine: number})
	}
	c.emit(f.region, p)
}

func (c *composer) stop(r region, status model.Status) { c.emit(r, model.Piece{Status: status}) }

func (c *composer) emit(r region, p model.Piece) {
	p.Box, p.Cuts = r.box, slices.DeleteFunc(slices.Clone(r.cuts), func(cut model.Cut) bool {
		low, high := cut.Over(r.box)
		return high < 0 && cut.Below || low >= 0 && !cut.Below
	})
	if len(c.pieces) < c.limit {
		c.pieces = append(c.pieces, p)
	} else if c.err == nil {
		c.err = fmt.Errorf("%w: more than %d%s", ErrTooLarge, c.limit, c.firstEndless())
	}
}
