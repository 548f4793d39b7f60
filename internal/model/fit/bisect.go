package fit

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// locate narrows a gap to a border, if it holds one. Straight says that the border is at
// the same place on other lines through the cell.
func (t *task) locate(c *cell, free []int, g *gap) (found, straight bool, err error) {
	// A slanted border is not worth narrowing far, so that is tested on the way.
	widths := []float64{c.box[g.axis].Width() / 100, resolution * t.width(g.axis)}
	if len(free) == 1 {
		widths = widths[1:]
	}
	straight = true
	for i, width := range widths {
		if found, err = t.bisect(c, g, width, len(free) == 1); !found || err != nil {
			return false, false, err
		}
		if len(free) > 1 {
			if straight, err = t.isStraight(c, free, *g); err != nil {
				return false, false, err
			}
			// What is left of a curve can still pass for a jump, at this width.
			if !straight && (i > 0 || t.strength(c, *g) > 2*outlier) {
				found, err = t.classify(c, g)
				return found, false, err
			}
		}
	}
	if g.kind == model.FaultEdge {
		return true, straight, nil
	}
	if found, err = t.classify(c, g); !found || err != nil {
		return false, false, err
	}
	// A freak result converges like a jump, but does not come again.
	repeats, err := t.again(g.low, g.high)
	if err != nil {
		return false, false, err
	}
	isSame := func(a, b *sample) bool { return slices.Equal(a.values[:t.clock()], b.values[:t.clock()]) }
	return isSame(g.low, repeats[0]) && isSame(g.high, repeats[1]) || t.differ(c, *g, repeats[0], repeats[1]), straight, nil
}

// classify settles the kind of a narrowed gap, and reports whether it is a border at all.
func (t *task) classify(c *cell, g *gap) (found bool, err error) {
	if g.kind == model.FaultEdge {
		return true, nil
	}
	channel, err := t.abrupt(c, *g)
	if channel == 0 {
		g.kind = model.OutputJump
	} else if channel > 0 {
		g.kind = model.StateJump
	}
	return channel >= 0 || g.kind == model.ZeroEdge, err
}

// abrupt returns the first channel that jumps, or -1. Across a steep curve or a corner, the
// slope lies between the two just outside the gap, and across a jump it does not.
func (t *task) abrupt(c *cell, g gap) (int, error) {
	var ends []*sample
	var points []point
	for i, end := range []*sample{g.low, g.high} {
		for _, widths := range []float64{1, 4} {
			x := end.at[g.axis] + float64(2*i-1)*widths*g.width()
			if p := t.along(c, end.point, g.axis, x); p.at[g.axis] != end.at[g.axis] && c.box.Holds(p.at) {
				ends, points = append(ends, end), append(points, p)
				break
			}
		}
	}
	outer, err := t.run(points...)
	if err != nil {
		return -1, err
	}
	for channel := range t.clock() {
		var explained []float64
		for i, s := range outer {
			if s.Fault == "" {
				explained = append(explained, g.width()*(s.values[channel]-ends[i].values[channel])/(s.at[g.axis]-ends[i].at[g.axis]))
			}
		}
		if len(explained) == 0 {
			return -1, nil
		} else if len(explained) == 1 {
			// The unseen side may be flat, or steeper.
			explained = append(explained, 0, 3*explained[0])
		}
		change := g.high.values[channel] - g.low.values[channel]
		beyond := max(slices.Min(explained)-change, change-slices.Max(explained))
		if beyond > t.allowed(channel)/2+3*c.noiseOf(channel) && beyond > math.Abs(change)/5 {
			return channel, nil
		}
	}
	return -1, nil
}

func (t *task) strength(c *cell, g gap) float64 {
	times, _ := t.unexplained(c, g, g.low, g.high)
	return times
}

// differ reports whether two samples are on opposite sides of the kind of border that a gap has.
func (t *task) differ(c *cell, g gap, a, b *sample) bool {
	if g.kind == model.ZeroEdge && a.Fault+b.Fault == "" {
		return a.Output == 0 != (b.Output == 0)
	}
	times, _ := t.unexplained(c, g, a, b)
	return times >= 1
}

// bisect halves a gap until it is as narrow as asked. A curve's share of the difference
// shrinks with the gap, and a jump's does not.
func (t *task) bisect(c *cell, g *gap, width float64, keep bool) (found bool, err error) {
	for {
		if g.low.Hung || g.high.Hung {
			width = max(width, coarse*t.width(g.axis))
		}
		low, high := g.low.at[g.axis], g.high.at[g.axis]
		x := low + (high-low)/2
		if !t.isPooled(c, g.axis) {
			x = middle(t.axes[g.axis], low, high)
		}
		p := t.along(c, g.low.point, g.axis, x)
		if g.width() <= width && !t.axes[g.axis].Integer || p.at[g.axis] <= low || p.at[g.axis] >= high {
			return true, nil
		}
		samples, err := t.run(p)
		if err != nil {
			return false, err
		}
		s := samples[0]
		if s.lined = true; keep {
			c.samples = append(c.samples, s)
		}
		if s.Fault != "" {
			g.kind = model.FaultEdge
		}
		before, _ := t.unexplained(c, *g, g.low, s)
		after, _ := t.unexplained(c, *g, s, g.high)
		inFirstHalf := before >= after
		if g.kind == model.ZeroEdge {
			inFirstHalf = t.differ(c, *g, g.low, s)
		}
		if inFirstHalf {
			g.high = s
		} else {
			g.low = s
		}
		if !t.differ(c, *g, g.low, g.high) {
			return false, nil
		}
	}
}

// middle returns where to bisect. People put borders at round numbers, so a number that
// is rounder than both ends comes first, and a border there is found exactly.
func middle(axis model.Axis, low, high float64) float64 {
	if axis.Integer {
		return math.Floor(low + (high-low)/2)
	}
	if x := model.Roundest(model.Above(low), model.Below(high)); model.Digits(x) < min(model.Digits(low), model.Digits(high)) {
		return x
	}
	return model.Roundest(low+0.4*(high-low), low+0.6*(high-low))
}

// isStraight looks for the same border on other lines: far off, and then close by, since a
// border may end at another.
func (t *task) isStraight(c *cell, free []int, g gap) (bool, error) {
	tried := false
	for _, reach := range []float64{0.5, -0.25, 0.08, -0.08} {
		base := g.low.point
		for _, axis := range free {
			if in := c.box[axis]; axis != g.axis {
				share := math.Mod((base.at[axis]-in.From)/in.Width()+reach*(0.8+0.4*t.random.Float64())+1, 1)
				base = t.along(c, base, axis, t.axes[axis].Near(in, share, 0.005))
			}
		}
		other := t.along(c, base, g.axis, g.high.at[g.axis])
		if slices.Equal(base.at, g.low.at) || other.at[g.axis] != g.high.at[g.axis] {
			continue
		}
		tried = true
		pair, err := t.run(base, other)
		if err != nil || t.differ(c, g, pair[0], pair[1]) {
			return true, err
		}
	}
	return !tried, nil
}
