package explore

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// frontier holds the nodes below which some input may be unexplored.
type frontier struct {
	byAim map[aim]*queue
	// queues are in order of creation, which breaks ties.
	queues []*queue
}

// aim is what the nodes of a queue lead to.
type aim struct {
	shift border.Shift
	// edge is, in a quest, 0 for its roots and 1 for the nodes below them.
	edge interp.Edge
}

// queue holds the nodes with one aim. Those from novel runs are served newest
// first, to follow a lead, and by turns with the rest, which go oldest first.
type queue struct {
	leads, rest []*node
	quest       *quest
	tries       int
	// reached says that some run has taken the edge, and pin that it is only
	// another value for a pin.
	reached, pin bool
}

func (f *frontier) queue(a aim) *queue {
	q := f.byAim[a]
	if q == nil {
		if q = new(queue); f.byAim == nil {
			f.byAim = map[aim]*queue{}
		}
		f.byAim[a], f.queues = q, append(f.queues, q)
	}
	return q
}

// queueFor returns the queue of the nodes that would turn a decision round.
func (e *explorer) queueFor(t *tree, d interp.Decision) *queue {
	a := aim{edge: d.Edge.Other()}
	if t.quest != nil {
		a = aim{shift: t.quest.shift, edge: 1}
	}
	q := e.frontier.queue(a)
	q.quest, q.pin = t.quest, d.Kind == interp.Pin && t.quest == nil
	return q
}

func (f *frontier) add(n *node, q *queue, lead bool) {
	if n.queued {
		return
	}
	n.queued = true
	n.tree.waiting++
	if lead {
		q.leads = append(q.leads, n)
	} else {
		q.rest = append(q.rest, n)
	}
}

// isNew reports whether serving the queue could reach something for the first time.
func (q *queue) isNew() bool { return q.quest != nil || !q.reached && !q.pin }

// rank is least for the queue to serve next.
func (q *queue) rank() int {
	if q.isNew() {
		return q.tries
	}
	return 4 + 3*q.tries
}

// next takes a node out of the frontier, or returns nil if none is worth trying.
func (f *frontier) next() (*node, *queue) {
	var best *queue
	for _, q := range f.queues {
		if len(q.leads)+len(q.rest) > 0 && (q.quest == nil || !q.quest.caught) && (best == nil || q.rank() < best.rank()) {
			best = q
		}
	}
	if best == nil {
		return nil, nil
	}
	var n *node
	if last := len(best.leads) - 1; last >= 0 && (best.tries%2 == 0 || len(best.rest) == 0) {
		n, best.leads = best.leads[last], best.leads[:last]
	} else {
		n, best.rest = best.rest[0], best.rest[1:]
	}
	n.queued = false
	n.tree.waiting--
	return n, best
}
