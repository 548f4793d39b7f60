// Package diff says, for each function that a change can reach, whether it behaves as it did.
//
// Package change finds those functions and package compare judges one of them. This package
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
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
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

// subject is a function, or another thing that has changed, to report on.
type subject struct {
	report.Compared
	key impact.Key
	// funcs are by change.Side.
	funcs [2]*load.Func
	// absolute says that it is the same for every input and state, so that callers may rely on that.
	absolute bool
	// doubted says that no proof is enough for it.
	doubted bool
}

// group is subjects that are judged together: one function, or members of a story.
type group struct {
	arena    *arena
	subjects []*subject
	// told is the story that they are members of, if any.
	told *load.Story
	// findings are those that show a difference.
	findings []*finding
}

// Run compares the packages of a scope with their old version, or with a reference.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Diff, error) {
	r := &session{Scope: s, Options: opts}
	result := &report.Diff{Schema: report.Schema, Base: cmp.Or(opts.Reference, opts.Base.Dir, opts.Base.Revision), Reference: opts.Plan == nil, Functions: []report.Compared{}}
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
	if err := r.judgeAll(ctx); err != nil {
		return nil, err
	}
	r.dropUntouched()
	result.Unasked = r.unasked
	for _, sub := range r.subjects {
		sub.showVariable()
		r.followMethods(sub)
		result.Functions = append(result.Functions, sub.Compared)
	}
	if opts.ByHunk {
		if result.Hunks, err = r.judgeHunks(ctx); err != nil {
			return nil, err
		}
	}
	if r.dropOthers(result); opts.Write {
		result.Files, err = r.write(ctx)
	}
	return result, err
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
		return nil, errors.New(strings.ReplaceAll(err.Error(), r.Dir+string(filepath.Separator), ""))
	}
	return &scope.Scope{Options: r.Scope.Options, Prog: prog, Scratch: r.Scratch, Cores: r.Cores}, nil
}

// judgeAll takes first the groups that have a change of their own, and then their callers.
func (r *session) judgeAll(ctx context.Context) error {
	var first, callers []*group
	for _, g := range r.groups {
		defer g.arena.close()
		if r.change != nil && !slices.ContainsFunc(g.subjects, r.needsRun) {
			callers = append(callers, g)
		} else {
			first = append(first, g)
		}
	}
	for _, wave := range [][]*group{first, callers} {
		r.inherit()
		var running sync.WaitGroup
		for _, g := range wave {
			r.Cores <- struct{}{}
			running.Go(func() {
				defer func() { <-r.Cores }()
				if ctx.Err() == nil {
					r.judge(ctx, g)
					for _, sub := range g.subjects {
						r.qualify(sub)
					}
				}
				r.Progress.Done()
			})
		}
		running.Wait()
	}
	r.inherit()
	return ctx.Err()
}

// needsRun reports whether a subject could differ even if every other function were the same.
func (r *session) needsRun(sub *subject) bool {
	_, only := r.change.RestsOn(sub.key, func(key impact.Key) bool {
		return r.change.Edits(key) && slices.ContainsFunc(r.subjects, func(other *subject) bool { return other.key == key })
	})
	return !only
}

// inherit settles the subjects that the change reaches only through functions that are the same.
func (r *session) inherit() {
	absolute := map[impact.Key]bool{}
	for _, sub := range r.subjects {
		absolute[sub.key] = sub.absolute
	}
	for _, sub := range r.subjects {
		if r.change == nil || sub.key == (impact.Key{}) || sub.absolute || sub.doubted || sub.Signature != nil || sub.Kind == report.ConstantEntry || sub.Kind == report.TypeEntry || !slices.Contains([]report.Likeness{"", report.Unproved, report.Same}, sub.Verdict) {
			continue
		}
		on, only := r.change.RestsOn(sub.key, func(key impact.Key) bool { return absolute[key] })
		if !only {
			continue
		}
		proof := "only local names have changed"
		if len(on) > 0 {
			var names []string
			for _, key := range on {
				names = append(names, key.Name)
			}
			proof = "the change reaches it only through " + strings.Join(names, ", ")
		}
		sub.same(proof, nil)
		sub.absolute, sub.LeftOut = true, false
		r.qualify(sub)
	}
}

func (sub *subject) same(proof string, bounds []string) {
	sub.Verdict, sub.Proof, sub.Bounds, sub.Tried, sub.Suspect = report.Same, proof, bounds, nil, nil
	sub.Status, sub.Reason, sub.Hint = report.Complete, reason.None, ""
}

func (sub *subject) unknown(status report.Status, why reason.Reason) {
	sub.Verdict = report.Unproved
	sub.Stop(status, why)
}
