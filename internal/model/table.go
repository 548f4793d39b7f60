package model

import (
	"cmp"
	"math"
	"slices"
)

// rounding is how far, as a share of its range, a value may lie past the end of an axis.
// A component that gives exactly 100 may be modelled as giving a hair more.
const rounding = 1e-9

// Table is a model that is ready for look-up. The model's pieces must not change under it.
//
// It is a bounding interval hierarchy, which unlike a k-d tree copes with the overlapping
// boxes of pieces that have cuts.
type Table struct {
	*Model
	// Range is all that the table covers, and Boxes has each piece's part of it. They
	// reach past the axes by a rounding error.
	Range Box
	Boxes []Box
	nodes []node
}

// node divides pieces into those that end by lowEnd and those that start from highStart.
// The low ones follow it. A leaf has no high, and names a piece.
type node struct {
	lowEnd, highStart float64
	axis, high, piece int32
}

// Loosened returns the box that covers some axes, and a rounding error beyond.
func Loosened(axes []Axis) Box {
	box := Spans(axes)
	for i, axis := range axes {
		box[i] = Interval{box[i].From - rounding*axis.Width(), box[i].To + rounding*axis.Width()}
	}
	return box
}

// NewTable indexes a model.
func NewTable(m *Model) *Table {
	axes := m.Axes()
	spans := Spans(axes)
	t := &Table{Model: m, Range: Loosened(axes), Boxes: make([]Box, len(m.Pieces)), nodes: make([]node, 0, 2*len(m.Pieces))}
	order := make([]int32, len(m.Pieces))
	for i := range m.Pieces {
		order[i], t.Boxes[i] = int32(i), slices.Clone(m.Pieces[i].Box)
		for axis, in := range t.Boxes[i] {
			if in.From == spans[axis].From {
				t.Boxes[i][axis].From = t.Range[axis].From
			}
			if in.To == spans[axis].To {
				t.Boxes[i][axis].To = t.Range[axis].To
			}
		}
	}
	t.build(order)
	return t
}

func (t *Table) build(pieces []int32) {
	at := len(t.nodes)
	if t.nodes = append(t.nodes, node{piece: pieces[0]}); len(pieces) == 1 {
		return
	}
	var best node
	bestCost, bestCount := math.Inf(1), 0
	for axis := range t.Range {
		if n, count, cost := t.divide(pieces, axis); cost < bestCost {
			best, bestCount, bestCost = n, count, cost
		}
	}
	t.sort(pieces, int(best.axis))
	t.build(pieces[:bestCount])
	best.high = int32(len(t.nodes))
	t.nodes[at] = best
	t.build(pieces[bestCount:])
}

func (t *Table) sort(pieces []int32, axis int) {
	slices.SortFunc(pieces, func(a, b int32) int {
		return cmp.Or(cmp.Compare(t.Boxes[a][axis].From, t.Boxes[b][axis].From), cmp.Compare(a, b))
	})
}

// divide finds the most even division along an axis, preferring one with no overlap.
func (t *Table) divide(pieces []int32, axis int) (best node, count int, cost float64) {
	t.sort(pieces, axis)
	cost, end := math.Inf(1), math.Inf(-1)
	for i := 1; i < len(pieces); i++ {
		end = max(end, t.Boxes[pieces[i-1]][axis].To)
		start := t.Boxes[pieces[i]][axis].From
		c := math.Abs(float64(i)/float64(len(pieces)) - 0.5)
		if end > start {
			c++
		}
		if c < cost {
			best, count, cost = node{lowEnd: end, highStart: start, axis: int32(axis)}, i, c
		}
	}
	return best, count, cost
}

// Find returns the index of the piece that holds a point, or -1.
func (t *Table) Find(point []float64) int {
	if found := t.find(0, point); found >= 0 {
		return found
	}
	// Rounding can leave a point in the crack between two slanted sides.
	nearest, least := -1, math.Inf(1)
	box := make(Box, len(point))
	for i, x := range point {
		box[i] = Interval{x, Above(x)}
	}
	t.Each(box, func(piece int) {
		var miss float64
		for _, cut := range t.Pieces[piece].Cuts {
			if !cut.Holds(point) {
				miss += math.Abs(cut.At(point))
			}
		}
		if miss < least && t.Boxes[piece].Holds(point) {
			nearest, least = piece, miss
		}
	})
	return nearest
}

func (t *Table) find(at int32, point []float64) int {
	n := &t.nodes[at]
	for ; n.high != 0; n = &t.nodes[at] {
		switch x := point[n.axis]; {
		case x >= n.lowEnd:
			at = n.high
		case x < n.highStart:
			at++
		default:
			if found := t.find(at+1, point); found >= 0 {
				return found
			}
			at = n.high
		}
	}
	if !t.Boxes[n.piece].Holds(point) {
		return -1
	}
	for _, cut := range t.Pieces[n.piece].Cuts {
		if !cut.Holds(point) {
			return -1
		}
	}
	return int(n.piece)
}

// Each visits the pieces whose boxes meet a box.
func (t *Table) Each(box Box, visit func(piece int)) { t.each(0, box, visit) }

func (t *Table) each(at int32, box Box, visit func(piece int)) {
	n := &t.nodes[at]
	if n.high == 0 {
		if t.Boxes[n.piece].Meets(box) {
			visit(int(n.piece))
		}
		return
	}
	if box[n.axis].From < n.lowEnd {
		t.each(at+1, box, visit)
	}
	if box[n.axis].To > n.highStart {
		t.each(n.high, box, visit)
	}
}
