package scope

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// gauge keeps the most that a count has been.
type gauge struct {
	mu        sync.Mutex
	now, most int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.most = max(g.most, g.now)
}

func TestTurnsGatherBuildsAndBoundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count, packages = 3, 100
		var open, waiting, searching gauge
		var group sync.WaitGroup
		turns := newTurns(count, packages)
		for i := range packages {
			w := turns.begin(t.Context(), i)
			open.add(1)
			ctx := context.WithValue(t.Context(), workerKey{}, w)
			build := func() {
				waiting.add(1)
				w.delayBuild(ctx)
				waiting.add(-1)
				time.Sleep(time.Second / 10)
			}
			group.Go(func() {
				defer w.end()
				defer open.add(-1)
				build()
				AwaitTurn(ctx)
				searching.add(1)
				time.Sleep(time.Duration(i%7) * time.Second)
				searching.add(-1)
				build()
			})
		}
		group.Wait()
		if searching.most != count || open.most > count+maxOpen || waiting.most <= count || turns.free != count {
			t.Errorf("at most %d searched, %d were open and %d waited; %d turns are free", searching.most, open.most, waiting.most, turns.free)
		}
	})
}
