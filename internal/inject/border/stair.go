package border

import "math"

// Rounding makes a staircase of its operand. A visit is the ordering x >= y of
// the operand and the nearest step, and a shift that decides it the other way
// gives the value of the stair across that step. Where nothing is rounded there
// is no step, and the gap is NaN, which no shift flips.

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Float is any float type.
type Float interface{ ~float32 | ~float64 }

// IntegerKind returns Signed or Unsigned.
func IntegerKind[T Integer]() Operands {
	if ^T(0) < 0 {
		return Signed
	}
	return Unsigned
}

// FloatKind returns Float32 or Float64.
func FloatKind[T Float]() Operands {
	if T(1<<24+1) == 1<<24 {
		return Float32
	}
	return Float64
}

func magnitude[T Integer](n T) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// DivisionGap returns how far a is from the nearest step of a/b. A step is the
// least dividend that has its quotient. Truncation leaves none at 0.
func DivisionGap[T Integer](a, b T) float64 {
	size, width := magnitude(a), magnitude(b)
	if width < 2 {
		return math.NaN()
	}
	past := size % width
	if a < 0 {
		past = width - 1 - past
	}
	if size < width && a < 0 || size >= width && past < width-past {
		return float64(past)
	}
	return -float64(width - past)
}

// DivideAcross returns the quotient and remainder of a/b on the stair across the
// step that a has that gap from. The quotient times b, plus the remainder, is still a.
func DivideAcross[T Integer](a, b T, gap float64) (quotient, remainder T) {
	if gap < 0 == (b > 0) {
		return a/b + 1, a%b - b
	}
	return a/b - 1, a%b + b
}

// WholeFrom returns the size from which every float is a whole number.
func WholeFrom(operands Operands) float64 {
	if operands == Float32 {
		return 1 << 23
	}
	return 1 << 52
}

// Step is where a rounded float changes.
type Step struct {
	// X and Y are the operand and the step. Both are negated where the step
	// belongs to the stair below it, so that x >= y on its own stair.
	X, Y float64
	// Across is the value of the other stair than the operand's.
	Across float64
}

// Gap is [Gap] for a step. Stairs are 1 wide at any height, so the unit stops growing.
func (s Step) Gap(operands Operands) float64 {
	if math.Abs(s.Y) < 100 {
		return FloatGap(operands, s.X, s.Y)
	}
	return (s.X - s.Y) / Unit(operands, 10)
}

// NearestStep returns the step nearest to x, for a form that rounds floats.
// Where there is none, Y is NaN.
func NearestStep(form Form, operands Operands, x float64) Step {
	if rounded := math.Abs(x) < WholeFrom(operands); !rounded {
		return Step{X: x, Y: math.NaN()}
	}
	// The step at y has the value own, as does what lies beside it on one side.
	y, side := math.Round(x), math.Copysign(1, x)
	own := y
	switch form {
	case Floor:
		side = 1
	case Ceil:
		side = -1
	case Trunc:
		y = side * max(math.Abs(y), 1)
		own = y
	case Round:
		y = math.Trunc(x) + side/2
		own = math.Round(y)
	case RoundToEven:
		y = math.Trunc(x) + side/2
		own = math.RoundToEven(y)
		side = math.Copysign(1, own-y)
	}
	step := Step{X: side * x, Y: side * y, Across: own}
	if step.X >= step.Y {
		step.Across = own - side
	}
	return step
}
