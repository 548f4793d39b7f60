package story

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// presetSeeds returns stories that begin with a step which has samples, and end in an operation.
func (c *Operations) presetSeeds(sig *value.Signature, last int) (seeds [][]value.Value) {
	for at, o := range c.ops {
		for i := 0; o.step != nil && i < len(o.step.Samples); i++ {
			s := c.newSeeder(sig, 1, 0)
			if s.add(at); len(s.actions) > 0 {
				s.actions[len(s.actions)-1].args[0].Text = o.step.Samples[i]
			}
			if !s.add(last) {
				return nil
			}
			if args, ok := s.Args(); ok {
				seeds = append(seeds, args)
			}
		}
	}
	return seeds
}

// Preset returns the facilities whose common set-up a step does over, before any of the user's code runs.
func (t *Sequence) Preset() (preset value.World) {
	c := t.operations
	first := slices.IndexFunc(t.actions, func(s action) bool {
		o := c.ops[s.op]
		return o.step != nil && o.step.Presets || o.form <= invoking && c.stubOf(o) == nil
	})
	for _, f := range c.facilities() {
		if first >= 0 && c.ops[t.actions[first].op].form == supplying && f.SetUp.Common != nil {
			preset |= f.Part
		}
	}
	return preset
}
