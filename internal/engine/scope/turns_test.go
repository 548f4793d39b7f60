package scope

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fencepost-go/fencepost/internal/source/load"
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

func TestTurnsBoundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count, packages = 3, 200
		var open, waiting, searching gauge
		var group sync.WaitGroup
		turns := newTurns(count)
		for i := range packages {
			w := turns.begin(t.Context(), i, i%maxGroup == 0)
			open.add(1)
			build := func(takes time.Duration) {
				waiting.add(1)
				w.Yield()
				time.Sleep(takes)
				waiting.add(-1)
			}
			group.Go(func() {
				defer w.end()
				defer open.add(-1)
				build(time.Second)
				w.Await(t.Context())
				searching.add(1)
				time.Sleep(time.Duration(i%7) * time.Second)
				searching.add(-1)
				build(time.Hour)
			})
		}
		group.Wait()
		if searching.most != count || open.most != maxOpen || waiting.most < maxGroup || turns.free != count {
			t.Errorf("at most %d searched, %d were open and %d waited; %d turns are free", searching.most, open.most, waiting.most, turns.free)
		}
	})
}

func TestGroupsKeepToBands(t *testing.T) {
	// Each imports all that follow it.
	packages := make([]*load.Package, maxBand+2)
	for i := range packages {
		packages[i] = &load.Package{Weight: len(packages) - i}
	}
	for isHurried, want := range map[bool]string{
		false: "65-85 86-107 108-129 0-20 21-42 43-64 ",
		true:  "30-31 0-3 4-11 12-27 28-61 62-93 94-125 126-129 ",
	} {
		var got strings.Builder
		for _, group := range groupsOf(packages, isHurried) {
			fmt.Fprintf(&got, "%d-%d ", group[0], group[len(group)-1])
		}
		if got.String() != want {
			t.Errorf("hurried %v: got %s, want %s", isHurried, &got, want)
		}
	}
}
