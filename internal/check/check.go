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
	"strings"

	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/scope"
)

// Options says what to look for.
type Options struct {
	// Overflow also reports integer arithmetic that wraps round.
	Overflow bool
}

// Run checks the packages. An error means that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Check, error) {
	packages := s.Prog.Packages
	targets, checked, count := make([][]*pin.Target, len(packages)), make([][]report.Checked, len(packages)), 0
	for i, pkg := range packages {
		for _, fn := range pkg.Funcs {
			if s.Covers(fn.Name, fn.File) && (s.Func != nil || isEntry(pkg, fn)) {
				targets[i] = append(targets[i], pin.NewEnsuredTarget(s, pkg, fn))
				checked[i] = append(checked[i], report.Checked{Findings: []report.Finding{}})
				count++
			}
		}
	}
	s.Progress.Start(count)
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) error {
		return pin.Each(ctx, s, packages[i], targets[i], func(at int, j *pin.Job) {
			if findings := j.Check(opts.Overflow); j.Err() == nil {
				checked[i][at].Findings, checked[i][at].Dropped = findings, j.Dropped()
			}
		})
	}); err != nil {
		return nil, err
	}
	result := &report.Check{Schema: report.Schema, Functions: []report.Checked{}}
	for i := range packages {
		for at, f := range checked[i] {
			f.Entry = targets[i][at].Entry
			result.Functions = append(result.Functions, f)
		}
	}
	return result, nil
}

// isEntry reports whether a function must cope with any input. One that is not
// exported may rely on its callers, unless it promises something with an ensure.
func isEntry(pkg *program.Package, fn *program.Func) bool {
	receiver, method, isMethod := strings.Cut(fn.Name, ".")
	return pkg.Name == "main" || len(fn.Ensures) > 0 || token.IsExported(receiver) && (!isMethod || token.IsExported(method))
}
