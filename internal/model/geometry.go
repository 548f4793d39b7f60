package model

import (
	"cmp"
	"math"
	"slices"
)

// Interval holds the numbers from From up to, but not including, To.
type Interval struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Above returns the next float above x.
func Above(x float64) float64 { return math.Nextafter(x, math.Inf(1)) }

// Below returns the next float below x.
func Below(x float64) float64 { return math.Nextafter(x, math.Inf(-1)) }

// Holds reports whether x lies in the interval.
func (in Interval) Holds(x float64) bool { return in.From <= x && x < in.To }

// Width returns the interval's length.
func (in Interval) Width() float64 { return in.To - in.From }

// Box has an interval for each axis.
type Box []Interval

// Spans returns the box that covers some axes.
func Spans(axes []Axis) Box {
	box := make(Box, len(axes))
	for i, axis := range axes {
		box[i] = axis.Span()
	}
	return box
}

// Holds reports whether a point lies in the box.
func (b Box) Holds(point []float64) bool {
	for i, in := range b {
		if !in.Holds(point[i]) {
			return false
		}
	}
	return true
}

// Meets reports whether two boxes share a point.
func (b Box) Meets(other Box) bool {
	for i, in := range b {
		if in.To <= other[i].From || other[i].To <= in.From {
			return false
		}
	}
	return true
}

// Split cuts the box across an axis.
func (b Box) Split(axis int, at float64) (below, above Box) {
	below, above = slices.Clone(b), slices.Clone(b)
	below[axis].To, above[axis].From = at, at
	return below, above
}

// Minus returns boxes that cover what is left of b without another.
func (b Box) Minus(other Box) (rest []Box) {
	if !b.Meets(other) {
		return []Box{b}
	}
	for axis, in := range other {
		var part Box
		if b[axis].From < in.From {
			part, b = b.Split(axis, in.From)
			rest = append(rest, part)
		}
		if in.To < b[axis].To {
			b, part = b.Split(axis, in.To)
			rest = append(rest, part)
		}
	}
	return rest
}

// Share returns how much of b lies in another box.
func (b Box) Share(other Box) float64 {
	share := 1.0
	for i, in := range b {
		share *= max(0, min(in.To, other[i].To)-max(in.From, other[i].From)) / in.Width()
	}
	return share
}

// Centre returns the middle of the box.
func (b Box) Centre() []float64 {
	point := make([]float64, len(b))
	for i, in := range b {
		point[i] = min(in.From+in.Width()/2, Below(in.To))
	}
	return point
}

// SortPieces puts pieces in order of their states, and then of their inputs.
func SortPieces(pieces []Piece, inputs int) {
	byStart := func(a, b Interval) int { return cmp.Compare(a.From, b.From) }
	slices.SortStableFunc(pieces, func(a, b Piece) int {
		return cmp.Or(slices.CompareFunc(a.Box[inputs:], b.Box[inputs:], byStart), slices.CompareFunc(a.Box, b.Box, byStart))
	})
}
