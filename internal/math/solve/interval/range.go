// Package interval bounds every node of a query, and so refutes it or shrinks
// the space that the other methods search.
//
// Ranges are of machine values, not of reals: integers wrap, floats round, and
// NaN and -0 are tracked. Only the forward direction, from operands to result,
// is written out for each operation. An operand is narrowed by bisecting for
// the longest end of its range whose forward image misses the result's range,
// so nearly all that a proof rests on is the forward functions.
package interval

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Range holds the values whose ranks are from Lo to Hi, and perhaps every NaN.
type Range struct {
	Lo, Hi uint64
	NaN    bool
}

var (
	empty     = Range{Lo: math.MaxUint64}
	onlyNaN   = Range{Lo: math.MaxUint64, NaN: true}
	onlyTrue  = Range{Lo: 1, Hi: 1}
	onlyFalse = Range{}
)

const (
	positiveInfinity uint64 = 0x7ff << 52
	negativeInfinity uint64 = 0xfff << 52
)

// Full returns all the values of a sort.
func Full(s term.Sort) Range {
	if s.Kind == term.KindFloat {
		return Range{query.Rank(s, negativeInfinity), query.Rank(s, positiveInfinity), true}
	}
	return Between(s, s.Min(), s.Max())
}

// Between returns the values from low to high.
func Between(s term.Sort, low, high uint64) Range {
	return Range{Lo: query.Rank(s, low), Hi: query.Rank(s, high)}
}

func only(s term.Sort, v uint64) Range {
	if query.IsNaN(s, v) {
		return onlyNaN
	}
	rank := query.Rank(s, v)
	return Range{Lo: rank, Hi: rank}
}

// HasNumbers reports whether r holds anything but NaN.
func (r Range) HasNumbers() bool { return r.Lo <= r.Hi }

// Single reports whether r holds exactly one value.
func (r Range) Single() bool { return r.Lo == r.Hi && !r.NaN }

// Ends returns the least and the greatest number in r.
func (r Range) Ends(s term.Sort) (low, high uint64) {
	return query.Unrank(s, r.Lo), query.Unrank(s, r.Hi)
}

// Clamp returns the value in r that is closest to v.
func (r Range) Clamp(s term.Sort, v uint64) uint64 {
	switch isNaN := query.IsNaN(s, v); {
	case isNaN && r.NaN:
		return v
	case !r.HasNumbers():
		return query.NaN
	case isNaN:
		v = 0
	}
	return query.Unrank(s, min(max(query.Rank(s, v), r.Lo), r.Hi))
}

func (r Range) isEmpty() bool { return r.Lo > r.Hi && !r.NaN }

func (r Range) numbers() Range { return Range{Lo: r.Lo, Hi: r.Hi} }

func (r Range) meet(other Range) Range {
	both := Range{max(r.Lo, other.Lo), min(r.Hi, other.Hi), r.NaN && other.NaN}
	if !both.HasNumbers() {
		both.Lo, both.Hi = empty.Lo, empty.Hi
	}
	return both
}

// join relies on every range without numbers having the ends of empty.
func (r Range) join(other Range) Range {
	return Range{min(r.Lo, other.Lo), max(r.Hi, other.Hi), r.NaN || other.NaN}
}

// bySign splits the numbers of r into those ranked below zero and the rest.
func (r Range) bySign(s term.Sort) [2]Range {
	zero := query.Rank(s, 0)
	if zero == 0 {
		return [2]Range{empty, r}
	}
	return [2]Range{r.meet(Range{Hi: zero - 1}), r.meet(Range{Lo: zero, Hi: math.MaxUint64})}
}

func truth(mayFail, mayHold bool) Range {
	return Range{Lo: term.Truth(!mayFail), Hi: term.Truth(mayHold)}
}
