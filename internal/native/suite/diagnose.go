package suite

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/native/sandbox"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// retryTime is how long failing tests are tried again, to see if they are flaky.
const retryTime = 2 * time.Second

var unknownFlag = regexp.MustCompile(`(?m)^flag provided but not defined: (\S+)`)

// diagnose finds why an unmutated run failed, and makes a change that may let the
// next one pass.
func (s *suite) diagnose(ctx context.Context, first *outcome) error {
	if flag := unknownFlag.FindSubmatch(first.output); flag != nil && first.failed[0].number == 0 {
		return fmt.Errorf("the tests of %s have no flag %s", s.Package.Path, flag[1])
	}
	if first.cause == Hang && first.elapsed >= s.flags.timeout && s.flags.timeout > 0 && !s.patient {
		// Recording is slower than the run that the time limit was chosen for.
		err := s.checkPlain(ctx, first)
		s.patient, s.flags.timeout = true, s.flags.timeout*slowdown
		return err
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
		if s.excuse(first, out, reason.Flaky) {
			return nil
		}
	}
	for range repeats(retryTime, first.elapsed) {
		if out, err := s.run(ctx, plan{inCopy: s.inCopy}); err != nil || s.excuse(first, out, reason.Flaky) {
			return err
		}
	}
	// What an open run reads is not seen, and the audit could then not be cached.
	isElsewhere := func(r refusal) bool { return r.Kind != sandbox.Write || !isWithin(r.Target, systemTemp) }
	if len(first.refusals) > 0 && !slices.ContainsFunc(first.refusals, isElsewhere) {
		if out, err := s.run(ctx, plan{inCopy: s.inCopy, inTemp: true}); err != nil || s.excuse(first, out, reason.NeedsWrites) {
			return err
		}
	}
	if out, err := s.run(ctx, plan{open: true}); err != nil || s.excuse(first, out, reason.NeedsWrites) {
		return err
	}
	if err := s.checkPlain(ctx, first); err != nil {
		return err
	}
	if t := first.failed[0]; t.number == 0 || s.whyAside(t) != reason.None {
		if len(first.refusals) > 0 {
			return fmt.Errorf("the tests of %s pass under go test, but %s %s", s.Package.Path, t.name, s.whyConfined(first, t).Text())
		}
		return fmt.Errorf("the tests of %s pass under go test, but %s fails when confined and given probes:\n%s", s.Package.Path, t.name, first.output)
	}
	s.partial = true
	s.learnAside(first, first.failed)
	for _, t := range first.failed {
		s.setAside(t, reason.FeelsProbes)
	}
	return nil
}

// excuse sets aside the tests that failed in one run and passed in another, and
// reports whether there were any.
func (s *suite) excuse(failed, other *outcome, why reason.Reason) bool {
	// The code outside the tests cannot be left out, so it has only one more chance.
	excused := slices.DeleteFunc(slices.Clone(failed.failed), func(t *test) bool {
		return !other.cleared(t) || s.whyAside(t) != reason.None || t.number == 0 && !why.Is(reason.Flaky)
	})
	s.learnAside(other, excused)
	for _, t := range excused {
		if why.Is(reason.NeedsWrites) {
			s.setAside(t, s.whyConfined(failed, t))
		} else {
			s.setAside(t, why)
		}
	}
	return len(excused) > 0
}

// checkPlain runs the tests as go test does, and returns a [*FailingError] if they
// fail so too.
func (s *suite) checkPlain(ctx context.Context, rewritten *outcome) error {
	plain, err := s.compile(ctx, nil)
	if err != nil {
		return err
	}
	out, err := s.run(ctx, plan{open: true, binary: plain, plain: true})
	if err != nil {
		return err
	}
	failed := slices.DeleteFunc(out.failed, func(t *test) bool { return t.number > 0 && s.whyAside(t) != reason.None })
	if len(failed) == 0 {
		return nil
	}
	if failed[0].number == 0 {
		failed = rewritten.failed // Its output names no test.
	}
	return &FailingError{Package: s.Package.Path, Tests: names(failed), Output: strings.TrimSpace(string(out.output))}
}

func (s *suite) learnAside(out *outcome, tests []*test) {
	if len(s.learn(out, tests)) > 0 {
		// Their visits may be in any row.
		for row := range s.tests {
			s.all.add(&out.state, row)
		}
	}
}
