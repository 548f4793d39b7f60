package compare

import (
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxCrossChecks bounds the inputs of each sort that are run natively in search of what
// the interpreter missed.
const maxCrossChecks = 48

// crossCheck runs some of a search's inputs natively, and returns those on which the compiled
// versions differ though the interpreter did not see it. They cover every block that was
// interpreted, in either version, and a sample of the paths.
func (c *comparison) crossCheck(s *search) []*piece {
	inputs := unit.Spread(s.unfollowed, maxCrossChecks)
	var others [][]value.Value
	for _, agreeing := range s.agreeing {
		if agreeing.novel {
			inputs = append(inputs, agreeing.args)
		} else {
			others = append(others, agreeing.args)
		}
	}
	inputs = append(inputs, unit.Spread(others, maxCrossChecks)...)
	return c.witnessesAmong(inputs)
}

// witnessesAmong returns the inputs that are witnesses.
func (c *comparison) witnessesAmong(inputs [][]value.Value) (pieces []*piece) {
	for _, args := range inputs {
		if c.ctx.Err() != nil || c.confirm(args) == nil {
			continue
		}
		runs := c.watchBoth(args)
		old, now := runs[impact.Old].Outcome, runs[impact.New].Outcome
		pieces = append(pieces, &piece{
			args: args, symptom: c.symptomOf(runs, [2]interp.Edge{}), path: runs[c.Judged].path(),
			seen: c.Mapping.differ(old, now), plain: c.Mapping.differPlainly(old, now),
		})
	}
	return pieces
}

func (c *comparison) watchBoth(args []value.Value) [2]run {
	return [2]run{c.Old.watched(args, nil), c.New.watched(args, nil)}
}
