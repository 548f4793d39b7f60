package suite

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/gauge"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// recording is what the unmutated tests do.
type recording struct {
	all sights
	// outside is what runs whichever tests do. The sights of tests[0] also have strays from parallel tests.
	outside   sights
	whole     effort
	peakBytes int64
	trees     []gauge.Board
	// partial says that a test was seen only up to where it failed.
	partial bool
	// patient says that the time limit has been stretched for recording.
	patient bool
}

// record runs the tests unmutated until all that are not set aside pass.
func (s *suite) record(ctx context.Context) error {
	for {
		out, err := s.run(ctx, plan{inCopy: s.inCopy})
		if err != nil {
			return err
		}
		if out.passed() {
			s.nameOffline(out)
			return s.learnAll(ctx, out)
		}
		if err := s.diagnose(ctx, out); err != nil {
			return err
		}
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
		s.trees = append(s.trees, gauge.Board{Header: &gauge.Header{Layout: board.Layout}, Nodes: slices.Clone(board.Nodes), Calls: slices.Clone(board.Calls)})
	}
	return overlapped
}

func (s *suite) learnAll(ctx context.Context, out *outcome) error {
	overlapped := s.learn(out, slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return t.number > 0 && t.aside != reason.None }))
	s.whole, s.peakBytes = effort{out.board.Ticks.Load(), out.elapsed}, out.board.PeakBytes.Load()
	outside := s.whole
	for _, t := range s.tests[1:] {
		if t.aside == reason.None && !slices.Contains(overlapped, t) {
			outside.ticks -= t.ticks
			outside.elapsed -= t.elapsed
		}
	}
	s.tests[0].effort = effort{max(outside.ticks, 0), max(outside.elapsed, 0)}
	if len(s.sites) > 0 && out.board.Processes.Load() == 0 {
		return fmt.Errorf("the tests of %s could not share memory through a file in %s", s.Package.Path, s.Scratch)
	}
	if s.outside = s.tests[0].sights; len(overlapped) == 0 || len(overlapped) > len(s.requested) {
		return nil // Telling them apart would cost more runs than it saved.
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.learnOutside(ctx) })
	for _, t := range overlapped {
		group.Go(func() error { return s.learnAlone(ctx, t) })
	}
	return group.Wait()
}

// learnOutside records a run of no tests: the name of tests[0] selects none.
func (s *suite) learnOutside(ctx context.Context) error {
	out, err := s.run(ctx, plan{only: s.tests[:1], inCopy: s.inCopy, limits: limits{clock: clockFloor + s.whole.elapsed}})
	if err == nil && out.passed() {
		s.outside = sights{}
		s.outside.add(&out.board, 0)
	}
	return err
}

// learnAlone records a parallel test without the others, if it passes so.
func (s *suite) learnAlone(ctx context.Context, t *test) error {
	out, err := s.run(ctx, plan{only: []*test{t}, inCopy: s.inCopy, limits: limits{clock: clockFloor + s.whole.elapsed}})
	if err == nil && out.passed() {
		t.sights, t.effort = sights{}, effort{out.board.Ticks.Load(), out.elapsed}
		t.sights.add(&out.board, 0)
	}
	return err
}

// reached returns a result with what the recording showed.
func (s *suite) reached() *Result {
	result := &Result{Sites: map[border.ID]*Site{}, traced: s.traced, trees: s.trees, partial: s.partial}
	for id := range s.requested {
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
