package story

import "slices"

// StubsUsed returns the stubs that the stories can make.
func (c *Operations) StubsUsed() (stubs []*Stub) {
	for _, o := range c.ops {
		if stub := c.stubOf(o); stub != nil && !slices.Contains(stubs, stub) {
			stubs = append(stubs, stub)
		}
	}
	return stubs
}
