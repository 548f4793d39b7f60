package border

import (
	"cmp"
	"math"
)

// ShiftOf returns a shift of a site.
func ShiftOf(id ID, by int32) Mutant { return Mutant{Site: id, Operator: Shift, By: by} }

// Smallest returns the shifts that make a comparison a border.
func Smallest(id ID, op Op, operands Operands) []Mutant {
	switch {
	case operands.IsInteger():
		return []Mutant{ShiftOf(id, -1), ShiftOf(id, 1)}
	case operands == None || !op.Orders():
		return nil
	case op == Lt || op == Ge:
		return []Mutant{ShiftOf(id, 1)}
	default:
		return []Mutant{ShiftOf(id, -1)}
	}
}

// Shifts returns the smallest moves of the border. A site with none, such as an
// equality of floats or strings, is a branch but not a border.
func (s *Site) Shifts() []Mutant { return s.MutantsOf(Shift) }

// Wider returns ever wider shifts of an ordering, down (-1) or up (1). They do
// not count towards pinning it. They find the nearest point that differs where
// the smallest shift is equivalent, and the OFF point of a float border.
func (s *Site) Wider(direction int32) []Mutant {
	var steps []int32
	switch {
	case !s.Op.Orders():
	case s.Operands.IsInteger():
		steps = []int32{2, 4, 16, 128, 1024}
	case s.Operands.IsFloat():
		steps = []int32{15, 15_000}
	}
	shifts := make([]Mutant, len(steps))
	for i, step := range steps {
		shifts[i] = ShiftOf(s.ID, direction*step)
	}
	return shifts
}

// Unit returns the length in which gaps beside a float y are measured. Ten
// units are one in y's seventh digit, or its fifth for a float32: clear of
// rounding error, yet short to write.
func Unit(operands Operands, y float64) float64 {
	digits := 7
	if operands == Float32 {
		digits = 5
	}
	if y == 0 || math.IsInf(y, 0) || math.IsNaN(y) {
		return math.Pow10(-digits)
	}
	// The nudge keeps an exact power of ten in its own decade on every processor.
	decade := int(math.Floor(math.Log10(math.Abs(y)) + 1e-9))
	return math.Pow10(max(decade-digits, -307))
}

// Gap returns x-y for numbers in the form of value.Value's Bits. Its sign is
// exact, and so is a small gap between integers. Floats are measured in Units,
// and give NaN where they are unordered. The operands are those of the visit:
// never Integers or Ordered.
func Gap(operands Operands, x, y uint64) float64 {
	if operands.IsFloat() {
		return FloatGap(operands, math.Float64frombits(x), math.Float64frombits(y))
	}
	if operands == Signed && int64(x) < int64(y) || operands == Unsigned && x < y {
		return -float64(y - x)
	}
	return float64(x - y)
}

// FloatGap is [Gap] for floats.
func FloatGap(operands Operands, x, y float64) float64 {
	if x == y {
		return 0
	}
	size := math.Abs(x-y) / Unit(operands, y)
	return math.Copysign(min(max(size, math.SmallestNonzeroFloat64), math.MaxFloat64), x-y)
}

// StringGap returns a gap with the sign of the order of x and y, which grows
// with the number of bytes in which they differ.
func StringGap(x, y string) float64 {
	// The order is found here too, since strings.Compare would move its operands to the heap.
	shared, order := min(len(x), len(y)), cmp.Compare(len(x), len(y))
	edits := 2 * (len(x) + len(y) - 2*shared)
	for i := shared - 1; i >= 0; i-- {
		if x[i] != y[i] {
			edits, order = edits+1, int(x[i])-int(y[i])
		}
	}
	return float64(edits * cmp.Compare(order, 0))
}
