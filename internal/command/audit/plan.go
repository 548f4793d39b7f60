package audit

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/suite"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// planner gives each gap to the units that gen would test it by.
type planner struct {
	*packageAudit
	units   []unit.Unit
	callers *pin.Callers
	opened  map[unit.Unit]*search
	// provers are the tables that set fields, and uncallable the subjects that no unit has taken.
	provers    []*search
	uncallable []*subject
}

// plan returns the searches that may be needed. Each subject has the status for there being none.
func (a *packageAudit) plan() (searches []*search) {
	for _, s := range a.subjects {
		if s.fn == nil {
			s.entry.Stop(report.Partial, reason.OnlyAtStart)
			continue
		}
		for _, shift := range pin.EquivalentByForm(a.Scope, a.pkg, s.fn) {
			a.byForm[shift] = true
		}
		if s.entry.Stop(report.Partial, reason.NoGap); a.Quick {
			s.entry.Stop(report.Partial, reason.Quick)
		}
	}
	if a.Quick {
		return nil
	}
	p := newPlanner(a)
	for _, u := range p.units {
		for _, s := range a.subjects {
			if slices.Contains(u.Members(), s.fn) {
				p.assign(s, u)
			}
		}
	}
	p.adopt()
	for _, u := range p.units {
		if t := p.opened[u]; t != nil && t.Runnable() && len(t.Sites) > 0 {
			searches = append(searches, t)
		}
	}
	for _, t := range p.provers {
		// One search can wait for another only if that waits for none.
		if own := t.after[0]; len(own.after) > 0 {
			t.after = own.after
		}
	}
	return append(searches, p.provers...)
}

func newPlanner(a *packageAudit) *planner {
	p := &planner{packageAudit: a, opened: map[unit.Unit]*search{}}
	// Gen counts only the rows of the kind that a test has already.
	generated := testfile.ReadOwned(slices.DeleteFunc(slices.Clone(a.pkg.TestFiles), func(path string) bool { return !testfile.IsGenerated(path) }))
	p.units = a.Units(a.pkg, func(story *load.Story) bool {
		return !a.Blind && !unit.IsOfValues(a.Prog, a.pkg, story) && !slices.ContainsFunc(story.Members, func(fn *load.Func) bool {
			return slices.ContainsFunc(generated[fn.Name], func(test *testfile.Stored) bool { return !test.IsStory() })
		})
	})
	for i := 0; !a.Blind && i < len(p.units); i++ {
		var stored *testfile.Stored
		if tests := generated[p.units[i].Func().Name]; len(tests) > 0 {
			stored = tests[0]
		}
		p.units[i] = unit.WithValues(p.units[i], stored)
	}
	p.callers = pin.NewCallers(a.pkg, slices.DeleteFunc(slices.Clone(p.units), func(u unit.Unit) bool {
		return ast.IsGenerated(u.Func().File.Syntax) || !a.Config.Includes(u.Func().File.Path)
	}))
	p.callers.Open = func(u unit.Unit) *pin.Target { return p.searchOf(u).Target }
	return p
}

// searchOf makes a unit's search when it is first asked for.
func (p *planner) searchOf(u unit.Unit) *search {
	if p.opened[u] == nil {
		p.opened[u] = &search{Target: pin.NewTarget(p.Scope, p.pkg, u), offers: true}
	}
	return p.opened[u]
}

// assign gives a subject's borders to its own unit, and a helper's to an exported caller first.
func (p *planner) assign(s *subject, u unit.Unit) {
	gaps := p.bordersWithGaps(s)
	if !u.Geometric() && !p.Pictures && !slices.ContainsFunc(p.subjects, func(other *subject) bool { return len(p.bordersWithGaps(other)) > 0 }) {
		return
	}
	own := p.searchOf(u)
	own.Sites, own.subjects = append(own.Sites, s.borders...), append(own.subjects, s)
	own.isHelper = !pin.IsExported(u) && !p.Blind && p.Func == nil
	var caller *pin.Target
	if own.isHelper {
		caller = p.callers.For(s.fn)
	}
	if caller != nil {
		first := p.searchOf(caller.Unit)
		first.Take(s.borders)
		if own.hasCaller = true; len(gaps) > 0 && !slices.Contains(own.after, first) {
			own.after, first.helpers = append(own.after, first), append(first.helpers, own.Target)
		}
	}
	if !own.Runnable() {
		if s.entry.Stop(report.Partial, own.Entry.Reason); caller == nil && len(gaps) > 0 {
			p.uncallable = append(p.uncallable, s)
		}
	}
	// Only a table that sets fields can prove a shift equivalent, whatever made its arguments.
	if (!u.Geometric() || own.Signature.Constructs()) && (len(gaps) > 0 || p.Pictures) {
		if table := pin.NewTarget(p.Scope, p.pkg, unit.Table(p.Prog, p.pkg, s.fn)); table.Runnable() {
			table.Sites = s.borders
			p.provers = append(p.provers, &search{Target: table, subjects: []*subject{s}, after: []*search{own}})
		}
	}
}

// adopt gives the gaps of functions that cannot be called to any caller that can.
func (p *planner) adopt() {
	if len(p.uncallable) == 0 {
		return
	}
	var targets []*pin.Target
	for _, u := range p.units {
		targets = append(targets, p.searchOf(u).Target)
	}
	for _, s := range p.uncallable {
		pin.Adopt(targets, s.entry.Name, p.bordersWithGaps(s))
	}
}

func (a *packageAudit) bordersWithGaps(s *subject) []*border.Site {
	return slices.DeleteFunc(slices.Clone(s.borders), func(site *border.Site) bool { return !slices.ContainsFunc(site.Shifts(), a.isGap) })
}

// isGap reports whether the tests are not known to catch a shift, and its form does not make it equivalent.
func (a *packageAudit) isGap(shift border.Mutant) bool {
	return a.measured.Sites[shift.Site].Trials[shift].Verdict != suite.Caught && !a.byForm[shift]
}
