package pin

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// screenedSlowdown keeps a search by single native runs to a few hundred.
const screenedSlowdown = 16

// needsProbes reports whether a goal is only a side of a plain condition, which the interpreter does not watch.
func (e *Executor) needsProbes(goal fuzz.Goal) bool {
	return len(goal.Catches) == 0 && slices.ContainsFunc(goal.Sides, func(side border.Side) bool { return e.site(side.Site).Form == border.Condition })
}

// screened is a subject that asks the compiled code for one run at a time, each made safe as that
// of a row is. It takes no mutant.
type screened struct {
	executor *Executor
	last     fuzz.Verdict
}

func (s *screened) Run(args []value.Value, _ border.Mutant, _ int) fuzz.Run {
	s.last = s.executor.screen(args, nil)
	return fuzz.Run{End: s.last.Outcome.End, Reached: s.last.Reached}
}

func (s *screened) Outcome() value.Outcome { return s.last.Outcome }
