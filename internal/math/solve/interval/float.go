package interval

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// forwardFloat handles the operations that take or give a float.
func forwardFloat(n *query.Node, x, y Range) Range {
	switch {
	case n.Op == term.Bitcast:
		return reinterpret(n, x)
	case n.Op == term.Convert && n.Sort.IsInteger():
		return truncate(n, x)
	case n.Op == term.Apply && term.Func(n.Value) > term.RoundToEven:
		return opaque(term.Func(n.Value))
	case n.Op == term.Apply && term.Func(n.Value) == term.Copysign && y.NaN:
		// A NaN lends its sign, which may be either.
		return quadrants(n, x, Full(n.Sort).numbers())
	default:
		return quadrants(n, x, y)
	}
}

// quadrants bounds an operation that passes NaN on, and is monotone while its
// operands keep their signs. A new NaN needs a zero or an infinity, so it shows
// at a corner; along the edges from such a corner the result is constant.
func quadrants(n *query.Node, x, y Range) Range {
	result := empty
	result.NaN = x.NaN || y.NaN
	ys := [2]Range{empty, y}
	if n.B != nil {
		ys = y.bySign(n.B.Sort)
	}
	for i, xPart := range x.bySign(n.A.Sort) {
		for j, yPart := range ys {
			if n.X != n.Y || i == j {
				result = result.join(corners(n, xPart, yPart))
			}
		}
	}
	return result
}

// opaque bounds a function whose implementation need not be monotone.
func opaque(f term.Func) Range {
	all := Full(term.Float64)
	switch f.String() {
	case "Exp", "Exp2", "Cosh", "Hypot":
		all.Lo = query.Rank(term.Float64, 1<<63)
	}
	return all
}

// truncate bounds the conversion of a float to an integer.
func truncate(n *query.Node, x Range) Range {
	from := n.A.Sort
	low, high := n.Sort.FloatRange()
	fits := Between(from, from.Round(low), from.Round(high))
	fits.Hi--
	result := corners(n, x.meet(fits), onlyFalse)
	if x.meet(fits) != x {
		result = result.join(only(n.Sort, 0))
		if x.Lo < fits.Lo && x.HasNumbers() {
			// Less than 1 below the least integer still truncates to it.
			result = result.join(at(n, min(x.Hi, fits.Lo), 0))
		}
	}
	return result
}

// reinterpret bounds a Bitcast, which is monotone for each sign outside NaN.
func reinterpret(n *query.Node, x Range) Range {
	if x.NaN {
		return Full(n.Sort)
	}
	if n.Sort.Kind != term.KindFloat {
		return quadrants(n, x, onlyFalse)
	}
	sign := uint64(1) << (n.Sort.Bits - 1)
	infinity := term.Cast(term.Bitcast, n.Sort, n.A.Sort, math.Float64bits(math.Inf(1)))
	positive := x.meet(Range{Hi: infinity})
	negative := x.meet(Range{Lo: sign, Hi: sign | infinity})
	result := corners(n, positive, onlyFalse).join(corners(n, negative, onlyFalse))
	result.NaN = x != positive && x != negative
	return result
}
