package compare

import (
	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// findHidden looks among the differences for one that the rest of the change undoes.
func (c *comparison) findHidden(s *search) {
	inputs, hides := [][]value.Value{c.result.Differences[0].shared}, false
	for _, p := range s.pieces {
		if hides = hides || p.hidden; p.hidden {
			inputs = append(inputs, p.args)
		}
	}
	isHidden := func(args []value.Value) bool {
		old := c.Old.natively(args)
		return c.Mapping.differ(old, c.New.natively(args)) && c.Mapping.agree(old, c.Rest.natively(args))
	}
	for _, args := range unit.Spread(inputs, maxCrossChecks) {
		if !isHidden(args) {
			continue
		}
		args = c.shrink(args, isHidden)
		whole := &comparison{Pair: Pair{Old: c.Old, New: c.Rest, Hunks: c.AllHunks}, touching: map[*ssa.BasicBlock][]*impact.Hunk{}}
		c.result.Hidden, c.result.HiddenBy = c.confirm(args), whole.touched(whole.watchBoth(args))
		return
	}
	c.result.Independent = !hides && s.isExact() && c.isUnbounded(s) && !s.vague && !s.overflowed
}
