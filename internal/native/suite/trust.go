package suite

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fencepost-go/fencepost/internal/reason"
)

const (
	// vetTime is about how long tests are run unmutated before they are believed.
	// A few of them get less, since they have also run with all the others.
	vetTime, partVetTime = 60 * time.Millisecond, 20 * time.Millisecond
	// suspectTime takes its place for tests that failed once and then passed.
	suspectTime            = time.Second
	minRepeats, maxRepeats = 3, 8
)

// repeats returns how many runs fit in a time. It is at least 1, and a busy machine
// does not make it less than minRepeats for tests that are quick.
func repeats(within, each time.Duration) int {
	if each < noticeable {
		within = max(within, minRepeats*(each+1))
	}
	return int(min(max(within/(each+1), 1), maxRepeats))
}

func (s *suite) whyAside(t *test) reason.Reason {
	s.mu.Lock()
	defer s.mu.Unlock()
	return t.aside
}

func (s *suite) setAside(t *test, why reason.Reason) {
	s.mu.Lock()
	first := t.aside == reason.None
	if first {
		t.aside = why
	}
	s.mu.Unlock()
	if first && !why.Is(reason.Flaky) {
		s.warn("%s %s, so it is left out", t.name, why.Text())
	}
}

// asideNow returns the tests that are set aside.
func (s *suite) asideNow() []*test {
	return slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return s.whyAside(t) == reason.None })
}

func (s *suite) flaky() []string {
	flaky := names(slices.DeleteFunc(s.asideNow(), func(t *test) bool { return !t.aside.Is(reason.Flaky) }))
	slices.Sort(flaky)
	return flaky
}

// control reports whether some tests, or all if nil, pass every time unmutated. If
// not, one is flaky or they need others to run first. The answer is kept.
func (s *suite) control(ctx context.Context, only []*test) (sound bool, err error) {
	key := strings.Join(names(only), " ") + "/" + strings.Join(names(s.asideNow()), " ")
	s.mu.Lock()
	result := s.controls[key]
	if result == nil {
		within := partVetTime
		if only == nil {
			within = vetTime
		}
		result = sync.OnceValues(func() (bool, error) { return s.vet(ctx, only, within) })
		s.controls[key] = result
	}
	s.mu.Unlock()
	return result()
}

// vet runs some tests unmutated for a while, and sets aside those found flaky.
func (s *suite) vet(ctx context.Context, only []*test, within time.Duration) (sound bool, err error) {
	var failed []*test
	// The recording was a run of them all that passed.
	passed := only == nil
	for range repeats(within, s.effortOf(only).elapsed) {
		out, err := s.run(ctx, s.limited(only))
		if err != nil {
			return false, err
		}
		failed, passed = append(failed, out.failed...), passed || out.passed()
		if passed && failed != nil {
			break
		}
	}
	if failed == nil {
		return true, nil
	}
	if passed {
		for _, t := range failed {
			s.setAside(t, reason.Flaky)
		}
	}
	return false, nil
}
