package pin

import (
	"context"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// pool gathers candidate rows, and keeps the best for each requirement.
type pool struct {
	*Target
	ctx      context.Context
	executor *Executor
	explorer *Explorer
	faults   *FaultJudge

	// wanted are the mutants to catch, and mutants all that inputs are judged by.
	wanted, mutants []border.Mutant
	// bitShifts are those that a test should exhaust.
	bitShifts []*ast.BinaryExpr
	best      map[requirement]*Row
	// bordered, where it is set, holds the only functions whose conditions matter, by name.
	bordered map[string]bool
}

// gather finds the inputs for a whole test.
func (p *pool) gather() {
	others := p.otherMutants()
	p.mutants, p.bitShifts = append(p.mutants, others...), p.findBitShifts()
	seeds := p.fuzz(true)
	p.approach(seeds)
	p.catchOthers(others, seeds)
	p.justify()
}

// geometricSites returns the sites whose borders lie in a space of the user's own parameters, all
// of which are free.
func (t *Target) geometricSites() []*border.Site {
	if t.Unit.Geometric() && len(t.held) == 0 {
		return t.Sites
	}
	return nil
}

// openMutants returns the wanted mutants that a better input could still catch.
func (p *pool) openMutants() []border.Mutant {
	return slices.DeleteFunc(slices.Clone(p.wanted), func(m border.Mutant) bool {
		n := catching(m)
		return p.explorer.equivalent[m] || p.best[n] != nil && p.best[n].meets(n, rankOf(value.ByText))
	})
}

// fuzz gathers inputs: the explorer's, and then those that a search by trial finds
// for what is still open. It returns them all.
func (p *pool) fuzz(allSides bool) [][]value.Value {
	p.offer(slices.Concat(p.explorer.result.Inputs, p.explorer.result.Unfinished))
	request := fuzz.Request{Mutants: p.openMutants(), Seeds: p.held.Fit(p.explorer.seeds()), Size: p.explorer.search.Size, Faults: allSides && p.explorer.search.Faults}
	for _, site := range p.Sites {
		for _, holds := range []bool{false, true} {
			if allSides && p.hasSides(site) && p.seeksSides(site) && p.best[taking(site.ID, holds)] == nil && !p.explorer.unreachable(site, nil) {
				request.Sides = append(request.Sides, border.Side{Site: site.ID, Holds: holds})
			}
		}
	}
	if len(request.Mutants)+len(request.Sides) == 0 && len(p.best) > 0 && !request.Faults {
		return request.Seeds
	}
	if !allSides && len(request.Mutants) > 0 {
		request.Mutants = append(request.Mutants, p.steppingStones()...)
	}
	request.Hints = p.explorer.Hints()
	found := p.executor.fuzz(request)
	p.offer(found)
	if request.Faults {
		p.faults.note(found)
	}
	return slices.Concat(request.Seeds, found)
}

// seeksSides reports whether the sides of a condition could get rows of their own.
func (p *pool) seeksSides(site *border.Site) bool {
	return p.bordered == nil || p.bordered[site.Func]
}

// steppingStones returns the shifts that are not wanted, where the wanted ones may lie deep in a story or
// a helper. A search that works along the borders on the way gets farther, and goes on for longer.
func (p *pool) steppingStones() []border.Mutant {
	if p.Unit.Geometric() && !slices.ContainsFunc(p.Sites, func(site *border.Site) bool { return !p.Owns(site) }) {
		return nil
	}
	return slices.DeleteFunc(ShiftsOf(p.Sites), func(m border.Mutant) bool { return slices.Contains(p.wanted, m) || p.explorer.equivalent[m] })
}

// approach finds the nearest point on each side of a border where no smallest
// shift gives one.
func (p *pool) approach(seeds [][]value.Value) {
	var wider []border.Mutant
	for _, site := range p.Sites {
		reached := p.explorer.result.Reached[site.ID] || p.best[taking(site.ID, true)] != nil || p.best[taking(site.ID, false)] != nil ||
			slices.ContainsFunc(site.Shifts(), func(shift border.Mutant) bool { return p.best[catching(shift)] != nil })
		for _, direction := range []int32{-1, 1} {
			if reached && !site.Routine && p.best[catching(border.ShiftOf(site.ID, direction))] == nil {
				wider = append(wider, site.Wider(direction)...)
			}
		}
	}
	if len(wider) > 0 {
		p.mutants = append(p.mutants, wider...)
		p.offer(p.executor.fuzz(fuzz.Request{Mutants: wider, Seeds: seeds, Slowdown: 8}))
	}
}

// offer keeps the inputs that meet some requirement better than any before. All are screened, and
// only those that then lead for some requirement are judged, which can cost a hundred times as much.
func (p *pool) offer(inputs [][]value.Value) {
	var rows []*Row
	contenders := map[requirement][]int{}
	for i, args := range p.portability.WithPlainTexts(p.held.Fit(inputs)) {
		rows = append(rows, p.rank(p.executor.caseOf(p.executor.screen(args, p.mutants))))
		for n := range rows[i].ranks {
			if n.kind != toTake || p.seeksSides(p.site(n.site)) {
				contenders[n] = append(contenders[n], i)
			}
		}
	}
	judged := map[int]bool{}
	for _, n := range sortedRequirements(contenders) {
		for {
			best, at := p.best[n], -1
			for _, i := range contenders[n] {
				if _, meets := rows[i].ranks[n]; meets && rows[i].beats(best, n) {
					best, at = rows[i], i
				}
			}
			if at < 0 {
				break
			} else if judged[at] {
				p.best[n] = best
				break
			}
			if rows[at], judged[at] = p.row(best.Args), true; !p.executor.Trusts(rows[at].Case) {
				clear(rows[at].ranks)
			}
		}
	}
}
