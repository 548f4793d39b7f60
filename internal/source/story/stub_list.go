package story

import "slices"

// StubsUsed returns the stubs that the cast's stories can make.
func (c *Cast) StubsUsed() (stubs []*Stub) {
	for _, o := range c.ops {
		if stub := c.stubOf(o); stub != nil && !slices.Contains(stubs, stub) {
			stubs = append(stubs, stub)
		}
	}
	return stubs
}
