package interval

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Box gives each node a range that holds its value in every solution.
type Box []Range

// Nearest moves each variable of p to the value in the box closest to q.Near.
func (b Box) Nearest(q *query.Query, p query.Point) {
	for _, v := range q.Vars {
		p[v] = b[v].Clamp(q.Nodes[v].Sort, q.Near[v])
	}
}

// Propagator narrows the box of one query at a time, reusing its memory.
type Propagator struct {
	Box Box

	q *query.Query
	// A node needs revising when it or an operand changed after its last revision.
	clock            int64
	changed, revised []int64
}

// maxSweeps cuts short a cycle such as x < y && y < x, which gains 1 a sweep.
const maxSweeps = 12

// Reset turns to a query, knowing only that its constraints hold.
func (p *Propagator) Reset(q *query.Query) {
	p.q, p.clock, p.Box = q, 1, p.Box[:0]
	p.changed, p.revised = p.changed[:0], query.Extend(p.revised[:0], len(q.Nodes))
	for i := range q.Nodes {
		n := &q.Nodes[i]
		r := Full(n.Sort)
		if n.IsConst() {
			r = only(n.Sort, n.Value)
		}
		if n.Root {
			r = r.meet(onlyTrue)
		}
		p.Box, p.changed = append(p.Box, r), append(p.changed, 1)
	}
	q.Spend(len(q.Nodes))
}

// Restrict confines a node to r, and reports whether it has a value left.
func (p *Propagator) Restrict(node int32, r Range) bool {
	if r = r.meet(p.Box[node]); r != p.Box[node] {
		p.clock++
		p.Box[node], p.changed[node] = r, p.clock
	}
	return !r.isEmpty()
}

// Narrow shrinks the box, and returns false if the query has no solution in it.
func (p *Propagator) Narrow() bool {
	for _, root := range p.q.Roots {
		if p.Box[root].isEmpty() {
			return false
		}
	}
	last := int32(len(p.Box) - 1)
	for sweep := 0; sweep < maxSweeps && !p.q.Exhausted(); sweep++ {
		before := p.clock
		for i := range last + 1 {
			if sweep%2 == 1 {
				i = last - i
			}
			if !p.revise(i) {
				return false
			}
		}
		p.q.Spend(1 + len(p.Box)/3)
		if p.clock == before {
			break
		}
	}
	return true
}

// revise makes a node's range and its operands' agree.
func (p *Propagator) revise(i int32) bool {
	n := &p.q.Nodes[i]
	if n.X == 0 || max(p.changed[i], p.changed[n.X], p.changed[n.Y], p.changed[n.Z]) <= p.revised[i] {
		return true
	}
	image := p.image(n, 0, empty)
	if !p.Restrict(i, image) {
		return false
	}
	p.revised[i] = p.clock
	if p.Box[i] == image || p.q.Exhausted() {
		return true
	}
	for _, operand := range n.Operands() {
		if p.Box[operand].Single() {
			continue
		}
		if !p.Restrict(operand, p.backward(n, operand, p.Box[i])) {
			return false
		}
		// Going straight down lets x != 0, x != 1, ... all count in one sweep.
		if p.q.Nodes[operand].Sort == term.Bool && !p.revise(operand) {
			return false
		}
	}
	return true
}

// image returns the forward range of n, with r in place of one operand's range
// unless that operand is 0.
func (p *Propagator) image(n *query.Node, operand int32, r Range) Range {
	var ranges [3]Range
	for k, i := range n.Operands() {
		ranges[k] = p.Box[i]
		if i == operand && i != 0 {
			ranges[k] = r
		}
	}
	switch {
	case n.Op == term.Select:
		p.q.Spend(2 + int(min(ranges[0].Hi-ranges[0].Lo, uint64(len(n.Table.Values))))/4)
	case n.Sort.Kind == term.KindFloat:
		p.q.Spend(7)
	default:
		p.q.Spend(3)
	}
	return forward(n, ranges[0], ranges[1], ranges[2])
}

// backward returns the values of an operand that may give a result in want.
func (p *Propagator) backward(n *query.Node, operand int32, want Range) Range {
	if r, ok := p.invert(n, operand, want); ok {
		return r
	}
	misses := func(part Range) bool { return p.image(n, operand, part).meet(want).isEmpty() }
	r := p.Box[operand]
	r.NaN = r.NaN && !misses(onlyNaN)
	if !r.HasNumbers() || misses(r.numbers()) {
		return r.meet(onlyNaN)
	}
	r.Lo += longest(r.Hi-r.Lo, func(count uint64) bool { return misses(Range{Lo: r.Lo, Hi: r.Lo + count - 1}) })
	r.Hi -= longest(r.Hi-r.Lo, func(count uint64) bool { return misses(Range{Lo: r.Hi - count + 1, Hi: r.Hi}) })
	return r
}

// longest bisects for a count up to limit that passes the test, or returns 0.
func longest(limit uint64, test func(count uint64) bool) uint64 {
	if limit == 0 || !test(1) {
		return 0
	}
	if limit == 1 || !test(2) {
		return 1
	}
	passed := uint64(2)
	for passed < limit {
		if middle := limit - (limit-passed)/2; test(middle) {
			passed = middle
		} else {
			limit = middle - 1
		}
	}
	return passed
}

// invert spares the bisection for the operations that trivial queries are made
// of. It is called only where the operands allow results outside want.
func (p *Propagator) invert(n *query.Node, operand int32, want Range) (Range, bool) {
	s, other := n.A.Sort, p.Box[n.X]
	if operand == n.X {
		other = p.Box[n.Y]
	}
	switch {
	case n.Op == term.Not:
		return forward(n, want, empty, empty), true
	case !s.IsInteger():
		return empty, false
	case n.Op == term.Eq && want == onlyTrue:
		return other, true
	case n.Op == term.Lt && operand == n.X && want == onlyTrue:
		return Range{Hi: other.Hi - 1}, true
	case n.Op == term.Lt && operand == n.X:
		return Range{Lo: other.Lo, Hi: math.MaxUint64}, true
	case n.Op == term.Lt && want == onlyTrue:
		return Range{Lo: other.Lo + 1, Hi: math.MaxUint64}, true
	case n.Op == term.Lt:
		return Range{Hi: other.Hi}, true
	case n.Op == term.Convert && n.Sort.IsInteger() && n.Sort.Holds(s):
		low, high := want.Ends(n.Sort)
		return Between(s, low, high), true
	}
	return empty, false
}
