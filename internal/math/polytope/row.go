package polytope

import (
	"math/big"
	"slices"
)

// row is a vector of integers, which needs no common divisor found at each step.
type row []*big.Int

// integral returns the shortest row in the direction of v.
func integral(v Vector) row {
	common, divisor := big.NewInt(1), new(big.Int)
	for _, x := range v {
		if !x.IsInt() {
			common.Mul(common, divisor.Quo(x.Denom(), divisor.GCD(nil, nil, common, x.Denom())))
		}
	}
	r := make(row, len(v))
	for i, x := range v {
		if r[i] = new(big.Int).Set(x.Num()); common.BitLen() > 1 {
			r[i].Mul(r[i], divisor.Quo(common, x.Denom()))
		}
	}
	return r.reduce()
}

// reduce divides a fresh row by its greatest common divisor.
func (r row) reduce() row {
	var divisor big.Int
	for _, x := range r {
		if x.IsInt64() && divisor.IsInt64() {
			a, b := x.Int64(), divisor.Int64()
			for b != 0 {
				a, b = b, a%b
			}
			divisor.Abs(divisor.SetInt64(a))
		} else {
			divisor.GCD(nil, nil, &divisor, x)
		}
		if divisor.BitLen() == 1 {
			return r
		}
	}
	if divisor.Sign() != 0 {
		r.divide(&divisor)
	}
	return r
}

func (r row) divide(by *big.Int) {
	for _, x := range r {
		if isSmall(x) && isSmall(by) {
			x.SetInt64(x.Int64() / by.Int64())
		} else {
			x.Quo(x, by)
		}
	}
}

// isSmall reports whether a few products of such numbers fit in an int64. Most do, and package big
// would spend its time allocating.
func isSmall(x *big.Int) bool { return x.BitLen() < 29 }

// combine returns a*x - b*y.
func combine(a *big.Int, x row, b *big.Int, y row) row {
	const room = 3
	r, numbers, words := make(row, len(x)), make([]big.Int, len(x)), make([]big.Word, room*len(x))
	var product big.Int
	for i := range r {
		r[i] = numbers[i].SetBits(words[room*i : room*i : room*(i+1)])
		if isSmall(a) && isSmall(b) && isSmall(x[i]) && isSmall(y[i]) {
			r[i].SetInt64(a.Int64()*x[i].Int64() - b.Int64()*y[i].Int64())
		} else {
			r[i].Sub(r[i].Mul(a, x[i]), product.Mul(b, y[i]))
		}
	}
	return r
}

func (r row) dot(other row) *big.Int {
	var sum, product big.Int
	var small int64
	for i := range r {
		if isSmall(r[i]) && isSmall(other[i]) && i < 64 {
			small += r[i].Int64() * other[i].Int64()
		} else {
			sum.Add(&sum, product.Mul(r[i], other[i]))
		}
	}
	if sum.Sign() == 0 {
		return sum.SetInt64(small)
	}
	return sum.Add(&sum, product.SetInt64(small))
}

func (r row) negated() row { return combine(new(big.Int), r, big.NewInt(1), r) }

// lead returns the place of the first number that is not 0, or -1.
func (r row) lead() int { return slices.IndexFunc(r, func(x *big.Int) bool { return x.Sign() != 0 }) }

func (r row) over(denominator *big.Int) Vector {
	return build(len(r), func(i int) *big.Rat { return new(big.Rat).SetFrac(r[i], denominator) })
}
