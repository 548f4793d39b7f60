package measure

import (
	"cmp"
	"slices"
	"time"
)

const (
	// slowdown is how many times its unshifted effort a run may take, on top of
	// the floors.
	slowdown   = 10
	fuelFloor  = 2 << 20
	bytesFloor = 256 << 20
	clockFloor = time.Second

	// tickTime is about what a tick costs.
	tickTime = 10 * time.Nanosecond
	// noticeable is the time below which the clock is too noisy to rank tests by.
	noticeable = 50 * time.Millisecond
	// firstBatch is about what starting a process costs, and each later batch may
	// cost batchGrowth times the last.
	firstBatch  = 2 * time.Millisecond
	batchGrowth = 4
)

// effort is what something took unshifted.
type effort struct {
	ticks   int64
	elapsed time.Duration
}

// cost goes by ticks where it can, so that it is the same in every audit.
func (e effort) cost() time.Duration {
	cost := time.Duration(e.ticks) * tickTime
	if e.elapsed > noticeable {
		return max(cost, e.elapsed)
	}
	return cost
}

// limits cut off a run that would not end.
type limits struct {
	fuel, bytes int64
	clock       time.Duration
}

// effortOf returns what a process takes to run some tests, or all if nil.
func (s *suite) effortOf(only []*test) effort {
	if only == nil {
		return s.whole
	}
	sum := s.tests[0].effort
	for _, t := range only {
		sum.ticks += t.ticks
		sum.elapsed += t.elapsed
	}
	return sum
}

// unshifted returns a limited run of some tests, or all if nil.
func (s *suite) unshifted(only []*test) plan {
	e := s.effortOf(only)
	return plan{only: only, inCopy: s.inCopy, limits: limits{
		fuel: fuelFloor + slowdown*e.ticks, bytes: bytesFloor + slowdown*s.peakBytes, clock: clockFloor + slowdown*e.elapsed,
	}}
}

// batches groups tests into runs of growing cost.
func batches(tests []*test) [][]*test {
	slices.SortStableFunc(tests, func(a, b *test) int { return cmp.Compare(a.cost(), b.cost()) })
	var all [][]*test
	var spent time.Duration
	allowed := firstBatch
	for _, t := range tests {
		if spent += t.cost(); all == nil || spent > allowed {
			all, allowed = append(all, nil), max(firstBatch, batchGrowth*spent)
		}
		all[len(all)-1] = append(all[len(all)-1], t)
	}
	return all
}
