// Package batch divides a command's work by package, and does only what it must.
//
// It first lists the packages, which compiles nothing. Those of other shards are dropped,
// and so are those whose result is in the cache. Only the rest are loaded, with the few
// that bear on them, and in waves if they are many. Each is stored as soon as it is done, so a run
// that is killed loses little. [Results] shows them as they come, and joins them just as
// "fencepost merge" joins shards.
//
// A package that cannot be loaded is left out with those that import it, and the rest go on.
//
// An edit to a body need not cost the packages that import it. Each entry lists the functions that
// its work ran. If none of those has changed, and the edited package has kept the face that it shows
// to planning, the entry is a precedent that still holds. Within a package that is loaded, a task
// may keep its findings for each function in the context's [cache.Parts].
package batch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// Options says how to run a command.
type Options struct {
	scope.Options
	Cache cache.Settings
	// Flags spells out the command and each flag that can bear on its findings.
	Flags string
	// Verbose says how much came from the cache.
	Verbose bool
	Results *Results
}

// Task is a command whose findings for a package are a T, which has a JSON form.
type Task[T any] struct {
	// Work analyses the package of a scope, and changes no file.
	Work func(ctx context.Context, s *scope.Scope) (*T, error)
	// Deliver acts on findings, fresh or cached, and leaves them as they are.
	Deliver func(findings *T, warn func(string)) (report.Analysis, error)
	// Next, which is optional, returns what Work would find after Deliver has changed the
	// generated tests, or nil if that is not known.
	Next func(findings *T) *T
	// Suits, which is optional, reports whether cached findings are those for this run's flags.
	Suits func(findings *T) bool
	// RanMore, which is optional, reports whether findings rest on runs that the reach.Log was not told of.
	RanMore func(findings *T) bool
	// IsLinked, which is optional, picks by their folders the packages whose results depend on
	// each other's. They are given to Work in one scope, and are not cached.
	IsLinked func(dir string) bool
	// Tests is set if Work runs the user's own tests.
	Tests *Tests
}

// entry is what is cached.
type entry[T any] struct {
	Findings *T
	// Matched says that --func names something in the package.
	Matched bool
	// Read and Ran are the files and variables that the work read, and the functions that it ran.
	Read     *cache.Observed
	Ran      *reach.Set
	Warnings []string
}

// Together does the work on all of this shard's packages at once, with no cache. The work
// returns whatever it has not added to the Results itself.
func Together(ctx context.Context, opts Options, work func(context.Context, *scope.Scope) (report.Analysis, error)) error {
	var l *listing
	// A comparison has been narrowed already, and needs all that is left.
	if opts.Shards > 1 && opts.Comparison == nil {
		if l = list(ctx, opts.Options); l != nil && len(l.mine()) == 0 {
			return nil
		}
	}
	s, err := open(ctx, opts, l)
	if err != nil {
		return err
	}
	defer s.Close()
	opts.checkMatch(slices.ContainsFunc(s.Prog.Packages, s.NamesAny))
	result, err := work(ctx, s)
	if err != nil {
		return err
	}
	return opts.Results.Add(func() (report.Analysis, error) { return result, nil }, opts.Results.left()...)
}

func pathsOf(packages []*load.Package) (paths []string) {
	for _, pkg := range packages {
		paths = append(paths, pkg.Path)
	}
	return paths
}

// open loads this shard's packages, or all if they could not be listed, and announces them.
func open(ctx context.Context, opts Options, l *listing) (s *scope.Scope, err error) {
	if l == nil {
		s, err = scope.Open(ctx, opts.Options)
	} else {
		s, err = l.open(ctx, l.mine())
	}
	if err != nil {
		return nil, err
	}
	announce(opts, s)
	return s, nil
}

