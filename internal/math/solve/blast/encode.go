package blast

import (
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// widthOf gives floats of either sort the bits of their canonical form.
func widthOf(s term.Sort) int {
	if s.Kind == term.KindFloat {
		return 64
	}
	return int(s.Bits)
}

// padding returns the bit that extends a word.
func padding(s term.Sort, w word) lit {
	if s.Kind == term.KindInt {
		return w.top()
	}
	return no
}

// word returns the bits of a node, encoding it if need be.
func (b *Blaster) word(i int32) word {
	if b.words[i] != nil || i == 0 {
		return b.words[i]
	}
	n := &b.q.Nodes[i]
	var w word
	switch {
	case n.IsConst():
		w = b.constant(widthOf(n.Sort), n.Value)
	case n.Op == term.Var:
		w = b.free(i)
	default:
		x, y, z := b.word(n.X), b.word(n.Y), b.word(n.Z)
		if b.affordable(n) {
			w = b.operation(n, x, y, z)
		}
		if w == nil {
			w = b.free(i)
			b.leaveOpaque(i, w)
		} else if n.Sort.Kind != term.KindFloat {
			b.narrow(i, w)
		}
	}
	b.words[i] = w
	return w
}

// affordable reports whether the budget has room for a node's circuit.
func (b *Blaster) affordable(n *query.Node) bool {
	width, steps := int64(widthOf(n.Sort)), int64(0)
	switch {
	case n.Op == term.Select:
		index := b.box[n.X]
		steps = int64(min(uint64(len(n.Table.Values)), index.Hi-index.Lo)) * (10 + 3*width)
	case !n.Sort.IsInteger():
	case n.Op == term.Mul:
		steps = 50 * b.digits(n.X) * b.digits(n.Y)
	case n.Op == term.Div || n.Op == term.Rem:
		steps = 120 * b.digits(n.X) * b.digits(n.Y)
	}
	return !b.Exhausted() && steps < b.Left()
}

// digits returns the bits in the greatest magnitude of an integer node.
func (b *Blaster) digits(i int32) int64 {
	zero, r := query.Rank(b.q.Nodes[i].Sort, 0), b.box[i]
	return int64(bits.Len64(query.Apart(zero, r.Lo) | query.Apart(zero, r.Hi)))
}

// implied returns how many low bits of an integer node its range leaves open.
// The higher ones are those of low or, if signExtended, copies of the last.
func (b *Blaster) implied(i int32) (open int, low uint64, signExtended bool) {
	s := b.q.Nodes[i].Sort
	low, high := b.box[i].Ends(s)
	if s.Kind == term.KindInt && int64(low^high) < 0 {
		return bits.Len64(^low|high) + 1, low, true
	}
	return min(bits.Len64(low^high), int(s.Bits)), low, false
}

// narrow replaces the bits that a node's range implies, which shrinks the
// circuits that read them.
func (b *Blaster) narrow(i int32, w word) {
	open, low, signExtended := b.implied(i)
	for k := open; k < len(w); k++ {
		known := constantBit(low, k)
		if signExtended {
			known = w[open-1]
		}
		b.equalIf(yes, w[k], known)
		w[k] = known
	}
}

// free returns new bits for a node, confined to its range.
func (b *Blaster) free(i int32) word {
	s, r := b.q.Nodes[i].Sort, b.box[i]
	near := r.Clamp(s, b.q.Near[i])
	input := func(k int) lit { return b.sat.NewVar(near>>k&1 == 1) }
	var w word
	outside, excused := yes, no
	if s.Kind == term.KindFloat {
		w = b.freeFloat(s, input)
		if r.NaN {
			excused = b.isNaN(w)
		}
	} else if open, low, signExtended := b.implied(i); signExtended {
		w = b.build(open, input)
		w = b.resize(w, int(s.Bits), w.top())
	} else {
		w = b.constant(int(s.Bits), low)
		copy(w, b.build(open, input))
	}
	if r.HasNumbers() {
		low, high := r.Ends(s)
		rank := b.rank(s, w)
		outside = b.or(b.below(rank, b.rank(s, b.constant(len(w), low))), b.below(b.rank(s, b.constant(len(w), high)), rank))
	}
	b.sat.Add(outside.Not(), excused)
	return w
}

// rank returns bits whose unsigned order is the order of the sort.
func (b *Blaster) rank(s term.Sort, w word) word {
	switch last := len(w) - 1; s.Kind {
	case term.KindInt:
		return b.resize(w[:last], len(w), w.top().Not())
	case term.KindFloat:
		return append(b.flipIf(w.top(), w[:last]), w.top().Not())
	}
	return w
}

// operation returns new bits for a node's result, or nil if it has no circuit.
func (b *Blaster) operation(n *query.Node, x, y, z word) word {
	switch s := n.A.Sort; {
	case n.Op == term.Ite:
		return b.choose(x[0], y, z)
	case n.Op == term.Select:
		return b.lookUp(n.Table.Values, b.resize(x, 64, padding(s, x)), widthOf(n.Sort))
	case n.Op == term.Bitcast && s.Bits == 64:
		return b.resize(x, 64, no)
	case s.Kind == term.KindFloat:
		return b.floatOperation(n, x, y)
	case n.Sort.Kind == term.KindFloat:
		return nil
	}
	return b.integerOperation(n, x, y)
}

func (b *Blaster) integerOperation(n *query.Node, x, y word) word {
	switch s := n.A.Sort; n.Op {
	case term.Not, term.BitNot:
		return b.flipIf(yes, x)
	case term.And, term.BitAnd:
		return b.zip(x, y, b.and)
	case term.Or, term.BitOr:
		return b.zip(x, y, b.or)
	case term.BitXor:
		return b.zip(x, y, b.xor)
	case term.Eq:
		return word{b.equal(x, y)}
	case term.Lt:
		return word{b.below(b.rank(s, x), b.rank(s, y))}
	case term.Neg:
		return b.negateIf(yes, x)
	case term.Add:
		return b.add(x, y, no)
	case term.Sub:
		return b.subtract(x, y)
	case term.Mul:
		return b.multiply(x, y)
	case term.Div, term.Rem:
		xNegative, yNegative := padding(s, x), padding(s, y)
		quotient, remainder := b.divide(b.negateIf(xNegative, x), b.negateIf(yNegative, y))
		if n.Op == term.Rem {
			return b.negateIf(xNegative, remainder)
		}
		return b.negateIf(b.xor(xNegative, yNegative), quotient)
	case term.Shl:
		return b.shift(x, y, -1, no)
	case term.Shr:
		return b.shift(x, y, 1, padding(s, x))
	case term.Convert:
		return b.resize(x, int(n.Sort.Bits), padding(s, x))
	}
	return nil
}
