package pin

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// drops returns the shifts that leave out a remainder. Rows on its steps can all pass with 0
// in its place, since it is 0 there, or as far from 0 as it gets. Rows on a comparison of it
// can all pass with the dividend in its place, since the plainest are below the divisor.
func (j *Job) drops() (drops []border.Shift) {
	for _, site := range j.Sites {
		if site.Form != border.Remainder {
			continue
		}
		if drops = append(drops, border.Shift{Site: site.ID, By: -border.Never}); site.IsBorder() {
			drops = append(drops, border.Shift{Site: site.ID, By: border.Never})
		}
	}
	return drops
}

func keeping(drop border.Shift) need { return need{toKeep, drop.Site, drop.By / border.Never} }

// keepRemainders looks for an input on which each remainder matters, where none is known.
func (j *Job) keepRemainders(drops []border.Shift, seeds [][]value.Value) {
	isKept := func(drop border.Shift) bool { return j.best[keeping(drop)] != nil }
	for _, drop := range drops {
		if drop.By < 0 && !isKept(drop) {
			err := j.explorer.Laps(j.ctx, drop.Site, seeds, func(args []value.Value) bool {
				j.offer([][]value.Value{args})
				return isKept(drop)
			})
			j.executor.err = cmp.Or(j.executor.err, err)
		}
	}
	open := slices.DeleteFunc(drops, func(drop border.Shift) bool {
		return isKept(drop) || drop.By > 0 && j.best[need{toCatch, drop.Site, 1}] == nil && j.best[need{toCatch, drop.Site, -1}] == nil
	})
	if len(open) > 0 {
		j.offer(j.executor.fuzz(fuzz.Request{Shifts: open, Seeds: seeds, Effort: j.fuzzEffort(), Slowdown: 4}))
	}
}
