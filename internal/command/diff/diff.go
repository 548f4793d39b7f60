// Package diff says, for each function that a change can reach, whether it behaves as it did.
//
// Package impact finds those functions and package compare judges one of them. This package
// decides in which order, and by what. A function that the change reaches only through others
// waits for their verdicts, and is the same without a run if they all are. The methods of a type
// with state are first compared on every state. Where that proves nothing, the type is compared
// through sequences of calls, since only those show which states can occur.
//
// An exported variable is compared as a function that reads it. Constants and types are judged
// from their declarations, and what this build does not compile is only mentioned.
package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/command/batch"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Options says what to compare, and what to do about it.
type Options struct {
	Base impact.Base
	// Plan is nil where Reference names the function to compare with.
	Plan      *impact.Plan
	Reference string
	// ByHunk also judges each hunk alone, and Write saves the witnesses as tests.
	ByHunk, Write bool
}

// Blank returns the result for no package.
func (o Options) Blank() *report.Diff {
	return &report.Diff{Schema: report.Schema, Base: cmp.Or(o.Reference, o.Base.Dir, o.Base.Revision), Reference: o.Reference != "", Functions: []report.Compared{}}
}

// session is one run of the command.
type session struct {
	*scope.Scope
	Options
	// old is the scope of the old version, and nil if that has none of the packages.
	old    *scope.Scope
	change *impact.Change

	subjects []*subject
	groups   []*group
	// unasked counts what the user's choice of functions and files passes over.
	unasked int
}

// Run compares the packages of a scope with their old version, or with a reference. It adds the
// verdicts of each package to the results, and returns the rest of what it finds.
func Run(ctx context.Context, s *scope.Scope, opts Options, results *batch.Results) (*report.Diff, error) {
	r := &session{Scope: s, Options: opts}
	result := opts.Blank()
	var err error
	if opts.Plan == nil {
		err = r.pickByReference()
	} else {
		err = r.pickByChange(ctx)
	}
	if err != nil {
		return nil, err
	}
	if s.Func != nil && len(r.subjects) == 0 {
		s.Progress.Warn("no function to compare matches --func " + s.Func.String())
	}
	r.keepToShard()
	s.Progress.Start(len(r.groups))
	parts := r.divide()
	r.announce(parts, results)
	if err := r.judgeAll(ctx, parts, func(p *part) error { return r.deliver(p, results) }); err != nil {
		return nil, err
	}
	result.Unasked = r.unasked
	if opts.ByHunk {
		if result.Hunks, err = r.judgeHunks(ctx); err != nil {
			return nil, err
		}
		result.Hunks = slices.DeleteFunc(result.Hunks, func(h report.HunkVerdict) bool { return !r.InShard(h.Package) })
	}
	if opts.Write {
		if result.Files, err = r.write(ctx); err != nil {
			// A run that was stopped here still tells of the files that it wrote.
			return nil, cmp.Or(results.Add(func() (report.Analysis, error) { return result, nil }), err)
		}
	}
	return result, nil
}

// announce says what there is to judge, in case the run ends first.
func (r *session) announce(parts map[string]*part, results *batch.Results) {
	todo := map[string]func() []report.Unstarted{}
	for path, p := range parts {
		var functions []report.Unstarted
		for _, sub := range p.subjects {
			functions = append(functions, report.Unstarted{Entry: sub.Entry, Kind: sub.Kind})
		}
		if r.InShard(path) {
			todo[path] = func() []report.Unstarted { return functions }
		}
	}
	results.ExpectOnly(todo)
}

func (r *session) deliver(p *part, results *batch.Results) error {
	if !r.InShard(p.path) {
		return nil
	}
	result := r.Blank()
	for _, sub := range p.subjects {
		// A file that the change reaches only through what is the same is not worth a mention.
		if sub.Kind != report.FileEntry || sub.Verdict != report.Same {
			result.Functions = append(result.Functions, sub.Compared)
		}
	}
	return results.Add(func() (report.Analysis, error) { return result, nil }, p.path)
}

// load returns the scope of the version that an overlay makes of some packages.
func (r *session) load(ctx context.Context, overlay load.Overlay) (*scope.Scope, error) {
	comparison := &load.Comparison{Overlay: overlay, Unshared: r.Plan.Unshared}
	cfg := load.Config{Dir: r.Dir, Patterns: r.Plan.Old, Tags: r.Tags, StandIns: interp.StandIns, Scratch: r.Scratch, Comparison: comparison}
	prog, err := load.Packages(ctx, cfg)
	if err != nil && slices.ContainsFunc(r.Prog.Packages, func(pkg *load.Package) bool { return len(pkg.Helpers) > 0 }) {
		comparison.NoHelpers = true
		prog, err = load.Packages(ctx, cfg)
	}
	if err != nil {
		return nil, err
	}
	return &scope.Scope{Options: r.Scope.Options, Prog: prog, Scratch: r.Scratch, Cores: r.Cores}, nil
}
