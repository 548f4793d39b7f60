package suite

import (
	"cmp"
	"slices"
	"time"
)

const (
	// slowdown is how many times its unmutated effort a run may take, on top of
	// the floors.
	slowdown   = 10
	fuelFloor  = 1 << 20
	bytesFloor = 256 << 20
	clockFloor = 3 * time.Second
	// stackShare is how many times one stack fits in the limit on bytes.
	stackShare = 8
	// haste divides the fuel and the clock of a first try.
	haste     = 4
	manyTicks = 1 << 20

	// tickTime is about what a tick costs.
	tickTime = 10 * time.Nanosecond
	// noticeable is the time below which the clock is too noisy to rank tests by.
	noticeable = 50 * time.Millisecond
	// firstBatch is about what starting a process costs, and each later batch may
	// cost batchGrowth times the last.
	firstBatch  = 2 * time.Millisecond
	batchGrowth = 4
)

// effort is what something took unmutated.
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
	fuel, bytes, stack int64
	clock              time.Duration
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

// limited returns a run of some tests, or all if nil, with the full limits.
func (s *suite) limited(only []*test, moves ...mutation) plan {
	e := s.effortOf(only)
	bytes := bytesFloor + slowdown*s.peakBytes
	return plan{only: only, moves: moves, inCopy: s.inCopy, limits: limits{
		fuel: fuelFloor + slowdown*e.ticks, bytes: bytes, stack: bytes / stackShare, clock: clockFloor + slowdown*e.elapsed,
	}}
}

// hasty is limited for a first try.
func (s *suite) hasty(only []*test, moves ...mutation) plan {
	p := s.limited(only, moves...)
	p.limits.fuel /= haste
	p.limits.clock /= haste
	if s.effortOf(only).ticks > manyTicks {
		// Counting would slow the run, and most hangs have shown in cheaper tests.
		p.limits.fuel = -1
	}
	return p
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
