package story

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Rephrased returns the sequence with another question in place of a last one whose answer is too long
// to read, as a dump of all settings is. It takes those that are named in the story's own texts.
func (t *Sequence) Rephrased() (all []*Sequence) {
	isQuestion := func(o *op) bool { return o.isMethod() && len(o.params) == 1 && o.params[0].role == handle }
	if !t.endsWell() || !isQuestion(t.operations.ops[t.last().op]) ||
		!slices.ContainsFunc(t.mainResults(t.last()), func(c check) bool { return !t.isSimple(c.place) }) {
		return nil
	}
	var args []value.Value
	for _, s := range t.actions {
		args = append(args, s.args...)
	}
	said := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(value.Key(args...)))
	for at, o := range t.operations.ops {
		if isQuestion(o) && o.params[0].kind == t.operations.ops[t.last().op].params[0].kind && strings.Contains(said, strings.ToLower(o.fn.Name())) {
			asking := *t
			asking.actions = slices.Clone(t.actions)
			asking.last().op = at
			all = append(all, &asking)
		}
	}
	return all[:min(len(all), maxQuestions)]
}
