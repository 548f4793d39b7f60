package blast

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// The layout of a float64.
const (
	exponentBit = 52
	signBit     = 63
	float32Bit  = 29 // the lowest that a float32 uses
)

// freeFloat lets a float32 have any exponent, which only allows more.
func (c *circuit) freeFloat(s term.Sort, input func(int) lit) word {
	return c.build(64, func(i int) lit {
		if s == term.Float32 && i < float32Bit {
			return no
		}
		return input(i)
	})
}

func (c *circuit) isNaN(w word) lit {
	return c.and(c.anySet(c.flipIf(yes, w[exponentBit:signBit])).Not(), c.anySet(w[:exponentBit]))
}

// floatOperation encodes what does not round, and returns nil for the rest.
func (b *Blaster) floatOperation(n *query.Node, x, y word) word {
	withSign := func(sign lit) word { return b.resize(x[:signBit], 64, sign) }
	switch f := term.Func(n.Value); {
	case n.Sort == term.Bool:
		return word{b.compareFloats(n.Op, x, y)}
	case n.Op == term.Neg:
		return withSign(x.top().Not())
	case n.Op == term.Convert && n.Sort == term.Float64:
		return withSign(x.top())
	case n.Op == term.Apply && f == term.Abs:
		return withSign(no)
	case n.Op == term.Apply && f == term.Copysign:
		return withSign(y.top())
	}
	return nil
}

func (b *Blaster) compareFloats(op term.Op, x, y word) lit {
	ordered := b.or(b.isNaN(x), b.isNaN(y)).Not()
	zeros := b.or(b.anySet(x[:signBit]), b.anySet(y[:signBit])).Not()
	less := func(x, y word) lit {
		return b.and(zeros.Not(), b.below(b.rank(term.Float64, x), b.rank(term.Float64, y)))
	}
	switch op {
	case term.Lt:
		return b.and(ordered, less(x, y))
	case term.Le:
		return b.and(ordered, less(y, x).Not())
	}
	return b.and(ordered, b.or(zeros, b.equal(x, y)))
}
