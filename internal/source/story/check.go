package story

import (
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// check is one thing that a story's test asserts of its log.
type check struct {
	place
	extent
	// text is what a partial check looks for, or the name of the error that it rules out.
	text string
	// late says that it is made when the story ends, and not after its own step.
	late bool
}

// extent says how much of a field a check sees.
type extent uint8

const (
	entirely     extent = iota
	atAll               // that there is an error, or a panic
	deliberately        // that a panic is no run-time fault
	unlike              // that an error is not of one kind
	byCount
	byStart
	byEnd
	byExcerpt
	byAbsence // that some words are not in it
	byLook    // as the scene has it
)

// Checks is what a test asserts of one story.
type Checks []check

// of returns those of one field.
func (all Checks) of(at place) Checks {
	return slices.DeleteFunc(slices.Clone(all), func(c check) bool { return c.place != at })
}

func (all Checks) has(e extent) bool {
	return slices.ContainsFunc(all, func(c check) bool { return c.extent == e })
}

// imply reports whether some check sees all that another does.
func (all Checks) imply(c check) bool {
	return slices.ContainsFunc(all.of(c.place), func(other check) bool {
		return other.extent == entirely || c.extent == atAll || other.extent == c.extent && other.text == c.text
	})
}

// rival is the outcome of a mutated run, set beside a sequence.
type rival struct {
	*value.Outcome
	// fails says that the test would fail, or never end, whatever it checks.
	fails bool
	// parts is the step at which it makes other variables. The player then goes on with those, and the
	// test does not, so the rest of its log says nothing of the test.
	parts int
}

func (t *Sequence) rival(o *value.Outcome) rival {
	r := rival{Outcome: o, parts: math.MaxInt}
	if o.End != value.Returned {
		// A test that expects a panic would recover from a fault too.
		r.fails = o.End == value.Hung || o.End != value.TooLarge && t.endsWell()
		return r
	}
	for _, s := range t.actions {
		if s.step >= len(o.Results[0].Elems) {
			r.parts = s.step - 1
			break
		}
		other := s
		if other.entry = o.Results[0].Elems[s.step]; other.end() != s.end() || t.made(&other) != t.made(&s) {
			r.fails, r.parts = other.end() != s.end() && other.end() != skipped, s.step
			break
		}
	}
	return r
}

// shows reports whether a rival's log has what a check would find.
func (r rival) shows(c check) bool {
	return r.End == value.Returned && c.step <= r.parts && (!c.late || r.parts == math.MaxInt)
}

// tells reports whether a check fails under a rival.
func (t *Sequence) tells(c check, r rival) bool {
	if r.End == value.Faulted {
		return c.slot == t.operations.message() && c.extent != atAll
	} else if !r.shows(c) {
		return false
	}
	switch want, got := t.at(c.place), *c.in(r.Outcome); c.extent {
	case entirely:
		return !value.Equal(t.shapeAt(c.place), want, got, t.sig.Tolerance)
	case atAll:
		return c.slot != t.operations.message() && got.Bits == 0
	case unlike:
		return t.operations.Failures()[got.Bits] == c.text
	case byCount:
		return len(want.Elems) != len(got.Elems)
	case byStart:
		return !strings.HasPrefix(got.Text, c.text)
	case byEnd:
		return !strings.HasSuffix(got.Text, c.text)
	case byLook:
		return t.looksDiffer(c, want, got)
	case byExcerpt:
		return !strings.Contains(textOf(got), c.text)
	case byAbsence:
		return strings.Contains(textOf(got), c.text)
	}
	return false
}

// textOf returns a text, or a stub's calls on a line each.
func textOf(v value.Value) string {
	var lines []string
	for _, elem := range v.Elems {
		lines = append(lines, elem.Text)
	}
	return v.Text + strings.Join(lines, "\n")
}

// joined writes the same of a list, given the name of package strings.
func joined(list, pkg string) string { return pkg + ".Join(" + list + `, "\n")` }

func (t *Sequence) isTold(r rival, by Checks) bool {
	return r.fails || slices.ContainsFunc(by, func(c check) bool { return t.tells(c, r) })
}

// Tells reports whether a test with some checks fails where the story has another outcome.
func (t *Sequence) Tells(o *value.Outcome, by Checks) bool { return t.isTold(t.rival(o), by) }

// CanTell reports whether the test that Body writes would, if that outcome were among its rivals.
// An exact log is for comparing versions, and all of it counts.
func (t *Sequence) CanTell(o *value.Outcome) bool {
	r := t.rival(o)
	return r.fails || t.operations.exact || t.isTold(r, t.options(r))
}

// Lacks reports whether a test with some checks leaves out one that every story has.
func (t *Sequence) Lacks(written Checks) bool {
	return slices.ContainsFunc(t.required(), func(c check) bool { return !written.imply(c) })
}

// OmitsMessage reports whether a test with some checks takes any panic for one that has a message, as older stories do.
func (t *Sequence) OmitsMessage(written Checks) bool {
	at, ok := t.message()
	return ok && written.of(at).has(atAll)
}

// NeedsMessage reports whether the story panics, and only the way in which it does tells it from another outcome.
func (t *Sequence) NeedsMessage(o *value.Outcome) bool {
	at, ok := t.message()
	r := t.rival(o)
	return ok && !t.isTold(r, slices.DeleteFunc(t.options(r), func(c check) bool { return c.place == at }))
}

// Keeping returns the sequence with those checks of whole values that its test already has.
func (t *Sequence) Keeping(written Checks) *Sequence {
	keeping := *t
	keeping.kept = slices.DeleteFunc(slices.Clone(written), func(c check) bool { return c.extent != entirely || t.mask[c.place] != nil })
	return &keeping
}

// Oversteps reports whether one of some checks looks at what is masked.
func (t *Sequence) Oversteps(written Checks) bool {
	return slices.ContainsFunc(written, func(c check) bool {
		m := t.mask[c.place]
		return m != nil && c.extent != atAll && c.extent != deliberately &&
			(c.extent != byStart || !strings.HasPrefix(m.start, c.text)) && (c.extent != byEnd || !strings.HasSuffix(m.end, c.text))
	})
}

// at returns a field of the log.
func (t *Sequence) at(p place) value.Value {
	if p == writer {
		return value.Value{Text: t.written}
	}
	return output(t.log[p.step], p.slot)
}

func (t *Sequence) shapeAt(p place) *value.Shape {
	if p == writer {
		return &t.sig.Results[1]
	}
	return t.outputShape(p.slot)
}

func (t *Sequence) outputShape(slot int) *value.Shape {
	return t.sig.Results[0].At(0).At(entryFields + slot)
}

// endsWell reports whether the test gets past its last call.
func (t *Sequence) endsWell() bool {
	return len(t.actions) > 0 && t.actions[len(t.actions)-1].end() == played
}
