package fuzz

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// learnSteps keeps the steps of the seeds, whose arguments their operations are likely to accept.
func (m *mutator) learnSteps(s *value.Shape, seeds [][]value.Value) {
	m.known = make([][]value.Value, len(s.Links))
	seen := map[string]bool{}
	for _, seed := range seeds {
		for _, step := range seed[0].Elems {
			if key, op := value.Key(step), step.Elems[0].Bits; !seen[key] {
				seen[key], m.known[op] = true, append(m.known[op], step)
			}
		}
	}
}

// step returns a call of an operation that is to follow some others.
func (m *mutator) step(s *value.Shape, op int, others []value.Value) value.Value {
	step := m.plainStep(s, op, others)
	if len(m.known[op]) > 0 && !m.oneIn(3) {
		// Small numbers do more than those of a seed, but a text or a request is hard to make up.
		known := pick(m, m.known[op])
		for _, i := range s.Uses[op] {
			if field := s.At(i); !isInteger(field) && field.Form != value.AsTime {
				if step.Elems[i] = known.Elems[i]; isText(field) && m.oneIn(3) {
					step.Elems[i].Text = m.skeleton(known.Elems[i].Text)
				}
			}
		}
	}
	if m.oneIn(2) {
		return m.recall(s, step, others)
	}
	return step
}

// skeleton puts one of a few letters in place of each word in lower case. Texts of one form then
// often meet, or differ by little.
func (m *mutator) skeleton(text string) string {
	var short []byte
	for i, inWord := 0, false; i < len(text); i++ {
		isLetter := 'a' <= text[i] && text[i] <= 'z'
		if !isLetter {
			short = append(short, text[i])
		} else if !inWord {
			short = append(short, byte('a'+m.IntN(3)))
		}
		inWord = isLetter
	}
	return string(short)
}

// plainStep makes up a step. Calls work on each other's state through equal or nearby
// arguments, so most are those of another step, and the others are small.
func (m *mutator) plainStep(s *value.Shape, op int, others []value.Value) value.Value {
	step := value.Zero(s)
	step.Elems[0].Bits = uint64(op)
	for _, i := range s.Uses[op][1:] {
		var peers []value.Value
		for _, other := range others {
			if slices.Contains(usedBy(s, other), i) {
				peers = append(peers, other.Elems[i])
			}
		}
		switch field := s.At(i); {
		case field.Limited && field.Max <= maxElems:
			if m.oneIn(6) {
				step.Elems[i] = ofInteger(field, uint64(m.early(8)+m.IntN(2)*m.IntN(8)))
			}
		case field.Form == value.AsTime && !m.oneIn(4):
			// Small durations then matter, and the clock mostly runs forwards.
			step.Elems[i] = value.To(value.Value{Elems: []value.Value{{}, {Bits: uint64(m.IntN(2*len(others) + 2))}}})
		case len(peers) > 0 && m.oneIn(2):
			if step.Elems[i] = pick(m, peers); m.oneIn(3) {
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

func treeOfStep(s *value.Shape, step value.Value) tree {
	return newTree(argsShape([]value.Shape{*s}), []value.Value{step}, usualLength)
}

// recall passes a step a text that others were given, wherever in their arguments that was.
// The next one may follow it, as a password does a name.
func (m *mutator) recall(s *value.Shape, step value.Value, others []value.Value) value.Value {
	texts := appendTexts(nil, others)
	if len(texts) == 0 {
		return step
	}
	// A longer text is likelier to be a path or a key than a mere word is.
	from, t := m.IntN(len(texts)), treeOfStep(s, step)
	if rival := m.IntN(len(texts)); len(texts[rival]) > len(texts[from]) {
		from = rival
	}
	at := min(m.find(t, isText), m.find(t, isText))
	if again := m.find(t, isText); t[again].Text != "" && t[again].Text[0] == texts[from][0] {
		at = again
	}
	for ; at < len(t) && from < len(texts) && isText(t[at].shape); at, from = at+1, from+1 {
		if t = treeOfStep(s, t.with(at, ofText(m.fit(texts[from])))[0]); m.oneIn(2) {
			break
		}
	}
	return t[1].Value
}

func appendTexts(texts []string, values []value.Value) []string {
	for _, v := range values {
		if v.Text != "" && len(v.Text) < 2*usualText {
			texts = append(texts, v.Text)
		}
		texts = appendTexts(texts, v.Elems)
	}
	return texts
}
