package interval

import (
	"math/bits"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Split searches the narrowed box by cutting it in parts, the nearest first,
// and narrowing each. It leaves the box as it found it.
func (p *Propagator) Split() (query.Status, query.Point) {
	point := p.q.Start()
	return p.search(point), point
}

// SplitNear is Split within a window around the near point, where products are
// too small to wrap and so have useful ranges.
func (p *Propagator) SplitNear() (query.Status, query.Point) {
	const reach = 1 << 20
	whole, point, before := slices.Clone(p.Box), p.q.Start(), p.clock
	defer copy(p.Box, whole)
	for _, v := range p.q.Vars {
		if s, r := p.q.Nodes[v].Sort, p.Box[v]; s.IsInteger() {
			at := query.Rank(s, r.Clamp(s, p.q.Near[v]))
			p.Restrict(v, Range{Lo: at - min(reach, at-r.Lo), Hi: at + min(reach, r.Hi-at)})
		}
	}
	windowed, status := p.clock != before, query.Unsat
	if p.Narrow() {
		status = p.search(point)
	}
	if status == query.Unsat && windowed {
		return query.Unknown, nil
	}
	return status, point
}

func (p *Propagator) search(point query.Point) query.Status {
	p.Box.Nearest(p.q, point)
	if p.q.Check(point) {
		return query.Sat
	}
	node := p.pick(p.q.Violated(point))
	if node == 0 {
		// A NaN's payload may matter, or narrowing was cut short.
		return query.Unknown
	}
	whole, status := slices.Clone(p.Box), query.Unsat
	for _, part := range p.parts(node, point[node]) {
		if p.q.Exhausted() {
			return query.Unknown
		}
		found := query.Unsat
		if p.Restrict(node, part) && p.Narrow() {
			found = p.search(point)
		}
		copy(p.Box, whole)
		p.q.Spend(4 + len(whole)/4)
		if found == query.Sat {
			return found
		}
		if found == query.Unknown {
			status = found
		}
	}
	return status
}

// pick chooses what to cut under a violated constraint: an open condition,
// else the variable with the fewest values if they are few, else the widest.
func (p *Propagator) pick(root int32) int32 {
	const few = 256
	var narrowest, widest int32
	width := func(i int32) uint64 { return p.Box[i].Hi - p.Box[i].Lo }
	for i, under := range slices.Backward(p.q.Support(root)) {
		n, r, node := &p.q.Nodes[i], p.Box[i], int32(i)
		switch {
		case !under:
		case n.Op == term.Ite && !p.Box[n.X].Single():
			return n.X
		case n.Op == term.Or && r == onlyTrue && !p.Box[n.X].Single() && !p.Box[n.Y].Single(),
			n.Op == term.And && r == onlyFalse && !p.Box[n.X].Single() && !p.Box[n.Y].Single():
			return n.X
		case n.Op != term.Var || r.Single() || !r.HasNumbers():
		default:
			if narrowest == 0 || width(node) <= width(narrowest) {
				narrowest = node
			}
			if widest == 0 || width(node) >= width(widest) {
				widest = node
			}
		}
	}
	if narrowest != 0 && width(narrowest) < few {
		return narrowest
	}
	return widest
}

// parts cuts a node's range, which holds more than one value, starting with
// the part closest to a value.
func (p *Propagator) parts(node int32, value uint64) []Range {
	r, s := p.Box[node], p.q.Nodes[node].Sort
	if r.NaN {
		return []Range{r.numbers(), onlyNaN}
	}
	from := query.Rank(s, value)
	if r.Lo < from && from < r.Hi {
		return []Range{{Lo: from, Hi: from}, {Lo: from + 1, Hi: r.Hi}, {Lo: r.Lo, Hi: from - 1}}
	}
	reach := (r.Hi - r.Lo) / 2
	if s.Kind != term.KindFloat {
		// Growing with the distance covered reaches near values in few cuts.
		covered := query.Apart(from, query.Rank(s, p.q.Near[node]))
		reach = min(reach, 1<<min(63, bits.Len64(covered)*3/2+2))
	}
	if from == r.Lo {
		return []Range{{Lo: r.Lo, Hi: r.Lo + reach}, {Lo: r.Lo + reach + 1, Hi: r.Hi}}
	}
	return []Range{{Lo: r.Hi - reach, Hi: r.Hi}, {Lo: r.Lo, Hi: r.Hi - reach - 1}}
}
