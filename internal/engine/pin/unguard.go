package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
)

// unguard takes out of each new row the precautions against goroutines that it can do without.
// It comes last, since a row that has them all is the easier to shorten.
func (c *Chooser) unguard() {
	for i, r := range c.rows {
		if !c.Signature.Scheduled || r.kept || r.Ejected {
			continue
		}
		needed := slices.Concat(c.duties(r), sortedRequirements(r.catches), []requirement{{kind: toCall}})
		needed = slices.DeleteFunc(needed, func(n requirement) bool { _, meets := r.ranks[n]; return !meets })
		if len(needed) > 0 {
			g := &goal{chooser: c, requirement: needed[0], others: needed[1:], rows: map[*unit.Case]*Row{r.Case: r}}
			// The row stays the one that others refer to.
			site, bolder := r.site, g.rows[c.Unit.Unguard(&c.Signature, r.Case, g)]
			*c.rows[i] = *bolder
			r.site = site
		}
	}
}
