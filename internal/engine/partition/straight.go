package partition

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// maxMeasured is the most points on each side, nearest first, that a shift error is worked out
// from, unless they are a strategy's own.
const maxMeasured = 100

// choose gives a straight border the points of a strategy.
func (f *frame) choose() {
	for _, p := range f.pieces {
		f.choosePiece(p, f.plane, true)
		if f.closed.Op == border.Eq {
			f.choosePiece(p, f.plane.Flip(), false)
		}
	}
	if len(f.On) == 0 || len(f.Off) == 0 {
		f.pair(f.base)
	}
	if len(f.On) == 0 {
		return
	}
	f.breakCoincidences(f.axes, f.plane.Normal.Floats(), float(f.height))
	f.measure(f.sort(slices.Concat(f.On, f.Off, f.Extra)))
}

func (f *frame) choosePiece(p piece, plane polytope.Halfspace, withOn bool) {
	chosen, err := strategy.Border{Plane: plane, Sides: p.inner}.Choose(f.opts.Strategy, f.height)
	if err != nil {
		f.note(err.Error() + ", so it gets one pair of points")
		return
	}
	f.note(chosen.Note)
	for i := 0; withOn && i < len(chosen.On); i++ {
		if point, ok := f.realise(idealPoint{chosen.On[i], chosen.OnMiddle, plane, p.inner, f.inner}); ok {
			f.On = f.added(f.On, point)
		}
	}
	for _, ideal := range chosen.Off {
		if point, ok := f.realise(idealPoint{ideal, chosen.OffMiddle, plane.Widen(f.height).Flip(), p.inner, f.outer}); ok {
			f.Off = f.added(f.Off, point)
		}
	}
	if withOn && f.isWhole(plane.Normal) && len(f.On) > 0 && !slices.ContainsFunc(f.On, func(on term.Model) bool { return f.gap(on) == 0 }) {
		f.note("passes through no input here, so its ON points are the nearest within it")
	}
}

func (f *frame) coordinates(point term.Model) polytope.Vector {
	point = f.space.Complete(point)
	v := make(polytope.Vector, len(f.axes))
	for i, axis := range f.axes {
		v[i] = exactly(axis, point)
	}
	return v
}

// measure sets the shift error that some points leave. A point at which the two sides compute
// the same would notice nothing, and does not count.
func (f *frame) measure(inside, outside []term.Model) {
	if f.closed.Op == border.Eq || f.opts.Unmeasured {
		return
	}
	in, allIn := f.telling(inside, f.plane)
	out, allOut := f.telling(outside, f.plane.Flip())
	e := &ShiftError{Dimensions: len(f.axes), Exact: len(f.pieces) == 1 && !f.loose && allIn && allOut}
	for _, p := range f.pieces {
		b := strategy.Border{Plane: f.plane, Sides: p.walls}
		if floor, err := b.At(new(big.Rat)); err != nil || floor.Dimension() < len(f.axes)-1 {
			return
		}
		bound, err := b.ShiftError(in, out)
		switch {
		case err != nil:
			f.note(err.Error() + " for a shift error")
			return
		case bound.Volume == nil && !e.Exact && bound.Slide != nil:
			return
		case bound.Volume == nil:
			e.Volume = math.Inf(1)
		default:
			e.Volume, e.Exact = e.Volume+float(bound.Volume), e.Exact && bound.Exact
		}
		if e.Slide = math.Inf(1); bound.Slide != nil {
			e.Slide = float(bound.Slide) / math.Sqrt(float(f.plane.Normal.Dot(f.plane.Normal)))
			e.Tight = f.isWhole(f.plane.Normal) && f.plane.Slack(in[0]).Sign() == 0 && f.plane.Slack(out[0]).Cmp(big.NewRat(-1, 1)) == 0
		}
	}
	gap := f.closed.Gap().Halfspace(f.axes).Flip()
	if len(in) > 0 {
		e.least = gap.Slack(in[0])
	}
	if len(out) > 0 {
		e.most = gap.Slack(out[0])
	}
	f.Error = e
}

// telling returns the points that would notice the border pass them, nearest first, and
// whether those are all.
func (f *frame) telling(points []term.Model, side polytope.Halfspace) (telling []polytope.Vector, all bool) {
	normal := side.Normal.Floats()
	for _, point := range points {
		at := f.coordinates(point)
		if ideal := f.ideals[fmt.Sprint(at)]; ideal != nil {
			at = ideal
		}
		// Rounding can put a point on one side in floats and on the other over the reals.
		if side.Slack(at).Sign() < 0 {
			at = at.Add(side.Normal.Scale(new(big.Rat).Quo(side.Slack(at), side.Normal.Dot(side.Normal))))
		}
		if across := f.across(point, f.axes, normal, float(side.Slack(at))+float(f.height)); !f.agree(point, across) {
			telling = append(telling, at)
		}
	}
	slices.SortFunc(telling, func(a, b polytope.Vector) int { return cmp.Or(side.Slack(a).Cmp(side.Slack(b)), a.Compare(b)) })
	telling = slices.CompactFunc(telling, func(a, b polytope.Vector) bool { return a.Compare(b) == 0 })
	if f.opts.Strategy == strategy.VxV || len(telling) <= maxMeasured {
		return telling, true
	}
	return telling[:maxMeasured], false
}
