package story

import (
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Ending says for people how the last step of a story ended.
func (c *Operations) Ending(sig *value.Signature, args []value.Value, o *value.Outcome) string {
	if o.End != value.Returned {
		return literal.Outcome(nil, sig, args, o)
	}
	w := &sequenceWriter{Sequence: c.SequenceOf(sig, args, o, nil)}
	if len(w.actions) == 0 {
		return "returns"
	}
	s := &w.actions[len(w.actions)-1]
	if s.end() == panicked && c.exact && len(s.entry.Elems) > 0 && output(s.entry, c.message()).Text != "" {
		return literal.Outcome(nil, sig, args, &value.Outcome{End: value.Panicked, Message: output(s.entry, c.message()).Text})
	} else if s.end() == panicked {
		return "panics"
	}
	describe := func(slot int) string {
		return literal.Describe(c.home, c.outputs[slot].typ, w.outputShape(slot), output(s.entry, slot))
	}
	var results, changes []string
	for _, r := range c.ops[s.op].results {
		results = append(results, w.describe(s, r, describe))
	}
	for i, p := range c.ops[s.op].params {
		if p.echo >= 0 && !sameContent(s.args[i], output(s.entry, p.echo)) {
			changes = append(changes, p.name+" becomes "+describe(p.echo))
		}
		for at, slot := range p.shown {
			if !p.recorder.Fields[at].Fails {
				changes = append(changes, describe(slot))
			}
		}
	}
	if w.written != "" {
		changes = append(changes, "has written "+literal.Describe(c.home, types.Typ[types.String], &sig.Results[1], o.Results[1]))
	}
	return literal.Return(results, append(changes, w.changes()...))
}

func (w *sequenceWriter) describe(s *action, r result, slot func(int) string) string {
	switch {
	case r.role == failure && output(s.entry, r.slot).Bits != 0:
		return w.operations.Failures()[output(s.entry, r.slot).Bits] + " " + slot(r.detail)
	case r.role == failure, r.isNil >= 0 && output(s.entry, r.isNil).Bits != 0:
		return "nil"
	case r.role == plain && r.detail >= 0 && isBasic(w.operations.outputs[r.detail].typ, types.IsBoolean):
		if output(s.entry, r.detail).Bits == 0 && output(s.entry, r.slot).Nil {
			return "empty"
		}
		return slot(r.slot)
	case r.detail >= 0:
		return slot(r.detail)
	case r.slot >= 0:
		return slot(r.slot)
	case r.role == record:
		var leaves []string
		for _, l := range r.leaves {
			leaves = append(leaves, l.of("result")+": "+slot(l.slot))
		}
		return "{" + strings.Join(leaves, ", ") + "}"
	}
	return "a value"
}
