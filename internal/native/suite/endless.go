package suite

import (
	"bytes"
	"context"
	"math"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

const (
	// trendFuel is how many times the usual fuel a run gets to show its trend, which
	// takes leastTrend ticks more than the tests do unmutated.
	trendFuel, leastTrend = 4, 1 << 16
	// testTicks is more than any machine does before go test gives up.
	testTicks = 1e12
	// The floors of a patient run's limits.
	patientClock = 10 * time.Second
	patientBytes = 1 << 30
)

// outlast runs tests that were cut off again, since a cut-off is our doing and catches
// nothing. The doubt is empty if they end by themselves, or are seen never to.
func (s *suite) outlast(ctx context.Context, only []*test, c mutation) (out *outcome, doubt reason.Reason, err error) {
	p := s.limited(only, c)
	p.trend, p.limits.fuel = true, trendFuel*p.limits.fuel
	if out, err = s.run(ctx, p); err != nil || !out.cutOff || s.isEndless(out, only, c.site) {
		return out, reason.None, err
	}
	doubt = reason.TestSlow.Of(out.failed[0].name)
	// Slack is not worth the wait, and nor is a second try.
	site := &s.sites[c.site]
	requested := slices.ContainsFunc(s.requested[c.site], func(m border.Mutant) bool { return moveOf(site, m) == c.move })
	if _, tried := s.unsettled.Load(c); tried || !requested {
		return out, doubt, nil
	}
	if out.late {
		if stuck, err := s.deadlocked(ctx, only, c); err != nil || stuck != nil {
			return stuck, reason.None, err
		}
	}
	p = s.patiently(only, c)
	if out, err = s.run(ctx, p); err != nil {
		return nil, reason.None, err
	}
	if !out.cutOff || out.late && p.limits.clock == s.flags.timeout {
		s.slow.Store(c, true)
		return out, reason.None, nil
	}
	s.unsettled.Store(c, true)
	return out, doubt, nil
}

// deadlocked returns a run in which Go's runtime found every goroutine waiting for
// another, or nil. It cannot in a binary with cgo, as one that imports package net has.
func (s *suite) deadlocked(ctx context.Context, only []*test, c mutation) (*outcome, error) {
	p := s.limited(only, c)
	if p.binary, _ = s.withoutCgo(); p.binary == "" {
		return nil, ctx.Err()
	}
	p.limits.clock /= 2
	out, err := s.run(ctx, p)
	if err != nil || !bytes.Contains(out.output, []byte("all goroutines are asleep")) {
		return nil, err
	}
	return out, nil
}

// firstTry is hasty, unless the mutation is known to need patience.
func (s *suite) firstTry(only []*test, c mutation) plan {
	if _, slow := s.slow.Load(c); slow {
		return s.patiently(only, c)
	}
	return s.hasty(only, c)
}

// patiently is limited, with no count of ticks and the stack that go test allows.
func (s *suite) patiently(only []*test, c mutation) plan {
	p := s.limited(only, c)
	p.limits = limits{fuel: -1, bytes: patientBytes + p.limits.bytes, clock: patientClock + p.limits.clock}
	if s.flags.timeout > 0 && !s.patient {
		p.limits.clock = min(p.limits.clock, s.flags.timeout)
	}
	return p
}

// isEndless reports whether a run that was cut off was going round a loop, or recursing, and
// getting no nearer to any way out. It compares the last two whole rows of the run's trend.
func (s *suite) isEndless(out *outcome, only []*test, moved border.ID) bool {
	state := &out.state
	ticks := state.Ticks.Load()
	if ticks < leastTrend+8*s.effortOf(only).ticks {
		return false
	}
	row := mapped.TrendRow(ticks) - 1
	earlier, later := coverage{}, coverage{}
	earlier.add(state, row-1)
	later.add(state, row)
	span := int64(1) << (row - 1)
	for id, seen := range later {
		if approaches(earlier[id], seen, state.Moves[id], span) {
			return false
		}
	}
	_, turnsOnMoved := later[moved]
	spins := turnsOnMoved && noStack.Match(out.output)
	for id, exit := range s.loops {
		// A loop that began since is inside the one that matters.
		if loop := &state.Loops[id]; loop.Turned.Load() >= span/2 && loop.Begun.Load() < span/2 {
			if exit == instrument.Counted && loop.Turned.Load() >= span || exit == instrument.Hidden && !turnsOnMoved {
				return false
			}
			spins = spins || loop.Turned.Load() >= 2*span-1
		}
	}
	return spins
}

// approaches reports whether a site's operands have come to a new side of its border, or near
// enough in a span of ticks to reach it in time.
func approaches(earlier, later siteCoverage, move mapped.Move, span int64) bool {
	if earlier.held == 0 && later.held > 0 || earlier.broke == 0 && later.broke > 0 {
		return true
	}
	for _, now := range later.nearest {
		for _, then := range earlier.nearest {
			from, to := move.Sign(then.Distance), move.Sign(now.Distance)
			if gain := math.Abs(from) - math.Abs(to); from*to > 0 && gain > 0 && math.Abs(to)/gain*float64(span) < testTicks {
				return true
			}
		}
	}
	return false
}
