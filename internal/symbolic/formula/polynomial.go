package formula

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// maxMonomials bounds a product that is multiplied out.
const maxMonomials = 64

// Monomial is a number times some terms, which are sorted and may repeat.
type Monomial struct {
	Coefficient *big.Rat
	Factors     []*term.Term
}

// Polynomial is a sum with the highest degree first, and no coefficient of 0.
type Polynomial []Monomial

// Number returns a value in canonical form as a rational, or nil for NaN and infinity.
// A float is read as its shortest decimal, which is what its author wrote.
func Number(s term.Sort, bits uint64) *big.Rat {
	switch s.Kind {
	case term.KindFloat:
		number, _ := new(big.Rat).SetString(strconv.FormatFloat(math.Float64frombits(bits), 'g', -1, int(s.Bits)))
		return number
	case term.KindInt:
		return new(big.Rat).SetInt64(int64(bits))
	}
	return new(big.Rat).SetUint64(bits)
}

// Expand returns a term as a polynomial over the reals: nothing wraps or rounds. Its
// factors are variables, and whatever else is not a sum or a product.
func Expand(t *term.Term) Polynomial {
	return expander{real: true, known: map[*term.Term]Polynomial{}}.expand(t)
}

// expander reads terms over the reals, or else as the integers of one sort.
type expander struct {
	real  bool
	known map[*term.Term]Polynomial
}

func (e expander) expand(t *term.Term) Polynomial {
	p, ok := e.known[t]
	if !ok {
		if p, ok = e.open(t); !ok || len(p) > maxMonomials {
			p = Polynomial{{big.NewRat(1, 1), []*term.Term{t}}}
		}
		e.known[t] = p
	}
	return p
}

func (e expander) open(t *term.Term) (Polynomial, bool) {
	switch t.Op {
	case term.Const:
		number := Number(t.Sort, t.Value)
		return constant(number), number != nil
	case term.Neg:
		return Polynomial{}.Sub(e.expand(t.A)), true
	case term.Add:
		if t.Sort.Kind == term.KindUint && t.B.IsConst() {
			// The builder writes x-1 as x plus the greatest number.
			return e.expand(t.A).add(constant(Number(term.Int64, term.Sort{Kind: term.KindInt, Bits: t.Sort.Bits}.Wrap(t.B.Value)))), true
		}
		return e.expand(t.A).add(e.expand(t.B)), true
	case term.Sub:
		return e.expand(t.A).Sub(e.expand(t.B)), true
	case term.Mul:
		x, y := e.expand(t.A), e.expand(t.B)
		if len(x)*len(y) > maxMonomials || x.Degree()+y.Degree() > maxMonomials {
			return nil, false
		}
		return x.mul(y), true
	}
	if !e.real {
		return nil, false
	}
	switch {
	case t.Op == term.Convert && (t.Sort.Kind == term.KindFloat || t.A.Sort.IsInteger() && t.Sort.Holds(t.A.Sort)):
		return e.expand(t.A), true
	case t.Op == term.Shl && t.B.IsConst() && t.B.Value < 63:
		return e.expand(t.A).mul(constant(big.NewRat(1<<t.B.Value, 1))), true
	case t.Op == term.Div && t.Sort.Kind == term.KindFloat && t.B.IsConst():
		if divisor := Number(t.Sort, t.B.Value); divisor != nil && divisor.Sign() != 0 {
			return e.expand(t.A).mul(constant(divisor.Inv(divisor))), true
		}
	}
	return nil, false
}

func constant(number *big.Rat) Polynomial {
	if number == nil || number.Sign() == 0 {
		return nil
	}
	return Polynomial{{Coefficient: number}}
}

func byAge(a, b *term.Term) int { return cmp.Compare(a.ID, b.ID) }

func byDegree(a, b Monomial) int {
	return cmp.Or(len(b.Factors)-len(a.Factors), slices.CompareFunc(a.Factors, b.Factors, byAge))
}

func (p Polynomial) add(q Polynomial) (sum Polynomial) {
	for _, m := range slices.SortedStableFunc(slices.Values(slices.Concat(p, q)), byDegree) {
		if last := len(sum) - 1; last >= 0 && byDegree(sum[last], m) == 0 {
			m.Coefficient, sum = new(big.Rat).Add(m.Coefficient, sum[last].Coefficient), sum[:last]
		}
		if m.Coefficient.Sign() != 0 {
			sum = append(sum, m)
		}
	}
	return sum
}

func (p Polynomial) mul(q Polynomial) Polynomial {
	var products Polynomial
	for _, a := range p {
		for _, b := range q {
			products = append(products, Monomial{
				new(big.Rat).Mul(a.Coefficient, b.Coefficient), slices.SortedFunc(slices.Values(slices.Concat(a.Factors, b.Factors)), byAge),
			})
		}
	}
	return products.add(nil)
}

// Sub returns p - q.
func (p Polynomial) Sub(q Polynomial) Polynomial { return p.add(q.mul(constant(big.NewRat(-1, 1)))) }

// Degree returns the most factors in any monomial.
func (p Polynomial) Degree() int {
	if len(p) == 0 {
		return 0
	}
	return len(p[0].Factors)
}

// IsPlain reports whether every factor is a variable.
func (p Polynomial) IsPlain() bool {
	return !slices.ContainsFunc(p.Factors(), func(t *term.Term) bool { return t.Op != term.Var })
}

// IsLinear reports whether p is a constant plus multiples of one or more variables.
func (p Polynomial) IsLinear() bool { return p.Degree() == 1 && p.IsPlain() }

// Factors returns the distinct factors, oldest first.
func (p Polynomial) Factors() (factors []*term.Term) {
	for _, m := range p {
		factors = append(factors, m.Factors...)
	}
	slices.SortFunc(factors, byAge)
	return slices.Compact(factors)
}

// Coefficient returns that of the monomial with the sorted factors. With none it is the constant.
func (p Polynomial) Coefficient(factors ...*term.Term) *big.Rat {
	for _, m := range p {
		if slices.Equal(m.Factors, factors) {
			return m.Coefficient
		}
	}
	return new(big.Rat)
}

// Halfspace returns where p, which is linear in some variables, is at most 0.
func (p Polynomial) Halfspace(vars []*term.Term) polytope.Halfspace {
	h := polytope.Halfspace{Offset: new(big.Rat).Neg(p.Coefficient())}
	for _, v := range vars {
		h.Normal = append(h.Normal, p.Coefficient(v))
	}
	return h
}
