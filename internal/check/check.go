// Package check finds the inputs that make code panic, break an ensure or overflow.
//
// The interpreter makes a decision at every operation that can fail, so exploring a
// function already asks the solver for each failure. What is left to decide is which
// failures are the code's fault. This package starts only from the functions that
// other packages can call, and package pin excuses the inputs that no caller gives.
package check

import (
	"context"
	"go/token"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/scope"
	"github.com/fencepost-go/fencepost/internal/story"
)

// Options says what to look for.
type Options struct {
	// Overflow also reports integer arithmetic that wraps round.
	Overflow bool
}

// Run checks the packages. An error means that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Check, error) {
	packages, count := s.Packages, 0
	targets, findings := make([][]*pin.Target, len(packages)), make([][]outcome, len(packages))
	for i, pkg := range packages {
		for _, unit := range s.Units(pkg, func(told *program.Func) bool { return isTold(s, told) }) {
			if slices.ContainsFunc(scope.Parts(unit), func(fn *program.Func) bool { return isChecked(s, pkg, unit, fn) }) {
				targets[i] = append(targets[i], pin.NewEnsuredTarget(s, pkg, unit))
			}
		}
		findings[i], count = make([]outcome, len(targets[i])), count+len(targets[i])
	}
	s.Progress.Start(count)
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) error {
		if s.Blind {
			if err := pin.Contrast(ctx, s, packages[i], targets[i]); err != nil {
				return err
			}
		}
		return pin.Each(ctx, s, packages[i], targets[i], func(at int, j *pin.Job) {
			if found := j.Check(opts.Overflow); j.Err() == nil {
				all := len(found)
				found = j.Unaccepted(found)
				findings[i][at] = outcome{found, j.Dropped(), all - len(found), j.Picture(nil)}
			}
		})
	}); err != nil {
		return nil, err
	}
	result := report.NewCheck()
	for i, pkg := range packages {
		for at, t := range targets[i] {
			result.Functions = append(result.Functions, findings[i][at].reports(s, pkg, t)...)
			result.Accepted += findings[i][at].accepted
		}
	}
	return result, nil
}

// isTold reports whether to check a story. No finding can follow a call of a stub, so a
// function is better given callbacks that are plain values.
func isTold(s *scope.Scope, told *program.Func) bool {
	return !s.Blind && told.Cast.Purpose() != story.ForCallbacks
}

// outcome is what was found for one target.
type outcome struct {
	findings          []pin.Finding
	dropped, accepted int
	picture           *report.Picture
}

func (o outcome) reports(s *scope.Scope, pkg *program.Package, t *pin.Target) (reports []report.Checked) {
	for _, fn := range scope.Parts(t.Func) {
		r := report.Checked{Entry: s.Entry(pkg, fn), Findings: []report.Finding{}}
		r.Picture = o.picture
		if r.Stop(t.Entry.Status, t.Entry.Reason); r.Status == report.Skipped {
			r.Hint = t.Entry.Hint
		}
		for _, finding := range o.findings {
			if finding.Member == fn.Name {
				r.Findings = append(r.Findings, finding.Finding)
			}
		}
		if isChecked(s, pkg, t.Func, fn) {
			reports = append(reports, r)
		}
	}
	reports[0].Dropped = o.dropped
	return reports
}

// isChecked reports whether one part of a unit was asked for.
func isChecked(s *scope.Scope, pkg *program.Package, unit, fn *program.Func) bool {
	if s.Func != nil {
		return s.Covers(fn.Name, unit.File) && !fn.Ignored || s.Covers(unit.Name, unit.File)
	}
	// A constructor can hand out a value of a type that is not exported.
	handedOut := unit.Cast != nil && fn.Decl.Name.IsExported()
	return s.Covers(fn.Name, unit.File) && (handedOut || isEntry(pkg, fn))
}

// isEntry reports whether a function must cope with any input. One that is not
// exported may rely on its callers, unless it promises something with an ensure.
func isEntry(pkg *program.Package, fn *program.Func) bool {
	receiver, method, isMethod := strings.Cut(fn.Name, ".")
	return pkg.Name == "main" || len(fn.Ensures) > 0 || token.IsExported(receiver) && (!isMethod || token.IsExported(method))
}
