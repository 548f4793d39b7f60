// Package order refutes queries by what their comparisons say of each other,
// which intervals cannot see: x < y && y < x, or x == y && f(x) != f(y).
//
// The comparisons known to hold form a graph, in which the nodes of a cycle are
// equal. Nodes known to be identical form classes, and the same operation on
// identical operands gives identical results. Floats that are equal are
// identical only if they cannot be zero, and a failed comparison orders them
// only if neither can be NaN.
package order

import (
	"github.com/fencepost-go/fencepost/internal/solve/interval"
	"github.com/fencepost-go/fencepost/internal/solve/query"
	"github.com/fencepost-go/fencepost/internal/term"
)

// Closure works on one query at a time, reusing its memory. The zero value is
// ready for use.
type Closure struct {
	q       *query.Query
	box     interval.Box
	parents []int32 // a union-find forest over the nodes, and then true
	shared  []bool  // the class has more than one node
	truths  [2]int32
	merges  int
	graph   graph
}

// signature is an operation on classes.
type signature struct {
	op      term.Op
	sort    term.Sort
	x, y, z int32
	value   uint64
	table   *term.Table
}

// Refutes reports whether it finds that a query has no solution in the box.
func (c *Closure) Refutes(q *query.Query, box interval.Box) bool {
	const maxRounds = 6
	count := int32(len(q.Nodes))
	c.q, c.box, c.truths = q, box, [2]int32{0, count}
	c.parents, c.shared = c.parents[:0], query.Extend(c.shared[:0], int(count)+1)
	for i := range count + 1 {
		c.parents = append(c.parents, i)
	}
	for i := range count {
		if q.Nodes[i].Sort == term.Bool && box[i].Single() {
			c.merge(i, c.truths[box[i].Lo])
		}
	}
	for range maxRounds {
		before := c.merges
		c.mergeCycles()
		c.mergeResults()
		q.Spend(5 + 3*len(q.Nodes))
		if c.find(0) == c.find(count) {
			return true
		}
		if c.merges == before {
			break
		}
	}
	return false
}

func (c *Closure) find(i int32) int32 {
	for c.parents[i] != i {
		c.parents[i] = c.parents[c.parents[i]]
		i = c.parents[i]
	}
	return i
}

func (c *Closure) merge(i, j int32) {
	if i, j = c.find(i), c.find(j); i != j {
		c.parents[max(i, j)], c.shared[min(i, j)] = min(i, j), true
		c.merges++
	}
}

func (c *Closure) is(i int32, truth uint64) bool { return c.find(i) == c.find(c.truths[truth]) }

func isComparison(n *query.Node) bool {
	return n.Op == term.Eq || n.Op == term.Lt || n.Op == term.Le
}

// mergeCycles merges what the known comparisons make identical.
func (c *Closure) mergeCycles() {
	c.graph.reset(len(c.parents))
	for i := range int32(len(c.q.Nodes)) {
		n := &c.q.Nodes[i]
		if !isComparison(n) {
			continue
		}
		switch x, y := c.find(n.X), c.find(n.Y); {
		case c.is(i, 1):
			c.graph.link(x, y)
			if n.Op == term.Eq {
				c.graph.link(y, x)
			}
		case c.is(i, 0) && n.Op != term.Eq && !c.box[n.X].NaN && !c.box[n.Y].NaN:
			c.graph.link(y, x)
		}
	}
	c.graph.findComponents()
	c.q.Spend(2 * len(c.graph.edges))
	for i := range int32(len(c.q.Nodes)) {
		if leader := c.graph.leaders[i]; leader != i && !c.mayBeFloatZero(i) {
			c.merge(i, leader)
		}
	}
}

func (c *Closure) mayBeFloatZero(i int32) bool {
	s := c.q.Nodes[i].Sort
	zero := query.Rank(s, 0)
	return s.Kind == term.KindFloat && c.box[i].Lo <= zero && c.box[i].Hi >= zero-1
}

// mergeResults merges each node with what its operands make it identical to.
func (c *Closure) mergeResults() {
	results := map[signature]int32{}
	for i := range int32(len(c.q.Nodes)) {
		n := &c.q.Nodes[i]
		if n.X == 0 {
			continue
		}
		x, y, z := c.find(n.X), c.find(n.Y), c.find(n.Z)
		if same := c.reduce(n, x, y, z); same >= 0 {
			c.merge(i, same)
			continue
		}
		// Terms are hash-consed, so only a merge can make two signatures equal.
		if !c.shared[x] && (n.Y == 0 || !c.shared[y]) && (n.Z == 0 || !c.shared[z]) {
			continue
		}
		if n.Op == term.Eq || n.Sort.IsInteger() && (n.Op == term.Add || n.Op == term.Mul) {
			x, y = min(x, y), max(x, y)
		}
		key := signature{n.Op, n.Sort, x, y, z, n.Value, n.Table}
		if other, ok := results[key]; ok {
			c.merge(i, other)
		} else {
			results[key] = i
		}
		c.q.Spend(12)
	}
}

// reduce returns a node identical to n, given its operands' classes, or -1.
func (c *Closure) reduce(n *query.Node, x, y, z int32) int32 {
	switch n.Op {
	case term.Not:
		for truth := range uint64(2) {
			if c.is(x, truth) {
				return c.truths[truth^1]
			}
		}
	case term.And, term.Or:
		neutral := term.Truth(n.Op == term.And)
		if c.is(x, neutral) || c.is(y, neutral^1) {
			return y
		}
		if c.is(y, neutral) || c.is(x, neutral^1) {
			return x
		}
	case term.Ite:
		if c.is(x, 1) || y == z {
			return y
		}
		if c.is(x, 0) {
			return z
		}
	case term.Eq, term.Lt, term.Le:
		// Nothing is less than itself, but NaN is not equal to itself either.
		if c.graph.leaders[x] == c.graph.leaders[y] && (x != y || n.Op == term.Lt || !c.box[n.X].NaN || !c.box[n.Y].NaN) {
			return c.truths[term.Truth(n.Op != term.Lt)]
		}
	}
	return -1
}