// announce says that a scope's packages are left to do, and some that are not loaded yet.
func announce(opts Options, s *scope.Scope, later ...*packages.Package) {
	todo := map[string]func() []report.Unstarted{}
	for _, pkg := range later {
		todo[pkg.PkgPath] = func() []report.Unstarted { return nil }
	}
	for _, pkg := range s.Packages {
		todo[pkg.Path] = func() []report.Unstarted { return unstarted(s, pkg) }
	}
	opts.Results.ExpectOnly(todo)
	if opts.Hurried {
		sortByPromise(s)
	}
}

func (opts Options) checkMatch(matched bool) {
	if !matched && opts.Func != nil && opts.Base == "" && opts.Comparison == nil && opts.Shards == 1 && len(opts.Results.Omitted()) == 0 {
		opts.Progress.Warn("no function matches --func " + opts.Func.String())
	}
}

// run is one run of a Task.
type run[T any] struct {
	Task[T]
	Options
	cached  *resultCache
	matched atomic.Bool
}

// Each does a task on each of this shard's packages.
func Each[T any](ctx context.Context, opts Options, task Task[T]) error {
	l, cached := prepare(ctx, opts.Options, opts.Cache, opts.Flags)
	defer cached.close()
	cached.listTests(ctx, task.Tests)
	if l == nil && opts.mayHaveWaves() {
		l = list(ctx, opts.Options)
	}
	r := &run[T]{Task: task, Options: opts, cached: cached}
	var unknown []*packages.Package
	var s *scope.Scope
	var err error
	if l != nil {
		if unknown, s, err = r.useCache(ctx, l); err != nil {
			return err
		}
	}
	switch {
	case s != nil:
		err = r.finish(ctx, s, 0)
	case l == nil:
		if s, err = open(ctx, opts, nil); err == nil {
			err = r.finish(ctx, s, 0)
		}
	case len(unknown) > 0:
		err = r.inWaves(ctx, l, unknown)
	default:
		cached.storePrecedents(ctx, nil)
	}
	if err != nil {
		return err
	}
	if opts.Results.IsWhole() {
		opts.checkMatch(r.matched.Load())
	}
	return nil
}

// finish does a scope's packages, and closes it. Others counts those of the other waves.
func (r *run[T]) finish(ctx context.Context, s *scope.Scope, others int) error {
	defer s.Close()
	if err := r.analyse(ctx, s, others); err != nil {
		return err
	}
	r.cached.storeUses(s)
	r.cached.storePrecedents(ctx, s)
	return nil
}

// useCache delivers what the cache holds, and returns the other packages. They may be loaded already.
func (r *run[T]) useCache(ctx context.Context, l *listing) (unknown []*packages.Package, s *scope.Scope, err error) {
	mine := l.mine()
	for _, pkg := range mine {
		r.Results.Expect(pkg.PkgPath)
	}
	// Delivering writes files, which the lookups must not see.
	entries := map[*packages.Package]*entry[T]{}
	for _, pkg := range mine {
		if e := lookUp[T](r.cached, pkg); e != nil && r.accepts(pkg, e) {
			entries[pkg], l.sound[pkg] = e, true
			r.cached.restore(r.cached.before[pkg.PkgPath], e.Ran)
		} else {
			unknown = append(unknown, pkg)
		}
	}
	for _, pkg := range mine {
		if e := entries[pkg]; e != nil {
			for _, message := range e.Warnings {
				r.Progress.Warn(message)
			}
			if err := r.deliver(e, true, pkg.PkgPath); err != nil {
				return nil, nil, err
			}
		}
	}
	if unknown, s, err = r.spare(ctx, unknown); s != nil {
		announce(r.Options, s)
	}
	if err == nil && r.cached != nil && r.Verbose {
		r.Progress.Warn(fmt.Sprintf("packages found in the cache: %d of %d", len(mine)-len(unknown), len(mine)))
	}
	return unknown, s, err
}

// accepts reports whether the run can use a package's cached entry.
func (r *run[T]) accepts(pkg *packages.Package, e *entry[T]) bool {
	return (r.Suits == nil || r.Suits(e.Findings)) && !r.isLinked(pkg.Dir)
}

func (r *run[T]) isLinked(dir string) bool { return r.IsLinked != nil && r.IsLinked(dir) }

