package runner

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// anyTurn is a Turn for members that may all work at once.
type anyTurn struct{}

func (anyTurn) Yield()                {}
func (anyTurn) Await(context.Context) {}

func TestGroupWaitsForAllButTheSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type step struct {
			after time.Duration
			build testBuild
		}
		probes, narrow, plain := testBuild{floored: true}, testBuild{env: []string{"GOARCH=386"}}, testBuild{}
		members := map[string][]step{
			"a": {{0, probes}, {time.Second, plain}},
			"b": {{time.Second, probes}, {3 * time.Second, narrow}, {0, plain}},
			"c": {{0, probes}, {2 * time.Second, narrow}, {time.Second, plain}},
			"d": {{0, probes}, {time.Hour, plain}},
			"e": nil,
		}
		var batches []string
		group := NewGroup(len(members))
		group.build = func(orders []*order) {
			var names strings.Builder
			for _, o := range orders {
				names.WriteString(o.dir)
			}
			batches = append(batches, names.String())
		}
		var running sync.WaitGroup
		for name, steps := range members {
			// However late a member joins, the others wait.
			time.Sleep(time.Hour)
			ctx, leave := group.Join(t.Context(), anyTurn{})
			running.Go(func() {
				defer leave()
				for _, s := range steps {
					time.Sleep(s.after)
					s.build.dir, s.build.grouped = name, true
					s.build.buildInGroup(ctx, nil)
				}
			})
		}
		running.Wait()
		equal(t, []string{"abcd", "bc", "abc", "d"}, batches)
	})
}

func TestGroupLetsGoOfACancelledBuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		ctx, leave := NewGroup(2).Join(limited, anyTurn{})
		defer leave()
		equal(t, false, (&testBuild{grouped: true}).buildInGroup(ctx, nil))
	})
}
