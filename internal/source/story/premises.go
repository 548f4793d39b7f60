package story

import (
	"fmt"
	"strings"
)

// Premises spells out what the operations take from the bodies of functions, beyond what shows
// in the source of their player.
func (c *Operations) Premises() string {
	var premises strings.Builder
	fmt.Fprintln(&premises, c.world, c.racing, c.setsUp, c.purpose, c.needs)
	for _, o := range c.ops {
		if fmt.Fprintln(&premises, o.form, o.forges, o.repeats, o.varied); o.needs != nil {
			fmt.Fprint(&premises, o.needs)
		}
	}
	return premises.String()
}
