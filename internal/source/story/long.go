package story

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Endings returns, for each operation that one of some stories makes after its first step, the
// shortest beginning of a story that ends with it.
func Endings(stories [][]value.Value) (endings [][]value.Value) {
	last := func(args []value.Value) uint64 { return args[0].Elems[Steps(args)-1].Elems[stepOp].Bits }
	for _, args := range stories {
		for steps := 2; steps <= Steps(args); steps++ {
			prefix := Prefix(args, steps)
			if at := slices.IndexFunc(endings, func(other []value.Value) bool { return last(other) == last(prefix) }); at < 0 {
				endings = append(endings, prefix)
			} else if steps < Steps(endings[at]) {
				endings[at] = prefix
			}
		}
	}
	return endings
}

// Looped returns a story that repeats its last step for so many calls, on request with an
// argument that counts up. The last step of each of some others follows, to show the state.
func Looped(steps []value.Value, calls int, varies bool, others [][]value.Value) []value.Value {
	looped := slices.Clone(steps[:len(steps)-1])
	for left := calls; left > 0; left -= math.MaxInt16 {
		loop := slices.Clone(steps[len(steps)-1].Elems)
		if loop[stepMode].Bits, loop[stepTimes].Bits = modeRepeat, uint64(min(left, math.MaxInt16)-1); varies {
			loop[stepMode].Bits = modeVary
		}
		looped = append(looped, value.Value{Elems: loop})
	}
	for _, other := range others {
		// Another beginning would hide the value that the loop has worked on.
		if last := other[0].Elems[Steps(other)-1]; last.Elems[stepOp].Bits != steps[0].Elems[stepOp].Bits {
			looped = append(looped, last)
		}
	}
	return []value.Value{{Elems: looped}}
}

// Cycled returns a story that repeats all but its first step for about so many calls. It is nil
// where that would be too long.
func Cycled(steps []value.Value, calls int) []value.Value {
	if len(steps) < 2 || calls > maxTimes {
		return nil
	}
	return []value.Value{{Elems: slices.Concat(steps[:1], slices.Repeat(steps[1:], 1+calls/(len(steps)-1)))}}
}

// Rounds returns how many calls a story makes in loops.
func Rounds(args []value.Value) (rounds int) {
	for _, step := range args[0].Elems {
		if step.Elems[stepMode].Bits >= modeRepeat {
			rounds += int(step.Elems[stepTimes].Bits)
		}
	}
	return rounds
}
