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
	isClosed := func(m border.Mutant) bool { return !isClockChange(m) || p.best[catching(m)] != nil }
	open, moved := slices.DeleteFunc(slices.Clone(mutants), isClosed), 0
	for _, r := range rows {
		if moved == maxMoved || !slices.ContainsFunc(open, func(m border.Mutant) bool { return r.Reach(m.Site) != nil }) {
			continue
		}
		moved++
		for _, args := range unit.OnClockChanges(p.Signature.Params, r.Args, p.summary.Traits&library.LoadsZone != 0) {
			// Most catch nothing, and need not be run under every shift to show that.
			if len(open) > 0 && len(p.executor.screen(args, open).Caught) > 0 {
				p.offer([][]value.Value{args})
				open = slices.DeleteFunc(open, isClosed)
			}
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
