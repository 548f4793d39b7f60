package partition

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/report"
)

// contourCells is the width of the grid on which a curved outline is found.
const contourCells = 80

// gridEdge joins a node inside a region to one outside.
type gridEdge struct{ in, out [2]int }

// contour returns the outline of a region by marching squares, with the inside on its left.
// The package for plots has one too, but it interpolates between heights, and a condition has none.
func contour(m report.Map, holds func([2]float64) bool) (rings report.Shape) {
	low, high := span(m)
	cells := [2]int{contourCells, contourCells}
	if m.Y == nil {
		cells = [2]int{8 * contourCells, 1}
	}
	// The nodes beyond each edge of the map lie on that edge, and count as outside.
	place := func(node [2]int) (at [2]float64) {
		for i := range at {
			at[i] = low[i] + (high[i]-low[i])*float64(min(max(node[i], 0), cells[i]))/float64(cells[i])
		}
		return at
	}
	inside := map[[2]int]bool{}
	for x := range cells[0] + 1 {
		for y := range cells[1] + 1 {
			inside[[2]int{x, y}] = holds(place([2]int{x, y}))
		}
	}
	next := map[gridEdge]gridEdge{}
	var starts []gridEdge
	for x := -1; x <= cells[0]; x++ {
		for y := -1; y <= cells[1]; y++ {
			corners := [4][2]int{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}
			for i, corner := range corners {
				if !inside[corner] || inside[corners[(i+1)%4]] {
					continue
				}
				first := i
				for inside[corners[(first+3)%4]] {
					first = (first + 3) % 4
				}
				from := gridEdge{corner, corners[(i+1)%4]}
				next[from], starts = gridEdge{corners[first], corners[(first+3)%4]}, append(starts, from)
			}
		}
	}
	for _, edge := range starts {
		var ring [][2]float64
		for following, ok := next[edge]; ok; following, ok = next[edge] {
			delete(next, edge)
			ring, edge = extended(ring, bisect(place(edge.in), place(edge.out), holds), low, high), following
		}
		if len(ring) > 0 {
			rings = append(rings, ring)
		}
	}
	return rings
}

func bisect(in, out [2]float64, holds func([2]float64) bool) [2]float64 {
	for range 8 {
		if middle := mean([][2]float64{in, out}); holds(middle) {
			in = middle
		} else {
			out = middle
		}
	}
	return in
}

// extended adds a point to a line, in place of the last one if that lies straight on the way.
func extended(line [][2]float64, to, low, high [2]float64) [][2]float64 {
	if n := len(line); n >= 2 {
		a, b := line[n-2], line[n-1]
		if turn := (b[0]-a[0])*(to[1]-b[1]) - (b[1]-a[1])*(to[0]-b[0]); math.Abs(turn) < 1e-7*(high[0]-low[0])*(high[1]-low[1]) {
			line = line[:n-1]
		}
	}
	return append(line, to)
}
