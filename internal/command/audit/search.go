package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/suite"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// findings are what the engine says of one function and the borders that it adopted.
type findings struct {
	equivalent []border.Mutant
	missing    map[border.Mutant]*report.Call
	unentered  []report.Path
	errors     map[border.ID]*partition.ShiftError
	test       *testfile.Test
}

// search asks the engine about the gaps, and returns the tests that close them.
func (a *packageAudit) search(ctx context.Context) (tests []*testfile.Test, err error) {
	targets := a.pickTargets()
	for range len(a.subjects) - min(len(targets), len(a.subjects)) {
		a.Progress.Done()
	}
	found := make([]findings, len(targets))
	if err := pin.Each(ctx, a.Scope, a.pkg, targets, func(i int, j *pin.Job) {
		if f := a.examine(j); j.Err() == nil {
			found[i] = f
		}
	}); err != nil {
		return nil, err
	}
	for i, t := range targets {
		if t.Entry.IsUnfinished() {
			found[i] = findings{}
		}
		for _, s := range a.subjects {
			s.learn(t, found[i])
		}
		if found[i].test != nil {
			tests = append(tests, found[i].test)
		}
	}
	return tests, nil
}

// pickTargets returns the functions worth exploring, and settles the status of the rest.
func (a *packageAudit) pickTargets() (targets []*pin.Target) {
	var uncallable []*subject
	for _, s := range a.subjects {
		if s.fn == nil {
			s.entry.Stop(report.Partial, reason.OnlyAtStart)
			continue
		}
		t := pin.NewTarget(a.Scope, a.pkg, unit.Table(a.Prog, a.pkg, s.fn))
		for _, shift := range pin.Clamps(a.Scope, a.pkg, s.fn) {
			s.equivalent[shift] = true
		}
		hasGaps := len(a.gaps(s.borders)) > 0
		switch {
		case a.Quick:
			s.entry.Stop(report.Partial, reason.Quick)
		case !t.Runnable():
			if s.entry.Stop(report.Partial, t.Entry.Reason); hasGaps {
				uncallable = append(uncallable, s)
			}
		case hasGaps || a.Pictures || t.HasRoutes() || len(a.measured.Calls(t.Name)) > 0:
			t.Sites, targets = s.borders, append(targets, t)
		default:
			s.entry.Stop(report.Partial, reason.NoGap)
		}
	}
	return a.addCallers(targets, uncallable)
}

// addCallers gives the gaps of functions that cannot be called to their callers.
func (a *packageAudit) addCallers(targets []*pin.Target, uncallable []*subject) []*pin.Target {
	if len(uncallable) == 0 {
		return targets
	}
	chosen := len(targets)
	for _, fn := range a.pkg.Funcs {
		if !slices.ContainsFunc(targets[:chosen], func(t *pin.Target) bool { return t.Func == fn }) {
			targets = append(targets, pin.NewTarget(a.Scope, a.pkg, unit.Table(a.Prog, a.pkg, fn)))
		}
	}
	for _, s := range uncallable {
		pin.Adopt(targets, s.entry.Name, s.borders)
	}
	return slices.DeleteFunc(targets, func(t *pin.Target) bool { return len(t.Sites) == 0 })
}

// gaps returns the shifts that the tests are not known to catch.
func (a *packageAudit) gaps(borders []*border.Site) (shifts []border.Mutant) {
	for _, site := range borders {
		for _, shift := range site.Shifts() {
			if a.measured.Sites[site.ID].Trials[shift].Verdict != suite.Caught {
				shifts = append(shifts, shift)
			}
		}
	}
	return shifts
}

func (a *packageAudit) examine(j *pin.Job) findings {
	f, gaps := findings{missing: map[border.Mutant]*report.Call{}}, a.gaps(j.Sites)
	j.Explore(gaps)
	if len(gaps) > 0 {
		rows := j.Chooser.Catchers()
		for _, shift := range gaps {
			if r := pin.Catcher(rows, shift); r != nil {
				f.missing[shift] = j.Executor.Call(r.Case)
			} else if j.Explorer.Equivalent(shift) {
				f.equivalent = append(f.equivalent, shift)
			}
		}
		if len(rows) > 0 {
			f.test = j.Test(rows)
		}
	}
	if f.errors = a.shiftErrors(j); !j.HasRoutes() {
		return f
	}
	for _, route := range j.Explorer.Routes() {
		if entered, known := a.measured.Entered(j.Name, route.Sides); known && !entered {
			f.unentered = append(f.unentered, report.Path{Domain: a.domain(route.Sides), Call: *j.Executor.Call(j.Explorer.Example(route))})
		}
	}
	return f
}

func (a *packageAudit) domain(sides []border.Side) string {
	conditions := make([]string, len(sides))
	for i, side := range sides {
		conditions[i] = a.pkg.Sites.Sites[side.Site].Holding(side.Holds)
	}
	return strings.Join(conditions, " && ")
}

// learn takes what a target's findings say of the subject. A proof holds only for
// the target's own calls, so it counts only where that is the subject.
func (s *subject) learn(t *pin.Target, f findings) {
	for _, site := range s.borders {
		for _, shift := range site.Shifts() {
			if f.missing[shift] != nil {
				s.missing[shift] = f.missing[shift]
			}
		}
	}
	if t.Func != s.fn {
		return
	}
	s.entry, s.errors, s.unentered = t.Entry, f.errors, append(s.unentered, f.unentered...)
	for _, shift := range f.equivalent {
		s.equivalent[shift] = true
	}
}
