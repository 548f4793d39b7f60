package term_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/math/term/termtest"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type number interface{ integer | float32 | float64 }

const samples = 2000

func sortOf[T number]() term.Sort {
	var zero T
	v := reflect.ValueOf(zero)
	s := term.Sort{Kind: term.KindUint, Bits: uint8(v.Type().Bits())}
	if v.CanInt() {
		s.Kind = term.KindInt
	} else if v.CanFloat() {
		s.Kind = term.KindFloat
	}
	return s
}

func canonical[T number](v T) uint64 {
	if sortOf[T]().Kind == term.KindFloat {
		return math.Float64bits(float64(v))
	}
	return uint64(v)
}

func draw[T number](r *rand.Rand) T {
	v := termtest.Value(r, sortOf[T]())
	if sortOf[T]().Kind == term.KindFloat {
		return T(math.Float64frombits(v))
	}
	return T(v)
}

// same takes all NaNs as one, since Go leaves their bits to the processor.
func same(s term.Sort, x, y uint64) bool {
	return x == y || s.Kind == term.KindFloat && math.IsNaN(math.Float64frombits(x)) && math.IsNaN(math.Float64frombits(y))
}

// operands holds two variables, and their values.
type operands struct {
	*term.Builder
	t     *testing.T
	x, y  *term.Term
	model term.Model
}

func newOperands[X, Y number](t *testing.T, x X, y Y) operands {
	b := term.NewBuilder()
	return operands{b, t, b.NewVar(sortOf[X]()), b.NewVar(sortOf[Y]()), term.Model{canonical(x), canonical(y)}}
}

func (o operands) expect(got *term.Term, want uint64) {
	if value := term.Eval(got, o.model); !same(got.Sort, value, want) {
		o.t.Fatalf("%v on %v at %#x = %#x, want %#x", got, o.x.Sort, o.model, value, want)
	}
}

// binary tries each operand as a variable and as a constant.
func (o operands) binary(op term.Op, want uint64) {
	for _, x := range []*term.Term{o.x, o.Const(o.x.Sort, o.model[0])} {
		for _, y := range []*term.Term{o.y, o.Const(o.y.Sort, o.model[1])} {
			o.expect(o.Binary(op, x, y), want)
		}
	}
}

func checkNumbers[T number](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range samples {
		x, y := draw[T](r), draw[T](r)
		o := newOperands(t, x, y)
		o.binary(term.Eq, term.Truth(x == y))
		o.binary(term.Lt, term.Truth(x < y))
		o.binary(term.Le, term.Truth(x <= y))
		o.binary(term.Add, canonical(x+y))
		o.binary(term.Sub, canonical(x-y))
		o.binary(term.Mul, canonical(x*y))
		if y != 0 || o.x.Sort.Kind == term.KindFloat {
			o.binary(term.Div, canonical(x/y))
		}
		o.expect(o.Unary(term.Neg, o.x), canonical(-x))
		o.expect(o.Identical(o.x, o.y), term.Truth(same(o.x.Sort, o.model[0], o.model[1])))
		for _, check := range []func(operands, T){
			checkConversion[T, int8], checkConversion[T, int32], checkConversion[T, int64],
			checkConversion[T, uint8], checkConversion[T, uint16], checkConversion[T, uint64],
			checkConversion[T, float32], checkConversion[T, float64],
		} {
			check(o, x)
		}
	}
}

func checkConversion[From, To number](o operands, x From) {
	to, want := sortOf[To](), canonical(To(x))
	low, high := to.FloatRange()
	if whole := math.Trunc(float64(x)); !o.x.Sort.IsInteger() && to.IsInteger() && !(whole >= low && whole < high) {
		want = 0
	}
	o.expect(o.Convert(to, o.x), want)
}

func checkIntegers[T integer](t *testing.T) {
	checkNumbers[T](t)
	r := rand.New(rand.NewPCG(2, 2))
	for range samples {
		x, y, count := draw[T](r), draw[T](r), termtest.Pick(r, r.Uint64N(70), draw[uint64](r))
		o := newOperands(t, x, y)
		o.binary(term.BitAnd, canonical(x&y))
		o.binary(term.BitOr, canonical(x|y))
		o.binary(term.BitXor, canonical(x^y))
		o.expect(o.Unary(term.BitNot, o.x), canonical(^x))
		if y != 0 {
			o.binary(term.Rem, canonical(x%y))
		} else {
			o.binary(term.Div, 0)
			o.binary(term.Rem, canonical(x))
		}
		o = newOperands(t, x, count)
		o.binary(term.Shl, canonical(x<<count))
		o.binary(term.Shr, canonical(x>>count))
	}
}

func TestOperationsAgreeWithGo(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkIntegers[int8], checkIntegers[int16], checkIntegers[int32], checkIntegers[int64],
		checkIntegers[uint8], checkIntegers[uint16], checkIntegers[uint32], checkIntegers[uint64],
		checkNumbers[float32], checkNumbers[float64],
	} {
		check(t)
	}
}

func TestBitcastsFunctionsAndTablesAgreeWithGo(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range samples {
		x, y, narrow := draw[float64](r), draw[float64](r), draw[float32](r)
		o := newOperands(t, x, narrow)
		o.expect(o.Bitcast(o.x), math.Float64bits(x))
		o.expect(o.Bitcast(o.y), uint64(math.Float32bits(narrow)))

		o = newOperands(t, math.Float64bits(x), math.Float32bits(narrow))
		o.expect(o.Bitcast(o.x), canonical(x))
		o.expect(o.Bitcast(o.y), canonical(narrow))

		o = newOperands(t, x, y)
		for f, want := range map[term.Func]float64{
			term.Abs: math.Abs(x), term.Sqrt: math.Sqrt(x), term.Floor: math.Floor(x), term.Ceil: math.Ceil(x),
			term.Trunc: math.Trunc(x), term.Round: math.Round(x), term.RoundToEven: math.RoundToEven(x),
		} {
			o.expect(o.Apply(f, o.x, nil), canonical(want))
		}
		o.expect(o.Apply(term.Copysign, o.x, o.y), canonical(math.Copysign(x, y)))

		index := draw[int8](r)
		o = newOperands(t, index, index)
		o.expect(o.Select(term.Uint8, []uint64{7, 8, 9}, o.x), map[int8]uint64{0: 7, 1: 8, 2: 9}[index])
	}
}
