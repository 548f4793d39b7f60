package compare

import (
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// shrink returns the plainest input that it can find which still meets a goal.
func (c *comparison) shrink(args []value.Value, meets func([]value.Value) bool) []value.Value {
	t := &pairSubject{comparison: c, meets: meets}
	plainer := func(args []value.Value) []value.Value {
		return t.target().Shrink(fuzz.ShrinkRequest{Args: args, Goal: fuzz.Goal{Sides: []border.Side{t.goal()}}})
	}
	if args = input.Canonical(c.Mapping.Signature.Params, args); len(value.Key(args...)) > maxShrunk || !meets(args) {
		return args
	}
	d := unit.Difference{Shows: meets, Shrink: plainer}
	for _, v := range c.versions() {
		if c.Mapping.IsPlain() {
			d.Versions = append(d.Versions, unit.Version{Unit: v.Unit, Signature: v.Signature, Run: v.natively})
		}
	}
	return c.New.Unit.ShrinkDifference(args, d)
}

// maxShrunk is the size, as a key, of the largest input that is worth the many runs of shrinking.
const maxShrunk = 20_000
