package measure

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/shift/gauge"
)

// retryTime is how long failing tests are tried again, to see if they are flaky.
const retryTime = 2 * time.Second

// recording is what the unshifted tests do.
type recording struct {
	all       sights
	whole     effort
	peakBytes int64
	trees     []gauge.Board
	// partial says that a test was seen only up to where it failed.
	partial bool
}

// record runs the tests unshifted until all that are not set aside pass.
func (s *suite) record(ctx context.Context) error {
	for {
		out, err := s.run(ctx, plan{inCopy: s.inCopy})
		if err != nil {
			return err
		}
		if out.passed() {
			return s.learnAll(ctx, out)
		}
		if err := s.diagnose(ctx, out); err != nil {
			return err
		}
	}
}

// diagnose finds why an unshifted run failed, and makes a change that may let the
// next one pass.
func (s *suite) diagnose(ctx context.Context, first *outcome) error {
	if first.cause == Hang && first.elapsed > retryTime {
		return s.failing(first)
	}
	if !s.inCopy {
		out, err := s.run(ctx, plan{inCopy: true})
		if err != nil {
			return err
		}
		if s.inCopy = out.wrote && slices.ContainsFunc(first.failed, out.cleared); s.inCopy {
			s.warn("the tests write in their own folder, so they run in a copy of it")
			return nil
		}
	}
	for range repeats(retryTime, first.elapsed) {
		if out, err := s.run(ctx, plan{inCopy: s.inCopy}); err != nil || s.excuse(first, out, isFlaky) {
			return err
		}
	}
	if out, err := s.run(ctx, plan{open: true}); err != nil || s.excuse(first, out, needsFreedom) {
		return err
	}
	plain, err := s.compile(ctx, nil)
	if err != nil {
		return err
	}
	out, err := s.run(ctx, plan{open: true, plain: plain})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(out.failed, func(t *test) bool { return t.number == 0 || s.whyAside(t) == "" }) {
		return s.failing(out)
	}
	if t := first.failed[0]; t.number == 0 || s.whyAside(t) != "" {
		return fmt.Errorf("the tests of %s pass under go test, but %s fails when confined and given probes:\n%s", s.Package.Path, t.name, first.output)
	}
	s.partial = true
	s.learnAside(first, first.failed, feelsProbes)
	return nil
}

// excuse sets aside the tests that failed in one run and passed in another, and
// reports whether there were any.
func (s *suite) excuse(failed, other *outcome, why string) bool {
	// The code outside the tests cannot be left out, so it has only one more chance.
	excused := slices.DeleteFunc(slices.Clone(failed.failed), func(t *test) bool {
		return !other.cleared(t) || s.whyAside(t) != "" || t.number == 0 && why != isFlaky
	})
	s.learnAside(other, excused, why)
	return len(excused) > 0
}

func (s *suite) failing(out *outcome) error {
	return &FailingError{Package: s.Package.Path, Tests: names(out.failed), Output: strings.TrimSpace(string(out.output))}
}

func (s *suite) learnAside(out *outcome, tests []*test, why string) {
	if len(s.learn(out, tests)) > 0 {
		// Their visits may be in any row.
		for row := range s.tests {
			s.all.add(&out.board, row)
		}
	}
	for _, t := range tests {
		s.setAside(t, why)
	}
}

// learn notes what some tests did in a recording run, and returns those of them
// whose visits could not be told from others'.
func (s *suite) learn(out *outcome, tests []*test) (overlapped []*test) {
	board, shared := &out.board, sights{}
	shared.add(board, 0)
	for i := range board.Spans {
		if board.Spans[i].Overlapped.Load() {
			shared.add(board, i+1)
		}
	}
	for _, t := range tests {
		t.sights = sights{}
		t.sights.add(board, t.number)
		s.all.add(board, t.number)
		if t.number == 0 {
			continue
		}
		span := &board.Spans[t.number-1]
		t.ran, t.effort = span.Begun.Load() > 0, effort{span.Ticks.Load(), time.Duration(span.Nanoseconds.Load())}
		if span.Overlapped.Load() {
			t.sights, overlapped = shared, append(overlapped, t)
		}
	}
	if len(tests) > 0 {
		s.trees = append(s.trees, gauge.Board{Header: &gauge.Header{Layout: board.Layout}, Nodes: slices.Clone(board.Nodes)})
	}
	return overlapped
}

func (s *suite) learnAll(ctx context.Context, out *outcome) error {
	overlapped := s.learn(out, slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return t.number > 0 && t.aside != "" }))
	s.whole, s.peakBytes = effort{out.board.Ticks.Load(), out.elapsed}, out.board.PeakBytes.Load()
	outside := s.whole
	for _, t := range s.tests[1:] {
		if t.aside == "" && !slices.Contains(overlapped, t) {
			outside.ticks -= t.ticks
			outside.elapsed -= t.elapsed
		}
	}
	s.tests[0].effort = effort{max(outside.ticks, 0), max(outside.elapsed, 0)}
	if len(s.sites) > 0 && out.board.Processes.Load() == 0 {
		return fmt.Errorf("the tests of %s could not share memory through a file in %s", s.Package.Path, s.Scratch)
	}
	if len(overlapped) > len(s.Sites) {
		return nil // Telling them apart would cost more runs than it saved.
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, t := range overlapped {
		group.Go(func() error { return s.learnAlone(ctx, t) })
	}
	return group.Wait()
}

// learnAlone records a parallel test without the others, if it passes so.
func (s *suite) learnAlone(ctx context.Context, t *test) error {
	out, err := s.run(ctx, plan{only: []*test{t}, inCopy: s.inCopy})
	if err == nil && out.passed() {
		t.sights, t.effort = sights{}, effort{out.board.Ticks.Load(), out.elapsed}
		t.sights.add(&out.board, 0)
	}
	return err
}

// reached returns a result with what the recording showed.
func (s *suite) reached() *Result {
	result := &Result{Sites: map[border.ID]*Site{}, traced: s.traced, trees: s.trees, partial: s.partial}
	for _, id := range s.Sites {
		result.Sites[id] = &Site{Reach: border.Reach{Site: id}}
	}
	for id, seen := range s.all {
		result.Sites[id] = &Site{Reach: seen.reach(id)}
	}
	for _, t := range s.tests {
		if t.ran {
			result.Tests++
		}
	}
	return result
}
