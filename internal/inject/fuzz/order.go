package fuzz

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Orderer is a Subject whose loops over maps can be given an order. A search of it is then the same
// every time, and takes nothing for a catch that the opposite order would undo.
type Orderer interface {
	// OrderMaps has the next runs go forwards for 1, backwards for -1, and as they like for 0.
	// It reports whether a run has iterated over several entries since it was last called.
	OrderMaps(direction int) (ranged bool)
}

// call is the arguments of Subject.Run.
type call struct {
	args   []value.Value
	mutant border.Mutant
	fuel   int
}

// runOrdered also reports whether the direction mattered.
func (t *Target) runOrdered(c call, direction int) (run Run, ranged bool) {
	orderer, ok := t.Subject.(Orderer)
	if !ok {
		return t.Subject.Run(c.args, c.mutant, c.fuel), false
	}
	orderer.OrderMaps(direction)
	run = t.Subject.Run(c.args, c.mutant, c.fuel)
	return run, orderer.OrderMaps(0)
}

// outcome returns that of the last run, as far as it holds in either order. A plain run is
// Stopped if they differ, and a mutated one has whichever is the same as the plain run's.
func (m *meter) outcome() value.Outcome {
	outcome, isPlain := m.fetch(), m.last.mutant == border.Mutant{}
	same := func(a, b *value.Outcome) bool { return m.Signature.Compare(a, b) == value.Same }
	if m.ranged && (isPlain && outcome.Assertable() || !isPlain && m.plain.Assertable() && !same(&m.plain, &outcome)) {
		m.runIn(m.last, -1)
		if other := m.fetch(); isPlain && (!other.Assertable() || !same(&outcome, &other)) {
			outcome = value.Outcome{End: value.Stopped}
		} else if !isPlain && same(&m.plain, &other) {
			outcome = other
		}
	}
	if isPlain {
		m.plain = outcome
	}
	return outcome
}
