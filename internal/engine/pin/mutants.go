package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// otherMutants returns those that move no border. The rows for a site's shifts may well pass under them.
func (p *pool) otherMutants() (others []border.Mutant) {
	for _, site := range p.Sites {
		others = append(others, site.Mutants...)
	}
	return slices.DeleteFunc(others, border.Mutant.Moves)
}

// catchOthers looks for an input that catches each of them, where none is known.
func (p *pool) catchOthers(others []border.Mutant, seeds [][]value.Value) {
	isCaught := func(m border.Mutant) bool { return p.best[catching(m)] != nil }
	p.catchClockChanges(others)
	others = slices.DeleteFunc(slices.Clone(others), isClockChange)
	for _, m := range others {
		if !isCaught(m) {
			p.executor.fail(p.explorer.symbolic.Infect(p.ctx, m, seeds, func(args []value.Value) bool {
				p.offer([][]value.Value{args})
				return isCaught(m)
			}))
		}
	}
	open := slices.DeleteFunc(others, func(m border.Mutant) bool {
		return isCaught(m) || instrument.FollowsShifts(m) && !slices.ContainsFunc(p.site(m.Site).Shifts(), isCaught)
	})
	if len(open) > 0 {
		p.offer(p.executor.fuzz(fuzz.Request{Mutants: open, Seeds: seeds, Size: p.explorer.search.Size, Slowdown: 4}))
	}
}
