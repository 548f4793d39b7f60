// Package suite finds which mutants a package's own tests catch.
//
// The tests are built once, through an overlay, with a probe at every site that
// tells package mapped. One recording run shows how near each test comes to each border. A mutant
// that would change no visit is missed without a run. For any
// other, the tests with such a visit run first, the cheapest leading. If they
// pass, the whole suite runs, since a mutant may show only in what one test
// leaves for the next. A slow suite makes that last run with many such mutants at
// once, and halves them if it fails.
//
// A failure is a catch only if it happens again, and the same tests pass
// unmutated under the same limits. A test that cannot be relied on is set aside,
// and what only it could notice is unknown.
//
// Nothing that is our own doing counts as a catch. A run that the sandbox refused
// something is unknown. One that was cut off is caught only if its trend shows a loop
// with no way out, and is otherwise run again with far wider limits.
//
// Each function says when it runs, so that a [History] can spare the next measurement the runs
// that entered no edited one. The recording is always made afresh.
//
// Package transient is told where a result rests on a clock, or on a test that is set aside for
// anything but a refusal.
//
// Where package sandbox can see to it, mutated code can write only in a temporary
// folder and Go's build cache, and tests that write in their own folder get a copy
// of it. On other systems it runs in a copy of the module, which keeps relative
// paths from the user's tree, but not absolute ones.
package suite

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Request says what to measure.
type Request struct {
	Package *load.Package
	// Tags is the go command's -tags.
	Tags string
	// TestFlags are flags of go test, as users write them.
	TestFlags []string
	// Mutants are those to judge.
	Mutants []border.Mutant
	// Network lets mutated code reach more than loopback.
	Network bool
	// Slack asks how far each loose border can move.
	Slack bool
	// Earlier, where set, holds runs that need not be made again, and asks for a new history.
	Earlier *History
	// Scratch is a folder to work in. Run removes what it puts there.
	Scratch string
	// Cores has room for each process that may run at once.
	Cores chan struct{}
	// Warn is told what the user should know. One Run makes one call at a time.
	Warn func(string)
}

// Result is what the tests showed.
type Result struct {
	// Sites holds each site that was reached or requested.
	Sites map[border.ID]*Site
	// Tests counts the top-level tests, examples and fuzz targets that ran.
	Tests int
	// Flaky names the tests that both passed and failed unmutated, in order.
	Flaky []string
	// History is set on request, if one could be kept. Recalled counts its runs that are from the earlier one.
	History  *History
	Recalled int

	traced map[string]border.ID
	// trees hold the paths. They lack some if a test could not run to its end.
	trees   []mapped.State
	partial bool
}

// Site is what the tests do at one site.
type Site struct {
	// Reach is over all tests. Its counts stop at some tens of thousands for each
	// test, and it has no TextX or TextY.
	Reach border.Reach
	// Trials holds its mutants that were requested.
	Trials map[border.Mutant]Trial
	// Slack is set, on request, for a reached comparison that orders numbers and
	// has a missed shift.
	Slack *Slack
}

// Verdict is what became of a mutant.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Missed
	Caught
)

// Cause is the way in which a test did not pass.
type Cause uint8

// The causes.
const (
	Failure Cause = iota + 1
	Crash
	Hang // in an endless loop or a deadlock, out of stack, or past go test's -timeout
)

// Trial is the result of one mutant.
type Trial struct {
	Verdict Verdict
	// Infected says that the mutant changes some visit.
	Infected bool
	// Test and Cause tell of a catch. Test is TestMain for code outside any test.
	Test  string
	Cause Cause
	// Reason explains an Unknown, as a clause.
	Reason reason.Reason
}

// FailingError says that the tests do not pass unmutated.
type FailingError struct {
	Package string
	// Tests are those that failed, and Output is the end of what the run printed.
	Tests  []string
	Output string
}

func (e *FailingError) Error() string {
	return fmt.Sprintf("the tests of %s must pass before they can be measured, but %s failed:\n%s",
		e.Package, strings.Join(e.Tests, ", "), e.Output)
}

// Run measures a package's tests. The error is a [*FailingError] if they do not
// pass, and holds the compiler's message if they do not build.
func Run(ctx context.Context, req Request) (*Result, error) {
	scratch, err := os.MkdirTemp(req.Scratch, "m")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	s, err := build(ctx, req, scratch)
	if err != nil {
		return nil, err
	}
	if s.binary != "" {
		if err := s.record(ctx); err != nil {
			return nil, err
		}
	}
	result := s.reached()
	if err := s.judgeAll(ctx, result); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.asideNow(), func(t *test) bool { return !t.aside.Is(reason.Refused) }) {
		transient.Note(ctx)
	}
	result.Flaky = s.flaky()
	if h := s.historian; h != nil {
		result.History, result.Recalled = &h.next, h.recalled
	}
	return result, nil
}

// Entered reports whether any call of a declared function, named Func or
// Type.Method, made exactly these decisions and then returned or panicked.
//
// The path must list every site of the function that the call passes, Conditions
// too, but none in its closures or callees. A Condition holds where its own Text
// does, whatever ! is around it. Nothing is known of a function that has a loop,
// a goto or no site.
func (r *Result) Entered(fn string, path []border.Side) (entered, known bool) {
	first, known := r.traced[fn]
	if !known {
		return false, false
	}
	for _, tree := range r.trees {
		entered, sure := tree.Entered(first, path)
		if entered {
			return true, true
		}
		known = known && sure
	}
	return false, known && !r.partial
}

// Calls returns the distinct arguments that the tests gave a function, sorted. There are none
// where they may not be all, or the function has a loop or takes more than numbers and booleans.
func (r *Result) Calls(fn string) (calls [][mapped.MaxArguments]float64) {
	first, traced := r.traced[fn]
	if !traced || r.partial {
		return nil
	}
	for _, tree := range r.trees {
		noted, all := tree.Noted(first)
		if !all {
			return nil
		}
		calls = append(calls, noted...)
	}
	slices.SortFunc(calls, func(a, b [mapped.MaxArguments]float64) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(calls)
}
