package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// Sparer returns the sequence with one of the changes that its inputs offer, or nil if that changes nothing. A
// shrinker's result is taken or refused as a whole, and a seed that it had to leave would have much that is not needed.
func (t *Sequence) Sparer(change int) (sparer *Sequence, hasMore bool) {
	for at, s := range t.actions {
		for i, p := range t.operations.ops[s.op].params {
			input, ok := p.input.(facility.Sparing)
			if !ok {
				continue
			}
			variants := input.Sparer(t.shapeOf(p), s.args[i])
			if change >= len(variants) {
				change -= len(variants)
				continue
			} else if variants[change] == nil {
				return nil, true
			}
			changed := *t
			changed.actions = slices.Clone(t.actions)
			changed.actions[at].args = slices.Clone(s.args)
			changed.actions[at].args[i] = *variants[change]
			return &changed, true
		}
	}
	return nil, false
}
