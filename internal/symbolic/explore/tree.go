package explore

import (
	"cmp"
	"iter"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Tree is what is known of a set of paths as a whole. The zero one is ready for use.
type Tree struct {
	// Partial says why some input is on none of the paths, or on one that is not exact.
	Partial reason.Reason
	// Caveat says why the paths prove nothing, even if none is missing within the bounds on lengths.
	Caveat reason.Reason

	// open counts the nodes below which some input may be unexplored.
	open int
	ints intResults
}

// Fail makes the tree Partial, unless there is no reason. The first reason is kept.
func (t *Tree) Fail(why reason.Reason) { t.Partial = cmp.Or(t.Partial, why) }

func (t *Tree) doubt(why reason.Reason) { t.Caveat = cmp.Or(t.Caveat, why) }

// Vet takes in what a run that made one of the paths rests on.
func (t *Tree) Vet(trace *interp.Trace) {
	if t.vetPath(trace); t.Partial == reason.None && t.Caveat == reason.None {
		t.ints.add(trace)
	}
}

// vetPath is Vet, but for the size of int.
func (t *Tree) vetPath(trace *interp.Trace) {
	t.Fail(cmp.Or(trace.Stop, trace.Inexact))
	t.doubt(doubtOf(trace))
}

// doubtOf says why an exact run shows less than what any caller, in any build, would see.
func doubtOf(trace *interp.Trace) reason.Reason {
	switch {
	case trace.Doubt != reason.None:
		return trace.Doubt
	case trace.Build != "":
		return reason.OneBuild.Of(trace.Build)
	case trace.Extends:
		return reason.SpareCapacity
	case trace.Guessed:
		return reason.GuessedFormat
	}
	return reason.None
}

func (t *Tree) proved() bool {
	return t.open == 0 && t.Partial == reason.None && t.Caveat == reason.None
}

// Node stands for the inputs that satisfy the conditions from the root down to it. It is open
// from when it gains a child, until the solver is asked for an input that takes none of them.
type Node struct {
	// Near is where the solver starts. It is the first input that reached the node, unless it is set.
	Near term.Model

	tree   *Tree
	parent *Node
	// cond is nil where the node has all its parent's inputs. Depth counts the conditions down to it.
	cond  *term.Term
	depth int
	// pin marks a cond that the program itself does not branch on.
	pin      bool
	children []*Node
	// visited is set once a run has been through the node, and queued while it is in a frontier.
	open, visited, queued bool
}

// Root returns the node of all the inputs that satisfy some conditions.
func (t *Tree) Root(given ...*term.Term) *Node {
	n := &Node{tree: t}
	for _, cond := range given {
		n = t.below(n, cond)
	}
	return n
}

// below returns a node for a part of the inputs of another, which may be of another tree.
func (t *Tree) below(parent *Node, cond *term.Term) *Node {
	n := &Node{tree: t, parent: parent, cond: cond, depth: parent.depth}
	if cond != nil {
		n.depth++
	}
	return n
}

func (n *Node) setOpen(open bool) {
	switch {
	case open && !n.open:
		n.tree.open++
	case !open && n.open:
		n.tree.open--
	}
	n.open = open
}

// Growth is a path that has been added to a tree.
type Growth struct {
	// Nodes has the one before each decision, and the one after the last.
	Nodes []*Node
	// known is how many of them an earlier run had been through.
	known int
}

// Grow adds the path of an input below a node.
func (n *Node) Grow(decisions []interp.Decision, input term.Model) Growth {
	g := Growth{Nodes: append(make([]*Node, 0, len(decisions)+1), n), known: 1}
	if !n.visited {
		n.visited, n.Near, g.known = true, input, 0
	}
	for _, d := range decisions {
		if at := slices.IndexFunc(n.children, func(child *Node) bool { return child.cond == d.Cond }); at >= 0 {
			n = n.children[at]
			g.known++
		} else {
			child := n.tree.below(n, d.Cond)
			child.Near, child.pin, child.visited = input, d.Kind == interp.Pin, true
			if n.children = append(n.children, child); !n.isSplit() {
				n.setOpen(true)
			}
			n = child
		}
		g.Nodes = append(g.Nodes, n)
	}
	return g
}

// IsNew reports whether no earlier run took the whole path.
func (g Growth) IsNew() bool { return g.known < len(g.Nodes) }

// Opened yields the nodes that the path has opened, each with the index of its decision.
func (g Growth) Opened() iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		for i := max(g.known-1, 0); i < len(g.Nodes)-1; i++ {
			if !g.Nodes[i].isSplit() && !yield(i, g.Nodes[i]) {
				return
			}
		}
	}
}

// isSplit reports whether the children are a condition and its opposite.
func (n *Node) isSplit() bool {
	if len(n.children) != 2 {
		return false
	}
	a, b := n.children[0].cond, n.children[1].cond
	return a.Op == term.Not && a.A == b || b.Op == term.Not && b.A == a
}

// Ways returns how many ways on from the node are known.
func (n *Node) Ways() int { return len(n.children) }

// Conditions returns those from the root down to the node.
func (n *Node) Conditions() []*term.Term { return n.conditions(true) }

func (n *Node) conditions(withPins bool) []*term.Term {
	conds := make([]*term.Term, 0, n.depth+len(n.children))
	for ; n != nil; n = n.parent {
		if n.cond != nil && (withPins || !n.pin) {
			conds = append(conds, n.cond)
		}
	}
	slices.Reverse(conds)
	return conds
}

// elsewhere returns the conditions under which an input takes none of the known ways on.
func (n *Node) elsewhere(b *term.Builder) (conds []*term.Term) {
	for _, child := range n.children {
		conds = append(conds, b.Not(child.cond))
	}
	return conds
}

// origin returns the root of the node's own tree.
func (n *Node) origin() *Node {
	for n.parent != nil && n.parent.tree == n.tree {
		n = n.parent
	}
	return n
}
