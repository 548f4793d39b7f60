package suite

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// judgeAll fills in the trials of the requested mutants. It begins again
// whenever it finds a flaky test, so that no verdict rests on one.
func (s *suite) judgeAll(ctx context.Context, result *Result) error {
	for len(s.requested) > 0 {
		aside := len(s.asideNow())
		var p *pool
		if s.whole.elapsed > quickSuite {
			p = &pool{mutations: map[border.ID][]mapped.Move{}}
		}
		err := s.judgeSites(ctx, p, slices.Collect(maps.Keys(s.requested)), result)
		if err == nil && p != nil && len(s.asideNow()) == aside {
			if err = s.settle(ctx, p, p.rounds()); err == nil {
				err = s.judgeSites(ctx, nil, p.doubted, result)
			}
		}
		if err != nil || len(s.asideNow()) == aside {
			return err
		}
	}
	return nil
}

// judgeSites leaves the runs of the whole suite to a pool, unless that is nil.
func (s *suite) judgeSites(ctx context.Context, p *pool, ids []border.ID, result *Result) error {
	aside := len(s.asideNow())
	group, ctx := errgroup.WithContext(ctx)
	// The spare ones wait for a core, or for a control that another is running.
	group.SetLimit(2 * cap(s.Cores))
	if len(s.all) > 0 && s.whole.elapsed < suspectTime {
		// This looks for flaky tests. A slower suite has only its other runs to show them.
		group.Go(func() error {
			_, err := s.control(ctx, nil)
			return err
		})
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		group.Go(func() error {
			if len(s.asideNow()) > aside {
				return nil
			}
			return s.judgeSite(ctx, p, &s.sites[id], result.Sites[id])
		})
	}
	return group.Wait()
}

func (s *suite) judgeSite(ctx context.Context, p *pool, site *border.Site, result *Site) (err error) {
	result.Trials, result.Slack = map[border.Mutant]Trial{}, nil
	smallest := map[int32]finding{}
	loose := false
	for _, m := range s.requested[site.ID] {
		found, err := s.judge(ctx, p, site, moveOf(site, m))
		if err != nil {
			return err
		}
		// The search for slack is not held to this. Where tests use the clock, it ends at just such a move.
		if found.Reason.Is(reason.FailsSometimes) {
			transient.Note(ctx)
		}
		if result.Trials[m] = found.Trial; m.Operator == border.Shift {
			smallest[m.By], loose = found, loose || found.Verdict == Missed
		}
	}
	if s.Slack && loose {
		result.Slack, err = s.slack(ctx, p, site, smallest)
	}
	return err
}

// finding is the trial of any move.
type finding struct {
	Trial
	// nearest take in the visits nearest to the moved border, if it was missed.
	nearest []mapped.Sample
}

func (s *suite) judge(ctx context.Context, p *pool, site *border.Site, move mapped.Move) (finding, error) {
	if !s.all.infects(site, move) {
		return finding{Trial{Verdict: Missed}, s.all[site.ID].nearest}, nil
	}
	noticing, others, doubt := s.sortTests(site, move)
	missed := finding{Trial: Trial{Verdict: Missed, Infected: true}}
	for _, t := range others {
		missed.nearest = append(missed.nearest, t.coverage[site.ID].nearest...)
	}
	// What runs outside the tests concerns them all.
	deferred := p != nil && !s.outside.infects(site, move)
	runs := append(batches(noticing), nil)
	if len(runs) == 2 && !slices.ContainsFunc(others, func(t *test) bool { return t.ran }) {
		runs, deferred = runs[1:], false
	}
	c := mutation{site.ID, move}
	var spent []*test
	for i := 0; i < len(runs); i++ {
		only := runs[i]
		if only == nil && deferred && doubt == reason.None {
			p.add(c)
			break
		}
		out, err := s.run(ctx, s.firstTry(only, c))
		if err != nil {
			return finding{}, err
		}
		if !out.passed() {
			var trial Trial
			if trial, out, err = s.confirm(ctx, only, c, out); err != nil || trial.Verdict == Caught {
				return finding{Trial: trial}, err
			}
			doubt = cmp.Or(trial.Reason, doubt)
		}
		doubt = cmp.Or(out.doubt(), doubt)
		if !out.passed() && (out.cutOff || out.strayed != nil) && !slices.Contains(spent, out.failed[0]) {
			// The run ended at a test that shows nothing, and a later one may still catch it.
			spent = append(spent, out.failed[0])
			if rest := slices.DeleteFunc(slices.Clone(noticing), func(t *test) bool { return slices.Contains(spent, t) }); len(rest) > 0 {
				runs = append(runs[:i+1], rest)
			} else {
				runs = runs[:i+1]
			}
		}
		deferred = deferred && out.passed() && out.changed(site.ID)
		missed.nearest = append(missed.nearest, out.moved[site.ID].Nearest...)
	}
	if doubt != reason.None {
		return finding{Trial: Trial{Infected: true, Reason: doubt}}, nil
	}
	return missed, nil
}

