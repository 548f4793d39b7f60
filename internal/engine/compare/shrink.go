package compare

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// shrink returns the plainest input that it can find which still meets a goal.
func (c *comparison) shrink(args []value.Value, meets func([]value.Value) bool) []value.Value {
	t := &twin{comparison: c, meets: meets}
	plainer := func(args []value.Value) []value.Value {
		return t.target().Shrink(fuzz.ShrinkRequest{Args: args, Goal: fuzz.Goal{Sides: []border.Side{t.goal()}}})
	}
	if args = input.Canonical(c.Fit.Signature.Params, args); len(value.Key(args...)) > maxShrunk || !meets(args) {
		return args
	}
	if c.New.Operations == nil {
		return plainer(args)
	}
	if story.Rounds(args) > maxElements*2 {
		return shortest(args, meets)
	}
	args = shortest(plainer(shortest(args, meets)), meets)
	args = c.retold(args, meets, func(sequence *story.Sequence) *story.Sequence { return sequence.Unrolled(maxUnrolled) })
	args = shortest(plainer(args), meets)
	return c.retold(args, meets, func(sequence *story.Sequence) *story.Sequence { return sequence.Spread(true) })
}

// maxShrunk is the size, as a key, of the largest input that is worth the many runs of shrinking.
const maxShrunk = 20_000

// maxUnrolled is the most rounds of a loop that a witness has written out.
const maxUnrolled = 6

// shortest returns a story up to the first step at which it meets a goal.
func shortest(args []value.Value, meets func([]value.Value) bool) []value.Value {
	for steps := 1; steps < story.Steps(args); steps++ {
		if prefix := story.Prefix(args, steps); meets(prefix) {
			return prefix
		}
	}
	return args
}

// retold returns another telling of a story, if that meets the goal as well.
func (c *comparison) retold(args []value.Value, meets func([]value.Value) bool, retell func(*story.Sequence) *story.Sequence) []value.Value {
	for _, v := range c.versions() {
		if outcome := v.natively(args); outcome.End == value.Returned && c.Fit.IsPlain() {
			if told, ok := retell(v.Operations.Tell(v.Signature, args, &outcome, nil)).Args(); ok && meets(told) {
				return told
			}
		}
	}
	return args
}
