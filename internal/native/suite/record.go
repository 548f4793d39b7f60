package suite

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// recording is what the unmutated tests do.
type recording struct {
	all coverage
	// outside is what runs whichever tests do. The coverage of tests[0] also has strays from parallel tests.
	outside   coverage
	whole     effort
	peakBytes int64
	trees     []mapped.State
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
	state, shared := &out.state, coverage{}
	shared.add(state, 0)
	for i := range state.Spans {
		if state.Spans[i].Overlapped.Load() {
			shared.add(state, i+1)
		}
	}
	for _, t := range tests {
		t.coverage = coverage{}
		t.coverage.add(state, t.number)
		s.all.add(state, t.number)
		if t.number == 0 {
			continue
		}
		span := &state.Spans[t.number-1]
		t.ran, t.effort = span.Begun.Load() > 0, effort{span.Ticks.Load(), time.Duration(span.Nanoseconds.Load())}
		if span.Overlapped.Load() {
			t.coverage, overlapped = shared, append(overlapped, t)
		}
	}
	if len(tests) > 0 {
		s.trees = append(s.trees, mapped.State{Header: &mapped.Header{Layout: state.Layout}, Nodes: slices.Clone(state.Nodes), Calls: slices.Clone(state.Calls)})
	}
	return overlapped
}

func (s *suite) learnAll(ctx context.Context, out *outcome) error {
	overlapped := s.learn(out, slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return t.number > 0 && t.aside != reason.None }))
	s.whole, s.peakBytes = effort{out.state.Ticks.Load(), out.elapsed}, out.state.PeakBytes.Load()
	outside := s.whole
	for _, t := range s.tests[1:] {
		if t.aside == reason.None && !slices.Contains(overlapped, t) {
			outside.ticks -= t.ticks
			outside.elapsed -= t.elapsed
		}
	}
	s.tests[0].effort = effort{max(outside.ticks, 0), max(outside.elapsed, 0)}
	if len(s.sites) > 0 && out.state.Processes.Load() == 0 {
		return fmt.Errorf("the tests of %s could not share memory through a file in %s", s.Package.Path, s.Scratch)
	}
	if s.outside = s.tests[0].coverage; len(overlapped) == 0 || len(overlapped) > len(s.requested) {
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
		s.outside = coverage{}
		s.outside.add(&out.state, 0)
	}
	return err
}

// learnAlone records a parallel test without the others, if it passes so.
func (s *suite) learnAlone(ctx context.Context, t *test) error {
	out, err := s.run(ctx, plan{only: []*test{t}, inCopy: s.inCopy, limits: limits{clock: clockFloor + s.whole.elapsed}})
	if err == nil && out.passed() {
		t.coverage, t.effort = coverage{}, effort{out.state.Ticks.Load(), out.elapsed}
		t.coverage.add(&out.state, 0)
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