// sortTests returns the tests that have a visit which a move infects, and the rest.
// There is a doubt if one that is set aside might have caught it.
func (s *suite) sortTests(site *border.Site, move mapped.Move) (noticing, others []*test, doubt reason.Reason) {
	outside := s.tests[0].coverage.infects(site, move)
	for _, t := range s.tests {
		infects, why := t.coverage.infects(site, move), s.whyAside(t)
		if why != reason.None && (infects || outside) {
			doubt = reason.TestSetAside.Of(t.name).Because(why)
		}
		if why == reason.None && infects && t.ran {
			noticing = append(noticing, t)
		} else {
			others = append(others, t)
		}
	}
	return noticing, others, doubt
}

// again repeats a run that failed. There is a doubt if the way in which it ends is our doing.
func (s *suite) again(ctx context.Context, only []*test, c mutation, first *outcome) (out *outcome, doubt reason.Reason, err error) {
	if out = first; !first.cutOff {
		out, err = s.run(ctx, s.limited(only, c))
	}
	if err == nil && out.cutOff {
		out, doubt, err = s.outlast(ctx, only, c)
	}
	if err != nil {
		return nil, reason.None, err
	}
	if out.late {
		transient.Note(ctx)
	}
	return out, cmp.Or(out.doubt(), doubt), nil
}

// confirm decides whether a run of some tests failed because of its move, and
// returns their last run with it. Short of a catch, the trial has a Reason if the
// failure stands unexplained.
func (s *suite) confirm(ctx context.Context, only []*test, c mutation, first *outcome) (Trial, *outcome, error) {
	culprit := first.failed[0]
	tries := [][]*test{only}
	if culprit.number > 0 && len(only) != 1 {
		// The test alone is the cheapest to repeat, and one control serves all its catches.
		tries = [][]*test{{culprit}, only}
	}
	last, sound := first, false
	for _, tests := range tries {
		var err error
		if sound, err = s.control(ctx, tests); err != nil {
			return Trial{}, nil, err
		}
		if !sound {
			last = first
			continue
		}
		var doubt reason.Reason
		if last, doubt, err = s.again(ctx, tests, c, first); err != nil || doubt != reason.None {
			return Trial{Reason: doubt}, last, err
		}
		if !last.passed() && last.changed(c.site) && s.whyAside(last.failed[0]) == reason.None {
			if out, err := s.inOrder(ctx, tests, c, last); err != nil || out.passed() {
				return Trial{}, out, err
			}
			return Trial{Verdict: Caught, Infected: true, Test: last.failed[0].name, Cause: last.cause}, last, nil
		}
	}
	switch {
	case !sound && only != nil:
		// These tests need others, and the run of them all is still to come.
		return Trial{}, last, nil
	case !sound:
		transient.Note(ctx)
		return Trial{Reason: reason.TestsUnsteady}, last, nil
	case first.cause == Hang && last.passed():
		return Trial{}, last, nil
	}
	if !first.changed(c.site) && first.cause != Hang {
		// The move had no part in the failure, and the control has passed.
		s.setAside(culprit, reason.Flaky)
	}
	_, err := s.vet(ctx, only, suspectTime)
	return Trial{Reason: reason.FailsSometimes.Of(culprit.name)}, last, err
}

// orderTime is the longest that the tests up to a failing one may take, to be run for each catch.
const orderTime = 250 * time.Millisecond

// inOrder repeats a failed run with the tests that go test runs before it, since one of those may
// set up what the moved code needs. It returns the failed run where there is nothing to learn.
func (s *suite) inOrder(ctx context.Context, only []*test, c mutation, failed *outcome) (*outcome, error) {
	upTo := slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool {
		return t.number == 0 || !t.ran || s.whyAside(t) != reason.None || t.number > failed.failed[0].number && !slices.Contains(only, t)
	})
	if only == nil || len(upTo) <= len(only) || failed.cause == Hang || s.effortOf(upTo).elapsed > orderTime {
		return failed, nil
	}
	out, err := s.run(ctx, s.limited(upTo, c))
	if err == nil && out.late {
		transient.Note(ctx)
	}
	return out, err
}
