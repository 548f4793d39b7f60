package explore

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxHangs is how often a shift may only hang before that is accepted as its catch.
const maxHangs = 3

// quest is the search for an input that catches one shift.
type quest struct {
	tree
	shift  border.Shift
	site   *border.Site
	caught bool
	hangs  int
}

// judge runs a trial's input under each open shift that would change one of its
// decisions, and reports whether it caught any.
func (e *explorer) judge(t *trial) (caught bool) {
	if !t.trace.Outcome.Assertable() {
		return false
	}
	for _, reach := range t.trace.Reached {
		for _, q := range e.quests[reach.Site] {
			if _, flipped := reach.Flipped(q.site, q.shift.By); q.caught || !flipped {
				continue
			}
			shifted := e.run(t.args, interp.Call{Shift: q.shift})
			how := e.Signature.Compare(&t.trace.Outcome, &shifted.Outcome)
			if how == value.ByHang {
				q.hangs++
			}
			caught = caught || how > value.ByHang || how == value.ByHang && q.hangs == 1
			if q.caught = how > value.ByHang || q.hangs == maxHangs; q.caught {
				e.open--
			}
		}
	}
	return caught
}

// rootQuests starts a tree at each new place on a path where an open shift could
// decide a visit the other way.
func (e *explorer) rootQuests(t *trial, made []*node) {
	type place struct {
		after int
		flip  *term.Term
		quest *quest
	}
	rooted := map[place]bool{}
	root := func(q *quest, after int, flip *term.Term) {
		if at := (place{after, flip, q}); !rooted[at] && (flip == nil || !flip.IsFalse()) {
			rooted[at], q.quest = true, q
			queue := e.frontier.queue(aim{shift: q.shift})
			queue.quest = q
			e.frontier.add(&node{tree: &q.tree, parent: made[after], cond: flip, near: t.model}, queue, t.novel)
		}
	}
	for _, visit := range t.trace.Visits {
		for _, q := range e.quests[visit.Site] {
			if !q.caught && made[visit.After] != nil {
				root(q, visit.After, visit.Flip(e.space.Terms, q.site, q.shift.By))
			}
		}
	}
	// A visit with no terms is flipped for the whole path or not at all.
	last := len(made) - 1
	for _, reach := range t.trace.Reached {
		for _, q := range e.quests[reach.Site] {
			if _, flipped := reach.Flipped(q.site, q.shift.By); flipped && !q.caught && made[last] != nil {
				root(q, last, nil)
			}
		}
	}
}

// pursue adds an input's path to the tree of a quest: the decisions of the shifted
// run, those of the plain run, and last that their outcomes are the same.
func (e *explorer) pursue(root *node, model term.Model) {
	q, plain := root.tree.quest, e.try(model, interp.AcrossRuns)
	if q.caught {
		return
	}
	shifted := e.run(plain.args, interp.Call{Space: e.space, Shift: q.shift, Encoding: interp.Encoding{Scope: interp.AcrossRuns}})
	q.vet(plain.trace)
	q.vet(shifted)
	decisions := slices.Concat(shifted.Decisions, plain.trace.Decisions)
	if differs := plain.trace.Symbolic.Contrast(e.space.Terms, shifted.Symbolic, nil).Differs; differs == nil || term.Eval(differs, e.space.Complete(model)) != 0 {
		q.doubtful = true
	} else {
		same := interp.Decision{Cond: e.space.Terms.Not(differs)}
		decisions = slices.Concat(decisions, shifted.Symbolic.Pins, plain.trace.Symbolic.Pins, []interp.Decision{same})
	}
	assumed := map[*term.Term]bool{}
	for _, cond := range root.path(true) {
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
	e.grow(root, decisions, plain)
}
