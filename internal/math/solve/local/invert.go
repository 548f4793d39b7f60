package local

import (
	"math"
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// invertGoal proposes moves found by undoing operations. An inverse is only a
// guess, since every move is evaluated.
func (s *Search) invertGoal() {
	n := &s.Nodes[s.goal.node]
	if n.Y == 0 {
		s.invert(s.goal.node, s.goal.want)
		return
	}
	sort := n.A.Sort
	for _, side := range [...][2]int32{{n.X, n.Y}, {n.Y, n.X}} {
		other := s.point[side[1]]
		rank := query.Rank(sort, other)
		// Among floats, the neighbour of a zero that differs from it is two away.
		for _, near := range [...]uint64{rank, rank + 1, rank - 1, rank + 2, rank - 2} {
			target := query.Unrank(sort, near)
			if sort.IsInteger() && (target != sort.Wrap(target) || query.Apart(near, rank) > 1) {
				continue
			}
			x, y := target, other
			if side[0] == n.Y {
				x, y = y, x
			}
			if term.Binary(n.Op, sort, x, y) == s.goal.want {
				s.invert(side[0], target)
			}
		}
	}
}

// invert proposes moves that may give a node the target value.
func (s *Search) invert(node int32, target uint64) {
	n := &s.Nodes[node]
	if n.IsConst() || s.point[node] == target || s.inversions == 0 {
		return
	}
	s.inversions--
	s.Spend(3)
	switch {
	case n.Op == term.Var:
		s.propose(node, target)
	case n.Op == term.Ite:
		s.invertChoice(n, target)
	case n.Op == term.Select:
		s.invertSelect(n, target)
	case n.Op == term.Convert || n.Op == term.Bitcast:
		s.invertCast(node, target)
	case n.Op == term.Not || n.Op == term.Neg || n.Op == term.BitNot:
		s.invert(n.X, term.Unary(n.Op, n.Sort, target))
	case n.Sort == term.Bool:
		s.invertCondition(goal{node, target})
	case n.Sort.Kind == term.KindFloat:
		s.invertFloat(n, math.Float64frombits(target))
	default:
		s.invertInteger(n, target)
	}
}

func (s *Search) invertCondition(g goal) {
	outer := s.goal
	for _, s.goal = range s.gather(nil, g) {
		s.invertGoal()
	}
	s.goal = outer
}

func (s *Search) invertChoice(n *query.Node, target uint64) {
	taken := n.Y
	if s.point[n.X] == 0 {
		taken = n.Z
	}
	s.invert(taken, target)
	s.invert(n.X, s.point[n.X]^1)
}

// invertSelect tries the closest match on either side of the current index.
func (s *Search) invertSelect(n *query.Node, target uint64) {
	values := n.Table.Values
	s.Spend(len(values) / 8)
	for _, direction := range [...]int{1, -1} {
		for i := int(min(s.point[n.X], uint64(len(values)-1))); i >= 0 && i < len(values); i += direction {
			if values[i] == target {
				s.invert(n.X, n.A.Sort.Wrap(uint64(i)))
				break
			}
		}
	}
}

func (s *Search) invertCast(node int32, target uint64) {
	n := &s.Nodes[node]
	from := n.A.Sort
	switch {
	case n.Op == term.Bitcast:
		s.invert(n.X, term.Cast(n.Op, n.Sort, from, target))
	case from.IsInteger() && n.Sort.IsInteger():
		s.invert(n.X, from.Wrap(s.point[n.X]+target-s.point[node]))
	default:
		s.invert(n.X, fromNumber(from, n.Sort.Number(target)))
	}
}

var inverseFuncs = map[string]func(float64) float64{
	"Sqrt": func(t float64) float64 { return t * t },
	"Cbrt": func(t float64) float64 { return t * t * t },
	"Exp":  math.Log, "Log": math.Exp, "Exp2": math.Log2, "Log2": math.Exp2,
	"Sin": math.Asin, "Cos": math.Acos, "Tan": math.Atan,
	"Asin": math.Sin, "Acos": math.Cos, "Atan": math.Tan,
}

func (s *Search) invertFloat(n *query.Node, target float64) {
	x, y := math.Float64frombits(s.point[n.X]), math.Float64frombits(s.point[n.Y])
	try := func(operand int32, f float64) { s.invert(operand, fromNumber(n.Sort, f)) }
	switch f := term.Func(n.Value); {
	case n.Op == term.Add:
		try(n.X, target-y)
		try(n.Y, target-x)
	case n.Op == term.Sub:
		try(n.X, target+y)
		try(n.Y, x-target)
	case n.Op == term.Mul && n.X == n.Y:
		try(n.X, math.Copysign(math.Sqrt(target), x))
	case n.Op == term.Mul:
		try(n.X, target/y)
		try(n.Y, target/x)
	case n.Op == term.Div:
		try(n.X, target*y)
		try(n.Y, x/target)
	case f == term.Abs || f == term.Copysign:
		try(n.X, math.Copysign(target, x))
		try(n.X, -math.Copysign(target, x))
		try(n.Y, math.Copysign(y, target))
	case inverseFuncs[f.String()] != nil:
		try(n.X, inverseFuncs[f.String()](target))
	default:
		try(n.X, target)
	}
}

func (s *Search) invertInteger(n *query.Node, target uint64) {
	x, y := s.point[n.X], s.point[n.Y]
	try := func(operand int32, v uint64) { s.invert(operand, n.Sort.Wrap(v)) }
	switch n.Op {
	case term.Add:
		try(n.Y, target-x)
		try(n.X, target-y)
	case term.Sub:
		try(n.X, target+y)
		try(n.Y, x-target)
	case term.Mul:
		try(n.X, s.divide(n.Sort, target, y))
		try(n.Y, s.divide(n.Sort, target, x))
	case term.Div:
		try(n.X, target*y)
		try(n.Y, term.Binary(term.Div, n.Sort, x, target))
	case term.Rem:
		base := x - term.Binary(term.Rem, n.Sort, x, y) + target
		try(n.X, base)
		try(n.X, base+y)
		try(n.X, base-y)
		try(n.Y, x-target)
	case term.Shl:
		try(n.X, term.Binary(term.Shr, n.Sort, target, y))
		s.invert(n.Y, n.B.Sort.Wrap(uint64(bits.TrailingZeros64(target)-bits.TrailingZeros64(x))))
	case term.Shr:
		try(n.X, target<<y|x&(1<<y-1))
	default:
		s.invertBitwise(n, target)
	}
}

func (s *Search) invertBitwise(n *query.Node, target uint64) {
	x, y := s.point[n.X], s.point[n.Y]
	try := func(operand int32, v uint64) { s.invert(operand, n.Sort.Wrap(v)) }
	if operand, count, ok := s.rotation(n); ok {
		width := uint64(n.Sort.Bits)
		try(operand, target>>count|target<<(width-count))
		return
	}
	switch n.Op {
	case term.BitAnd:
		try(n.X, x&^y|target)
		try(n.Y, y&^x|target)
	case term.BitOr:
		try(n.X, target&(x|^y))
		try(n.Y, target&(y|^x))
	default:
		if shift := &s.Nodes[n.Y]; shift.X == n.X && (shift.Op == term.Shr || shift.Op == term.Shl) {
			// In x ^ x>>k each pass gets k more bits right.
			for range n.Sort.Bits {
				x = target ^ term.Binary(shift.Op, n.Sort, x, s.point[shift.Y])
			}
			try(n.X, x)
			return
		}
		try(n.X, target^y)
		try(n.Y, target^x)
	}
}

// rotation recognises operand<<count | operand>>(width-count).
func (s *Search) rotation(n *query.Node) (operand int32, count uint64, ok bool) {
	left, right := &s.Nodes[n.X], &s.Nodes[n.Y]
	if left.Op == term.Shr {
		left, right = right, left
	}
	ok = left.Op == term.Shl && right.Op == term.Shr && left.X == right.X &&
		s.point[left.Y]+s.point[right.Y] == uint64(n.Sort.Bits)
	return left.X, s.point[left.Y], ok
}

// divide undoes a product. It leans on wraparound only where the factor looks
// like a hash's, or once plainer moves have had their chance.
func (s *Search) divide(sort term.Sort, product, factor uint64) uint64 {
	const patience = 24
	hashLike := math.Abs(sort.Number(factor)) >= 1<<16
	if factor == 0 || term.Binary(term.Rem, sort, product, factor) == 0 || !hashLike && s.restarts < patience {
		return term.Binary(term.Div, sort, product, factor)
	}
	zeros := bits.TrailingZeros64(factor)
	odd := factor >> zeros
	inverse := odd
	for range 5 { // Newton's iteration doubles the 3 right bits each time.
		inverse *= 2 - odd*inverse
	}
	return product >> zeros * inverse
}
