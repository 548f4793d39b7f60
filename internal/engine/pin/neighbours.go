package pin

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// holdTilt adds the points that keep a border in several variables from turning
// about the one that is there.
func (c *Chooser) holdTilt(site *border.Site) {
	for _, shift := range site.Shifts() {
		n := catching(shift)
		var on [][]value.Value
		flaws := 0
		for _, r := range c.rows {
			if r.meets(n, rankOf(value.ByText)) {
				on, flaws = append(on, r.Args), max(flaws, c.flaws(r))
			}
		}
		if len(on) == 0 {
			continue
		}
		points, err := c.explorer.symbolic.Along(c.ctx, shift, on)
		c.executor.fail(err)
		for _, args := range points {
			if r := c.Row(args); r.meets(n, rankOf(value.ByText)) && c.flaws(r) <= flaws && c.admits(r) {
				c.rows = append(c.rows, r)
			}
		}
		return
	}
}

// addNeighbours adds the points that no shift asks for, but a reader expects: those
// beside an equality, and those at each limit that a table gives to one comparison.
func (c *Chooser) addNeighbours() {
	var sites []*border.Site
	for _, site := range c.geometricSites() {
		if site.IsBorder() && !site.Routine {
			sites = append(sites, site)
		}
	}
	if len(sites) == 0 {
		return
	}
	rows := make([][]value.Value, len(c.rows))
	for i, r := range c.rows {
		rows[i] = r.Args
	}
	err := c.explorer.symbolic.Beside(c.ctx, sites, rows, func(args []value.Value, shift border.Mutant) bool {
		r := c.Row(args)
		fits := r.meets(catching(shift), rankOf(value.ByText)) && c.admits(r)
		if fits {
			c.rows = append(c.rows, r)
		}
		return fits
	})
	c.executor.fail(err)
}
