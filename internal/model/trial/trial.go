// Package trial tests a system on its tables, and runs the real components only to confirm.
//
// A suspect is a sequence of inputs whose last call is predicted to fail, or would if the
// tables were out by no more than their errors. Suspects are run nearest first. Every real
// run also corrects the tables, which moves some suspects and clears others, and so the
// search closes in on a failure that the first tables only hinted at.
//
// A prediction is never reported as a failure. Only the real components can fail.
package trial

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

const (
	// caution allows for the largest error being larger than the largest that was seen.
	caution = 1.25
	// leastBatch is how many suspects are run before the tables are corrected. It does not
	// follow the number of jobs, so that the result does not either.
	leastBatch = 6
	// maxTries bounds the real runs for one subdomain.
	maxTries = 8
	// maxEndless bounds the loops that are confirmed not to end, since each takes very many runs.
	maxEndless = 2
	// maxPieces bounds the system's subdomains. Past it, inputs are random.
	maxPieces = 50_000
)

// Options says how to test.
type Options struct {
	// MaxRuns bounds the calls of the real system that confirm suspects, and Validate is
	// the number that are made to compare it with the tables.
	MaxRuns, Validate int
	// Sequences of Length calls test a system with state.
	Sequences, Length int
	Seed              uint64
	Jobs              int
	// Real returns a real component. It may be called often, and from any goroutine.
	Real func(*system.Component) (component.Component, error)
	// OnRun follows each call of the real system.
	OnRun func()
}

// suspect is a sequence from reset.
type suspect struct {
	inputs [][]float64
	// distance is the share of the tables' errors that it would take to fail, so 0 for a
	// failure that is predicted.
	distance float64
	// family names its subdomain, in which one failure is enough.
	family string
}

type trial struct {
	*system.System
	Options
	ctx    context.Context
	random *rand.Rand
	result *modelreport.Test
	// first is the system's model before any correction. It is nil if there are too many pieces.
	first *model.Table

	// tried holds the sequences that were run, and failed the families with a failure.
	tried                  map[string][][][]float64
	failed                 map[string]bool
	corrected              map[*system.Component]bool
	componentRuns, endless atomic.Int64
}

// Run tests a system. It returns the components whose tables it corrected, in place.
func Run(ctx context.Context, s *system.System, opts Options) (result *modelreport.Test, corrected []*system.Component, err error) {
	t := &trial{
		System: s, Options: opts, ctx: ctx, random: rand.New(rand.NewPCG(opts.Seed, 1)),
		result: &modelreport.Test{Schema: modelreport.Schema, Inputs: s.Inputs, Failures: []modelreport.Failure{}},
		tried:  map[string][][][]float64{}, failed: map[string]bool{}, corrected: map[*system.Component]bool{},
	}
	if s.Expect != nil {
		t.result.Expect = s.Expect.Text
	}
	for _, c := range s.Components {
		for i := range c.Pieces {
			c.Pieces[i].Margin = caution * c.Pieces[i].Worst
		}
	}
	if composed, err := s.Compose(ctx, maxPieces); err == nil {
		t.first, t.result.Subdomains, t.result.Problems = model.NewTable(composed), modelreport.CountPossible(composed), modelreport.Problems(composed)
	} else if !errors.Is(err, system.ErrTooLarge) {
		return nil, nil, err
	}
	// The comparison is of the tables as they were given.
	if err := t.validate(); err != nil {
		return nil, nil, err
	}
	if err := t.search(); err != nil {
		return nil, nil, err
	}
	t.simulate()
	t.result.ComponentRuns = int(t.componentRuns.Load())
	for _, c := range s.Components {
		if t.corrected[c] {
			corrected = append(corrected, c)
		}
	}
	return t.result, corrected, ctx.Err()
}

func (t *trial) search() (err error) {
	bySubdomain := len(t.State) == 0 && t.first != nil
	var suspects []suspect
	if bySubdomain {
		suspects, t.result.Points = t.fromPieces(t.first.Model)
	} else {
		suspects = t.fromSequences()
	}
	t.result.Suspects = len(t.leaders(suspects))
	for left := t.MaxRuns; ; {
		leaders := t.leaders(suspects)
		var batch []suspect
		endless := t.endless.Load()
		for _, s := range leaders {
			if len(batch) == min(leastBatch+t.result.RealRuns/4, max(leastBatch, len(leaders)/8)) || left == 0 {
				break
			}
			if s = t.shortened(s); t.isEndless(s) {
				if endless++; endless > maxEndless {
					continue
				}
			}
			if len(s.inputs) <= left {
				batch, left = append(batch, s), left-len(s.inputs)
			}
		}
		if len(batch) == 0 {
			t.result.Unrun = len(slices.DeleteFunc(leaders, func(s suspect) bool { return endless > maxEndless && t.isEndless(t.shortened(s)) }))
			return nil
		}
		before := t.result.Corrections
		if err := t.confirm(batch); err != nil {
			return err
		}
		if t.result.Corrections > before {
			if suspects, err = t.reconsider(suspects, bySubdomain); err != nil {
				return err
			}
		}
	}
}

// leaders returns the nearest suspect that is still worth a run in each family, nearest first.
func (t *trial) leaders(suspects []suspect) (leaders []suspect) {
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.distance, b.distance) })
	led := map[string]bool{}
	for _, s := range suspects {
		tried := t.tried[s.family]
		if !led[s.family] && t.endless.Load() >= maxEndless && t.isEndless(s) {
			continue
		}
		if !led[s.family] && !t.failed[s.family] && len(tried) < maxTries && !slices.ContainsFunc(tried, func(other [][]float64) bool { return t.isClose(s.inputs, other) }) {
			led[s.family], leaders = true, append(leaders, s)
		}
	}
	return leaders
}

// isEndless reports whether a suspect is one only because a loop may not end.
func (t *trial) isEndless(s suspect) bool {
	run := t.Start(nil)
	for i, inputs := range s.inputs {
		state := slices.Clone(run.Now)
		output, err := run.Call(inputs)
		if err != nil {
			problem, ok := errors.AsType[*system.Problem](err)
			return ok && problem.Status == model.Endless
		} else if i == len(s.inputs)-1 && t.Expect.Holds(inputs, output, run.Seconds) {
			spread := t.Spread(inputs, state, s.distance)
			return spread.Endless && !slices.ContainsFunc(spread.Outcomes, func(o system.Outcome) bool { return !t.Expect.HoldsThroughout(inputs, o) })
		}
	}
	return false
}

// isClose reports whether two sequences end in all but the same inputs.
func (t *trial) isClose(a, b [][]float64) bool {
	for i, axis := range t.Inputs {
		gap := a[len(a)-1][i] - b[len(b)-1][i]
		if gap != 0 && (axis.Integer || max(gap, -gap) > 1e-9*axis.Width()) {
			return false
		}
	}
	return true
}

// reconsider judges the suspects again, by corrected tables.
func (t *trial) reconsider(suspects []suspect, bySubdomain bool) (kept []suspect, err error) {
	if bySubdomain {
		composed, err := t.Compose(t.ctx, 2*maxPieces)
		if err == nil {
			kept, _ = t.fromPieces(composed)
			return kept, nil
		} else if !errors.Is(err, system.ErrTooLarge) {
			return nil, err
		}
	}
	for _, s := range suspects {
		if s.distance = t.distanceAfter(s.inputs); s.distance <= 1 {
			kept = append(kept, s)
		}
	}
	return kept, nil
}
