package interval

import (
	"math"
	"math/bits"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

func forwardInteger(n *query.Node, x, y Range) Range {
	s := n.Sort
	low, high := x.Ends(n.A.Sort)
	switch n.Op {
	case term.Convert:
		return span(s, low, high-low)
	case term.Neg:
		return span(s, -high, high-low)
	case term.BitNot:
		return span(s, ^high, high-low)
	case term.Add, term.Sub:
		return sum(n, x, y)
	case term.Mul:
		if n.X == n.Y {
			parts := x.bySign(s)
			return product(s, parts[0], parts[0]).join(product(s, parts[1], parts[1]))
		}
		return product(s, x, y)
	case term.Shl:
		return shiftLeft(s, x, y)
	case term.Shr:
		return corners(n, x, y)
	case term.Div:
		return quotient(n, x, y)
	case term.Rem:
		return remainder(n, x, y)
	case term.Select:
		return lookUp(n, x)
	default:
		return bitwise(n, x, y)
	}
}

// span returns the values from start to start+width, wrapped to the sort.
func span(s term.Sort, start, width uint64) Range {
	all, lo := Full(s), query.Rank(s, s.Wrap(start))
	if width > all.Hi-lo {
		return all
	}
	return Range{Lo: lo, Hi: lo + width}
}

func sum(n *query.Node, x, y Range) Range {
	s := n.Sort
	width, carry := bits.Add64(x.Hi-x.Lo, y.Hi-y.Lo, 0)
	if carry != 0 {
		return Full(s)
	}
	start := query.Unrank(s, x.Lo)
	if n.Op == term.Sub {
		return span(s, start-query.Unrank(s, y.Hi), width)
	}
	return span(s, start+query.Unrank(s, y.Lo), width)
}

func magnitude(s term.Sort, v uint64) uint64 {
	if s.Kind == term.KindInt && int64(v) < 0 {
		return -v
	}
	return v
}

func product(s term.Sort, x, y Range) Range {
	switch {
	case x.isEmpty():
		return empty
	case y.Single():
		return scale(s, x, query.Unrank(s, y.Lo))
	case x.Single():
		return scale(s, y, query.Unrank(s, x.Lo))
	}
	xLow, xHigh := x.Ends(s)
	yLow, yHigh := y.Ends(s)
	result := empty
	for _, pair := range [...][2]uint64{{xLow, yLow}, {xLow, yHigh}, {xHigh, yLow}, {xHigh, yHigh}} {
		over, size := bits.Mul64(magnitude(s, pair[0]), magnitude(s, pair[1]))
		if over != 0 || size > s.Max() {
			return Full(s)
		}
		result = result.join(only(s, pair[0]*pair[1]))
	}
	return result
}

func scale(s term.Sort, x Range, factor uint64) Range {
	start, high := x.Ends(s)
	if int64(factor) < 0 {
		start = high
	}
	over, width := bits.Mul64(x.Hi-x.Lo, magnitude(term.Int64, factor))
	if over != 0 {
		return Full(s)
	}
	return span(s, start*factor, width)
}

func shiftLeft(s term.Sort, x, count Range) Range {
	switch {
	case count.Single() || count.Lo >= uint64(s.Bits):
		return scale(s, x, 1<<count.Lo)
	case count.Hi < uint64(s.Bits)-1:
		return product(s, x, Between(s, 1<<count.Lo, 1<<count.Hi))
	default:
		return Full(s)
	}
}

func quotient(n *query.Node, x, y Range) Range {
	s := n.Sort
	zero, parts := only(s, 0), y.bySign(s)
	if x.Lo == Full(s).Lo && parts[0].HasNumbers() && parts[0].Hi == zero.Lo-1 {
		return Full(s) // the least value over -1 wraps
	}
	positive := y.meet(Range{Lo: zero.Lo + 1, Hi: math.MaxUint64})
	return corners(n, x, parts[0]).join(corners(n, x, positive)).join(y.meet(zero))
}

func remainder(n *query.Node, x, y Range) Range {
	s := n.Sort
	xLow, xHigh := x.Ends(s)
	yLow, yHigh := y.Ends(s)
	if y.Single() && term.Binary(term.Div, s, xLow, yLow) == term.Binary(term.Div, s, xHigh, yLow) {
		return corners(n, x, y)
	}
	zero := only(s, 0)
	result := x.join(zero)
	if !y.meet(zero).isEmpty() {
		return result
	}
	most := max(magnitude(s, yLow), magnitude(s, yHigh)) - 1
	if s.Kind == term.KindInt {
		return result.meet(Between(s, -most, most))
	}
	return result.meet(Between(s, 0, most))
}

func lookUp(n *query.Node, index Range) Range {
	values, result := n.Table.Values, empty
	inside := empty
	if len(values) > 0 {
		inside = index.meet(Between(n.A.Sort, 0, uint64(len(values)-1)))
	}
	if inside != index {
		result = only(n.Sort, 0)
	}
	if inside.HasNumbers() {
		first, last := inside.Ends(n.A.Sort)
		for _, v := range values[first : last+1] {
			result = result.join(only(n.Sort, v))
		}
	}
	return result
}

// knownBits returns the bits set in every value of r, and those set in any.
func knownBits(s term.Sort, r Range) (must, may uint64) {
	low, high := r.Ends(s)
	varying := uint64(1)<<bits.Len64(low^high) - 1
	return low &^ varying, low | varying
}

func bitwise(n *query.Node, x, y Range) Range {
	s := n.Sort
	xMust, xMay := knownBits(s, x)
	yMust, yMay := knownBits(s, y)
	zero, limit := query.Rank(s, 0), Full(s)
	var must, may uint64
	switch n.Op {
	case term.BitAnd:
		must, may = xMust&yMust, xMay&yMay
		for _, operand := range [...]Range{x, y} {
			if operand.Lo >= zero {
				limit.Hi = min(limit.Hi, operand.Hi)
			}
		}
	case term.BitOr:
		must, may = xMust|yMust, xMay|yMay
		if x.Lo >= zero && y.Lo >= zero {
			limit.Lo = max(x.Lo, y.Lo)
		}
	default:
		must, may = xMust&^yMay|yMust&^xMay, (xMay|yMay)&^(xMust&yMust)
	}
	if s.Kind == term.KindInt && int64(must^may) < 0 {
		return limit
	}
	return limit.meet(Between(s, must, may))
}
