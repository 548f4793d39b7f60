package partition

import (
	"cmp"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

const (
	// maxCurvedAxes is the most variables in which a curved border's extremes are sought.
	maxCurvedAxes = 4
	// maxExtremes bounds the local extremes kept for each direction of each variable.
	maxExtremes = 3
	// maxCrossings bounds the searches along a line, for one border.
	maxCrossings = 4000
)

// curve finds the points of a border that is not straight, by bisection along the axes.
type curve struct {
	*borderPlan
	axes      []*term.Term
	base      term.Model
	low, high []float64
	searches  int
}

// crossing is an ON point, and the way along an axis in which it leaves the border's closed side.
type crossing struct {
	on      term.Model
	axis    int
	outward float64
}

// trace adds the points at which each variable is at a local extreme, and one more if they do
// not show that the border bends.
func (c *curve) trace() {
	for _, axis := range c.axes {
		size := math.Abs(c.at(c.base, axis))
		for _, other := range c.Paths {
			if c.faces(other) {
				size = max(size, min(math.Abs(c.at(c.space.Complete(other.Example), axis)), 1e15))
			}
		}
		for _, bound := range c.path.bounds {
			for _, t := range []*term.Term{bound.visit.X, bound.visit.Y} {
				if t != nil && t.IsConst() && (bound.cond == c.step.cond || slices.Contains(term.Vars(bound.cond), axis)) {
					size = max(size, min(math.Abs(t.Sort.Number(t.Value)), 1e15))
				}
			}
		}
		low, high := c.window(axis, min(size, cmp.Or(c.opts.Window/2, size)), c.opts.Window)
		c.low, c.high = append(c.low, float(low)), append(c.high, float(high))
	}
	var found []crossing
	for axis := range c.axes {
		starts := c.starts(axis)
		for _, way := range []float64{-1, 1} {
			var extremes []crossing
			for _, start := range starts {
				if top := c.climb(start, way); !c.isTangent(top) && len(extremes) < maxExtremes && !slices.ContainsFunc(extremes, func(known crossing) bool { return c.isNear(known.on, top.on) }) {
					extremes = append(extremes, top)
				}
			}
			found = append(found, extremes...)
		}
	}
	for _, x := range found {
		c.keep(x)
	}
	c.addBend()
	c.note("is curved, so it is tested at its extremes")
}

func (c *curve) at(point term.Model, v *term.Term) float64 { return v.Sort.Number(point[v.Value]) }

func (c *curve) set(point term.Model, v *term.Term, x float64) term.Model {
	return c.with(point, v, fromFloat(v.Sort, x))
}

func (c *curve) isNear(a, b term.Model) bool {
	return !slices.ContainsFunc(c.axes, func(v *term.Term) bool {
		return !v.Sort.IsInteger() && math.Abs(c.at(a, v)-c.at(b, v)) > 1e-3*max(1, math.Abs(c.at(a, v))) || v.Sort.IsInteger() && a[v.Value] != b[v.Value]
	})
}

func (c *curve) keep(x crossing) {
	if slices.ContainsFunc(c.On, func(on term.Model) bool { return c.isNear(on, x.on) }) {
		return
	}
	v := c.axes[x.axis]
	for _, back := range []float64{0, 1e-6, 1e-3, 0.1} {
		on := x.on
		if back > 0 {
			on = c.moved(x.on, v, -x.outward*back*c.stride(v, x.on))
		}
		if on != nil && c.satisfies(on, c.inner) && c.isSteady(on) {
			c.On = c.added(c.On, on)
			break
		}
	}
	off := c.moved(x.on, v, x.outward*c.stride(v, x.on))
	if off == nil || !c.satisfies(off, c.outer) {
		off = c.beside(x.on, 0)
	}
	if off != nil {
		c.Off = c.added(c.Off, off)
	}
}

// starts returns crossings along an axis, from the example and from a few round places.
func (c *curve) starts(axis int) (starts []crossing) {
	for _, spot := range []float64{math.NaN(), 0, 1, -1, 10, -10} {
		from := c.base
		for i, v := range c.axes {
			if i != axis && !math.IsNaN(spot) {
				from = c.set(from, v, min(max(spot, c.low[i]), c.high[i]))
			}
		}
		for _, x := range c.crossings(from, axis) {
			if len(starts) < 4*maxExtremes && !slices.ContainsFunc(starts, func(known crossing) bool { return c.isNear(known.on, x.on) }) {
				starts = append(starts, x)
			}
		}
	}
	return starts
}

// crossings returns where a line along an axis meets the border, within the sides.
func (c *curve) crossings(from term.Model, axis int) (found []crossing) {
	c.searches++
	v, stops := c.axes[axis], []float64{c.low[axis], c.high[axis], 0, c.at(from, c.axes[axis])}
	for size := max(-c.low[axis], c.high[axis]); size > 1e-3; size /= 2 {
		stops = append(stops, size, -size)
	}
	stops = slices.DeleteFunc(stops, func(x float64) bool { return !(c.low[axis] <= x && x <= c.high[axis]) })
	slices.Sort(stops)
	point, closed := slices.Clone(c.space.Complete(from)), c.inner[len(c.inner)-1:]
	holds := func(x float64) bool {
		if point[v.Value] = v.Sort.Round(x + 0); v.Sort.IsInteger() {
			point[v.Value] = v.Sort.Wrap(uint64(int64(math.Round(x))))
		}
		return c.satisfies(point, closed)
	}
	for i := 1; i < len(stops); i++ {
		in, out, outward := stops[i-1], stops[i], 1.0
		if first := holds(in); first == holds(out) {
			continue
		} else if !first {
			in, out, outward = out, in, -1
		}
		for range 64 {
			if middle := (in + out) / 2; holds(middle) {
				in = middle
			} else {
				out = middle
			}
		}
		if holds(in); c.satisfies(point, c.inner) {
			found = append(found, crossing{c.rounded(slices.Clone(point), v), axis, outward})
		}
	}
	return found
}

// rounded drops the last digits of a float that lies only by rounding error beside a round number.
func (c *curve) rounded(point term.Model, v *term.Term) term.Model {
	x := c.at(point, v)
	if plain := c.set(point, v, math.Round(x*1e6)/1e6); math.Abs(c.at(plain, v)-x) < 1e-7 && c.satisfies(plain, c.inner) {
		return plain
	}
	return point
}

// climb moves the other variables, by ever smaller powers of ten, while that takes the crossing
// further one way. Decimal steps land exactly on an extreme that is a round number.
func (c *curve) climb(x crossing, way float64) crossing {
	v := c.axes[x.axis]
	advance := func(i int, by float64) bool {
		other := c.axes[i]
		to := math.Round(c.at(x.on, other)/by+1) * by
		if i == x.axis || to < c.low[i] || to > c.high[i] || other.Sort.IsInteger() && math.Abs(by) < 1 || c.searches > maxCrossings {
			return false
		}
		best, from := x, c.at(x.on, v)
		for _, next := range c.crossings(c.set(x.on, other, float(decimal(to))), x.axis) {
			if next.outward == x.outward && (best.on[other.Value] == x.on[other.Value] || math.Abs(c.at(next.on, v)-from) < math.Abs(c.at(best.on, v)-from)) {
				best = next
			}
		}
		gains := way*(c.at(best.on, v)-from) > 1e-12*math.Abs(from)
		if gains {
			x = best
		}
		return gains
	}
	for step := math.Pow10(int(math.Log10(slices.Max(c.high) + 1))); step > 1e-5; step /= 10 {
		for moves := true; moves; {
			moves = false
			for i := range c.axes {
				moves = advance(i, step) || advance(i, -step) || moves
			}
		}
	}
	return x
}

// isTangent reports whether a climb ended only because its line no longer met the curve.
func (c *curve) isTangent(x crossing) bool {
	whole := *c.borderPlan
	whole.inner = c.inner[len(c.inner)-1:]
	unbounded := curve{borderPlan: &whole, axes: c.axes, low: c.low, high: c.high}
	for i, other := range c.axes {
		for _, by := range []float64{-1e-4, 1e-4} {
			if i != x.axis && !other.Sort.IsInteger() && len(unbounded.crossings(c.set(x.on, other, c.at(x.on, other)+by), x.axis)) == 0 {
				return true
			}
		}
	}
	return false
}

// addBend adds an ON point between two others, off the line through them.
func (c *curve) addBend() {
	for i, a := range c.On {
		for _, b := range c.On[:i] {
			middle := a
			for _, v := range c.axes {
				middle = c.set(middle, v, (c.at(a, v)+c.at(b, v))/2)
			}
			for axis := range c.axes {
				for _, x := range c.crossings(middle, axis) {
					var span polytope.Span
					if count := len(c.On); span.Add(c.offset(b, a)) && span.Add(c.offset(x.on, a)) {
						if c.keep(x); len(c.On) > count {
							return
						}
					}
				}
			}
		}
	}
}

func (c *curve) offset(to, from term.Model) (v polytope.Vector) {
	for _, axis := range c.axes {
		v = append(v, decimal(c.at(to, axis)-c.at(from, axis)))
	}
	return v
}
