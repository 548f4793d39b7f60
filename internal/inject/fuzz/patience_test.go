package fuzz

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

func TestPatienceFollowsWhatIsOpen(t *testing.T) {
	// No input meets the border, so each search ends for want of progress.
	runs := func(req Request) int {
		f := predicate(border.Gt, func(a []value.Value) (x, y int64) { return integer(a[0]) % 10, 100 }, intShape)
		target, _ := f.target()
		target.Fuzz(req)
		return f.runs
	}
	sides, shift := []border.Side{{Holds: true}}, []border.Mutant{border.ShiftOf(0, 1)}
	before := 0
	for i, req := range []Request{{}, {Faults: true}, {Sides: sides}, {Mutants: shift}, {Mutants: shift, Effort: 2}} {
		now := runs(req)
		if now < before*3/2 {
			t.Errorf("request %d got %d runs, and the one before it %d", i, now, before)
		}
		before = now
	}
}
