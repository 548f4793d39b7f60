package strategy_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/polytope/polytopetest"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
)

var height = big.NewRat(1, 2)

// randomBorder returns a facet with a ceiling, and only the sides that touch it, so that
// they may spread apart for ever.
func randomBorder(seed uint64, dim int) strategy.Border {
	for r := rand.New(rand.NewPCG(seed, 3)); ; {
		sides := polytopetest.Random(r, dim, dim+4)
		whole := strategy.Border{Plane: sides[len(sides)-1], Sides: sides[:len(sides)-1]}
		floor, _ := whole.At(new(big.Rat))
		ceiling, _ := whole.At(height)
		if floor.Dimension() == dim-1 && ceiling.Dimension() == dim-1 {
			b := strategy.Border{Plane: whole.Plane}
			for i, side := range whole.Sides {
				if floor.Touches(i) {
					b.Sides = append(b.Sides, side)
				}
			}
			return b
		}
	}
}

func choose(t *testing.T, b strategy.Border, name strategy.Name) (strategy.Points, strategy.Bound) {
	t.Helper()
	points, err := b.Choose(name, height)
	if err != nil {
		t.Fatal(err)
	}
	bound, err := b.ShiftError(points.On, points.Off)
	if err != nil {
		t.Fatal(err)
	}
	return points, bound
}

// unnoticed tilts the plane at random, and moves it as far as the points let it go one way.
func unnoticed(r *rand.Rand, b strategy.Border, points strategy.Points) (polytope.Halfspace, bool) {
	normal, size := slices.Clone(b.Plane.Normal), int64(100<<r.IntN(7))
	for i := range normal {
		normal[i] = new(big.Rat).Add(normal[i], big.NewRat(r.Int64N(201)-100, size))
	}
	byHeight := func(x, y polytope.Vector) int { return normal.Dot(x).Cmp(normal.Dot(y)) }
	low, high := normal.Dot(slices.MaxFunc(points.On, byHeight)), normal.Dot(slices.MinFunc(points.Off, byHeight))
	return polytope.Halfspace{Normal: normal, Offset: []*big.Rat{low, high, high}[r.IntN(3)]}, low.Cmp(high) < 0
}

func TestNoUnnoticedShiftExceedsTheBound(t *testing.T) {
	tried := 0
	for seed := range uint64(12) {
		dim := []int{2, 3, 2, 4, 2, 3, 2, 5}[seed%8]
		b, r := randomBorder(seed, dim), rand.New(rand.NewPCG(seed, 4))
		for _, name := range []strategy.Name{strategy.Nx1, strategy.NxN, strategy.VxV} {
			points, bound := choose(t, b, name)
			if name == strategy.VxV && (bound.Volume == nil || !bound.Exact) || dim == 2 && !bound.Exact {
				t.Fatalf("seed %d: %s has the bound %+v", seed, name, bound)
			}
			for i := 0; i < 60 && bound.Volume != nil; i++ {
				if shift, ok := unnoticed(r, b, points); ok {
					tried++
					if volume, _ := b.Displaced(shift); volume == nil || volume.Cmp(bound.Volume) > 0 {
						t.Fatalf("seed %d: %s has the bound %v, but %v displaces %v", seed, name, bound.Volume, shift, volume)
					}
				}
			}
		}
	}
	if tried < 400 {
		t.Errorf("only %d shifts went unnoticed", tried)
	}
}

func TestCentroidConstraints(t *testing.T) {
	for seed := range uint64(8) {
		dim := 2 + int(seed%4)
		b := randomBorder(seed+100, dim)
		floor, _ := b.At(new(big.Rat))
		ceiling, _ := b.At(height)
		below, _ := floor.Centroid()
		above, _ := ceiling.Centroid()
		for name, offs := range map[strategy.Name]int{strategy.Nx1: 1, strategy.NxN: dim} {
			points, _ := b.Choose(name, height)
			if len(points.On) != dim || len(points.Off) != offs || !strategy.Surround(points.On, below) || !strategy.Surround(points.Off, above) {
				t.Errorf("seed %d: %s chose %v and %v for the centroids %v and %v", seed, name, points.On, points.Off, below, above)
			}
		}
	}
}

// Theorem 1: with an open end and a ceiling longer than 2d, 2x2 is still bound by the
// trapezoid. Theorem 2: it is never worse than 2x1.
func TestTheoremsInTwoDimensions(t *testing.T) {
	for seed := range uint64(20) {
		b := randomBorder(seed+200, 2)
		points, both := choose(t, b, strategy.VxV)
		if _, one := choose(t, b, strategy.Nx1); one.Volume != nil && one.Volume.Cmp(both.Volume) < 0 {
			t.Errorf("seed %d: 2x1 has %v, less than 2x2's %v", seed, one.Volume, both.Volume)
		}
		square := func(v polytope.Vector) *big.Rat { return v.Dot(v) }
		// Each is a squared length. Cutting an end short by a tenth, or less, stays within d.
		d := new(big.Rat).Quo(new(big.Rat).Mul(height, height), square(b.Plane.Normal))
		if square(points.Off[0].Sub(points.Off[1])).Cmp(new(big.Rat).Mul(d, big.NewRat(4, 1))) <= 0 {
			continue
		}
		short := points.On[1]
		for square(short.Sub(points.On[0])).Cmp(d) > 0 {
			short = points.On[0].Toward(short, big.NewRat(1, 2))
		}
		if open, _ := b.ShiftError([]polytope.Vector{short, points.On[1]}, points.Off); open.Volume == nil || open.Volume.Cmp(both.Volume) != 0 {
			t.Errorf("seed %d: with an open end the error is %v, not the trapezoid's %v", seed, open.Volume, both.Volume)
		}
	}
}

// The sides lean in, and the OFF point is off centre, so the worst shift is the chord that
// it halves. That cuts off a triangle of twice the area of the parallelogram on the sides.
func TestPeakBetweenExtremeShifts(t *testing.T) {
	h := func(x, y, offset int64) polytope.Halfspace {
		return polytope.Halfspace{Normal: polytope.Ints(x, y), Offset: big.NewRat(offset, 1)}
	}
	b := strategy.Border{Plane: h(-1, -1, -30), Sides: []polytope.Halfspace{h(-1, 0, 0), h(0, -1, 0)}}
	bound, err := b.ShiftError([]polytope.Vector{polytope.Ints(30, 0), polytope.Ints(0, 30)}, []polytope.Vector{polytope.Ints(7, 11)})
	if got, _ := bound.Volume.Float64(); err != nil || got != 450-2*7*11 {
		t.Errorf("got %v, %v; want %d", got, err, 450-2*7*11)
	}
}
