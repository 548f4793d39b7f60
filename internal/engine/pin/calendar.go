package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// maxMoved bounds the inputs that are moved to the days on which the clocks change.
const maxMoved = 4

func isClockChange(m border.Mutant) bool { return m.Operator == instrument.ClockChange }

// catchClockChanges moves some inputs to those days, since no search would find two in a year by chance.
func (p *pool) catchClockChanges(mutants []border.Mutant) {
	var rows []*Row
	for _, n := range sortedRequirements(p.best) {
		if r := p.best[n]; !slices.Contains(rows, r) {
			rows = append(rows, r)
		}
	}
	slices.SortStableFunc(rows, func(a, b *Row) int { return a.cost - b.cost })
	moved := 0
	for _, r := range rows {
		isOpen := func(m border.Mutant) bool {
			return isClockChange(m) && p.best[catching(m)] == nil && r.Reach(m.Site) != nil
		}
		if moved < maxMoved && slices.ContainsFunc(mutants, isOpen) {
			moved++
			p.offer(unit.OnClockChanges(p.Signature.Params, r.Args, p.summary.Traits&library.LoadsZone != 0))
		}
	}
}

// zoneHints adds the name of a zone to the texts that a search tries, where the code loads one.
func (t *Target) zoneHints(texts []string) []string {
	if t.summary.Traits&library.LoadsZone == 0 {
		return texts
	}
	return append(texts, value.SummerZone)
}
