package fuzz

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A script is a Frozen slice of steps, each a struct that begins with its operation.
// A function that plays one ends its results with a Frozen hash of the state reached.

// maxStates bounds the states that the fuzzer keeps a script for.
const maxStates = 4000

func isScript(s *value.Shape) bool { return s.Frozen && s.Kind == value.Slice }

// usedBy returns the fields that a step's operation reads, its arguments last.
func usedBy(s *value.Shape, step value.Value) []int { return s.Uses[step.Elems[0].Bits] }

// extend adds a step, mostly at the end, where it acts on the state that was reached.
func (m *mutator) extend(s *value.Shape, script value.Value) value.Value {
	at := len(script.Elems)
	if m.oneIn(3) {
		at = m.IntN(at + 1)
	}
	step := m.step(s.At(0), script.Elems)
	if len(m.donor) > 1 && len(m.donor[1].Elems) > 0 && m.oneIn(4) {
		// A step that works elsewhere has arguments that are hard to come by.
		step = pick(m, m.donor[1].Elems)
	}
	return value.Value{Elems: slices.Insert(slices.Clone(script.Elems), at, step)}
}

// maxSaid bounds the texts that are kept of one script's results.
const maxSaid = 12

// appendSaid adds the words in a script's results, such as the keys that calls hand out.
func appendSaid(said []string, values []value.Value) []string {
	for _, v := range values {
		for _, word := range strings.FieldsFunc(v.Text, func(r rune) bool { return strings.ContainsRune("\"{}[], \n", r) }) {
			if len(said) < maxSaid && len(word) < usualText && !strings.HasSuffix(word, ":") {
				said = learn(said, word)
			}
		}
		said = appendSaid(said, v.Elems)
	}
	return said
}

// echo passes something that a script's calls gave to a later one, after any
// constant that ends in a space, such as "Bearer ".
func (m *mutator) echo(s *value.Shape, script value.Value, said []string) []value.Value {
	step, at := m.step(s.At(0), script.Elems), len(script.Elems)
	if len(m.donor[1].Elems) > 0 && m.oneIn(2) {
		step = m.donor[1].Elems[len(m.donor[1].Elems)-1]
	} else if m.oneIn(2) {
		at--
		step = script.Elems[at]
	}
	word := pick(m, said)
	for _, start := range m.words.Strings {
		if strings.HasSuffix(start, " ") && m.oneIn(3) {
			word = start + pick(m, said)
		}
	}
	if t := newTree(argsShape([]value.Shape{*s.At(0)}), []value.Value{step}, usualLength); m.find(t, isText) > 0 {
		step = t.with(m.find(t, isText), ofText(word))[0]
	}
	return []value.Value{{Elems: append(slices.Clone(script.Elems[:at]), step)}}
}

// step returns a plain step. Calls work on each other's state through equal or nearby
// arguments, so most are those of another step, and the others are small.
func (m *mutator) step(s *value.Shape, others []value.Value) value.Value {
	step := value.Zero(s)
	for i := range step.Elems {
		field := s.At(i)
		switch {
		case i == 0:
			step.Elems[i].Bits = m.Uint64N(uint64(field.Max) + 1)
		case s.Uses != nil && !slices.Contains(usedBy(s, step), i):
		case field.Limited && field.Max <= maxElems:
			if m.oneIn(6) {
				step.Elems[i] = ofInteger(field, uint64(m.early(8)+m.IntN(2)*m.IntN(8)))
			}
		case field.Form == value.AsTime && !m.oneIn(4):
			// Small durations then matter, and the clock mostly runs forwards.
			step.Elems[i] = value.To(value.Value{Elems: []value.Value{{}, {Bits: uint64(m.IntN(2*len(others) + 2))}}})
		case len(others) > 0 && m.oneIn(2):
			if step.Elems[i] = pick(m, others).Elems[i]; m.oneIn(3) {
				step.Elems[i] = m.mutate(field, step.Elems[i])
			}
		case m.oneIn(4):
			step.Elems[i] = m.fresh(field)
		case isInteger(field) && !field.Char:
			step.Elems[i] = ofInteger(field, uint64(m.early(6)+m.IntN(2)))
		case isText(field):
			from := m.IntN(3)
			step.Elems[i] = ofText("abcdefgh"[from : from+m.early(5)+m.IntN(2)])
		default:
			step.Elems[i] = m.fresh(field)
		}
	}
	return step
}

// noteState keeps the trial if it is the lightest script to reach its state.
func (h *fuzzer) noteState() {
	t := &h.trial
	if len(h.shape.Parts) == 0 || !isScript(&h.shape.Parts[0]) || !t.sound || !h.assertable() || t.outcome.End != value.Returned {
		return
	}
	t.said = appendSaid(nil, t.outcome.Results[:1])
	state := t.outcome.Results[len(t.outcome.Results)-1].Bits
	switch at, known := h.stateAt[state]; {
	case known && t.weight < h.states[at].weight:
		h.states[at] = t.keep()
	case !known && len(h.states) < maxStates:
		h.stateAt[state], h.states = len(h.states), append(h.states, t.keep())
	}
}

// anyState returns the lighter of two scripts that reach distinct states.
func (h *fuzzer) anyState() *entry {
	a, b := pick(&h.mutator, h.states), pick(&h.mutator, h.states)
	if b.weight < a.weight {
		return b
	}
	return a
}
