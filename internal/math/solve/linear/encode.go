package linear

import (
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// encoding holds the forms of a node, each made when it is first needed.
type encoding struct {
	value, residue       form
	hasValue, hasResidue bool
	column               form      // of a node that is not linear in its operands
	division             *division // of a quotient or remainder
}

// value returns a form equal to a node.
func (s *search) value(i int32) form {
	e, n := s.encoding(i), &s.q.Nodes[i]
	if !e.hasValue {
		switch {
		case n.Sort.Kind == term.KindFloat:
			e.value = s.real(i)
		case n.IsConst():
			e.value = constant(numberOf(n.Sort, n.Value))
		case n.Op == term.Convert && n.A.Sort.IsInteger() && n.Sort.Holds(n.A.Sort):
			e.value = s.value(n.X)
		default:
			if e.value = s.residue(i); e.column == nil {
				e.value = s.wrap(i, e.value)
			}
		}
		e.hasValue = true
	}
	return e.value
}

func (s *search) encoding(i int32) *encoding {
	if s.encodings[i] == nil {
		s.encodings[i] = &encoding{}
		s.Spend(10)
	}
	return s.encodings[i]
}

// residue returns a form that equals an integer node modulo the size of its
// sort. Sums and multiples keep that property, so a whole expression has to be
// wrapped only once.
func (s *search) residue(i int32) form {
	e := s.encoding(i)
	if !e.hasResidue {
		f, linear := s.combine(i)
		// A long sum uses up the meter on the way back out of it.
		if !linear || len(f) > 1 && s.Exhausted() {
			f = s.opaque(i)
		} else {
			f = reduce(f, s.q.Nodes[i].Sort)
		}
		e.residue, e.hasResidue = f, true
	}
	return e.residue
}

// reduce makes the coefficients as small as the modulus allows.
func reduce(f form, s term.Sort) form {
	signed := term.Sort{Kind: term.KindInt, Bits: s.Bits}
	reduced := make(form, 0, len(f))
	for _, e := range f {
		if coef := int64(e.coef.canonical(signed)); coef != 0 {
			reduced = append(reduced, entry{e.variable, integer(coef)})
		}
	}
	return reduced
}

// known returns the value of a node that has only one.
func (s *search) known(i int32) (value uint64, ok bool) {
	value, _ = s.box[i].Ends(s.q.Nodes[i].Sort)
	return value, i != 0 && s.box[i].Single()
}

func (s *search) combine(i int32) (f form, linear bool) {
	n := &s.q.Nodes[i]
	x, xKnown := s.known(n.X)
	y, yKnown := s.known(n.Y)
	switch {
	case n.IsConst():
		return s.value(i), true
	case s.Exhausted():
	case n.Op == term.Add:
		return s.plus(s.residue(n.X), one, s.residue(n.Y)), true
	case n.Op == term.Sub:
		return s.minus(s.residue(n.X), s.residue(n.Y)), true
	case n.Op == term.Neg:
		return s.minus(nil, s.residue(n.X)), true
	case n.Op == term.BitNot:
		return s.minus(constant(minusOne), s.residue(n.X)), true
	case n.Op == term.Convert && n.A.Sort.IsInteger() && n.Sort.Bits <= n.A.Sort.Bits:
		return s.residue(n.X), true
	case n.Op == term.Convert && n.A.Sort.IsInteger():
		return s.value(n.X), true
	case n.Op == term.Mul && yKnown:
		return s.times(integer(int64(y)), s.residue(n.X)), true
	case n.Op == term.Mul && xKnown:
		return s.times(integer(int64(x)), s.residue(n.Y)), true
	case !yKnown:
	case n.Op == term.Shl:
		return s.times(integer(1<<y), s.residue(n.X)), true
	case n.Op == term.Div && y != 0:
		return s.divide(i, y, true).quotient, true
	case n.Op == term.Rem && y != 0:
		return s.divide(i, y, true).remainder, true
	case n.Op == term.Shr && y < 63:
		return s.divide(i, 1<<y, false).quotient, true
	case n.Op == term.BitAnd && y&(y+1) == 0 && bits.Len64(y) < 63:
		return s.divide(i, y+1, false).remainder, true
	}
	return nil, false
}

func (s *search) ends(i int32) (low, high number) {
	sort := s.q.Nodes[i].Sort
	least, most := s.box[i].Ends(sort)
	return numberOf(sort, least), numberOf(sort, most)
}

func (s *search) near(i int32) number { return numberOf(s.q.Nodes[i].Sort, s.q.Near[i]) }

// opaque returns a column for a node, of which only the range is known.
func (s *search) opaque(i int32) form {
	e := s.encoding(i)
	switch {
	case e.column != nil:
	case s.q.Nodes[i].Sort.Kind == term.KindFloat:
		e.column = s.column(continuous, s.near(i))
	default:
		low, high := s.ends(i)
		e.column = s.boundedColumn(discrete, s.near(i), low, high)
	}
	return e.column
}

// wrap returns a node's value, which is its residue less some multiple of the
// modulus. Where the ranges leave the multiple open, it is a column.
func (s *search) wrap(i int32, residue form) form {
	width := s.q.Nodes[i].Sort.Bits
	modulus := powerOfTwo(width)
	low, high := s.ends(i)
	least, most := s.extent(residue)
	fewest, greatest := least.sub(high).div(modulus).ceil(), most.sub(low).div(modulus).floor()
	s.Spend(8 * modulus.cost())
	if fewest.compare(greatest) == 0 {
		return s.minus(residue, constant(fewest.mul(modulus)))
	}
	atNear := s.near(i).neg()
	for _, e := range residue {
		atNear = atNear.add(e.coef.mul(s.vars[e.variable].start))
	}
	atNear = atNear.div(modulus).round()
	count := s.boundedColumn(wraps, atNear, fewest, greatest)
	// Narrow sorts are left free, since code such as c-'0' < 10 means to wrap.
	if s.guessing && width >= 32 {
		s.define(count, atLeast, number{num: min(0, atNear.num)}, guess)
		s.define(count, atMost, number{num: max(0, atNear.num)}, guess)
	}
	value := s.boundedColumn(discrete, s.near(i), low, high)
	s.define(s.minus(s.plus(value, modulus, count), residue), exactly, number{}, 0)
	return value
}
