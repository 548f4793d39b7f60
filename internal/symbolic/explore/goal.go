package explore

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxHangs is how often a mutant may only hang before that is accepted as its catch.
const maxHangs = 3

// goal is the search for an input that catches one mutant.
type goal struct {
	Tree
	mutant border.Mutant
	site   *border.Site
	caught bool
	hangs  int
	// offers counts the inputs that were left to a native run to judge.
	offers int
}

// isOpen reports whether some mutant of a site is still to be caught.
func (e *explorer) isOpen(site border.ID) bool {
	return slices.ContainsFunc(e.goals[site], func(g *goal) bool { return !g.caught })
}

// judge runs an execution's input under each open mutant that would change one of its
// decisions, and reports whether it caught any.
func (e *explorer) judge(x *execution) (caught bool) {
	if !x.trace.Outcome.Assertable() {
		e.offer(x)
		return false
	}
	for _, reach := range x.trace.Reached {
		for _, g := range e.goals[reach.Site] {
			if _, infects := reach.Infects(g.site, g.mutant); g.caught || !infects {
				continue
			}
			mutated := e.run(x.args, interp.Call{Mutant: g.mutant})
			how := e.Signature.Compare(&x.trace.Outcome, &mutated.Outcome)
			if how == value.ByHang {
				g.hangs++
			}
			caught = caught || how > value.ByHang || how == value.ByHang && g.hangs == 1
			if g.caught = how > value.ByHang || g.hangs == maxHangs; g.caught {
				e.uncaught, e.progress.caught = e.uncaught-1, e.spent
			}
		}
	}
	return caught
}

// maxOffers bounds those of one goal.
const maxOffers = 2

// offer keeps a story that an open mutant infects before the interpreter has to stop, as it does at a
// query. The compiled code may get to its end.
func (e *explorer) offer(x *execution) {
	if e.Signature.World == 0 || x.trace.Outcome.End != value.Stopped {
		return
	}
	isWanted := false
	for _, reach := range x.trace.Reached {
		for _, g := range e.goals[reach.Site] {
			if _, infects := reach.Infects(g.site, g.mutant); infects && !g.caught && g.offers < maxOffers {
				g.offers, isWanted = g.offers+1, true
			}
		}
	}
	if isWanted {
		e.result.Unfinished = append(e.result.Unfinished, input.Canonical(e.Signature.Params, x.args))
	}
}

// rootGoals starts a tree at each new place on a path where an open mutant could
// decide a visit the other way.
func (e *explorer) rootGoals(x *execution, path Growth) {
	type place struct {
		after int
		flip  *term.Term
		goal  *goal
	}
	rooted := map[place]bool{}
	root := func(g *goal, after int, flip *term.Term) {
		if at := (place{after, flip, g}); !rooted[at] && (flip == nil || !flip.IsFalse()) {
			rooted[at] = true
			n := g.below(path.Nodes[after], flip)
			n.Near = x.model
			n.setOpen(true)
			e.frontier.queue(queueKey{g, roots}).add(n, x.novel)
		}
	}
	for _, visit := range x.trace.Visits {
		for _, g := range e.goals[visit.Site] {
			if !g.caught && visit.After >= path.known {
				root(g, visit.After, visit.Flip(e.Space.Terms, g.site, g.mutant))
			}
		}
	}
	// A visit with no terms is flipped for the whole path or not at all.
	for _, reach := range x.trace.Reached {
		for _, g := range e.goals[reach.Site] {
			if _, infects := reach.Infects(g.site, g.mutant); infects && !g.caught && path.IsNew() {
				root(g, len(path.Nodes)-1, nil)
			}
		}
	}
}

// revisit queues, for each open mutant, the input that is nearest to an execution's and that the mutant
// infects. An early check often matters only to an input that passes all the later ones, which the
// goal's own tree is slow to find again.
func (e *explorer) revisit(x *execution, path Growth) {
	done := map[*goal]bool{}
	for _, visit := range slices.Backward(x.trace.Visits) {
		for _, g := range e.goals[visit.Site] {
			if g.caught || done[g] {
				continue
			}
			if flip := visit.Flip(e.Space.Terms, g.site, g.mutant); flip != nil && !flip.IsFalse() {
				n := e.unproved.below(path.Nodes[visit.After], flip)
				n.Near, done[g] = x.model, true
				e.frontier.queue(queueKey{g, revisits}).add(n, true)
			}
		}
	}
}

// pursue adds an input's path to the tree of a goal: the decisions of the mutated
// run, those of the plain run, and last that their outcomes are the same.
func (e *explorer) pursue(g *goal, root *Node, model term.Model) {
	plain := e.try(model, interp.AcrossRuns)
	if g.caught {
		return
	}
	mutated := e.run(plain.args, interp.Call{Space: e.Space, Mutant: g.mutant, Encoding: interp.Encoding{Scope: interp.AcrossRuns}})
	g.vetPath(plain.trace)
	g.vetPath(mutated)
	decisions := slices.Concat(mutated.Decisions, plain.trace.Decisions)
	if differs := plain.trace.Symbolic.Contrast(e.Space.Terms, mutated.Symbolic, nil).Differs; differs == nil || term.Eval(differs, e.Space.Complete(model)) != 0 {
		g.doubt(reason.MutantMayDiffer)
	} else {
		same := interp.Decision{Cond: e.Space.Terms.Not(differs)}
		decisions = slices.Concat(decisions, mutated.Symbolic.Pins, plain.trace.Symbolic.Pins, []interp.Decision{same})
	}
	assumed := map[*term.Term]bool{}
	for _, cond := range root.Conditions() {
		assumed[cond] = true
	}
	decisions = slices.DeleteFunc(decisions, func(d interp.Decision) bool {
		known := assumed[d.Cond] || d.Cond.IsConst()
		assumed[d.Cond] = true
		return known
	})
	e.spent += int64(5 * len(assumed))
	// The latest nodes are served first, and the last of them asks for a difference.
	plain.novel = plain.novel || !root.visited
	e.frontier.grow(root, g, decisions, plain)
}
