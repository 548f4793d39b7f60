package fuzz

import (
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A script is a Frozen slice of steps, each a struct that begins with its operation.
// A function that plays one ends its results with a Frozen hash of the state reached.

const (
	// maxStates bounds the states that the fuzzer keeps a script for.
	maxStates = 4000
	// These bound the calls that one change adds: to make an argument, to build up state and to see it.
	maxMakers, maxExercise, maxObservers = 3, 8, 4
)

func isScript(s *value.Shape) bool { return s.Frozen && s.Kind == value.Slice }

// usedBy returns the fields that a step's operation reads, its arguments last.
func usedBy(s *value.Shape, step value.Value) []int { return s.Uses[step.Elems[0].Bits] }

func linkOf(s *value.Shape, step value.Value) value.Link { return s.Links[step.Elems[0].Bits] }

// made returns the kinds of variable that some steps make.
func made(s *value.Shape, steps []value.Value) (kinds uint16) {
	for _, step := range steps {
		kinds |= linkOf(s, step).Makes
	}
	return kinds
}

// operations returns those that suit.
func operations(s *value.Shape, suits func(value.Link) bool) (ops []int) {
	for op, link := range s.Links {
		if suits(link) {
			ops = append(ops, op)
		}
	}
	return ops
}

func (h *fuzzer) playsScripts() bool { return len(h.shape.Parts) > 0 && isScript(&h.shape.Parts[0]) }

// modestLimit returns the size past which an integer is left to steering, unless the code names
// one like it or faults are the aim. A story often calls other packages, whose loops burn no
// fuel, so a vast count would end the whole search.
func modestLimit(req *Request) uint64 {
	if req.Insists {
		return math.MaxUint64
	}
	limit := uint64(1 << 16)
	for _, n := range req.Hints.Ints {
		limit = max(limit, 4*min(uint64(max(n, -n)), math.MaxUint64/4))
	}
	return limit
}

// varyScript returns a script with random changes.
func (h *fuzzer) varyScript(from *entry) []value.Value {
	for {
		args := h.changeScript(from)
		if vast := integersPast(h.modest, h.shape, args, 0); vast == 0 || vast&^integersPast(h.modest, h.shape, from.args, 0) == 0 {
			return args
		}
	}
}

func (h *fuzzer) changeScript(from *entry) []value.Value {
	s, script := &h.shape.Parts[0], from.args[0]
	h.peers, h.donor = h.treeOf(from), h.treeOf(h.anyEntry())
	switch choice := h.IntN(8); {
	case choice == 0 && len(from.said) > 0:
		return h.echo(s, script, from.said)
	case choice == 6 && len(from.missing) > 0:
		if args := h.supply(s, script, pick(&h.mutator, from.missing)); args != nil {
			return args
		}
	case choice == 7 && h.seeks && h.peers.has(isSought):
		return h.refill(h.peers, h.find(h.peers, isSought))
	case len(script.Elems) > usualLength || made(s.At(0), script.Elems) == 0:
	case choice == 1:
		return []value.Value{{Elems: h.exercise(s.At(0), script.Elems)}}
	case choice == 2, choice == 3 && h.focus != nil:
		if steps := h.observe(s.At(0), script.Elems); len(steps) > len(script.Elems) {
			return []value.Value{{Elems: steps}}
		}
	case choice == 5:
		if at := h.find(h.peers, isText); at > 0 && h.oneIn(2) {
			return h.peers.withEverywhere(at, h.mutate(h.peers[at].shape, h.peers[at].Value))
		}
	case choice == 4:
		// What a change does may show only to a call that goes with it.
		return []value.Value{{Elems: h.observe(s.At(0), h.havoc(h.peers, h.donor)[0].Elems)}}
	}
	return h.havoc(h.peers, h.donor)
}

// extend adds a step, mostly at the end, where it acts on the state that was reached.
func (m *mutator) extend(s *value.Shape, script value.Value) value.Value {
	at := len(script.Elems)
	if m.oneIn(3) {
		at = m.IntN(at + 1)
	}
	step := m.step(s.At(0), m.operation(s.At(0), script.Elems), script.Elems)
	if len(m.donor) > 1 && len(m.donor[1].Elems) > 0 && m.oneIn(4) {
		// A step that works elsewhere has arguments that are hard to come by.
		step = pick(m, m.donor[1].Elems)
	}
	return value.Value{Elems: slices.Concat(m.then(s.At(0), script.Elems[:at], step, 0), script.Elems[at:])}
}

// operation picks one to go on with. Another constructor would hide the state so far, and so
// gets only a second chance.
func (m *mutator) operation(s *value.Shape, steps []value.Value) int {
	op := m.IntN(len(s.Links))
	if len(steps) > 0 && m.oneIn(4) {
		op = int(pick(m, steps).Elems[0].Bits)
	}
	if link := s.Links[op]; link.On == 0 && link.Makes&made(s, steps) != 0 {
		op = m.IntN(len(s.Links))
	}
	return op
}

// then returns some steps and one more, after any that make what it takes, without which it would
// be skipped. Now and then it gets arguments of its own, such as a second stub.
func (m *mutator) then(s *value.Shape, steps []value.Value, step value.Value, depth int) []value.Value {
	link := linkOf(s, step)
	wanted := (link.On | link.Takes) &^ made(s, steps)
	if link.Takes != 0 && m.oneIn(4) {
		wanted |= link.Takes &^ link.On
	}
	for ; wanted != 0 && depth < maxMakers; wanted &= wanted - 1 {
		kind := wanted & -wanted
		if makers := operations(s, func(l value.Link) bool { return l.Makes&^(l.On|l.Takes)&kind != 0 }); len(makers) > 0 {
			steps = m.then(s, steps, m.step(s, pick(m, makers), steps), depth+1)
		}
	}
	return append(slices.Clip(steps), step)
}

// exercise builds up state, by several calls of one or two operations, and then looks at it. Single
// steps would seldom get there, since those on the way show nothing new.
func (m *mutator) exercise(s *value.Shape, steps []value.Value) []value.Value {
	ops := []int{m.operation(s, steps), m.operation(s, steps)}
	for rivals := m.IntN(6); rivals > 0; rivals-- {
		// One that takes more is likelier to add something.
		if rival := m.operation(s, steps); s.Links[rival].On != 0 && len(s.Uses[rival]) > len(s.Uses[ops[0]]) {
			ops[0] = rival
		}
	}
	at := len(steps)
	if at > 1 && m.oneIn(2) {
		at = 1 + m.IntN(at-1)
	}
	steps, rest := slices.Clone(steps[:at]), steps[at:]
	if i := m.IntN(at + 1); i < at && linkOf(s, steps[i]).Makes != 0 {
		// A value that was made with a small limit is soon full.
		steps[i] = m.step(s, int(steps[i].Elems[0].Bits), nil)
	}
	for calls := 2 + m.IntN(maxExercise-1); calls > 0; calls-- {
		steps = m.then(s, steps, m.step(s, ops[m.early(2)], steps), 0)
	}
	return m.observe(s, append(steps, rest...))
}

// observe adds calls whose results may show what the others have done.
func (m *mutator) observe(s *value.Shape, steps []value.Value) []value.Value {
	kinds := made(s, steps)
	ops := operations(s, func(l value.Link) bool { return l.Tells && l.On&kinds != 0 })
	for calls := min(1+m.IntN(maxObservers), len(ops)); calls > 0; calls-- {
		steps = m.then(s, steps, m.step(s, pick(m, ops), steps), 0)
	}
	return steps
}

// withEverywhere is with, and makes the same change wherever else a script has that number or that
// piece of text. A key that was added is so still the one that is looked up.
func (t tree) withEverywhere(at int, v value.Value) []value.Value {
	old := &t[at]
	if old.shape.Limited || !isInteger(old.shape) && old.Text == "" {
		return t.with(at, v)
	}
	start, before, after := differing(old.Text, v.Text)
	context := old.Text[max(start-1, 0):start]
	return t.withLeaves(func(s *value.Shape, other value.Value) value.Value {
		switch {
		case sameShape(s, old.shape) && identical(other, old.Value):
			return v
		case other.Text != "" && context+before != "":
			return ofText(strings.Replace(other.Text, context+before, context+after, 1))
		}
		return other
	})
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
	step, at := m.step(s.At(0), m.operation(s.At(0), script.Elems), script.Elems), len(script.Elems)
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
	if t := treeOfStep(s.At(0), step); m.find(t, isText) > 0 {
		step = t.with(m.find(t, isText), ofText(word))[0]
	}
	return []value.Value{{Elems: append(slices.Clone(script.Elems[:at]), step)}}
}

// noteState keeps the trial if it is the lightest script to reach its state.
func (h *fuzzer) noteState() {
	t := &h.trial
	if !h.playsScripts() || !t.sound || !h.assertable() || t.outcome.End != value.Returned {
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
