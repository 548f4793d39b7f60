package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// restart has one story close its value and make it anew before the last call, if that still serves.
// The code then carries on from what it has stored, and no shift calls for a test of that. It takes a story
// whose last call a value with no past would decide the other way, so that forgetting fails it.
func (c *Chooser) restart() {
	restarter, ok := c.Unit.(unit.Restarter)
	if !ok || slices.ContainsFunc(c.rows, func(r *Row) bool { return restarter.Restarts(&c.Signature, r.Case) }) {
		return
	}
	for i, r := range slices.Backward(c.rows) {
		restarted, forgotten, ok := restarter.Restart(&c.Signature, r.Case)
		if !ok || r.kept {
			continue
		}
		only, fresh := tallyOf(c.rows).onlyMetBy(r), c.Row(forgotten)
		if !slices.ContainsFunc(only, func(n requirement) bool {
			holds, fails := border.Side{Site: n.site, Holds: true}, border.Side{Site: n.site}
			return n.kind == toCatch && (r.Takes(holds) && !fresh.Takes(holds) || r.Takes(fails) && fresh.Takes(holds) && !fresh.Takes(fails))
		}) {
			continue
		}
		g := &goal{chooser: c, requirement: only[0], others: only[1:], rows: map[*unit.Case]*Row{r.Case: r}}
		if served := g.Try(restarted, r.Case); served != nil && g.Trusts(served) {
			c.rows[i] = g.rows[served]
			return
		}
	}
}