func (r *run[T]) analyse(ctx context.Context, s *scope.Scope, others int) error {
	linked := slices.DeleteFunc(slices.Clone(s.Packages), func(pkg *load.Package) bool { return !r.isLinked(pkg.Dir) })
	slices.SortFunc(linked, func(a, b *load.Package) int { return strings.Compare(a.Path, b.Path) })
	// The first of the linked packages stands for them all.
	s.Packages = slices.DeleteFunc(s.Packages, func(pkg *load.Package) bool { return slices.Index(linked, pkg) > 0 })
	s.Progress.Expect(len(s.Packages) + others)
	return s.EachPackage(ctx, func(ctx context.Context, i int) error {
		if scope.CutoffOf(ctx).Why() != reason.None {
			return nil
		}
		if slices.Contains(linked, s.Packages[i]) {
			e, err := r.work(ctx, s, linked)
			if err != nil {
				return err
			}
			return r.deliver(e, false, pathsOf(linked)...)
		}
		return r.workAndStore(ctx, s, s.Packages[i])
	})
}

// work does the task on some of a scope's packages.
func (r *run[T]) work(ctx context.Context, s *scope.Scope, some []*load.Package) (*entry[T], error) {
	part, warnings := *s, &warningLog{Progress: s.Progress}
	part.Packages, part.Progress = some, warnings
	findings, err := r.Work(ctx, &part)
	return &entry[T]{Findings: findings, Matched: slices.ContainsFunc(some, s.NamesAny), Warnings: warnings.all}, err
}

// workAndStore does the task on one package, and caches what would come out the same again.
func (r *run[T]) workAndStore(ctx context.Context, s *scope.Scope, pkg *load.Package) error {
	ctx, w := r.cached.watch(ctx, s, pkg, r.Tests != nil)
	e, err := r.work(ctx, s, []*load.Package{pkg})
	if err != nil {
		return err
	}
	if w != nil && r.Verbose {
		for _, line := range w.counts(r.Tests != nil) {
			s.Progress.Warn(line)
		}
	}
	if w != nil && w.isTransient() && r.Verbose && scope.CutoffOf(ctx).Why() == reason.None {
		s.Progress.Warn(pkg.Path + " is not cached, since another run might find otherwise")
	}
	isLasting := w != nil && !w.isTransient() && ctx.Err() == nil && (e.Warnings == nil || r.Tests != nil)
	if isLasting {
		if e.Read, err = w.whatWasRead(); err != nil && r.Verbose {
			s.Progress.Warn(fmt.Sprintf("%s is not cached, since %v", pkg.Path, err))
		}
		isLasting = err == nil && (len(pkg.Helpers) == 0 || r.cached.tests[pkg.Path] != nil)
	}
	if isLasting {
		// The log is not told what the user's tests ran.
		if ran := w.ran.Set(); ran != nil && r.Tests == nil {
			e.Ran = ran
			addShown(s, e.Ran, e.Findings)
		}
		if store(r.cached, pkg.Path, e, false) {
			w.storeParts(e.Read)
		}
	}
	return r.deliver(e, isLasting, pkg.Path)
}

// deliver acts on the entry of a package, or of those that are linked.
func (r *run[T]) deliver(e *entry[T], isLasting bool, paths ...string) error {
	if e.Matched {
		r.matched.Store(true)
	}
	err := r.Results.Add(func() (report.Analysis, error) { return r.Deliver(e.Findings, r.Progress.Warn) }, paths...)
	if err == nil && isLasting && r.Next != nil {
		if next := r.Next(e.Findings); next != nil {
			store(r.cached, paths[0], &entry[T]{Findings: next, Matched: e.Matched, Read: e.Read, Ran: e.Ran}, true)
		}
	}
	return err
}

// warningLog keeps the warnings that it passes on.
type warningLog struct {
	scope.Progress
	mu  sync.Mutex
	all []string
}

func (w *warningLog) Warn(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.all = append(w.all, message)
	w.Progress.Warn(message)
}
