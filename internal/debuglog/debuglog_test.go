package debuglog

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestTasksKeepTheirLinesAndTimesApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var printed []string
		ctx := To(t.Context(), []Topic{Time, Paths}, func(text string) { printed = append(printed, text) })
		first, endFirst := Task(ctx, "F")
		second, endSecond := Task(first, "G")
		endExplore := Phase(first, "explore")
		Printf(first, Paths, "path %d", 1)
		Printf(second, Paths, "path %d", 2)
		Printf(first, Queries, "not asked for")
		for range 2 {
			time.Sleep(10 * time.Millisecond)
			endSolve := Phase(first, "solve")
			time.Sleep(30 * time.Millisecond)
			endSolve()
		}
		endExplore()
		endSecond()
		time.Sleep(time.Millisecond)
		endFirst()
		want := []string{"debug: G: 80 ms: other 80\n    path 2", "debug: F: 81 ms: solve 60 (2 times), explore 20, other 1\n    path 1"}
		if !slices.Equal(printed, want) {
			t.Errorf("printed %q, want %q", printed, want)
		}
	})
}
