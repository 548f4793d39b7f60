// Package check finds the inputs that make code panic, break an ensure or overflow.
//
// The interpreter makes a decision at every operation that can fail, so exploring a
// function already asks the solver for each failure. What is left to decide is which
// failures are the code's fault. This package starts only from the functions that
// other packages can call, and package pin excuses the inputs that no caller gives.
package check

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Options says what to look for.
type Options struct {
	// Overflow also reports integer arithmetic that wraps round.
	Overflow bool
}

// Run checks the packages. An error means that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Check, error) {
	packages, count := s.Packages, 0
	choices, targets, findings := make([]choice, len(packages)), make([][]*pin.Target, len(packages)), make([][]outcome, len(packages))
	for i, pkg := range packages {
		choices[i] = newChoice(s, pkg)
		targets[i] = choices[i].targets()
		findings[i], count = make([]outcome, len(targets[i])), count+len(targets[i])
	}
	s.Progress.Start(count)
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) error {
		if s.Blind {
			if err := pin.SampleStates(ctx, s, packages[i], targets[i]); err != nil {
				return err
			}
		}
		return pin.Each(ctx, s, packages[i], targets[i], func(at int, j *pin.Job) {
			if found := j.Faults.Check(opts.Overflow); j.Err() == nil {
				found = choices[i].wanted(j.Target, found)
				all := len(found)
				found = j.Faults.Unaccepted(found)
				findings[i][at] = outcome{found, j.Executor.Dropped(), all - len(found), j.Explorer.Picture(nil)}
			}
		})
	}); err != nil {
		return nil, err
	}
	result := report.NewCheck()
	for i, c := range choices {
		c.dropRepeats(targets[i], findings[i])
		for at, t := range targets[i] {
			result.Functions = append(result.Functions, c.reports(t, findings[i][at])...)
			result.Accepted += findings[i][at].accepted
		}
	}
	return result, nil
}

// outcome is what was found for one target.
type outcome struct {
	findings          []pin.Finding
	dropped, accepted int
	picture           *report.Picture
}

// isOwn reports whether a finding is under a function that was asked for.
func (c choice) isOwn(t *pin.Target, f pin.Finding) bool {
	return slices.ContainsFunc(t.Unit.Members(), func(fn *load.Func) bool { return fn.Name == f.Member && c.isChecked(t.Unit, fn) })
}

// wanted keeps the findings that are under a function that was asked for, or inside one.
func (c choice) wanted(t *pin.Target, findings []pin.Finding) []pin.Finding {
	return slices.DeleteFunc(findings, func(f pin.Finding) bool { return !c.isOwn(t, f) && !c.singled[f.Within] })
}

// dropRepeats leaves to a caller that was not asked for only the findings that no other function shows.
func (c choice) dropRepeats(targets []*pin.Target, outcomes []outcome) {
	shown := map[[2]string]bool{}
	for _, own := range []bool{true, false} {
		for at, t := range targets {
			outcomes[at].findings = slices.DeleteFunc(outcomes[at].findings, func(f pin.Finding) bool {
				if c.isOwn(t, f) != own {
					return false
				}
				key := [2]string{f.Position, f.Kind}
				repeated := shown[key] && !own
				shown[key] = true
				return repeated
			})
		}
	}
}

func (c choice) reports(t *pin.Target, o outcome) (reports []report.Checked) {
	for _, fn := range t.Unit.Members() {
		r := report.Checked{Entry: c.Entry(c.pkg, fn), Findings: []report.Finding{}}
		r.Picture = o.picture
		if r.Stop(t.Entry.Status, t.Entry.Reason); r.Status == report.Skipped {
			r.Hint = t.Entry.Hint
		}
		if why, hint := t.WhyUnpinned(r.Name); why != t.Entry.Reason {
			r.Reason, r.Hint = why, hint
		}
		for _, finding := range o.findings {
			if finding.Member == fn.Name {
				r.Findings = append(r.Findings, finding.Finding)
			}
		}
		if c.isChecked(t.Unit, fn) || len(r.Findings) > 0 || r.Status == report.Error {
			reports = append(reports, r)
		}
	}
	if len(reports) > 0 {
		reports[0].Dropped = o.dropped
	}
	return reports
}
