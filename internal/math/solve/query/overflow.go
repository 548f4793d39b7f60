package query

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Overflows reports whether some arithmetic wraps around at p that does not at
// Near. Narrow sorts are left out, since code such as c-'0' < 10 means to wrap.
func (q *Query) Overflows(p Point) bool {
	q.Spend(len(q.Nodes) / 4)
	for i := range q.Nodes {
		n := &q.Nodes[i]
		if n.Sort.IsInteger() && n.Sort.Bits >= 32 && n.wraps(p, p[i]) && !n.wraps(q.Near, q.Near[i]) {
			return true
		}
	}
	return false
}

// wraps compares in floats, whose error is far below the size of a wrap.
func (n *Node) wraps(p Point, result uint64) bool {
	x, y := n.Sort.Number(p[n.X]), n.Sort.Number(p[n.Y])
	var exact float64
	switch n.Op {
	case term.Add:
		if n.B.IsConst() {
			// Subtracting a constant is stored as adding its negation.
			y = float64(int64(term.Sort{Kind: term.KindInt, Bits: n.Sort.Bits}.Wrap(p[n.Y])))
		}
		exact = x + y
	case term.Sub:
		exact = x - y
	case term.Mul:
		exact = x * y
	default:
		return false
	}
	return math.Abs(exact-n.Sort.Number(result)) > math.Ldexp(1, int(n.Sort.Bits)-1)
}
