package term

import "math"

// Unary applies Not, Neg or BitNot to a value of sort s.
func Unary(op Op, s Sort, x uint64) uint64 {
	switch {
	case op == Not:
		return x ^ 1
	case op == BitNot:
		return s.Wrap(^x)
	case s.Kind == KindFloat:
		return x ^ 1<<63
	default:
		return s.Wrap(-x)
	}
}

// Binary applies a two-operand operation, where s is the sort of x.
func Binary(op Op, s Sort, x, y uint64) uint64 {
	if s.Kind == KindFloat {
		return floatBinary(op, s, math.Float64frombits(x), math.Float64frombits(y))
	}
	switch op {
	case Eq:
		return Truth(x == y)
	case Add:
		return s.Wrap(x + y)
	case Sub:
		return s.Wrap(x - y)
	case Mul:
		return s.Wrap(x * y)
	case And, BitAnd:
		return x & y
	case Or, BitOr:
		return x | y
	case BitXor:
		return x ^ y
	case Shl:
		return s.Wrap(x << y)
	}
	switch {
	case s.Kind != KindInt:
		return signSensitive(op, x, y)
	case op == Div:
		return s.Wrap(signSensitive(op, int64(x), int64(y)))
	}
	return signSensitive(op, int64(x), int64(y))
}

func signSensitive[T int64 | uint64](op Op, x, y T) uint64 {
	switch op {
	case Lt:
		return Truth(x < y)
	case Le:
		return Truth(x <= y)
	case Shr:
		return uint64(x >> uint64(y))
	case Div:
		if y == 0 {
			return 0
		}
		return uint64(x / y)
	case Rem:
		if y == 0 {
			return uint64(x)
		}
		return uint64(x % y)
	}
	panic("term: not an integer operation")
}

// floatBinary computes float32 results in float64 and rounds again, which is
// exact for these operations because float64 has over twice the precision.
func floatBinary(op Op, s Sort, x, y float64) uint64 {
	switch op {
	case Eq:
		return Truth(x == y)
	case Lt:
		return Truth(x < y)
	case Le:
		return Truth(x <= y)
	case Add:
		return s.Round(x + y)
	case Sub:
		return s.Round(x - y)
	case Mul:
		return s.Round(x * y)
	case Div:
		return s.Round(x / y)
	}
	panic("term: not a float operation")
}

// Cast applies Convert or Bitcast. Go leaves the conversion of a float that an
// integer cannot hold to the processor; here it gives 0.
func Cast(op Op, from, to Sort, x uint64) uint64 {
	if op == Bitcast {
		return bitcast(from, to, x)
	}
	f := math.Float64frombits(x)
	switch {
	case from.Kind != KindFloat && to.Kind != KindFloat:
		return to.Wrap(x)
	case from.Kind == KindInt:
		return toFloat(to, int64(x))
	case from.Kind == KindUint:
		return toFloat(to, x)
	case to.Kind == KindFloat:
		return to.Round(f)
	}
	if low, high := to.FloatRange(); !(math.Trunc(f) >= low && f < high) {
		return 0
	}
	if to.Kind == KindInt {
		return uint64(int64(f))
	}
	return uint64(math.Trunc(math.Abs(f)))
}

// FloatRange returns the half-open range of an integer sort, as floats.
func (s Sort) FloatRange() (low, high float64) {
	if s.Kind == KindInt {
		high = math.Ldexp(1, int(s.Bits)-1)
		return -high, high
	}
	return 0, math.Ldexp(1, int(s.Bits))
}

func toFloat[T int64 | uint64](to Sort, x T) uint64 {
	if to.Bits == 32 {
		return math.Float64bits(float64(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func bitcast(from, to Sort, x uint64) uint64 {
	switch {
	case from == Float32:
		return uint64(math.Float32bits(float32(math.Float64frombits(x))))
	case to == Float32:
		return math.Float64bits(float64(math.Float32frombits(uint32(x))))
	default:
		return x
	}
}

// Step computes a term that is not a variable from the values of its operands.
func Step(t *Term, a, b, c uint64) uint64 {
	switch t.Op {
	case Const:
		return t.Value
	case Not, Neg, BitNot:
		return Unary(t.Op, t.Sort, a)
	case Ite:
		if a != 0 {
			return b
		}
		return c
	case Convert, Bitcast:
		return Cast(t.Op, t.A.Sort, t.Sort, a)
	case Select:
		if a < uint64(len(t.Table.Values)) {
			return t.Table.Values[a]
		}
		return 0
	case Apply:
		return Func(t.Value).Call(a, b)
	default:
		return Binary(t.Op, t.A.Sort, a, b)
	}
}
