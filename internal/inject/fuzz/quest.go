package fuzz

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// maxTrail bounds the inputs that a lead keeps on its border.
const maxTrail = 48

// quest is a mutant to catch or, where that is zero, a side to take.
type quest struct {
	site   *border.Site
	mutant border.Mutant
	holds  bool
	// asked is false for a side that matters only as a way to other sites.
	asked bool
	leads []*lead

	// found is the best input so far, how its difference (Plain for a side),
	// and cost how odd its row looks.
	found *entry
	how   value.Difference
	cost  int
	// extreme says that found has a vast integer. It may owe its catch to an
	// overflow, which no shrinking would get rid of, so the quest goes on.
	extreme bool
	// failures counts the mutated runs that brought nothing better.
	failures int
}

func (q *quest) isSide() bool { return q.mutant.Operator == "" }

func (q *quest) done() bool { return q.how == value.Plain && !q.extreme }

// lead is one way to fulfil a quest, with the inputs that came nearest.
type lead struct {
	aim
	quest *quest
	// nearest has an input that is sound, and one that is not.
	nearest [2]approach
	// trail has inputs at which the mutant changes a visit but not the
	// outcome. Each had a feature that those before it had not.
	trail []*entry
	seen  [64]uint64
	spent work
}

type approach struct {
	entry *entry
	miss  float64
}

// infects reports whether the mutant changes a visit on this lead's side of the border.
func (l *lead) infects(r *border.Reach) bool {
	m := l.quest.mutant
	switch flagged := r.Infected&m.Flag != 0; {
	case l.quest.isSide():
		return false
	case l.gap == 0:
		return flagged || r.On && m.Moves()
	case l.gap > 0:
		return r.Above != 0 && (flagged || l.site.Flips(r.Above, m))
	default:
		return r.Below != 0 && (flagged || l.site.Flips(-r.Below, m))
	}
}

// approach keeps a run that is nearer than any before. Now and then it keeps
// one that is only as near, so as to drift across a plateau.
func (l *lead) approach(m *mutator, run *entry, r *border.Reach, keep func() *entry) {
	best := &l.nearest[0]
	if !run.sound {
		best = &l.nearest[1]
	}
	miss := math.Abs(l.miss(r))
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
func (l *lead) notice(features []int, salt uint32) (novel bool) {
	for _, feature := range features {
		bit := (2*uint32(feature) + salt) * 2654435761 >> 20
		if word, mask := &l.seen[bit/64], uint64(1)<<(bit%64); *word&mask == 0 {
			*word |= mask
			novel = true
		}
	}
	return novel
}

func (l *lead) extend(m *mutator, e *entry) {
	if len(l.trail) < maxTrail {
		l.trail = append(l.trail, e)
	} else {
		l.trail[m.IntN(maxTrail)] = e
	}
}

// start picks an input to go on from. The lead must have been reached.
func (l *lead) start(m *mutator) *entry {
	sound, unsound := l.nearest[0], l.nearest[1]
	switch {
	case len(l.trail) > 0 && !m.oneIn(8):
		a, b := pick(m, l.trail), pick(m, l.trail)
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

func (l *lead) reached() bool { return l.nearest[0].entry != nil || l.nearest[1].entry != nil }

// turn orders leads: the one with the least goes next.
func (l *lead) turn() work {
	if l.quest.asked && l.quest.found == nil {
		return l.spent
	}
	return 4 * l.spent
}
