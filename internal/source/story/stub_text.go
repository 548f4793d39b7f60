package story

import (
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// A facility's stub may note a text besides its calls, such as that of its queries. A test that asserted it
// would fail on any rewording, so it checks only the few words by which a rival differs.

// text is one of those, with its field in the log.
type text struct {
	facility.Field
	slot int
}

// addTexts gives the operation that makes a stub the fields for those.
func (c collector) addTexts(o *op, stub *Stub) {
	for i := 0; stub.declared != nil && i < len(stub.declared.Texts); i++ {
		o.texts = append(o.texts, text{stub.declared.Texts[i], take(&c.outputs, &o.outputs, slot{typ: types.Typ[types.String]})})
	}
}

// excerpts returns the checks that tell a rival by the texts of the stub that an action makes.
func (t *Sequence) excerpts(s *action, r rival) (checks Checks) {
	for _, one := range t.operations.ops[s.op].texts {
		c := check{place: place{s.step, one.slot}, extent: byExcerpt, late: true}
		if !t.endsWell() || t.mask[c.place] != nil || !r.shows(c) {
			continue
		}
		own, other := t.at(c.place).Text, c.in(r.Outcome).Text
		if c.text = ownWords(own, other); c.text == "" {
			c.extent, c.text = byAbsence, ownWords(other, own)
			if first, _, _ := strings.Cut(c.text, " "); !strings.Contains(own, first) {
				c.text = first
			}
		}
		if c.text != "" {
			checks = append(checks, c)
		}
	}
	return checks
}

// maxWords bounds those that a test looks for.
const maxWords = 8

// ownWords returns a phrase that only the first of two texts has, from where they part. It is empty if that text
// only lacks something.
func ownWords(text, other string) string {
	words, others := strings.Fields(text), strings.Fields(other)
	from, to := 0, len(words)
	for from < min(len(words), len(others)) && words[from] == others[from] {
		from++
	}
	for rest := len(others); to > from && rest > from && words[to-1] == others[rest-1]; rest-- {
		to--
	}
	// A lone value goes with the word before it, and three words make a condition.
	const phrase = 3
	switch {
	case from == to:
		return ""
	case to == from+1 && from > 0:
		from--
	case words[from] == "AND" || words[from] == "OR":
		from++
	}
	if to = min(to, from+phrase); to < len(words) && strings.Trim(words[to], "<>=!") == "" {
		// A column says little without its operator.
		to++
	}
	for to-from <= maxWords {
		switch found := strings.Join(words[from:to], " "); {
		case !strings.Contains(text, found):
			return ""
		case !strings.Contains(other, found):
			return found
		case to < len(words) && strings.Contains(text, found+" "+words[to]):
			to++
		case from > 0:
			from--
		default:
			return ""
		}
	}
	return ""
}

// checkAbsence checks that a text lacks some words.
func (w *sequenceWriter) checkAbsence(label, actual, words string) {
	want := w.scope.Document(words)
	wrong := w.scope.Std("strings", "Contains") + "(" + actual + ", " + want + ")"
	w.check("", label, []observation{{name: actual, verb: "%q", wrong: wrong, want: "no " + strings.Trim(want, "\"`")}})
}
