package border

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var ops = []Op{Eq, Ne, Lt, Le, Gt, Ge}

func native[T int | float64 | string](op Op, x, y T) bool {
	return [...]bool{Eq: x == y, Ne: x != y, Lt: x < y, Le: x <= y, Gt: x > y, Ge: x >= y}[op]
}

func TestShiftedIntegersDoNotWrap(t *testing.T) {
	edges := []uint64{0, 1 << 53, math.MaxInt64, math.MaxUint64}
	for _, operands := range []Operands{Signed, Unsigned} {
		exact := func(bits uint64) *big.Int {
			if operands == Signed {
				return big.NewInt(int64(bits))
			}
			return new(big.Int).SetUint64(bits)
		}
		var numbers []uint64
		for _, edge := range edges {
			numbers = append(numbers, edge-2, edge-1, edge, edge+1, edge+2, edge+1024)
		}
		for _, x := range numbers {
			for _, y := range numbers {
				for _, by := range []int32{-1024, -1, 0, 1, 2} {
					order := exact(x).Cmp(new(big.Int).Add(exact(y), big.NewInt(int64(by))))
					for _, op := range ops {
						if got := op.Holds(ShiftOf(0, by).Moved(operands, Gap(operands, x, y))); got != native(op, order, 0) {
							t.Fatalf("%v %v %v%+d is %v", exact(x), op, exact(y), by, got)
						}
					}
				}
			}
		}
	}
}

// checkToggles checks that a gap decides as Go does, and that the one shift of
// an ordering opens or closes it.
func checkToggles[T float64 | string](t *testing.T, operands Operands, values []T, gap func(x, y T) float64) {
	t.Helper()
	toggled := map[Op]Op{Lt: Le, Le: Lt, Gt: Ge, Ge: Gt}
	for _, op := range ops {
		shifts := Smallest(0, op, operands)
		if (len(shifts) == 1) != op.Orders() {
			t.Fatalf("%v has the shifts %v", op, shifts)
		}
		for _, x := range values {
			for _, y := range values {
				if got := op.Holds(gap(x, y)); got != native(op, x, y) {
					t.Errorf("%v %v %v is %v", x, op, y, got)
				}
				if op.Orders() && op.Holds(shifts[0].Moved(operands, gap(x, y))) != native(toggled[op], x, y) {
					t.Errorf("shifted, %v %v %v is not as with %v", x, op, y, toggled[op])
				}
			}
		}
	}
}

func TestFloatsOpenAndClose(t *testing.T) {
	values := []float64{math.NaN()}
	for _, f := range []float64{0, math.SmallestNonzeroFloat64, 1, math.Nextafter(1, 2), 1e300, math.MaxFloat64, math.Inf(1)} {
		values = append(values, f, -f)
	}
	checkToggles(t, Float64, values, func(x, y float64) float64 { return Gap(Float64, math.Float64bits(x), math.Float64bits(y)) })
}

func TestStringsOpenAndClose(t *testing.T) {
	checkToggles(t, Strings, []string{"", "\x00", "a", "ab", "b", "ba", "é"}, StringGap)
}

func TestUnit(t *testing.T) {
	for y, want := range map[float64]float64{0: 1e-7, 1: 1e-7, -999: 1e-5, 1000: 1e-4, 0.001: 1e-10, math.Inf(1): 1e-7, 5e-324: 1e-307} {
		if got := Unit(Float64, y); math.Abs(got/want-1) > 1e-12 {
			t.Errorf("Unit(%v) = %v, want %v", y, got, want)
		}
	}
}

// A search skips the shifted run on the word of Infects, so that must be exact.
func TestReachTellsWhetherAShiftChangesAVisit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		site := Site{Op: rapid.SampledFrom(ops).Draw(t, "op"), Operands: rapid.SampledFrom([]Operands{Signed, Float64}).Draw(t, "operands")}
		gaps := rapid.SliceOf(rapid.IntRange(-20, 20)).Draw(t, "gaps")
		var reach Reach
		for _, gap := range gaps {
			reach.Approach(float64(gap))
		}
		removals := []Mutant{{Operator: Removal, By: -1}, {Operator: Removal, By: 1}}
		for _, shift := range slices.Concat(site.Wider(-1), site.Wider(1), Smallest(0, site.Op, site.Operands), removals) {
			want := false
			for _, gap := range gaps {
				want = want || site.Flips(float64(gap), shift)
			}
			if gap, got := reach.Infects(&site, shift); got != want || got && !site.Flips(gap, shift) {
				t.Fatalf("by %d: got %v at %v, want %v", shift.By, got, gap, want)
			}
		}
	})
}
