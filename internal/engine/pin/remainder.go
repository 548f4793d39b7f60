package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// drops returns the shifts that leave out a remainder. Rows on its steps can all pass with 0
// in its place, since it is 0 there, or as far from 0 as it gets. Rows on a comparison of it
// can all pass with the dividend in its place, since the plainest are below the divisor.
func (p *pool) drops() (drops []border.Shift) {
	for _, site := range p.Sites {
		if site.Form != border.Remainder {
			continue
		}
		if drops = append(drops, border.Shift{Site: site.ID, By: -border.Never}); site.IsBorder() {
			drops = append(drops, border.Shift{Site: site.ID, By: border.Never})
		}
	}
	return drops
}

func keeping(drop border.Shift) need { return need{toKeep, drop.Site, drop.By / border.Never} }

// keepRemainders looks for an input on which each remainder matters, where none is known.
func (p *pool) keepRemainders(drops []border.Shift, seeds [][]value.Value) {
	isKept := func(drop border.Shift) bool { return p.best[keeping(drop)] != nil }
	for _, drop := range drops {
		if drop.By < 0 && !isKept(drop) {
			err := p.explorer.symbolic.Laps(p.ctx, drop.Site, seeds, func(args []value.Value) bool {
				p.offer([][]value.Value{args})
				return isKept(drop)
			})
			p.executor.fail(err)
		}
	}
	open := slices.DeleteFunc(drops, func(drop border.Shift) bool {
		return isKept(drop) || drop.By > 0 && p.best[need{toCatch, drop.Site, 1}] == nil && p.best[need{toCatch, drop.Site, -1}] == nil
	})
	if len(open) > 0 {
		p.offer(p.executor.fuzz(fuzz.Request{Shifts: open, Seeds: seeds, Effort: p.explorer.fuzzEffort(), Slowdown: 4}))
	}
}
