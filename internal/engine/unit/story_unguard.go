package unit

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Unguard also has a story that ends by looking at a channel take all that is there.
func (s storyUnit) Unguard(sig *value.Signature, c *Case, goal Goal) *Case {
	e := editor{s, sig, goal}
	c = cmp.Or(e.first(c, e.calls(c).Drained()...), c)
	e.calls(c).Bolder(func(sequence *story.Sequence) bool {
		bolder := e.first(c, sequence)
		c = cmp.Or(bolder, c)
		return bolder != nil
	})
	return c
}
