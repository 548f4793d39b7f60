// Package polytopetest makes random polytopes, and measures them by sampling, for tests
// and benchmarks.
package polytopetest

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
)

// Random returns count half-spaces, more than dim, that hold the origin and bound a set.
// They begin with a simplex. The numbers are small, so that vertices are often degenerate.
func Random(r *rand.Rand, dim, count int) (sides []polytope.Halfspace) {
	for axis := range dim {
		sides = append(sides, polytope.Box(dim, axis, big.NewRat(-8, 1), nil)...)
	}
	sides = append(sides, polytope.Halfspace{Normal: polytope.Ints(slices.Repeat([]int64{1}, dim)...), Offset: big.NewRat(12, 1)})
	for len(sides) < count {
		normal, squares := make([]int64, dim), int64(0)
		for i := range normal {
			normal[i] = r.Int64N(7) - 3
			squares += normal[i] * normal[i]
		}
		if squares > 0 {
			sides = append(sides, polytope.Halfspace{Normal: polytope.Ints(normal...), Offset: big.NewRat(int64(5*math.Sqrt(float64(squares))), 1)})
		}
	}
	return sides
}

// Estimate is what a sample says of a set.
type Estimate struct {
	Volume, Hits float64
	// Mean is the centroid, and Width the size of the box that was sampled.
	Mean, Width []float64
}

// Sample draws points from the box round some vertices, and counts those within the sides.
func Sample(r *rand.Rand, vertices []polytope.Vector, sides []polytope.Halfspace, draws int) Estimate {
	low, high := vertices[0].Floats(), vertices[0].Floats()
	for _, v := range vertices {
		for i, x := range v.Floats() {
			low[i], high[i] = min(low[i], x), max(high[i], x)
		}
	}
	var rows [][]float64
	for _, h := range sides {
		rows = append(rows, append(slices.Clone(h.Normal), h.Offset).Floats())
	}
	e, point := Estimate{Mean: make([]float64, len(low))}, make([]float64, len(low))
	excludes := func(row []float64) bool {
		slack := row[len(point)]
		for i, x := range point {
			slack -= row[i] * x
		}
		return slack < 0
	}
	for range draws {
		for i := range point {
			point[i] = low[i] + r.Float64()*(high[i]-low[i])
		}
		if !slices.ContainsFunc(rows, excludes) {
			e.Hits++
			for i, x := range point {
				e.Mean[i] += (x - e.Mean[i]) / e.Hits
			}
		}
	}
	e.Volume = e.Hits / float64(draws)
	for i := range low {
		e.Width, e.Volume = append(e.Width, high[i]-low[i]), e.Volume*(high[i]-low[i])
	}
	return e
}
