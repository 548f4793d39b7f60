package story

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// Two stories on the sides of one border say nothing of it if each would pass with the outcome of the other,
// as when both expect a status of 400. So a story also checks how it differs from those across its border.

// Across returns the sequence with those that lie on the other side of its border.
func (t *Sequence) Across(others []*Sequence) *Sequence {
	with := *t
	with.across = others
	return &with
}

// counterparts gives each step of another sequence the step of this one that makes the same call. It
// pairs them from the end, and returns nil if the last call has no counterpart.
func (t *Sequence) counterparts(other *Sequence) (steps map[int]int) {
	steps = map[int]int{}
	for _, s := range slices.Backward(t.actions) {
		for _, like := range slices.Backward(other.actions) {
			if _, isPaired := steps[like.step]; !isPaired && like.op == s.op && len(like.entry.Elems) > 0 && len(s.entry.Elems) > 0 {
				steps[like.step] = s.step
				break
			}
		}
		if len(steps) == 0 {
			return nil
		}
	}
	return steps
}

// asRival returns what this sequence would give, if its calls went as their counterparts in another do.
func (t *Sequence) asRival(other *Sequence, steps map[int]int) rival {
	log := slices.Clone(t.log)
	for theirs, own := range steps {
		log[own] = other.log[theirs]
	}
	return t.rival(&value.Outcome{End: value.Returned, Results: []value.Value{{Elems: log}, {Text: other.written}}})
}

// contrasts returns the further checks of the story's ending by which it differs from those across its
// border: each that they make too, or else the first that serves.
func (t *Sequence) contrasts(chosen Checks) (more Checks) {
	for _, other := range t.across {
		steps := t.counterparts(other)
		if steps == nil {
			continue
		}
		r, theirs := t.asRival(other, steps), other.choose()
		// Two stories may well put different things in a scene, which says nothing of their calls.
		isUntouched := len(t.usualLooks())+len(other.usualLooks()) == 0
		options := slices.DeleteFunc(t.options(r), func(c check) bool {
			return !t.checksEnding(Checks{c}) || !t.tells(c, r) || c.extent == entirely && !t.isSimple(c.place) || c.extent == byLook && isUntouched
		})
		for _, c := range options {
			isMirrored := slices.ContainsFunc(theirs, func(like check) bool {
				step, ok := steps[like.step]
				return like.place == writer && c.place == writer || ok && c.place == place{step, like.slot} && c.late == like.late &&
					(c.extent != byLook || c.text == like.text)
			})
			// That a call takes no time is worth saying only where nothing else tells.
			isMeasure := slices.ContainsFunc(t.operations.ops[t.last().op].measures, func(m measure) bool { return c.place == place{t.last().step, m.slot} })
			if isMirrored && !isMeasure && len(slices.Concat(chosen, more).of(c.place)) == 0 {
				more = append(more, c)
			}
		}
		if len(options) > 0 && !t.isTold(r, slices.Concat(chosen, more)) {
			more = append(more, options[0])
		}
	}
	return more
}

// distinction returns a check of a text in which the story's ending differs from that of one with the same calls,
// where its checks would pass with both. Two filters of a query could otherwise swap places unnoticed.
func (t *Sequence) distinction(other *Sequence, chosen Checks) Checks {
	r := t.asRival(other, t.counterparts(other))
	if t.isTold(r, chosen) {
		return nil
	}
	for _, c := range t.options(r) {
		if t.checksEnding(Checks{c}) && t.shapeAt(c.place).Kind == value.String && t.tells(c, r) && (c.extent == byExcerpt || c.extent == entirely && t.isSimple(c.place)) {
			return Checks{c}
		}
	}
	return nil
}

// joinExcerpts returns some checks with one excerpt in place of those of a text that lie close together.
func (t *Sequence) joinExcerpts(checks Checks) (joined Checks) {
	for _, c := range checks {
		if at := slices.IndexFunc(joined, func(first check) bool {
			return c.extent == byExcerpt && first.extent == byExcerpt && first.place == c.place
		}); at >= 0 {
			text, first := textOf(t.at(c.place)), joined[at].text
			from, to := strings.Index(text, first), strings.Index(text, c.text)
			start, end := min(from, to), max(from+len(first), to+len(c.text))
			if start >= 0 && end-start < len(first)+len(c.text)+minGap {
				joined[at].text = text[start:end]
				continue
			}
		}
		joined = append(joined, c)
	}
	return joined
}

// minGap is the distance from which two excerpts are checked apart.
const minGap = 8

// Contrasts reports whether the sequence's test says something of its last call that it could not
// say of each story across its border.
func (t *Sequence) Contrasts() bool {
	chosen := t.choose()
	return !slices.ContainsFunc(t.across, func(other *Sequence) bool {
		steps := t.counterparts(other)
		if steps == nil {
			return !t.checksEnding(chosen)
		}
		return !t.isTold(t.asRival(other, steps), chosen)
	})
}

// Fails reports whether the last call gives an error, or a code that goes with no answer.
func (t *Sequence) Fails() bool {
	if !t.endsWell() {
		return false
	}
	s := t.last()
	codes, _ := t.operations.ops[s.op].recorded(facility.Code)
	return t.hasFailed(s) || len(codes) > 0 && !slices.ContainsFunc(t.operations.ops[s.op].params, func(p param) bool {
		return p.role == recorder && slices.ContainsFunc(p.recorder.Fields, func(field facility.Field) bool {
			return field.Kind != facility.Flag && field.GoesWith != nil && field.GoesWith(int(output(s.entry, codes[0]).Bits))
		})
	})
}

// IsVacuous reports whether the sequence's test would say only that its calls return, and give something.
func (t *Sequence) IsVacuous() bool {
	return !slices.ContainsFunc(t.choose(), func(c check) bool {
		at := slices.IndexFunc(t.actions, func(s action) bool { return s.step == c.step })
		return at < 0 || !slices.ContainsFunc(t.operations.ops[t.actions[at].op].results, func(r result) bool { return r.isNil == c.slot && !t.actions[at].isNil(r) })
	})
}

// Foreasked returns the sequence with its last call, which takes one variable, also made as soon as
// that is. It returns nil where no other call comes between.
func (t *Sequence) Foreasked() *Sequence {
	made := t.last().from[0][0]
	if made == len(t.actions)-2 {
		return nil
	}
	twice, moved := *t, map[int]int{}
	twice.actions = nil
	for at, s := range t.actions {
		s.from = s.moved(moved)
		if moved[at], twice.actions = len(twice.actions), append(twice.actions, s); at == made {
			twice.actions = append(twice.actions, *t.last())
		}
	}
	return &twice
}

// AnswersAlike reports whether the two calls of a Foreasked sequence give the same, so that the story has no bearing on them.
func (t *Sequence) AnswersAlike() bool {
	return value.Key(t.actions[t.last().from[0][0]+1].entry) == value.Key(t.last().entry)
}
