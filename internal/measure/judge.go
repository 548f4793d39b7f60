package measure

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/shift/gauge"
)

// judgeAll fills in the trials of the requested borders. It begins again
// whenever it finds a flaky test, so that no verdict rests on one.
func (s *suite) judgeAll(ctx context.Context, result *Result) error {
	for {
		trusted := len(s.asideNow())
		group, ctx := errgroup.WithContext(ctx)
		// The spare ones wait for a core, or for a control that another is running.
		group.SetLimit(2 * cap(s.Cores))
		if len(s.all) > 0 && len(s.Sites) > 0 {
			group.Go(func() error {
				_, err := s.control(ctx, nil)
				return err
			})
		}
		for _, id := range slices.Compact(slices.Sorted(slices.Values(s.Sites))) {
			group.Go(func() error {
				if len(s.asideNow()) > trusted {
					return nil
				}
				return s.judgeBorder(ctx, &s.sites[id], result.Sites[id])
			})
		}
		if err := group.Wait(); err != nil || len(s.asideNow()) == trusted {
			return err
		}
	}
}

func (s *suite) judgeBorder(ctx context.Context, site *border.Site, result *Site) (err error) {
	result.Shifts, result.Slack = map[int32]Trial{}, nil
	smallest := map[int32]finding{}
	loose := false
	for _, shift := range site.Shifts {
		found, err := s.judge(ctx, site, moveOf(site, shift.By))
		if err != nil {
			return err
		}
		smallest[shift.By], result.Shifts[shift.By] = found, found.Trial
		loose = loose || found.Verdict == Missed
	}
	if s.Slack && loose {
		result.Slack, err = s.slack(ctx, site, smallest)
	}
	return err
}

// finding is the trial of any move.
type finding struct {
	Trial
	// nearest are the visits about the moved border, where the move was missed.
	nearest []gauge.Visit
}

func (s *suite) judge(ctx context.Context, site *border.Site, move gauge.Move) (finding, error) {
	if !s.all.flips(site, move) {
		return finding{Trial{Verdict: Missed}, s.all[site.ID].nearest}, nil
	}
	var noticing []*test
	trusted, doubt := 0, ""
	for _, t := range s.tests {
		flips := t.sights.flips(site, move)
		switch why := s.whyAside(t); {
		case why != "" && (flips || s.tests[0].sights.flips(site, move)):
			doubt = fmt.Sprintf("only %s could notice it, and that test %s", t.name, why)
		case why == "" && t.ran:
			if trusted++; flips {
				noticing = append(noticing, t)
			}
		}
	}
	runs := batches(noticing)
	if len(runs) == 1 && len(noticing) == trusted {
		runs = nil
	}
	var out *outcome
	for _, only := range append(runs, nil) {
		p := s.unshifted(only)
		p.site, p.move = site.ID, move
		var err error
		if out, err = s.run(ctx, p); err != nil {
			return finding{}, err
		}
		if out.passed() {
			continue
		}
		var trial Trial
		if trial, out, err = s.confirm(ctx, p, out); err != nil || trial.Verdict == Caught {
			return finding{Trial: trial}, err
		}
		if trial.Reason != "" {
			doubt = trial.Reason
		}
	}
	if doubt != "" {
		return finding{Trial: Trial{Flipped: true, Reason: doubt}}, nil
	}
	return finding{Trial{Verdict: Missed, Flipped: true}, visitsIn(&out.board.Cells[site.ID])}, nil
}

// confirm decides whether a shifted run failed because of its shift, and returns
// the last run of the same plan. Short of a catch, the trial has a Reason if the
// failure stands unexplained.
func (s *suite) confirm(ctx context.Context, p plan, first *outcome) (Trial, *outcome, error) {
	culprit := first.failed[0]
	// The test on its own is the cheapest to repeat, and one control serves all its
	// catches.
	tries := []plan{p}
	if culprit.number > 0 && len(p.only) != 1 && !first.late {
		alone := s.unshifted([]*test{culprit})
		alone.site, alone.move = p.site, p.move
		tries = []plan{alone, p}
	}
	last, state := first, sound
	for _, try := range tries {
		var err error
		if state, err = s.control(ctx, try.only); err != nil {
			return Trial{}, nil, err
		}
		if state == unsound {
			continue
		}
		if first.late {
			try.limits.clock *= 3
		}
		if last, err = s.run(ctx, try); err != nil {
			return Trial{}, nil, err
		}
		if !last.passed() && last.board.Cells[p.site].Flipped.Load() && s.whyAside(last.failed[0]) == "" {
			return Trial{Verdict: Caught, Flipped: true, Test: last.failed[0].name, Cause: last.cause}, last, nil
		}
	}
	switch {
	case state == unsound && p.only != nil:
		// These tests need others, and the run of them all is still to come.
		return Trial{}, last, nil
	case state == unsound:
		return Trial{Reason: "the tests do not pass every time unshifted"}, last, nil
	case first.late && last.passed():
		return Trial{}, last, nil
	}
	if !first.board.Cells[p.site].Flipped.Load() {
		// The shift had no part in it, and the control has passed.
		s.setAside(culprit, isFlaky)
	}
	_, err := s.vet(ctx, p.only, suspectTime)
	return Trial{Reason: culprit.name + " fails with it only some of the time"}, last, err
}
