package gen

import (
	"context"
	"go/ast"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// callsDirectly reports whether a unit is to have a whole test, whatever that pins and whoever calls it.
func (p *plan) callsDirectly(u unit.Unit) bool {
	return p.All || p.Blind || p.Func != nil && p.NamesPart(u) || p.Points.Strategy != "" && p.Points.Strategy != strategy.Lean
}

// isHelper reports whether a unit's borders go to its callers first. One that has a whole test keeps them.
func (p *plan) isHelper(u unit.Unit) bool { return !p.callsDirectly(u) && p.leansOnCallers(u) }

// leansOnCallers reports whether the rows for a unit's borders, if there are any, may be in its callers' tests.
func (p *plan) leansOnCallers(u unit.Unit) bool {
	tests := p.ejected[u.Func().Name]
	if old := p.stored[u.Func().Name]; old != nil {
		tests = []*testfile.Stored{old.Stored}
	}
	return !pin.IsExported(u) && !u.Func().Ignored && !ast.IsGenerated(u.Func().File.Syntax) &&
		!slices.ContainsFunc(tests, func(s *testfile.Stored) bool { return !s.IsRemainder() })
}

// names reports whether --func and --base let a unit through. A helper need not have changed, since
// a caller that has may no longer pin it.
func (p *plan) names(u unit.Unit) bool {
	return p.NamesUnit(u) || p.NamesPart(u) && p.isHelper(u) && slices.ContainsFunc(u.Members(), func(fn *load.Func) bool { return p.usedAtBase[fn.Name] })
}

func (p *plan) findUsedAtBase() {
	p.usedAtBase = map[string]bool{}
	tested := slices.Collect(maps.Keys(p.ejected))
	for _, file := range p.read {
		for _, test := range file.Tests {
			tested = append(tested, test.Name)
		}
	}
	for _, name := range tested {
		for _, used := range p.UsedAtBase(p.pkg, name) {
			p.usedAtBase[used] = true
		}
	}
}

// holdsAsked reports whether a caller's old test may have rows for a helper that the run takes in.
// If that has a whole test, such rows are named after a condition that is not among the caller's sites.
func (p *plan) holdsAsked(caller *target, sites []*border.Site) bool {
	foreign := namedBy(caller.old)
	for _, site := range sites {
		delete(foreign, site.Text)
	}
	names := map[string]bool{}
	for _, u := range p.units {
		if !pin.IsExported(u) && p.isAsked(u) && (len(foreign) > 0 || p.leansOnCallers(u)) {
			for _, fn := range u.Members() {
				names[fn.Name] = true
			}
		}
	}
	return pin.IsExported(caller.Unit) && caller.CallsAny(names)
}

// findCallers returns the exported target that takes the borders of each function of a helper. Only
// --func bears on the choice, so that a run on part of a package agrees with one on the whole.
func (p *plan) findCallers(own map[string][]*border.Site) map[*load.Func]*target {
	callers := pin.NewCallers(p.pkg, slices.DeleteFunc(slices.Clone(p.units), func(u unit.Unit) bool {
		fn := u.Func()
		return p.stored[fn.Name] == nil && (!p.NamesPart(u) || p.Func == nil && (ast.IsGenerated(fn.File.Syntax) || !p.Config.Includes(fn.File.Path)))
	}))
	callers.Open = func(u unit.Unit) *pin.Target { return p.targetOf(u).Target }
	holders := map[string]int{}
	for _, sites := range own {
		for i, site := range sites {
			if !slices.ContainsFunc(sites[:i], func(s *border.Site) bool { return s.Text == site.Text }) {
				holders[site.Text]++
			}
		}
	}
	callers.Keeps = func(u unit.Unit, helper *load.Func) bool {
		named := namedBy(p.stored[u.Func().Name])
		return slices.ContainsFunc(own[helper.Name], func(s *border.Site) bool { return named[s.Text] && holders[s.Text] == 1 })
	}
	found := map[*load.Func]*target{}
	for _, u := range p.units {
		if !p.isHelper(u) || !slices.ContainsFunc(u.Members(), func(fn *load.Func) bool { return hasBorder(own[fn.Name]) }) {
			continue
		}
		for _, fn := range u.Members() {
			if !slices.ContainsFunc(own[fn.Name], (*border.Site).IsBorder) && !hasBorder(own[fn.Name]) {
				continue
			}
			if caller := callers.For(fn); caller != nil {
				found[fn] = p.targetOf(caller.Unit)
			}
		}
	}
	return found
}

// namedBy returns the texts of the conditions that an old test's rows are named after.
func namedBy(old *oldTest) map[string]bool {
	texts := map[string]bool{}
	if old != nil {
		for _, label := range old.Labels() {
			for _, text := range label.Texts() {
				texts[text] = true
			}
		}
	}
	return texts
}

// remainder is what a helper's callers leave to its own test.
type remainder struct {
	callers []*target
	// borders are all those of the helper.
	borders []*border.Site
	// closed holds the shifts that the callers catch or prove equivalent.
	closed map[border.Mutant]bool
}

// leaveTo notes that a caller takes some of the target's sites first.
func (t *target) leaveTo(caller *target, sites []*border.Site) {
	if t.remainder == nil {
		t.remainder = &remainder{borders: slices.DeleteFunc(slices.Clone(sites), func(s *border.Site) bool { return !s.IsBorder() })}
	}
	if !slices.Contains(t.remainder.callers, caller) {
		t.remainder.callers, caller.helpers = append(t.remainder.callers, caller), append(caller.helpers, t)
	}
}

// openTargets returns those that may need a job. A helper's waits for its callers'.
func (p *plan) openTargets(ctx context.Context) []*target {
	open := pin.Schedule(p.targets, (*target).callers, func(t *target) bool {
		switch {
		case !t.Runnable():
			return true
		case t.remainder != nil:
			return p.takeRemainder(ctx, t)
		}
		return !p.recallTarget(ctx, t)
	})
	for range len(p.targets) - len(open) {
		p.Progress.Done()
	}
	return open
}

func (t *target) callers() []*target {
	if t.remainder == nil {
		return nil
	}
	return t.remainder.callers
}

// bordersOf returns the reported borders that are a site's, among some targets.
func (p *plan) bordersOf(site *border.Site, targets ...*target) (borders []report.Border) {
	for _, t := range targets {
		for _, r := range t.reports {
			for _, b := range r.Comparisons {
				if b.Text == site.Text && b.Position == p.SitePosition(site) {
					borders = append(borders, b)
				}
			}
		}
	}
	return borders
}

// takeRemainder gives a helper the borders that its callers have left open, once those are done.
// It reports whether the helper needs a job.
func (p *plan) takeRemainder(ctx context.Context, t *target) bool {
	r := t.remainder
	r.closed = map[border.Mutant]bool{}
	var seen [][]value.Value
	for _, caller := range r.callers {
		seen = append(seen, caller.seen[t.Name]...)
	}
	invents := t.CallAsCallersDo(seen)
	// A caller that is not settled may yet pin any of them.
	isFinal := !slices.ContainsFunc(r.callers, func(c *target) bool { return !c.settled && c.Entry.Status != report.Error })
	isOpen := map[string]bool{}
	t.Sites = slices.DeleteFunc(slices.Clone(r.borders), func(site *border.Site) bool {
		isClosed := !isFinal
		for _, b := range p.bordersOf(site, r.callers...) {
			for i, shift := range site.Shifts() {
				r.closed[shift] = b.Shifts[i].Result != report.Unknown
			}
			isClosed = isClosed || b.Verdict != report.Unpinned
		}
		isOpen[site.Text] = isOpen[site.Text] || !isClosed
		return isClosed
	})
	// What callers that do get here cannot pin is likely to need a state that cannot occur.
	isSpared := invents && slices.Contains(slices.Collect(maps.Values(r.closed)), true)
	// Old rows stay for the borders that they were written for.
	named := namedBy(t.old)
	for _, site := range r.borders {
		if named[site.Text] && !isOpen[site.Text] {
			t.Sites = append(t.Sites, site)
			for _, shift := range site.Shifts() {
				delete(r.closed, shift)
			}
		}
	}
	if t.old == nil && (isSpared || !hasBorder(t.Sites)) {
		t.settled = true
		t.Entry.Stop(report.Partial, reason.ThroughCaller.Of(r.callers[0].Name))
		return false
	}
	return !p.recallTarget(ctx, t)
}

// reportRemainders lists each border of a helper once: under the caller that pins it, or else under the helper.
func (p *plan) reportRemainders() {
	for _, t := range p.targets {
		if t.remainder == nil {
			continue
		}
		borders := map[string][]report.Border{}
		for _, site := range t.remainder.borders {
			b := pin.Unexamined(p.Scope, []*border.Site{site})[0]
			isSame := func(other report.Border) bool { return other.Position == b.Position && other.Text == b.Text }
			through := p.bordersOf(site, t.remainder.callers...)
			if len(through) > 0 && through[0].Verdict != report.Unpinned {
				continue
			}
			for _, other := range slices.Concat(p.bordersOf(site, t), through) {
				b = b.Join(other)
			}
			borders[site.Func] = append(borders[site.Func], b)
			for _, caller := range t.remainder.callers {
				for i, r := range caller.reports {
					caller.reports[i].SetBorders(slices.DeleteFunc(slices.Clone(r.Comparisons), isSame))
				}
			}
		}
		for i, r := range t.reports {
			t.reports[i].SetBorders(append([]report.Border{}, borders[r.Name]...))
		}
	}
}
