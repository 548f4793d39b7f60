package story

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// A token is a text that one call makes from a seeded source, and a later one is given. The search finds
// it as a literal, which would tie the test to that source. So a step may instead have a mark, which
// the player replaces with the result of an earlier step, and which a test writes as a variable.

const (
	// tokenMark is followed by the number of that step, from 1.
	tokenMark = "\x00result of step "
	// minToken is the length from which a text that comes back can be no coincidence.
	minToken = 8
)

func markOf(step int) string { return tokenMark + strconv.Itoa(step+1) }

// isSeeded reports whether the stories may draw on a source that each of them seeds.
func (c *Operations) isSeeded() bool {
	return slices.ContainsFunc(c.facilities(), func(f *facility.Facility) bool { return f.SetUp.Story != nil })
}

func (c *Operations) isToken(t types.Type) bool {
	return types.Identical(t, types.Typ[types.String]) && c.isSeeded()
}

// token returns the result of an operation that can be one, or -1.
func (c *Operations) token(o *op) int {
	return slices.IndexFunc(o.results, func(r result) bool { return r.role == plain && c.isToken(r.typ) })
}

// isPassedOn reports whether a later action has the mark of one.
func (t *Sequence) isPassedOn(s *action) bool {
	return slices.ContainsFunc(t.actions, func(later action) bool {
		return slices.ContainsFunc(later.args, func(arg value.Value) bool { return arg.Text == markOf(s.step) })
	})
}

// PassesTokens reports whether the sequence has a mark, and so cannot lose a step.
func (t *Sequence) PassesTokens() bool {
	return slices.ContainsFunc(t.actions, func(s action) bool { return t.isPassedOn(&s) })
}

// WithTokens returns the sequence with a mark in place of each token, if it has any.
func (t *Sequence) WithTokens() (_ *Sequence, hasAny bool) {
	marked, marks := *t, map[string]string{}
	marked.actions = slices.Clone(t.actions)
	for at, s := range t.actions {
		o := t.operations.ops[s.op]
		marked.actions[at].args = slices.Clone(s.args)
		for i, p := range o.params {
			if mark := marks[s.args[i].Text]; mark != "" && p.role == plain && t.operations.isToken(p.typ) && !s.varies {
				marked.actions[at].args[i].Text, hasAny = mark, true
			}
		}
		if i := t.operations.token(o); i >= 0 && s.end() == played && len(output(s.entry, o.results[i].slot).Text) >= minToken {
			marks[output(s.entry, o.results[i].slot).Text] = markOf(at)
		}
	}
	return &marked, hasAny
}

func (w *playerWriter) declareTokens() {
	if w.isSeeded() {
		w.line("%s := map[string]string{}\n_ = %[1]s", w.local("tokens"))
	}
}

func (w *playerWriter) keepToken(o *op, results []string) {
	if i := w.token(o); i >= 0 {
		w.line("%s[%q+%sDigits(%[3]sat+1)] = %s", w.local("tokens"), tokenMark, w.Common, results[i])
	}
}

func (w *playerWriter) replaceMark(p param, arg string) {
	if w.isToken(p.typ) {
		w.line("if token, isMark := %s[%s]; isMark {\n%[2]s = token\n}", w.local("tokens"), arg)
	}
}
