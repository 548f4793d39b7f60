package explore

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// maxGuesses is how many of a queue's first tries may ignore part of their path.
	maxGuesses = 4
	// firstTries are those that anything new in the package itself gets, however idle the search.
	firstTries = 2
	// asideShare divides the work, for the asides' part of it.
	asideShare = 4
)

// frontier orders the open nodes so that a search covers the code soon.
type frontier struct {
	search *Search
	byKey  map[queueKey]*queue
	// queues are in order of creation, which breaks ties.
	queues []*queue
	// taken, where set, holds the ways out of the package's own branches that runs have taken.
	taken map[interp.Edge]bool
	// aside is the work that went to queues which were asides.
	aside int64
}

func newFrontier(s *Search) *frontier { return &frontier{search: s, byKey: map[queueKey]*queue{}} }

// queueKey is what the nodes of a queue lead to.
type queueKey struct {
	goal *goal
	edge interp.Edge
}

// The queues of a goal have these in place of an edge.
const (
	roots interp.Edge = iota
	belowRoots
	revisits
)

// queue holds the nodes with one key. Those from novel runs are served newest
// first, to follow them up, and by turns with the rest, which go oldest first.
type queue struct {
	queueKey
	novel, rest []*Node
	tries       int
	// reached says that some run has taken the edge, and pin that it is only
	// another value for a pin.
	reached, pin bool
	// next is set for a decision in another package, to what followed it in its latest run.
	next *interp.Turns
}

func (f *frontier) queue(key queueKey) *queue {
	q := f.byKey[key]
	if q == nil {
		q = &queue{queueKey: key}
		f.byKey[key], f.queues = q, append(f.queues, q)
	}
	return q
}

// grow adds an execution's path below a node, and queues the nodes that it opens. The goal is
// that of the node's tree, if any.
func (f *frontier) grow(n *Node, g *goal, decisions []interp.Decision, x *execution) Growth {
	growth := n.Grow(decisions, x.model)
	for i, opened := range growth.Opened() {
		key := queueKey{edge: decisions[i].Edge.Other()}
		if g != nil {
			key = queueKey{g, belowRoots}
		}
		q := f.queue(key)
		q.pin = decisions[i].Kind == interp.Pin && g == nil
		if g == nil {
			q.next = decisions[i].Next
		}
		q.add(opened, x.novel || x.novelElsewhere && q.next != nil)
	}
	if growth.IsNew() && g == nil {
		logPath(f.search.ctx, f.search.Space.Terms.Vars(), x.model, decisions, x.trace)
	}
	return growth
}

func (q *queue) add(n *Node, novel bool) {
	if n.queued {
		return
	}
	if n.queued = true; novel {
		q.novel = append(q.novel, n)
	} else {
		q.rest = append(q.rest, n)
	}
}

// isNew reports whether serving the queue could reach something for the first time.
func (q *queue) isNew() bool { return q.goal != nil || !q.reached && !q.pin }

// rank is least for the queue to serve next.
func (q *queue) rank() int {
	if q.isNew() {
		return q.tries
	}
	return 4 + 3*q.tries
}

// isAside reports whether a queue turns a decision in another package, after which this one has gone
// both ways already. Most are, and a parser in the standard library has enough to use up any budget.
func (f *frontier) isAside(q *queue) bool {
	return q.next != nil && f.taken != nil && !f.isOneWay(*q.next)
}

// isOneWay reports whether no run has gone the other way at one of some turns.
func (f *frontier) isOneWay(turns interp.Turns) bool {
	return slices.ContainsFunc(turns, func(way interp.Edge) bool { return !f.taken[way.Other()] })
}

// hasUntried reports whether something new in the package itself has not yet had its first tries.
func (f *frontier) hasUntried() bool {
	return slices.ContainsFunc(f.queues, func(q *queue) bool { return q.isWaiting() && q.isNew() && q.next == nil && q.tries < firstTries })
}

func (q *queue) isWaiting() bool {
	return len(q.novel)+len(q.rest) > 0 && (q.goal == nil || !q.goal.caught)
}

// next takes a node out of the frontier, or returns nil if none is worth trying.
func (f *frontier) next() (*Node, *queue) {
	var best, aside *queue
	for _, q := range f.queues {
		switch {
		case !q.isWaiting():
		case f.isAside(q):
			aside = sooner(aside, q)
		default:
			best = sooner(best, q)
		}
	}
	if best == nil || aside != nil && f.aside < f.search.spent/asideShare {
		best = aside
	}
	if best == nil {
		return nil, nil
	}
	var n *Node
	if last := len(best.novel) - 1; last >= 0 && (best.tries%2 == 0 || len(best.rest) == 0) {
		n, best.novel = best.novel[last], best.novel[:last]
	} else {
		n, best.rest = best.rest[0], best.rest[1:]
	}
	n.queued = false
	return n, best
}

func sooner(first, second *queue) *queue {
	if first == nil || second.rank() < first.rank() {
		return second
	}
	return first
}

// serve expands the next node, and reports whether there was one. Follow gets any input that
// is found, with the node that it is for, and the goal if it belongs in a goal's tree.
func (f *frontier) serve(follow func(model term.Model, n *Node, g *goal)) bool {
	n, q := f.next()
	if n == nil {
		return false
	}
	if n.isSplit() {
		n.setOpen(false)
		return true
	}
	if q.tries++; f.isAside(q) {
		defer func(before int64) { f.aside += f.search.spent - before }(f.search.spent)
	}
	f.search.spent += int64(2*(n.depth+n.Ways()) + len(f.queues)/4)
	eager := q.isNew() && q.tries <= maxGuesses
	if !f.search.Expand(n, Lengths(eager), func(model term.Model) { follow(model, n, q.goal) }) && eager {
		if model, found := f.guess(n); found {
			follow(model, n, nil)
		}
	}
	return true
}

// guess finds an input that takes a way on which the node's path forbids. A pin or a loop
// often fixes a length that is free on another path.
func (f *frontier) guess(n *Node) (model term.Model, found bool) {
	wanted := n.elsewhere(f.search.Space.Terms)
	if len(wanted) == 0 && n.cond != nil {
		wanted = []*term.Term{n.cond}
	}
	for _, conds := range [][]*term.Term{append(n.conditions(false), wanted...), wanted} {
		if status, model, _ := f.search.Solve(conds, n.Near, Long); status == solve.Sat {
			return model, true
		}
	}
	return nil, false
}
