package explore

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// tree is what is known of a set of paths as a whole.
type tree struct {
	// waiting counts the nodes in the frontier.
	waiting int
	// partial says why some path was not explored exactly.
	partial string
	// doubtful says that the tree proves nothing, even if it is complete.
	doubtful bool
	// quest is the shift that the tree is about, and nil for the plain function.
	quest *quest
}

func (t *tree) fail(reason string) {
	if t.partial == "" {
		t.partial = reason
	}
}

func (t *tree) vet(trace *interp.Trace) {
	t.fail(trace.Stop)
	t.fail(trace.Inexact)
	t.doubtful = t.doubtful || Doubt(trace) != ""
}

// Doubt says why an exact run shows less than what any caller, in any build, would see.
func Doubt(trace *interp.Trace) string {
	switch {
	case trace.Doubt != "":
		return trace.Doubt
	case trace.Build != "":
		return "is shown only for " + trace.Build
	case trace.Extends:
		return "appends to an argument, which could have spare capacity"
	case trace.Guessed:
		return "formats text in a way that the interpreter only guesses"
	}
	return ""
}

func (t *tree) proved() bool { return t.waiting == 0 && t.partial == "" && !t.doubtful }

// node stands for the inputs that satisfy the conditions from the root down to it.
type node struct {
	tree   *tree
	parent *node
	// cond is nil where the node has all its parent's inputs.
	cond *term.Term
	// pin marks a cond that the program itself does not branch on.
	pin      bool
	children []*node
	// near is an input that reaches the node, or for the root of a quest its parent.
	near term.Model
	// queued is set while the node is in the frontier, and visited once a run
	// has been through it.
	queued, visited bool
}

// grow adds a path below a node, and returns the nodes along it, with nil in
// place of those that were known.
func (e *explorer) grow(n *node, decisions []interp.Decision, t *trial) []*node {
	made := make([]*node, len(decisions)+1)
	if !n.visited {
		n.visited, n.near, made[0] = true, t.model, n
	}
	for i, d := range decisions {
		at := slices.IndexFunc(n.children, func(child *node) bool { return child.cond == d.Cond })
		if at < 0 {
			at = len(n.children)
			made[i+1] = &node{tree: n.tree, parent: n, cond: d.Cond, pin: d.Kind == interp.Pin, near: t.model, visited: true}
			n.children = append(n.children, made[i+1])
			if !n.isSplit() {
				e.frontier.add(n, e.queueFor(n.tree, d), t.novel)
			}
		}
		n = n.children[at]
	}
	if made[len(decisions)] != nil && n.tree.quest == nil {
		logPath(e.ctx, e.space.Terms.Vars(), t.model, decisions, t.trace)
	}
	return made
}

// isSplit reports whether the children are a condition and its opposite.
func (n *node) isSplit() bool {
	if len(n.children) != 2 {
		return false
	}
	a, b := n.children[0].cond, n.children[1].cond
	return a.Op == term.Not && a.A == b || b.Op == term.Not && b.A == a
}

// path returns the conditions from the root down to the node.
func (n *node) path(withPins bool) []*term.Term {
	var conds []*term.Term
	for ; n != nil; n = n.parent {
		if n.cond != nil && (withPins || !n.pin) {
			conds = append(conds, n.cond)
		}
	}
	slices.Reverse(conds)
	return conds
}

// origin returns the root of the node's own tree.
func (n *node) origin() *node {
	for n.parent != nil && n.parent.tree == n.tree {
		n = n.parent
	}
	return n
}
