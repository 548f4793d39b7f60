package unit

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// callLadder holds the numbers of calls for which a proof is tried.
var callLadder = []int{4, 5, 6, 8}

const (
	// stepLength bounds the lengths of the arguments in such a proof.
	stepLength = 2
	// loopToShow is the most rounds of a loop that the witness of a difference has written out.
	loopToShow = 6
)

func (s storyUnit) Proof(shared *value.Signature) Proof {
	bound := func(calls, longest int) Bound {
		return Bound{Params: []value.Shape{s.ops.Confine(shared.Params[0], calls)}, Calls: calls, Longest: longest}
	}
	proof := Proof{First: bound(slices.Max(callLadder), explore.MaxLength), Share: 0.5}
	if shared.World != 0 {
		proof.Flaw = reason.UsesWorld
		return proof
	}
	if unseen := s.ops.Unseen(); unseen != "" {
		proof.Flaw = reason.UnseenByCalls.Of(unseen)
	}
	for _, calls := range callLadder {
		proof.Ladder = append(proof.Ladder, bound(calls, stepLength))
	}
	return proof
}

// Lengthen makes more calls, with each operation in turn as the one that is repeated, and draws out
// the arguments of the calls that there are.
func (storyUnit) Lengthen(params []value.Shape, short [][]value.Value, aimed bool) (ways []LongInput) {
	endings := story.Endings(short)
	for _, fill := range fillings(aimed) {
		for _, args := range Spread(endings, 2*maxLengthened) {
			steps := slices.Clone(args[0].Elems)
			if fill == greatest {
				steps[len(steps)-1] = fill.element(params[0].At(0), steps[len(steps)-1], 0)
			}
			if fill != zeros {
				ways = append(ways, func(calls int) []value.Value { return story.Looped(steps, calls, fill == distinct, endings) })
			}
		}
		picked := Spread(short, maxLengthened)
		for _, args := range picked {
			if fill == repeated {
				ways = append(ways, func(calls int) []value.Value { return story.Cycled(args[0].Elems, calls) })
			}
		}
		for i, args := range picked {
			if i == 0 || i == 1 && aimed {
				ways = append(ways, lengthener{fill: fill, aimed: aimed, sparesEmpty: true}.oneByOne(tuple(params), args)...)
			}
		}
	}
	return ways
}

func (storyUnit) ShrinkDifference(args []value.Value, d Difference) []value.Value {
	if story.Rounds(args) > MaxElements*2 {
		return shortest(args, d)
	}
	args = shortest(d.Shrink(shortest(args, d)), d)
	args = rewritten(args, d, func(sequence *story.Sequence) *story.Sequence { return sequence.Unrolled(loopToShow) })
	args = shortest(d.Shrink(args), d)
	return rewritten(args, d, func(sequence *story.Sequence) *story.Sequence { return sequence.Spread(true) })
}

// shortest returns a story up to the first step at which it shows a difference.
func shortest(args []value.Value, d Difference) []value.Value {
	for steps := 1; steps < story.Steps(args); steps++ {
		if prefix := story.Prefix(args, steps); d.Shows(prefix) {
			return prefix
		}
	}
	return args
}

// rewritten returns another form of a story, if that shows the difference as well.
func rewritten(args []value.Value, d Difference, rewrite func(*story.Sequence) *story.Sequence) []value.Value {
	for _, v := range d.Versions {
		if outcome := v.Run(args); outcome.End == value.Returned {
			if other, ok := rewrite(v.Unit.(storyUnit).ops.SequenceOf(v.Signature, args, &outcome, nil)).Args(); ok && d.Shows(other) {
				return other
			}
		}
	}
	return args
}

func (s storyUnit) Writes(function string) string {
	if slices.ContainsFunc(s.ops.Calls(), func(fn *types.Func) bool { return strings.HasSuffix(function, "."+fn.Name()) }) {
		return "writes to its state"
	}
	return ""
}

func (s storyUnit) Account(sig *value.Signature, args []value.Value, o *value.Outcome) Account {
	return Account{Ending: s.ops.Ending(sig, args, o), Stubs: s.ops.Noted(sig, args, o)}
}
