package border

import (
	"math"
	"strings"
)

// Shift moves a site's y. The zero Shift moves nothing.
//
// On integers, x op y becomes x op y+By, computed without wraparound. On floats
// and strings, a By of 1 or -1 is less than any real step, so it only opens or
// closes the border. On floats a greater By moves y by about that many Units.
type Shift struct {
	Site ID
	By   int32
}

// Smallest returns the shifts that make a comparison a border.
func Smallest(id ID, op Op, operands Operands) []Shift {
	switch {
	case operands.IsInteger():
		return []Shift{{id, -1}, {id, 1}}
	case operands == None || !op.Orders():
		return nil
	case op == Lt || op == Ge:
		return []Shift{{id, 1}}
	default:
		return []Shift{{id, -1}}
	}
}

// Wider returns ever wider shifts of an ordering, down (-1) or up (1). They do
// not count towards pinning it. They find the nearest point that differs where
// the smallest shift is equivalent, and the OFF point of a float border.
func (s *Site) Wider(direction int32) []Shift {
	var steps []int32
	switch {
	case !s.Op.Orders():
	case s.Operands.IsInteger():
		steps = []int32{2, 4, 16, 128, 1024}
	case s.Operands.IsFloat():
		steps = []int32{15, 15_000}
	}
	shifts := make([]Shift, len(steps))
	for i, step := range steps {
		shifts[i] = Shift{s.ID, direction * step}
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
		return floatGap(operands, math.Float64frombits(x), math.Float64frombits(y))
	}
	if operands == Signed && int64(x) < int64(y) || operands == Unsigned && x < y {
		return -float64(y - x)
	}
	return float64(x - y)
}

func floatGap(operands Operands, x, y float64) float64 {
	if x == y {
		return 0
	}
	size := math.Abs(x-y) / Unit(operands, y)
	return math.Copysign(min(max(size, math.SmallestNonzeroFloat64), math.MaxFloat64), x-y)
}

// StringGap returns a gap with the sign of the order of x and y, which grows
// with the number of bytes in which they differ.
func StringGap(x, y string) float64 {
	shared := min(len(x), len(y))
	edits := 2 * (len(x) + len(y) - 2*shared)
	for i := 0; i < shared; i++ {
		if x[i] != y[i] {
			edits++
		}
	}
	return float64(edits * strings.Compare(x, y))
}

// Shifted returns a number with the sign that a gap has once y is moved.
func Shifted(operands Operands, gap float64, by int32) float64 {
	if by == Never || by == -Never {
		return -float64(by)
	}
	if operands.IsInteger() || by < -1 || by > 1 || gap == 0 {
		return gap - float64(by)
	}
	return gap
}
