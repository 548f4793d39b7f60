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
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Closure works on one query at a time, reusing its memory. The zero value is
// ready for use.
type Closure struct {
	q       *query.Query
	box     interval.Box
	classes []class // a union-find forest over the nodes, and then true
	truths  [2]int32
	merges  int
	graph   graph
}

type class struct {
	parent   int32
	shared   bool // it has more than one node
	ordered  bool // it is not NaN
	constant bool
	value    uint64
}

// Refutes reports whether it finds that a query has no solution in the box.
func (c *Closure) Refutes(q *query.Query, box interval.Box) bool {
	count := int32(len(q.Nodes))
	c.q, c.box, c.truths = q, box, [2]int32{0, count}
	c.classes = c.classes[:0]
	for i := range count {
		value, _ := box[i].Ends(q.Nodes[i].Sort)
		c.classes = append(c.classes, class{parent: i, ordered: !box[i].NaN, constant: box[i].Single(), value: value})
	}
	c.classes = append(c.classes, class{parent: count, ordered: true, constant: true, value: 1})
	for i := range count {
		if q.Nodes[i].Sort == term.Bool && box[i].Single() {
			c.merge(i, c.truths[box[i].Lo])
		}
	}
	return c.contradicts()
}

// RefutesByCases goes on from a Refutes that failed, and tries both outcomes of
// each open comparison until the meter runs out.
func (c *Closure) RefutesByCases() bool {
	open, count := int32(0), int32(len(c.q.Nodes))
	for open < count && !c.undecided(open) {
		open++
	}
	if open == count || c.q.Exhausted() {
		return false
	}
	saved := slices.Clone(c.classes)
	for _, truth := range c.truths {
		copy(c.classes, saved)
		c.q.Spend(5 + len(saved))
		if c.merge(open, truth); !c.contradicts() && !c.RefutesByCases() {
			return false
		}
	}
	return true
}

func (c *Closure) undecided(i int32) bool {
	return isComparison(&c.q.Nodes[i]) && !c.is(i, 0) && !c.is(i, 1)
}

// contradicts draws conclusions, and reports whether they make false true.
func (c *Closure) contradicts() bool {
	const maxRounds = 6
	for range maxRounds {
		before := c.merges
		c.mergeCycles()
		c.mergeResults()
		c.q.Spend(5 + 3*len(c.q.Nodes))
		if c.is(0, 1) {
			return true
		}
		if c.merges == before {
			break
		}
	}
	return false
}

func (c *Closure) find(i int32) int32 {
	for c.classes[i].parent != i {
		c.classes[i].parent = c.classes[c.classes[i].parent].parent
		i = c.classes[i].parent
	}
	return i
}

func (c *Closure) merge(i, j int32) {
	if i, j = c.find(i), c.find(j); i != j {
		root, other := &c.classes[min(i, j)], &c.classes[max(i, j)]
		other.parent, root.shared, root.ordered = root.parent, true, root.ordered || other.ordered
		c.merges++
		if other.constant {
			c.fix(root.parent, other.value)
		}
	}
}

// fix gives a node a value that is not NaN.
func (c *Closure) fix(i int32, value uint64) {
	root := &c.classes[c.find(i)]
	if !root.constant {
		root.constant, root.ordered, root.value = true, true, value
		c.merges++
	} else if root.value != value {
		c.merge(c.truths[0], c.truths[1])
	}
}

func (c *Closure) is(i int32, truth uint64) bool { return c.find(i) == c.find(c.truths[truth]) }
