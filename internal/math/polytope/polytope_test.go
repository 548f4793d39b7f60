package polytope_test

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/polytope/polytopetest"
)

// solve returns the one point on the planes of as many half-spaces as dimensions, or nil.
func solve(planes []polytope.Halfspace) polytope.Vector {
	n := len(planes)
	rows := make([]polytope.Vector, n)
	for i, h := range planes {
		rows[i] = append(slices.Clone(h.Normal), h.Offset)
	}
	for col := range n {
		at := slices.IndexFunc(rows[col:], func(r polytope.Vector) bool { return r[col].Sign() != 0 })
		if at < 0 {
			return nil
		}
		rows[col], rows[col+at] = rows[col+at], rows[col]
		rows[col] = rows[col].Scale(new(big.Rat).Inv(rows[col][col]))
		for i := range rows {
			if i != col && rows[i][col].Sign() != 0 {
				rows[i] = rows[i].Sub(rows[col].Scale(rows[i][col]))
			}
		}
	}
	point := make(polytope.Vector, n)
	for i := range point {
		point[i] = rows[i][n]
	}
	return point
}

func bruteVertices(dim int, all, chosen []polytope.Halfspace, from int) (vertices []polytope.Vector) {
	if len(chosen) == dim {
		if v := solve(chosen); v != nil && !slices.ContainsFunc(all, func(h polytope.Halfspace) bool { return h.Slack(v).Sign() < 0 }) {
			return []polytope.Vector{v}
		}
		return nil
	}
	for i := from; i < len(all); i++ {
		vertices = append(vertices, bruteVertices(dim, all, append(slices.Clip(chosen), all[i]), i+1)...)
	}
	return vertices
}

func equal(a, b polytope.Vector) bool { return a.Compare(b) == 0 }

func TestVerticesAgainstBruteForce(t *testing.T) {
	for seed := range uint64(40) {
		r, dim := rand.New(rand.NewPCG(seed, 1)), 2+int(seed%4)
		sides := polytopetest.Random(r, dim, dim+4)
		if seed%5 == 0 {
			sides = append(sides, sides[len(sides)-1].Flip())
		}
		p, err := polytope.New(dim, sides)
		if err != nil {
			t.Fatal(err)
		}
		want := bruteVertices(dim, sides, nil, 0)
		slices.SortFunc(want, polytope.Vector.Compare)
		if want = slices.CompactFunc(want, equal); !slices.EqualFunc(p.Vertices, want, equal) || !p.IsBounded() {
			t.Errorf("seed %d: vertices %v and rays %v, want %v", seed, p.Vertices, p.Rays, want)
		}
	}
}

func TestVolumeAndCentroidAgainstSampling(t *testing.T) {
	for seed := range uint64(24) {
		r, dim := rand.New(rand.NewPCG(seed, 2)), 2+int(seed%4)
		sides := polytopetest.Random(r, dim, 2*dim+4)
		p, _ := polytope.New(dim, sides)
		volume, errVolume := p.Volume()
		centroid, errCentroid := p.Centroid()
		if err := errors.Join(errVolume, errCentroid); err != nil {
			t.Fatal(err)
		}
		sample := polytopetest.Sample(r, p.Vertices, sides, 60_000)
		if got, _ := volume.Float64(); math.Abs(got-sample.Volume) > 4*got/math.Sqrt(sample.Hits) {
			t.Errorf("seed %d: volume %v, but sampling gives %+v", seed, got, sample)
		}
		for i, got := range centroid.Floats() {
			if math.Abs(got-sample.Mean[i]) > sample.Width[i]/math.Sqrt(sample.Hits) {
				t.Errorf("seed %d: centroid %v, but sampling gives %+v", seed, centroid.Floats(), sample)
			}
		}
	}
}

func TestOddSets(t *testing.T) {
	h := func(x, y, offset int64) polytope.Halfspace {
		return polytope.Halfspace{Normal: polytope.Ints(x, y), Offset: big.NewRat(offset, 1)}
	}
	for name, tt := range map[string]struct {
		sides     []polytope.Halfspace
		dimension int
		volume    *big.Rat
	}{
		"plane":    {nil, 2, nil},
		"strip":    {[]polytope.Halfspace{h(0, 1, 1), h(0, -1, 0)}, 2, nil},
		"line":     {[]polytope.Halfspace{h(1, 1, 1), h(-1, -1, -1)}, 1, new(big.Rat)},
		"empty":    {[]polytope.Halfspace{h(0, 1, 0), h(0, -1, -1)}, -1, new(big.Rat)},
		"point":    {[]polytope.Halfspace{h(1, 1, 0), h(-1, 0, 0), h(0, -1, 0)}, 0, new(big.Rat)},
		"repeated": {[]polytope.Halfspace{h(1, 1, 1), h(2, 2, 2), h(-1, 0, 0), h(0, -1, 0), h(1, 0, 1), h(0, 0, 0)}, 2, big.NewRat(1, 2)},
	} {
		p, _ := polytope.New(2, tt.sides)
		volume, _ := p.Volume()
		if p.Dimension() != tt.dimension || (volume == nil) != (tt.volume == nil) || volume != nil && volume.Cmp(tt.volume) != 0 {
			t.Errorf("%s: dimension %d and volume %v, want %d and %v", name, p.Dimension(), volume, tt.dimension, tt.volume)
		}
	}
}

func TestRefusesHugeCube(t *testing.T) {
	var sides []polytope.Halfspace
	for axis := range 30 {
		sides = append(sides, polytope.Box(30, axis, new(big.Rat), big.NewRat(1, 1))...)
	}
	if _, err := polytope.New(30, sides); !errors.Is(err, polytope.ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}
