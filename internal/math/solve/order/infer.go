package order

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// signature is an operation on classes.
type signature struct {
	op      term.Op
	sort    term.Sort
	x, y, z int32
	value   uint64
	table   *term.Table
}

func isComparison(n *query.Node) bool {
	return n.Op == term.Eq || n.Op == term.Lt || n.Op == term.Le
}

// mergeCycles merges what the known comparisons make identical.
func (c *Closure) mergeCycles() {
	c.graph.reset(len(c.classes))
	for i := range int32(len(c.q.Nodes)) {
		n := &c.q.Nodes[i]
		if !isComparison(n) {
			continue
		}
		switch x, y := c.find(n.X), c.find(n.Y); {
		case c.is(i, 1):
			c.classes[x].ordered, c.classes[y].ordered = true, true
			c.graph.link(x, y)
			if n.Op == term.Eq {
				c.graph.link(y, x)
			}
		case c.is(i, 0) && n.Op != term.Eq && c.classes[x].ordered && c.classes[y].ordered:
			c.graph.link(y, x)
		}
	}
	c.graph.findComponents()
	c.q.Spend(2 * len(c.graph.edges))
	for i := range int32(len(c.q.Nodes)) {
		if leader := c.graph.leaders[i]; leader != i && (!c.mayBeFloatZero(i) || !c.mayBeFloatZero(leader)) {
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
		c.fold(i, c.classes[x], c.classes[y])
		// Terms are hash-consed, so only a merge can make two signatures equal.
		if !c.classes[x].shared && (n.Y == 0 || !c.classes[y].shared) && (n.Z == 0 || !c.classes[z].shared) {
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

// fold computes a node whose operands are constant.
func (c *Closure) fold(i int32, x, y class) {
	n := &c.q.Nodes[i]
	if !x.constant || !y.constant || n.Op == term.Ite {
		return
	}
	if value := term.Step(n.Term, x.value, y.value, 0); n.Sort == term.Bool {
		c.merge(i, c.truths[value])
	} else if !query.IsNaN(n.Sort, value) {
		c.fix(i, value)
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
		if c.graph.leaders[x] == c.graph.leaders[y] && (n.Op == term.Lt || c.classes[x].ordered) {
			return c.truths[term.Truth(n.Op != term.Lt)]
		}
	}
	return -1
}
