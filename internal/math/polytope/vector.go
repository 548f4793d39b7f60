package polytope

import (
	"math/big"
	"slices"
)

// Vector is a point or a direction. Its numbers are never changed in place.
type Vector []*big.Rat

// Ints returns the vector with whole coordinates.
func Ints(coordinates ...int64) Vector {
	return build(len(coordinates), func(i int) *big.Rat { return big.NewRat(coordinates[i], 1) })
}

// Zero returns the origin.
func Zero(dim int) Vector { return Ints(make([]int64, dim)...) }

func build(dim int, at func(i int) *big.Rat) Vector {
	v := make(Vector, dim)
	for i := range v {
		v[i] = at(i)
	}
	return v
}

// Dot returns the inner product.
func (v Vector) Dot(w Vector) *big.Rat {
	sum, product := new(big.Rat), new(big.Rat)
	for i := range v {
		if v[i].Sign() != 0 && w[i].Sign() != 0 {
			sum.Add(sum, product.Mul(v[i], w[i]))
		}
	}
	return sum
}

// Add returns v + w.
func (v Vector) Add(w Vector) Vector {
	return build(len(v), func(i int) *big.Rat { return new(big.Rat).Add(v[i], w[i]) })
}

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector {
	return build(len(v), func(i int) *big.Rat { return new(big.Rat).Sub(v[i], w[i]) })
}

// Scale returns v times a number.
func (v Vector) Scale(by *big.Rat) Vector {
	return build(len(v), func(i int) *big.Rat { return new(big.Rat).Mul(v[i], by) })
}

// Toward returns the point a share of the way from v to w.
func (v Vector) Toward(w Vector, share *big.Rat) Vector { return v.Add(w.Sub(v).Scale(share)) }

// Compare orders vectors by their coordinates in turn.
func (v Vector) Compare(w Vector) int { return slices.CompareFunc(v, w, (*big.Rat).Cmp) }

// IsZero reports whether v is the origin.
func (v Vector) IsZero() bool {
	return !slices.ContainsFunc(v, func(x *big.Rat) bool { return x.Sign() != 0 })
}

// Floats returns the nearest floats.
func (v Vector) Floats() []float64 {
	floats := make([]float64, len(v))
	for i, x := range v {
		floats[i], _ = x.Float64()
	}
	return floats
}

// Primitive returns the shortest whole vector in the direction of v.
func (v Vector) Primitive() Vector { return integral(v).over(big.NewInt(1)) }

// Mean returns the average of some points.
func Mean(points []Vector) Vector {
	sum := Zero(len(points[0]))
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Scale(big.NewRat(1, int64(len(points))))
}

// Span is the linear hull of the vectors added to it. The zero value is empty.
type Span struct{ basis []row }

// Add reports whether v lies outside the span, which it then joins.
func (s *Span) Add(v Vector) bool {
	r := integral(v)
	for _, known := range s.basis {
		lead := known.lead()
		r = combine(known[lead], r, r[lead], known).reduce()
	}
	if r.lead() < 0 {
		return false
	}
	s.basis = append(s.basis, r)
	return true
}

// Rank returns the dimension of the span.
func (s *Span) Rank() int { return len(s.basis) }
