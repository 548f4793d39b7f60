package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/value"
)

// Mask holds the parts of one story's log that its test leaves unchecked, because they would
// be otherwise in another time zone, or under another release of Go.
type Mask map[place]bool

// place is a field of one step's entry in the log.
type place struct{ step, slot int }

// writer is the place of what the story's writer got.
var writer = place{step: -1}

// Mask returns the parts of an outcome that differ in some others, or that hold a value which is
// not to be relied on. It reports false where the story would not even make the same calls.
func (c *Cast) Mask(args []value.Value, o *value.Outcome, others []value.Outcome, unreliable func(value.Value) bool) (Mask, bool) {
	log, mask := o.Results[0].Elems, Mask{}
	if slices.ContainsFunc(others, func(other value.Outcome) bool {
		return other.End != value.Returned || !slices.EqualFunc(log, other.Results[0].Elems, func(a, b value.Value) bool { return a.Elems[entryEnd].Bits == b.Elems[entryEnd].Bits })
	}) {
		return nil, false
	}
	note := func(at place) {
		v := at.in(o)
		if unreliable(*v) || slices.ContainsFunc(others, func(other value.Outcome) bool { return value.Key(*at.in(&other)) != value.Key(*v) }) {
			mask[at] = true
		}
	}
	note(writer)
	for step := range log {
		op := c.ops[args[0].Elems[step].Elems[stepOp].Bits]
		for _, slot := range op.outputs {
			note(place{step, slot})
		}
		for _, r := range op.results {
			if mask[place{step, r.isNil}] || r.role == failure && mask[place{step, r.slot}] {
				return nil, false
			}
		}
	}
	return mask, true
}

func (at place) in(o *value.Outcome) *value.Value {
	if at == writer {
		return &o.Results[1]
	}
	return &o.Results[0].Elems[at.step].Elems[entryFields+at.slot]
}

// Hide returns a rival outcome as the test sees it: the same as the wanted one wherever it does
// not look.
func (m Mask) Hide(want, rival value.Outcome) value.Outcome {
	if len(m) == 0 || rival.End != value.Returned {
		return rival
	}
	rival.Results = slices.Clone(rival.Results)
	log := slices.Clone(rival.Results[0].Elems)
	for i := range log {
		log[i].Elems = slices.Clone(log[i].Elems)
	}
	rival.Results[0].Elems = log
	for at := range m {
		if at.step < len(log) {
			*at.in(&rival) = *at.in(&want)
		}
	}
	return rival
}

// sees reports whether the test may check a field of a scene's entry.
func (w *teller) sees(s *scene, slot int) bool { return !w.mask[place{s.step, slot}] }
