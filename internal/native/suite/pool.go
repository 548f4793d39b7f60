package suite

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/gauge"
)

// quickSuite is the longest that all the tests may take to be run for each move.
const quickSuite = 30 * time.Millisecond

// claim is a move of a site, which is to be shown harmless.
type claim struct {
	site border.ID
	move gauge.Move
}

// pool holds the claims that passed every test with a visit that they flip. What
// is left to see is whether those tests leave anything behind that fails a later
// one, and one run of a slow suite can show that for many.
type pool struct {
	mu     sync.Mutex
	claims map[border.ID][]gauge.Move
	// doubted are the sites that have to be judged on their own.
	doubted []border.ID
}

func (p *pool) add(c claim) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.claims[c.site] = append(p.claims[c.site], c.move)
}

// rounds returns the claims in groups, none of which has a site twice.
func (p *pool) rounds() [][]claim {
	var rounds [][]claim
	for site, moves := range p.claims {
		for i, move := range moves {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], claim{site, move})
		}
	}
	for _, round := range rounds {
		slices.SortFunc(round, func(a, b claim) int { return int(a.site - b.site) })
	}
	return rounds
}

// settle runs the whole suite with each group of claims applied together.
func (s *suite) settle(ctx context.Context, p *pool, groups [][]claim) error {
	runs, ctx := errgroup.WithContext(ctx)
	for _, claims := range groups {
		if len(claims) > 0 {
			runs.Go(func() error { return s.settleTogether(ctx, p, claims) })
		}
	}
	return runs.Wait()
}

func (s *suite) settleTogether(ctx context.Context, p *pool, claims []claim) error {
	out, err := s.run(ctx, s.hasty(nil, claims...))
	if err != nil {
		return err
	}
	// One move may keep the tests from another's site, which then was not tried.
	left := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return out.passed() && out.strayed == nil && out.changed(c.site) })
	switch {
	case len(left) < len(claims):
		return s.settle(ctx, p, [][]claim{left})
	case len(claims) == 1:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.doubted = append(p.doubted, claims[0].site)
		return nil
	}
	// Moves that fail only together are mostly neighbours, so those are parted.
	halves := make([][]claim, 2)
	for i, c := range claims {
		halves[i%2] = append(halves[i%2], c)
	}
	return s.settle(ctx, p, halves)
}
