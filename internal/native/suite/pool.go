package suite

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/mapped"
)

// quickSuite is the longest that all the tests may take to be run for each move.
const quickSuite = 30 * time.Millisecond

// mutation is a move of a site: a mutant, or a step in measuring slack.
type mutation struct {
	site border.ID
	move mapped.Move
}

// pool holds the mutations that passed every test that they infect. What
// is left to see is whether those tests leave anything behind that fails a later
// one, and one run of a slow suite can show that for many.
type pool struct {
	mu        sync.Mutex
	mutations map[border.ID][]mapped.Move
	// doubted are the sites that have to be judged on their own.
	doubted []border.ID
}

func (p *pool) add(c mutation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.mutations[c.site] = append(p.mutations[c.site], c.move)
}

// rounds returns the mutations in groups, none of which has a site twice.
func (p *pool) rounds() [][]mutation {
	var rounds [][]mutation
	for site, moves := range p.mutations {
		for i, move := range moves {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], mutation{site, move})
		}
	}
	for _, round := range rounds {
		slices.SortFunc(round, func(a, b mutation) int { return int(a.site - b.site) })
	}
	return rounds
}

// settle runs the whole suite with each group of mutations applied together.
func (s *suite) settle(ctx context.Context, p *pool, groups [][]mutation) error {
	runs, ctx := errgroup.WithContext(ctx)
	for _, mutations := range groups {
		if len(mutations) > 0 {
			runs.Go(func() error { return s.settleTogether(ctx, p, mutations) })
		}
	}
	return runs.Wait()
}

func (s *suite) settleTogether(ctx context.Context, p *pool, mutations []mutation) error {
	out, err := s.run(ctx, s.hasty(nil, mutations...))
	if err != nil {
		return err
	}
	// One move may keep the tests from another's site, which then was not tried.
	left := slices.DeleteFunc(slices.Clone(mutations), func(c mutation) bool { return out.passed() && out.strayed == nil && out.changed(c.site) })
	switch {
	case len(left) < len(mutations):
		return s.settle(ctx, p, [][]mutation{left})
	case len(mutations) == 1:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.doubted = append(p.doubted, mutations[0].site)
		return nil
	}
	// Moves that fail only together are mostly neighbours, so those are parted.
	halves := make([][]mutation, 2)
	for i, c := range mutations {
		halves[i%2] = append(halves[i%2], c)
	}
	return s.settle(ctx, p, halves)
}
