package interval

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// forward returns a range that holds every result of n on operands drawn from
// x, y and z, none of which is empty.
func forward(n *query.Node, x, y, z Range) Range {
	switch n.Op {
	case term.Not:
		return Range{Lo: 1 - x.Hi, Hi: 1 - x.Lo}
	case term.And:
		return Range{Lo: x.Lo & y.Lo, Hi: x.Hi & y.Hi}
	case term.Or:
		return Range{Lo: x.Lo | y.Lo, Hi: x.Hi | y.Hi}
	case term.Eq, term.Lt, term.Le:
		return compare(n, x, y)
	case term.Ite:
		return choose(x, y, z)
	}
	switch {
	case x.Single() && y.Single():
		return at(n, x.Lo, y.Lo)
	case n.Sort.Kind == term.KindFloat && n.Op != term.Select || n.A.Sort.Kind == term.KindFloat:
		return forwardFloat(n, x, y)
	default:
		return forwardInteger(n, x, y)
	}
}

func choose(cond, then, otherwise Range) Range {
	switch cond {
	case onlyTrue:
		return then
	case onlyFalse:
		return otherwise
	default:
		return then.join(otherwise)
	}
}

// at computes n on the operands that have two ranks.
func at(n *query.Node, x, y uint64) Range {
	if n.B != nil {
		y = query.Unrank(n.B.Sort, y)
	}
	return only(n.Sort, term.Step(n.Term, query.Unrank(n.A.Sort, x), y, 0))
}

// corners bounds an operation that is monotone in each operand over x and y.
func corners(n *query.Node, x, y Range) Range {
	if !x.HasNumbers() || !y.HasNumbers() {
		return empty
	}
	result := at(n, x.Lo, y.Lo).join(at(n, x.Hi, y.Hi))
	if x.Lo != x.Hi && y.Lo != y.Hi {
		result = result.join(at(n, x.Lo, y.Hi)).join(at(n, x.Hi, y.Lo))
	}
	return result
}

func compare(n *query.Node, x, y Range) Range {
	unordered := x.NaN || y.NaN
	if !x.HasNumbers() || !y.HasNumbers() {
		return onlyFalse
	}
	if n.X == n.Y {
		return truth(unordered || n.Op == term.Lt, n.Op != term.Lt)
	}
	if s := n.A.Sort; s.Kind == term.KindFloat {
		x, y = mergeZeros(s, x), mergeZeros(s, y)
	}
	switch n.Op {
	case term.Lt:
		return truth(unordered || x.Hi >= y.Lo, x.Lo < y.Hi)
	case term.Le:
		return truth(unordered || x.Hi > y.Lo, x.Lo <= y.Hi)
	default:
		return truth(unordered || x.Lo != y.Hi || x.Hi != y.Lo, x.Lo <= y.Hi && y.Lo <= x.Hi)
	}
}

// mergeZeros ranks -0 as +0, which is how comparisons see it.
func mergeZeros(s term.Sort, r Range) Range {
	negativeZero := uint64(1)<<(s.Bits-1) - 1
	r.Lo += term.Truth(r.Lo == negativeZero)
	r.Hi += term.Truth(r.Hi == negativeZero)
	return r
}
