package story

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// Mask holds the parts of one story's log that its test leaves unchecked, because they would
// be otherwise in another time zone, or under another release of Go.
type Mask map[place]*margins

// margins are the start and the end of a recorder's body, where only its middle differs, as it
// does round a timestamp. The test checks those.
type margins struct{ start, end string }

// timestamp holds the characters of one, which a margin does not end in.
const timestamp = "0123456789:.+-TZ"

func marginsOf(text string, others []value.Outcome, at place) *margins {
	m := margins{text, text}
	for _, other := range others {
		for !strings.HasPrefix(at.in(&other).Text, m.start) {
			m.start = m.start[:len(m.start)-1]
		}
		for !strings.HasSuffix(at.in(&other).Text, m.end) {
			m.end = m.end[1:]
		}
	}
	if m.end = strings.TrimLeft(m.end, timestamp); strings.Trim(m.end, "\"}] \n") == "" {
		m.end = ""
	}
	return &margins{strings.TrimRight(m.start, timestamp), m.end}
}

// place is a field of one step's entry in the log.
type place struct{ step, slot int }

// writer is the place of what the story's writer got.
var writer = place{step: -1}

// Mask returns the parts of an outcome that differ in some others, or that hold a value which is
// not to be relied on. It reports false where the story would not even make the same calls.
func (c *Operations) Mask(args []value.Value, o *value.Outcome, others []value.Outcome, unreliable func(value.Value) bool) (Mask, bool) {
	log, mask := o.Results[0].Elems, Mask{}
	if slices.ContainsFunc(others, func(other value.Outcome) bool {
		return other.End != value.Returned || !slices.EqualFunc(log, other.Results[0].Elems, func(a, b value.Value) bool { return a.Elems[entryEnd].Bits == b.Elems[entryEnd].Bits })
	}) {
		return nil, false
	}
	note := func(at place, isBody bool) {
		v := at.in(o)
		varies := slices.ContainsFunc(others, func(other value.Outcome) bool { return value.Key(*at.in(&other)) != value.Key(*v) })
		switch {
		case unreliable(*v), varies && !isBody:
			mask[at] = &margins{}
		case varies:
			mask[at] = marginsOf(v.Text, others, at)
		}
	}
	note(writer, false)
	for step := range log {
		op := c.ops[args[0].Elems[step].Elems[stepOp].Bits]
		bodies, late := op.recorded(facility.Body)
		for _, slot := range op.outputs {
			note(place{step, slot}, slices.Contains(bodies, slot) || slices.Contains(late, slot))
		}
		note(place{step, c.message()}, false)
		for _, r := range op.results {
			if mask[place{step, r.isNil}] != nil || r.role == failure && mask[place{step, r.slot}] != nil {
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
	for at, margins := range m {
		if at.step < len(log) && strings.HasPrefix(at.in(&rival).Text, margins.start) && strings.HasSuffix(at.in(&rival).Text, margins.end) {
			*at.in(&rival) = *at.in(&want)
		}
	}
	return rival
}
