package story

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
)

// Stories that make the same calls can be the rows of one table, if their source differs only in values. So
// where a story's peers expect something else, its check takes a form that serves them all, and the message
// has what is wanted as an operand.

// Checked is a sequence whose checks have been chosen, and that is ready to be written.
type Checked struct {
	*Sequence
	checks Checks
}

// Checked chooses the sequence's checks, given all the stories of its test.
func (t *Sequence) Checked(all []*Sequence) *Checked {
	checks := t.choose()
	for _, other := range all {
		if len(t.actions) > 0 && t.Resembles(other) {
			checks = append(checks, t.distinction(other, checks)...)
		}
	}
	return &Checked{t, t.joinExcerpts(checks)}
}

// Resembles reports whether two sequences make the same calls on the same variables.
func (t *Sequence) Resembles(other *Sequence) bool {
	return slices.EqualFunc(t.actions, other.actions, func(a, b action) bool {
		return a.op == b.op && a.end() == b.end() && len(a.entry.Elems) == len(b.entry.Elems) && slices.EqualFunc(a.from, b.from, slices.Equal)
	})
}

// Among returns the story with the checks that its peers in a table make too, as far as it can make them.
func (t *Checked) Among(peers []*Checked) *Checked {
	if len(peers) == 0 {
		return t
	}
	checks, possible := slices.Clone(t.checks), t.options(t.asRival(t.Sequence, nil))
	for _, peer := range peers {
		for _, c := range peer.checks {
			if at := slices.IndexFunc(peer.actions, func(s action) bool { return s.step == c.step }); at >= 0 {
				c.step = t.actions[at].step
			}
			if !checks.imply(c) && slices.Contains(possible, c) && (c.extent == byCount || c.extent == entirely && t.isSimple(c.place)) {
				checks = append(checks, c)
			} else if c.extent == byExcerpt && len(checks.of(c.place)) == 0 {
				own := t.options(t.asRival(peer.Sequence, t.counterparts(peer.Sequence)))
				checks = append(checks, slices.DeleteFunc(own.of(c.place), func(option check) bool { return option.extent != byExcerpt })...)
			}
		}
	}
	return &Checked{t.Sequence, checks}
}

// peerHas reports whether some peer has a value with a property in a field of an action's log.
func (w *sequenceWriter) peerHas(s *action, slot int, has func(value.Value) bool) bool {
	at := slices.IndexFunc(w.actions, func(own action) bool { return own.step == s.step })
	return slices.ContainsFunc(w.peers, func(peer *Checked) bool { return has(output(peer.actions[at].entry, slot)) })
}

func (w *sequenceWriter) varies(s *action, slot int) bool {
	return w.peerHas(s, slot, func(v value.Value) bool { return value.Key(v) != value.Key(output(s.entry, slot)) })
}

// shownArgs returns those that a message repeats. In a table, the name of the row tells them.
func (w *sequenceWriter) shownArgs(args []string) []string {
	if len(w.peers) > 0 && slices.ContainsFunc(args, func(arg string) bool { return !token.IsIdentifier(arg) || types.Universe.Lookup(arg) != nil }) {
		return nil
	}
	return args
}

// compareField is compare, for a field of the log.
func (w *sequenceWriter) compareField(name string, t types.Type, s *action, slot int) observation {
	shape, v := w.outputShape(slot), output(s.entry, slot)
	one := w.compare(name, t, shape, v)
	switch {
	case !w.varies(s, slot), one.want == none:
		return one
	case shape.Kind == value.Bytes:
		return one.wanting(one.want)
	case shape.Kind == value.Bool:
		one.wrong = name + assertion.Differ.Operator() + one.want
	}
	return one.wanting(w.scope.Value(t, shape, v))
}

// wanting returns the observation with an expression for what is wanted, which its message prints.
func (one observation) wanting(operand string) observation {
	one.want, one.operands = one.verb, []string{operand}
	return one
}

// whether returns the observation of a condition that holds for some peers, and not for others.
func (one observation) whether(condition, words string, holds bool) observation {
	one.wrong, one.want, one.operands = "("+condition+") != "+strconv.FormatBool(holds), words+": %v", []string{strconv.FormatBool(holds)}
	return one
}

// format returns what a message says is wanted, as a format for the observation's operands.
func (one observation) format() string {
	if len(one.operands) > 0 {
		return one.want
	}
	return escaped(oneLine(one.want))
}
