package batch

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// Results gathers what a run finds, so that it can be shown before the run is over, and even
// if the work never returns.
type Results struct {
	cutoff *scope.Cutoff
	show   func(report.Analysis)

	mu sync.Mutex
	// whole is the result for no package, until Close.
	whole    report.Analysis
	packages map[string]*packageResult
	// unshown holds the import paths still to be shown, in order.
	unshown []string
	// rest belongs to no one package.
	rest     []report.Analysis
	isClosed bool
}

type packageResult struct {
	isDone bool
	// own is nil if the package's result is among the rest.
	own report.Analysis
	// functions lists what there is to do, once the package is loaded.
	functions func() []report.Unstarted
}

// NewResults starts from the result for no package. Show is given that of each package as soon
// as those before it by import path are done, so what it sees does not depend on timing.
func NewResults(blank report.Analysis, cutoff *scope.Cutoff, show func(report.Analysis)) *Results {
	return &Results{cutoff: cutoff, show: show, whole: blank, packages: map[string]*packageResult{}}
}

// Expect announces a package. It must come before the result of any that follows it.
func (r *Results) Expect(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.expect(path)
}

func (r *Results) expect(path string) *packageResult {
	if r.packages[path] == nil {
		at, _ := slices.BinarySearch(r.unshown, path)
		r.packages[path], r.unshown = &packageResult{}, slices.Insert(r.unshown, at, path)
	}
	return r.packages[path]
}

// ExpectOnly says which packages are left to do, each with what lists its functions.
func (r *Results) ExpectOnly(todo map[string]func() []report.Unstarted) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for path, functions := range todo {
		r.expect(path).functions = functions
	}
	maps.DeleteFunc(r.packages, func(path string, p *packageResult) bool { return !p.isDone && todo[path] == nil })
	r.unshown = slices.DeleteFunc(r.unshown, func(path string) bool { return r.packages[path] == nil })
	r.showReady()
}

// Add takes the result of some packages, or of none. Deliver may write files: it is never
// called after Close, which waits for it, so the result tells of every file that was changed.
func (r *Results) Add(deliver func() (report.Analysis, error), paths ...string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isClosed {
		return context.Canceled
	}
	result, err := deliver()
	if err != nil {
		return err
	}
	for _, path := range paths {
		// The list of its functions would hold on to all that is loaded.
		r.packages[path].isDone, r.packages[path].functions = true, nil
	}
	if len(paths) != 1 {
		r.rest = append(r.rest, result)
		return nil
	}
	r.packages[paths[0]].own = result
	if err := report.Join(result); err != nil {
		return err
	}
	r.showReady()
	return nil
}

// Omit records that some packages are not done.
func (r *Results) Omit(packages []report.NotDone) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.isClosed {
		r.whole.Made().NotDone = append(r.whole.Made().NotDone, packages...)
	}
}

// Omitted returns what Omit has been given.
func (r *Results) Omitted() []report.NotDone {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.whole.Made().NotDone)
}

// showReady leaves a lone package to be shown as the whole.
func (r *Results) showReady() {
	for !r.isClosed && len(r.packages) > 1 && len(r.unshown) > 0 && r.packages[r.unshown[0]].own != nil {
		r.show(r.packages[r.unshown[0]].own)
		r.unshown = r.unshown[1:]
	}
}

// Count says how many packages are done, and how many there are, if that is known yet.
func (r *Results) Count() (done, all int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.packages) - len(r.pending()), len(r.packages)
}

// left returns the packages that are not done.
func (r *Results) left() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.pending()
}

func (r *Results) pending() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.packages)), func(path string) bool { return r.packages[path].isDone })
}

func (r *Results) parts() (parts []report.Analysis) {
	for _, path := range slices.Sorted(maps.Keys(r.packages)) {
		if own := r.packages[path].own; own != nil {
			parts = append(parts, own)
		}
	}
	return append(parts, r.rest...)
}

// IsWhole reports whether every function of every package is done.
func (r *Results) IsWhole() bool {
	done, all := r.Count()
	return done == all && len(r.cutoff.Unfinished()) == 0
}

// Close joins the results. Returned says that the work came to its end, cut off or not.
func (r *Results) Close(returned bool) (report.Analysis, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isClosed = true
	why, unfinished := r.cutoff.Why(), append(r.pending(), r.cutoff.Unfinished()...)
	if err := report.Join(r.whole, r.parts()...); err != nil || why == reason.None || returned && len(unfinished) == 0 {
		return r.whole, err
	}
	var unstarted []report.Unstarted
	for _, path := range r.pending() {
		if functions := r.packages[path].functions; functions != nil {
			unstarted = append(unstarted, functions()...)
		}
	}
	report.CutShort(r.whole, why, unfinished, unstarted)
	return r.whole, nil
}
