package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// A reader finds a border by what differs between the stories on its two sides. So each takes from the
// other whatever it can.

// Likenings returns ways to give a sequence one value that another has, in a call that both make once. Each
// applies to any sequence of the same calls.
func (t *Sequence) Likenings(other *Sequence) (ways []func(*Sequence) *Sequence) {
	steps := t.counterparts(other)
	for _, like := range other.actions {
		step, isPaired := steps[like.step]
		at := slices.IndexFunc(t.actions, func(s action) bool { return s.step == step })
		for i := 0; isPaired && t.count(like.op) == 1 && other.count(like.op) == 1 && i < len(like.args); i++ {
			own, theirs, p := t.actions[at].args[i], like.args[i], t.operations.ops[like.op].params[i]
			if value.Key(own) == value.Key(theirs) {
				continue
			} else if p.role == plain || t.shapeOf(p).Kind != value.Struct {
				ways = append(ways, changing(at, i, func(value.Value) value.Value { return theirs }))
				continue
			}
			// What a facility makes, such as a request, has many parts, and one of them is about the border.
			for field, part := range theirs.Elems {
				if value.Key(part) != value.Key(own.Elems[field]) {
					ways = append(ways, changing(at, i, func(v value.Value) value.Value {
						v.Elems = slices.Clone(v.Elems)
						v.Elems[field] = part
						return v
					}))
				}
			}
		}
	}
	return ways
}

func (t *Sequence) count(op int) int {
	return len(slices.DeleteFunc(slices.Clone(t.actions), func(s action) bool { return s.op != op }))
}

// changing returns a way to change one argument of one action.
func changing(at, param int, change func(value.Value) value.Value) func(*Sequence) *Sequence {
	return func(t *Sequence) *Sequence {
		changed := *t
		changed.actions = slices.Clone(t.actions)
		s := &changed.actions[at]
		s.args = slices.Clone(s.args)
		s.args[param] = change(s.args[param])
		return &changed
	}
}

// SaysAsMuchAs reports whether a sequence of the same calls ends as another does, and has as much to show.
func (t *Sequence) SaysAsMuchAs(other *Sequence) bool {
	return t.Resembles(other) && t.Succeeds() == other.Succeeds() && t.Shows() == other.Shows() && (t.Answer() > 0) == (other.Answer() > 0)
}
