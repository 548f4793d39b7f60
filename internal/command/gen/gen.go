// Package gen writes boundary tests.
//
// A package goes through three stages. Planning reads the tests that are there,
// picks the functions, and gives each border to one of them. Then, for each
// function, the old rows are replayed and package pin adds what they lack. A helper's
// borders go to an exported caller first, and its own test gets only the remainder. The new
// tests are run against the package as it really is, and only then go into a
// [Proposal], which replaces the files when it is applied.
//
// Every old test meets one of a few fates, and none is silent. It is replayed on its function,
// or on that one's successor; or its code is gone; or its rows are lost, which takes --accept.
// What a user added is merged into the new test and run there. The old file is copied unless
// all of that is known to have been carried over.
//
// The search never looks at the old rows, so a second run finds what the first
// did, sees that it is already there, and changes nothing. So once a test is written, the
// cache can answer for its function until an edit bears on that.
package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Options says what to generate.
type Options struct {
	// All includes the functions with no border of their own, as --func does.
	All  bool
	Fuzz Fuzzing
	// Accept replaces the rows whose outcomes have changed.
	Accept bool
	// Eject names the function whose test is to become the user's.
	Eject string
	// Points says how to choose rows.
	Points partition.Options
	// Thorough also judges the old tests of the functions that --base leaves out.
	Thorough bool
	*FileStates
}

// Run generates tests, and writes none but an ejected one. An error means that a file
// could not be made, or that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*Proposal, error) {
	s = withoutWaiting(s, opts.FileStates)
	proposal, err := run(ctx, s, opts, true)
	if errors.Is(err, testfile.ErrRenamed) {
		return run(ctx, s, opts, false)
	}
	return proposal, err
}

func run(ctx context.Context, s *scope.Scope, opts Options, recalls bool) (*Proposal, error) {
	var plans []*plan
	functions, named := 0, 0
	for _, pkg := range s.Packages {
		p := newPlan(s, opts, pkg)
		plans, functions = append(plans, p), functions+len(p.targets)
		named += len(slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool { return !s.NamesUnit(t.Unit) }))
	}
	if opts.Eject != "" && named != 1 {
		return nil, fmt.Errorf("--eject %s: %d functions here have that name; name one, as Func or Type.Method, and its package", opts.Eject, named)
	}
	s.Progress.Start(functions)
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) error { return plans[i].carryOut(ctx, recalls) }); err != nil {
		return unverified(ctx, plans, err)
	}
	holdFiles(plans)
	result := report.NewGen()
	proposal := &Proposal{Report: result, Final: true, Accepting: opts.Accept}
	for _, p := range plans {
		if err := p.propose(ctx); err != nil {
			return unverified(ctx, plans, err)
		}
	}
	for _, p := range plans {
		for i, edit := range p.edits {
			p.edits[i].BackUp = cmp.Or(edit.BackUp, p.whyCopied(edit.Path, p.read[edit.Path]))
		}
		if err := p.remember(cache.PartsOf(ctx)); err != nil {
			return nil, err
		}
		p.reportUntested()
		result.OldTests = append(result.OldTests, p.fates...)
		for _, t := range p.targets {
			result.Functions = append(result.Functions, p.shown(t)...)
		}
		result.Files, result.Passed = append(result.Files, p.files...), result.Passed+p.passed
		result.Stale, proposal.Edits = append(result.Stale, p.stale...), append(proposal.Edits, p.edits...)
		proposal.Final = proposal.Final && p.isFinal()
		proposal.RanStored = proposal.RanStored || p.ranStored
		proposal.KeepsStored = proposal.KeepsStored || p.ranStored && (len(p.additions) > 0 || slices.ContainsFunc(p.targets, (*target).keepsStored))
	}
	return proposal, nil
}

// isFinal reports whether the run was a plain one, which the next would only repeat.
func (p *plan) isFinal() bool {
	for _, t := range p.targets {
		// A function that loses its test may then be passed over, and a new table is then marked.
		if t.hasChanges() || t.reports[0].Dropped > 0 || !t.hasTest() && p.stored[t.Name] != nil || t.test != nil && !p.statesSampled && t.TakesState() {
			return false
		}
	}
	return len(p.blocked)+len(p.fates) == 0 && !p.staysStale && !slices.ContainsFunc(p.edits, func(e Edit) bool { return e.BackUp != "" })
}

// shown returns the reports of a target, but for the members that there is nothing to say of, or
// that were not asked for. A function that is run as it is always has one.
func (p *plan) shown(t *target) (reports []report.Generated) {
	if t.isLeftOut && !t.hasChanges() && t.Entry.Status != report.Error && !t.Entry.IsUnfinished() {
		return nil
	}
	isSilent := !slices.ContainsFunc(t.reports, func(r report.Generated) bool { return r.Rows+r.Borders.Total+len(r.Findings)+len(r.Changes) > 0 })
	if isSilent && (t.isOnlyCaller || t.remainder != nil) && t.Entry.Status != report.Error && !t.Entry.IsUnfinished() {
		return nil
	}
	for i, r := range t.reports {
		r.Stop(t.Entry.Status, t.Entry.Reason)
		if r.Borders.Unpinned > 0 || r.Status == report.Skipped {
			r.Reason, r.Hint = t.whyUnpinned(i)
		}
		named, isEmpty := p.Names(t.Name) || p.Names(r.Name), r.Rows+r.Borders.Total+len(r.Findings) == 0
		if t.Unit.Members()[i] == t.Func || len(r.Changes) > 0 || named && (!isEmpty || p.Func != nil || p.All || i == 0 && !t.hasTest()) {
			reports = append(reports, r)
		}
	}
	return reports
}

func (p *plan) carryOut(ctx context.Context, recalls bool) error {
	p.openCache(ctx, recalls)
	open := p.openTargets(ctx)
	targets := pin.Targets(open)
	// A table that was written blind keeps its marks, whatever the flag says now.
	p.statesSampled = p.Blind || slices.ContainsFunc(p.targets, func(t *target) bool { return p.stored[t.Name] != nil && t.Unit.Geometric() })
	if p.statesSampled {
		if err := pin.SampleStates(ctx, p.Scope, p.pkg, targets); err != nil {
			return err
		}
	}
	err := pin.Each(ctx, p.Scope, p.pkg, targets, func(i int, j *pin.Job) { p.settle(open[i], j) })
	for _, t := range p.targets {
		if t.Entry.IsUnfinished() {
			p.abandon(t)
		}
	}
	if err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{p.recheck, p.verify, p.merge} {
		if err := cmp.Or(step(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	for _, t := range p.targets {
		p.account(t)
	}
	return p.eject()
}
