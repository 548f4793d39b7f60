package fuzz

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// maxInfecting bounds the inputs that a subgoal keeps on its border.
const maxInfecting = 48

// objective is a mutant to catch or, where that is zero, a side to take.
type objective struct {
	site   *border.Site
	mutant border.Mutant
	holds  bool
	// asked is false for a side that matters only as a way to other sites.
	asked    bool
	subgoals []*subgoal

	// found is the best input so far, how its difference (Plain for a side),
	// and cost how odd its row looks.
	found *entry
	how   value.Difference
	cost  int
	// extreme says that found has a vast integer. It may owe its catch to an
	// overflow, which no shrinking would get rid of, so the objective goes on.
	extreme bool
	// failures counts the mutated runs that brought nothing better.
	failures int
}

func (o *objective) isSide() bool { return o.mutant.Operator == "" }

func (o *objective) done() bool { return o.how == value.Plain && !o.extreme }

// subgoal is one way to fulfil an objective, with the inputs that came nearest.
type subgoal struct {
	aim
	objective *objective
	// nearest has an input that is sound, and one that is not.
	nearest [2]approach
	// infecting has inputs at which the mutant changes a visit but not the
	// outcome. Each had a feature that those before it had not.
	infecting []*entry
	seen      [64]uint64
	spent     work
}

type approach struct {
	entry *entry
	miss  float64
}

// infects reports whether the mutant changes a visit on this subgoal's side of the border.
func (sub *subgoal) infects(r *border.Reach) bool {
	m := sub.objective.mutant
	switch flagged := r.Infected&m.Flag != 0; {
	case sub.objective.isSide():
		return false
	case sub.gap == 0:
		return flagged || r.On && m.Moves()
	case sub.gap > 0:
		return r.Above != 0 && (flagged || sub.site.Flips(r.Above, m))
	default:
		return r.Below != 0 && (flagged || sub.site.Flips(-r.Below, m))
	}
}

// approach keeps a run that is nearer than any before. Now and then it keeps
// one that is only as near, so as to drift across a plateau.
func (sub *subgoal) approach(m *mutator, run *entry, r *border.Reach, keep func() *entry) {
	best := &sub.nearest[0]
	if !run.sound {
		best = &sub.nearest[1]
	}
	miss := math.Abs(sub.miss(r))
	switch {
	case best.entry == nil, miss < best.miss:
	case miss > best.miss:
		return
	case run.weight < best.entry.weight, run.weight < 2*usualText && m.oneIn(64):
	default:
		return
	}
	*best = approach{keep(), miss}
}

// notice reports whether any of the features is new on this border. The salt
// tells a mutated run's features from a plain one's.
func (sub *subgoal) notice(features []int, salt uint32) (novel bool) {
	for _, feature := range features {
		bit := (2*uint32(feature) + salt) * 2654435761 >> 20
		if word, mask := &sub.seen[bit/64], uint64(1)<<(bit%64); *word&mask == 0 {
			*word |= mask
			novel = true
		}
	}
	return novel
}

func (sub *subgoal) extend(m *mutator, e *entry) {
	if len(sub.infecting) < maxInfecting {
		sub.infecting = append(sub.infecting, e)
	} else {
		sub.infecting[m.IntN(maxInfecting)] = e
	}
}

// start picks an input to go on from. The subgoal must have been reached.
func (sub *subgoal) start(m *mutator) *entry {
	sound, unsound := sub.nearest[0], sub.nearest[1]
	switch {
	case len(sub.infecting) > 0 && !m.oneIn(8):
		a, b := pick(m, sub.infecting), pick(m, sub.infecting)
		if b.weight < a.weight {
			return b
		}
		return a
	case sound.entry == nil, unsound.entry != nil && unsound.miss < sound.miss && m.oneIn(2):
		return unsound.entry
	default:
		return sound.entry
	}
}

func (sub *subgoal) reached() bool { return sub.nearest[0].entry != nil || sub.nearest[1].entry != nil }

// attention orders subgoals: the one with the least goes next.
func (sub *subgoal) attention() work {
	if sub.objective.asked && sub.objective.found == nil {
		return sub.spent
	}
	return 4 * sub.spent
}
