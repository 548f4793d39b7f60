// Package query holds what the solver's methods share: a conjunction laid out
// as a flat array, an order on the values of every sort, and a meter of work.
//
// A node is named by its index in the array and comes after its operands, so
// one pass evaluates a query and a slice holds any fact about its nodes.
package query

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Status is a method's answer.
type Status uint8

// The answers.
const (
	Unknown Status = iota
	Sat
	Unsat
)

// String returns the answer as SMT-LIB spells it.
func (s Status) String() string { return [...]string{"unknown", "sat", "unsat"}[s] }

// Node is a term with the indices of its operands. A missing operand is node
// 0, which is always the constant false.
type Node struct {
	*term.Term
	X, Y, Z int32
	Root    bool // the node is one of the constraints
}

// Point gives each node a value.
type Point []uint64

// Query is a conjunction of constraints. Load reuses its memory, so nothing
// taken from it outlives the next Load.
type Query struct {
	*Meter
	Nodes []Node
	Roots []int32
	Vars  []int32
	Near  Point // the point to stay close to

	indexByID []int32
	cones     [][]int32
	marks     []bool
}

var absent = &term.Term{Op: term.Const, Sort: term.Bool}

// Load lays out the constraints, and evaluates them at near.
func (q *Query) Load(constraints []*term.Term, near term.Model) {
	for _, n := range q.Nodes {
		if n.Term != absent {
			q.indexByID[n.ID] = 0
		}
	}
	q.Nodes = append(q.Nodes[:0], Node{Term: absent})
	q.Near = append(q.Near[:0], 0)
	q.Roots, q.Vars, q.cones = q.Roots[:0], q.Vars[:0], q.cones[:0]
	for _, c := range constraints {
		q.indexByID = Extend(q.indexByID, int(c.ID)+1)
		if i := q.add(c, near); !q.Nodes[i].Root {
			q.Nodes[i].Root = true
			q.Roots = append(q.Roots, i)
		}
	}
	q.Spend(2 * len(q.Nodes))
}

func (q *Query) add(t *term.Term, near term.Model) int32 {
	if t == nil {
		return 0
	}
	if i := q.indexByID[t.ID]; i != 0 {
		return i
	}
	n := Node{Term: t, X: q.add(t.A, near), Y: q.add(t.B, near), Z: q.add(t.C, near)}
	i := int32(len(q.Nodes))
	q.indexByID[t.ID] = i
	q.Nodes = append(q.Nodes, n)
	if t.Op == term.Var {
		q.Vars = append(q.Vars, i)
		q.Near = append(q.Near, near[t.Value])
	} else {
		q.Near = append(q.Near, n.Step(q.Near))
	}
	return i
}

// Index returns the node of a term that is in the query.
func (q *Query) Index(t *term.Term) int32 { return q.indexByID[t.ID] }

// Operands returns the indices of the node's three operands.
func (n *Node) Operands() [3]int32 { return [3]int32{n.X, n.Y, n.Z} }

// Step computes a node that is not a variable from its operands' values in p.
func (n *Node) Step(p Point) uint64 { return term.Step(n.Term, p[n.X], p[n.Y], p[n.Z]) }

// Start returns a copy of Near.
func (q *Query) Start() Point { return slices.Clone(q.Near) }

// Check recomputes p from its variables, and reports whether it is a solution.
func (q *Query) Check(p Point) bool {
	for i := range q.Nodes {
		if n := &q.Nodes[i]; n.Op != term.Var {
			p[i] = n.Step(p)
		}
	}
	q.Spend(len(q.Nodes))
	return q.Violated(p) == 0
}

// Violated returns the last constraint that is false at p, or 0.
func (q *Query) Violated(p Point) int32 {
	for _, root := range slices.Backward(q.Roots) {
		if p[root] == 0 {
			return root
		}
	}
	return 0
}

// Update recomputes the listed nodes of p, in order.
func (q *Query) Update(p Point, nodes []int32) {
	for _, i := range nodes {
		p[i] = q.Nodes[i].Step(p)
	}
	q.Spend(1 + len(nodes)*3/4)
}

// Cone returns, in order, the nodes computed from the variable v.
func (q *Query) Cone(v int32) []int32 {
	q.cones = Extend(q.cones, int(v)+1)
	if q.cones[v] == nil {
		reached := q.clearMarks()
		reached[v] = true
		for i := v + 1; int(i) < len(q.Nodes); i++ {
			if n := &q.Nodes[i]; reached[n.X] || reached[n.Y] || reached[n.Z] {
				reached[i] = true
				q.cones[v] = append(q.cones[v], i)
			}
		}
	}
	return q.cones[v]
}

// Support marks a node and all that it is computed from. The result is good
// until the next call of Support or Cone.
func (q *Query) Support(node int32) []bool {
	reached := q.clearMarks()
	reached[node] = true
	for i := node; i > 0; i-- {
		if n := &q.Nodes[i]; reached[i] {
			reached[n.X], reached[n.Y], reached[n.Z] = true, true, true
		}
	}
	return reached
}

func (q *Query) clearMarks() []bool {
	q.marks = Extend(q.marks[:0], len(q.Nodes))
	q.Spend(1 + len(q.Nodes)/4)
	return q.marks
}

// Extend pads s with zeros to at least n elements.
func Extend[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}
