package partition

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// region is a path's domain in a section: a polygon, cut by some conditions that can only be tried.
type region struct {
	*section
	walls  []polytope.Halfspace
	curves []func(place [2]float64) bool
}

// wall returns a linear comparison as a half-plane.
func (s *section) wall(c formula.Comparison) polytope.Halfspace {
	gap := c.Gap()
	h := gap.Halfspace([]*term.Term{s.axes[0], append(slices.Clip(s.axes), nil)[1]})
	for _, v := range gap.Factors() {
		if !slices.Contains(s.axes, v) {
			h.Offset.Sub(h.Offset, new(big.Rat).Mul(gap.Coefficient(v), exactly(v, s.space.Complete(s.base))))
		}
	}
	return h
}

func (s *section) regionOf(path *Path) region {
	r := region{section: s}
	for _, cond := range conditions(path.bounds) {
		switch c, ok := formula.Compares(cond); {
		case !s.involves(cond):
		case !ok || !c.Gap().IsLinear():
			r.curves = append(r.curves, func(place [2]float64) bool { return s.valueAt(cond, s.at(place)) != 0 })
		case c.Op == border.Eq:
			r.walls = append(r.walls, s.wall(c), s.wall(c).Flip())
		case c.Op != border.Ne:
			r.walls = append(r.walls, s.wall(c))
		}
	}
	return r
}

func vertices(walls []polytope.Halfspace) (places [][2]float64) {
	if p, err := polytope.New(2, walls); err == nil {
		for _, v := range p.Vertices {
			places = append(places, [2]float64(v.Floats()))
		}
	}
	return places
}

// corners returns the vertices of the polygon, before a map cuts it.
func (r region) corners() [][2]float64 {
	if len(r.walls) == 0 {
		return nil
	}
	return slices.DeleteFunc(vertices(r.walls), func(place [2]float64) bool { return max(math.Abs(place[0]), math.Abs(place[1])) > 1e30 })
}

func span(m report.Map) (low, high [2]float64) {
	if m.Y == nil {
		return [2]float64{m.X.Low, 0}, [2]float64{m.X.High, 1}
	}
	return [2]float64{m.X.Low, m.Y.Low}, [2]float64{m.X.High, m.Y.High}
}

func isWithin(m report.Map, place [2]float64) bool {
	low, high := span(m)
	return low[0] <= place[0] && place[0] <= high[0] && low[1] <= place[1] && place[1] <= high[1]
}

func mean(places [][2]float64) (middle [2]float64) {
	for _, place := range places {
		middle[0], middle[1] = middle[0]+place[0]/float64(len(places)), middle[1]+place[1]/float64(len(places))
	}
	return middle
}

// polygon returns the part of the walls' polygon that is on a map, anticlockwise.
func (r region) polygon(m report.Map) [][2]float64 {
	low, high := span(m)
	ring := vertices(slices.Concat(r.walls, polytope.Box(2, 0, decimal(low[0]), decimal(high[0])), polytope.Box(2, 1, decimal(low[1]), decimal(high[1]))))
	middle := mean(ring)
	angle := func(place [2]float64) float64 {
		return math.Atan2((place[1]-middle[1])/(high[1]-low[1]), (place[0]-middle[0])/(high[0]-low[0]))
	}
	slices.SortFunc(ring, func(a, b [2]float64) int { return cmp.Compare(angle(a), angle(b)) })
	return ring
}

// test returns whether a place is in the region.
func (r region) test() func(place [2]float64) bool {
	var walls [][]float64
	for _, wall := range r.walls {
		walls = append(walls, append(slices.Clone(wall.Normal), wall.Offset).Floats())
	}
	return func(place [2]float64) bool {
		return !slices.ContainsFunc(walls, func(w []float64) bool { return w[0]*place[0]+w[1]*place[1] > w[2] }) &&
			!slices.ContainsFunc(r.curves, func(holds func([2]float64) bool) bool { return !holds(place) })
	}
}

func (r region) shape(m report.Map) report.Shape {
	switch ring := r.polygon(m); {
	case len(ring) == 0:
		return nil
	case len(r.curves) == 0:
		return report.Shape{ring}
	}
	return contour(m, r.test())
}

// label returns a place in a shape that is far from its outline.
func (r region) label(m report.Map, shape report.Shape) [2]float64 {
	best := mean(shape[0])
	if len(r.curves) == 0 {
		return best
	}
	const cells = 24
	low, high := span(m)
	holds, most := r.test(), 0.0
	for i := range cells * cells {
		place := [2]float64{low[0] + (high[0]-low[0])*(float64(i%cells)+0.5)/cells, low[1] + (high[1]-low[1])*(float64(i/cells)+0.5)/cells}
		room := min(place[0]-low[0], high[0]-place[0]) / (high[0] - low[0])
		room = min(room, min(place[1]-low[1], high[1]-place[1])/(high[1]-low[1]))
		for _, v := range slices.Concat(shape...) {
			room = min(room, math.Hypot((v[0]-place[0])/(high[0]-low[0]), (v[1]-place[1])/(high[1]-low[1])))
		}
		if room > most && holds(place) {
			best, most = place, room
		}
	}
	return best
}

// lines returns the stretches of a shape's outline at which one condition stops holding.
func (r region) lines(m report.Map, shape report.Shape, cond *term.Term) (lines [][][2]float64) {
	c, ok := formula.Compares(cond)
	if !r.involves(cond) {
		return nil
	}
	isLinear := ok && c.Gap().IsLinear()
	if isLinear && !c.Op.Orders() {
		r.walls = append(slices.Clip(r.walls), r.wall(c), r.wall(c).Flip())
		if line := r.polygon(m); len(line) == 2 {
			return [][][2]float64{line}
		}
		return nil
	}
	holds := func(place [2]float64) bool { return r.valueAt(cond, r.at(place)) != 0 }
	if isLinear {
		holds = region{walls: []polytope.Halfspace{r.wall(c)}}.test()
	}
	low, high := span(m)
	for _, ring := range shape {
		isDrawing := false
		for i, from := range ring {
			to := ring[(i+1)%len(ring)]
			dx, dy := (to[0]-from[0])/(high[0]-low[0]), (to[1]-from[1])/(high[1]-low[1])
			aside := 1e-4 / math.Hypot(dx, dy)
			if len(r.curves) > 0 {
				aside *= 40
			}
			outside := [2]float64{(from[0]+to[0])/2 + dy*aside*(high[0]-low[0]), (from[1]+to[1])/2 - dx*aside*(high[1]-low[1])}
			switch {
			case from == to || holds(outside) || !isWithin(m, outside):
				isDrawing = false
			case isDrawing:
				lines[len(lines)-1] = append(lines[len(lines)-1], to)
			default:
				lines, isDrawing = append(lines, [][2]float64{from, to}), true
			}
		}
	}
	return lines
}
