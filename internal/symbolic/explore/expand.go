package explore

import (
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

const (
	// maxGuesses is how many of a queue's first tries may ignore part of their path.
	maxGuesses = 4
	// maxCharge is the most that one query takes from the budget, so that a long
	// turn of Z3 does not leave the rest of the function unexplored.
	maxCharge = patience / 4
)

// expand looks for an input that reaches a node but none of its children.
func (e *explorer) expand(n *node, q *queue) {
	if n.isSplit() {
		return
	}
	q.tries++
	var goal []*term.Term
	for _, child := range n.children {
		goal = append(goal, e.space.Terms.Not(child.cond))
	}
	conds, known := append(n.path(true), goal...), len(n.children)
	e.spent += int64(2*len(conds) + len(e.frontier.queues)/4)
	status, model := e.solveWithin(n.tree, conds, n.near, q.isNew() && q.tries <= maxGuesses)
	switch status {
	case solve.Unknown:
		n.tree.fail("has a condition that the solver cannot decide")
	case solve.Sat:
		if n.tree.quest != nil {
			e.pursue(n.origin(), model)
		} else {
			e.try(model, 0)
		}
		if !n.visited || len(goal) > 0 && len(n.children) == known {
			n.tree.fail("took another path than its conditions foretold")
		}
		return
	}
	if q.isNew() && q.tries <= maxGuesses {
		e.guess(n, goal)
	}
}

// guess tries an input that meets a goal which its path forbids. A pin or a loop
// often fixes a length that the goal is free to choose on another path.
func (e *explorer) guess(n *node, goal []*term.Term) {
	if len(goal) == 0 && n.cond != nil {
		goal = []*term.Term{n.cond}
	}
	for _, conds := range [][]*term.Term{append(n.path(false), goal...), goal} {
		if status, model := e.solveWithin(&tree{}, conds, n.near, true); status == solve.Sat {
			e.try(model, 0)
			return
		}
	}
}

// solveWithin solves with lengths up to MaxLength, or to what they are near by, or
// where long is set as far as inputs can be built. If that bound is all that makes
// the answer unsat, the tree can no longer prove anything.
func (e *explorer) solveWithin(t *tree, conds []*term.Term, near term.Model, long bool) (solve.Status, term.Model) {
	b := e.space.Terms
	near, conds = e.space.Complete(near), append(e.space.Limits(conds), conds...)
	for bounded := false; ; bounded = true {
		before := e.solver.Steps()
		status, model := e.solver.Solve(e.ctx, conds, near)
		e.spent += e.charge(e.solver.Steps() - before)
		if status != solve.Sat {
			t.doubtful = t.doubtful || bounded
			return status, nil
		}
		asked := len(conds)
		for i, v := range b.Vars() {
			if !input.IsLength(v) {
				continue
			}
			limit := max(MaxLength, near[i])
			if long {
				limit = max(limit, e.space.LongestLength(v))
			}
			if e.walk != nil && e.walk.Longest != nil {
				limit = e.walk.Longest(v)
			}
			if model[i] > limit {
				conds = append(conds, b.Binary(term.Le, v, b.Const(v.Sort, limit)))
			}
		}
		if len(conds) == asked {
			return status, model
		}
	}
}

// charge returns what a query takes from the budget. A walk's paths are twice as long, and
// it pays in full for all but Z3.
func (e *explorer) charge(steps int64) int64 {
	if e.walk != nil && e.Solver.Z3 == "" {
		return steps
	}
	return min(steps, maxCharge*int64(e.Solver.Effort))
}
