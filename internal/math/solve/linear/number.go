package linear

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// number is an immutable, exact rational. It allocates only where its lowest
// terms do not fit in 63 bits. The zero value is 0.
type number struct {
	num    int64
	denom1 int64 // the denominator less 1
	big    *big.Rat
}

var one, minusOne, half = number{num: 1}, number{num: -1}, number{num: 1, denom1: 1}

func integer(v int64) number {
	if v == math.MinInt64 {
		return number{big: new(big.Rat).SetInt64(v)}
	}
	return number{num: v}
}

func powerOfTwo(n uint8) number {
	if n < 63 {
		return number{num: 1 << n}
	}
	return number{big: new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(n)))}
}

// numberOf reads a value in canonical form. Infinities and NaN give 0.
func numberOf(s term.Sort, v uint64) number {
	switch {
	case s.Kind == term.KindFloat:
		if r := new(big.Rat).SetFloat64(math.Float64frombits(v)); r != nil {
			return fromRat(r)
		}
		return number{}
	case s.Kind == term.KindInt || int64(v) >= 0:
		return integer(int64(v))
	}
	return number{big: new(big.Rat).SetUint64(v)}
}

// canonical rounds a to a float sort, or wraps a whole a to an integer sort.
func (a number) canonical(s term.Sort) uint64 {
	switch {
	case s.Kind == term.KindFloat:
		f, _ := a.rat().Float64()
		return s.Round(f)
	case a.big == nil:
		return s.Wrap(uint64(a.num))
	}
	low := new(big.Int).SetUint64(math.MaxUint64)
	return s.Wrap(low.And(low, a.big.Num()).Uint64())
}

func fromRat(r *big.Rat) number {
	switch {
	case r.Num().BitLen() > 63:
	case r.IsInt():
		return number{num: r.Num().Int64()}
	case r.Denom().BitLen() <= 63:
		return number{num: r.Num().Int64(), denom1: r.Denom().Int64() - 1}
	}
	return number{big: r}
}

func (a number) rat() *big.Rat {
	switch {
	case a.big != nil:
		return a.big
	case a.denom1 == 0:
		return new(big.Rat).SetInt64(a.num)
	}
	return big.NewRat(a.num, a.denom1+1)
}

func fraction(num, denom int64) number {
	if denom == 1 {
		return number{num: num}
	}
	divisor := max(num, -num)
	for rest := denom; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return number{num: num / divisor, denom1: denom/divisor - 1}
}

// product reports whether x*y is small enough to add to another such product.
func product(x, y int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y)))
	return x * y, high == 0 && low < 1<<62
}

// crossed returns the numerators of a and b over the product of the denominators.
func crossed(a, b number) (x, y int64, ok bool) {
	x, xFits := product(a.num, b.denom1+1)
	y, yFits := product(b.num, a.denom1+1)
	return x, y, xFits && yFits && a.big == nil && b.big == nil
}

func (a number) add(b number) number {
	switch {
	case a.sign() == 0:
		return b
	case b.sign() == 0:
		return a
	}
	x, y, ok := crossed(a, b)
	if denom, fits := product(a.denom1+1, b.denom1+1); ok && fits {
		return fraction(x+y, denom)
	}
	return fromRat(new(big.Rat).Add(a.rat(), b.rat()))
}

func (a number) sub(b number) number { return a.add(b.neg()) }

func (a number) mul(b number) number {
	switch {
	case a == one || b.sign() == 0:
		return b
	case b == one || a.sign() == 0:
		return a
	case a == minusOne:
		return b.neg()
	case b == minusOne:
		return a.neg()
	}
	num, ok := product(a.num, b.num)
	if denom, fits := product(a.denom1+1, b.denom1+1); ok && fits && a.big == nil && b.big == nil {
		return fraction(num, denom)
	}
	return fromRat(new(big.Rat).Mul(a.rat(), b.rat()))
}

// div needs a divisor that is not 0.
func (a number) div(b number) number {
	if b.big != nil {
		return fromRat(new(big.Rat).Quo(a.rat(), b.big))
	}
	return a.mul(number{num: int64(b.sign()) * (b.denom1 + 1), denom1: b.abs().num - 1})
}

func (a number) neg() number {
	if a.big != nil {
		return number{big: new(big.Rat).Neg(a.big)}
	}
	return number{num: -a.num, denom1: a.denom1}
}

func (a number) abs() number {
	if a.sign() < 0 {
		return a.neg()
	}
	return a
}

func (a number) sign() int {
	if a.big != nil {
		return a.big.Sign()
	}
	return cmp.Compare(a.num, 0)
}

func (a number) compare(b number) int {
	switch {
	case a.big == nil && b.big == nil && a.denom1 == b.denom1:
		return cmp.Compare(a.num, b.num)
	case a.sign() != b.sign():
		return cmp.Compare(a.sign(), b.sign())
	case b.big == nil && a.big != nil && a.big.IsInt():
		return a.sign()
	case a.big == nil && b.big != nil && b.big.IsInt():
		return -b.sign()
	}
	if x, y, ok := crossed(a, b); ok {
		return cmp.Compare(x, y)
	}
	return a.rat().Cmp(b.rat())
}

func (a number) whole() bool { return a.denom1 == 0 && (a.big == nil || a.big.IsInt()) }

func (a number) floor() number {
	switch {
	case a.whole():
		return a
	case a.big != nil:
		return fromRat(new(big.Rat).SetInt(new(big.Int).Div(a.big.Num(), a.big.Denom())))
	}
	return number{num: a.num/(a.denom1+1) + min(0, int64(a.sign()))}
}

func (a number) ceil() number { return a.neg().floor().neg() }

func (a number) round() number { return a.add(half).floor() }

// cost returns the steps that an operation with this result takes.
func (a number) cost() int {
	switch {
	case a.big == nil:
		return 2 + bits.Len64(uint64(a.denom1))/2
	case a.big.IsInt():
		return 30
	}
	return 40 + (a.big.Num().BitLen()+a.big.Denom().BitLen())/2
}
