package story

import "github.com/fencepost-go/fencepost/internal/inject/value"

// IsSetting reports whether a step of a story sets a package variable.
func (c *Operations) IsSetting(step value.Value) bool {
	return c.ops[step.Elems[stepOp].Bits].form == configuring
}
