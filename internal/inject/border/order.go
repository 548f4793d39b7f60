package border

import (
	"cmp"
	"math"
	"time"
)

// TimeGap returns t-u in nanoseconds. Its sign is exact, and so is a small gap.
func TimeGap(t, u time.Time) float64 {
	size := math.Abs(float64(t.Sub(u)))
	if size >= math.MaxInt64 {
		// A Duration holds only 292 years, and a search needs a slope beyond them.
		size = max(size, math.Abs(float64(t.Unix())-float64(u.Unix()))*1e9)
	}
	return float64(t.Compare(u)) * size
}

// WithoutNaN returns floats that Go's operators order as package cmp does x and y.
func WithoutNaN(x, y float64) (float64, float64) {
	if math.IsNaN(x) || math.IsNaN(y) {
		return float64(cmp.Compare(x, y)), 0
	}
	return x, y
}

// Sign returns the result of a three-way comparison with that gap.
func Sign(gap float64) int { return cmp.Compare(gap, 0) }

// Choices returns the floats for a min or max to choose from, given whether a shift
// flips its op. A tie is left alone, so that the sign of a zero cannot change.
func Choices[T Float](op Op, x, y T, flipped bool) (T, T) {
	switch {
	case !flipped || x == y:
		return x, y
	case x < y == (op == Lt):
		return y, y
	}
	return x, x
}
