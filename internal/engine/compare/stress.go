package compare

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// stressLengths lie just past the sizes at which counters wrap and buffers fill.
var stressLengths = []int{explore.MaxLength + 1, 65, 257, maxElements, 1<<16 + 1}

const (
	// maxStressed bounds the inputs that are drawn out to each length.
	maxStressed = 6
	// maxElements bounds slices and maps, unless the change points further.
	maxElements = 1025
	// maxAims bounds the lengths that are tried for the sake of limits.
	maxAims = 12
)

// stress runs long inputs natively, since a proof within bounds says nothing of them. They are
// short ones, drawn out to some usual lengths, and past the limits of either version.
func (c *comparison) stress(s *survey, far []*farLimit) []*piece {
	// An input that is merely slow is no suspect.
	defer func(stalled *Witness) { c.result.Stalled = stalled }(c.result.Stalled)
	aims := aimsOf(far)
	lengths := slices.Concat(stressLengths, aims)
	slices.Sort(lengths)
	for _, length := range slices.Compact(lengths) {
		seen := map[string]bool{}
		for _, long := range c.drawnOut(s, slices.Contains(aims, length)) {
			args := long(length)
			key := value.Key(args...)
			if seen[key] || args == nil || c.ctx.Err() != nil {
				continue
			}
			if seen[key] = true; c.differsAt(args, length, passable(far, aims)) {
				return c.sift([][]value.Value{c.shortened(long, length)})
			}
		}
	}
	return nil
}

// aimsOf returns the lengths that lie round some limits, where a native run can get there.
func aimsOf(far []*farLimit) (lengths []int) {
	for _, l := range far {
		size, offsets := int(min(l.Size, fuzz.RowFuel)), []int{2}
		switch {
		case l.Type != "" && l.moved:
			// Large numbers add up to it sooner.
			size = min(size, 1<<16)
		case l.Type != "", size == 0, !l.moved && !l.Changed && size > maxElements:
			continue
		case l.moved:
			offsets = []int{0, 2}
		case l.Changed:
			offsets = []int{-2, -1, 0, 1, 2}
		}
		for _, offset := range offsets {
			if length := size + offset; length > 0 && length < fuzz.RowFuel-2 && !slices.Contains(lengths, length) && len(lengths) < maxAims {
				lengths = append(lengths, length)
			}
		}
	}
	return lengths
}

// passable returns the limits that long runs can excuse. A comparison needs lengths close round it.
func passable(far []*farLimit, aims []int) []*farLimit {
	return slices.DeleteFunc(slices.Clone(far), func(l *farLimit) bool { return l.Compares && !slices.Contains(aims, int(l.Size)+2) })
}

// differsAt runs a long input, and notes the limits that it passes.
func (c *comparison) differsAt(args []value.Value, length int, far []*farLimit) bool {
	var verdicts [2]fuzz.Verdict
	for side, v := range c.versions() {
		if verdicts[side] = v.Natively(input.Canonical(v.Signature.Params, v.own(args))); !isKnown(verdicts[side].Outcome) {
			return false
		}
	}
	if c.Fit.differ(c.Old.shared(verdicts[0].Outcome), c.New.shared(verdicts[1].Outcome)) {
		return c.confirm(args) != nil
	}
	for side, v := range c.versions() {
		c.notePassed(far, v, length, verdicts[side].Reached)
	}
	return false
}

// shortened returns a long witness at about the least length at which it is one.
func (c *comparison) shortened(long longInput, length int) []value.Value {
	for agrees := 1; length-agrees > 1; {
		if half := (agrees + length) / 2; c.differsAt(long(half), half, nil) {
			length = half
		} else {
			agrees = half
		}
	}
	return long(length)
}

// longInput makes an input of a length, or returns nil.
type longInput func(length int) []value.Value

// drawnOut returns the ways to make long inputs of a survey's. There are more for a length
// that is aimed at a limit.
func (c *comparison) drawnOut(s *survey, aimed bool) (ways []longInput) {
	bySize := slices.SortedStableFunc(slices.Values(s.agreeing), func(a, b sample) int { return len(value.Key(b.args...)) - len(value.Key(a.args...)) })
	fillings := []filling{repeated}
	if aimed {
		fillings = []filling{zeros, repeated, distinct, greatest}
	}
	params := &value.Shape{Kind: value.Struct, Parts: s.params, Len: len(s.params)}
	for _, fill := range fillings {
		if c.New.Operations != nil {
			ways = append(ways, prolonged(params.At(0).At(0), bySize, fill)...)
		}
		for i, short := range spread(bySize, maxStressed) {
			if fill != repeated && i > 1 || c.New.Operations != nil && !aimed && i > 0 {
				break
			}
			l := lengthener{fill: fill, aimed: aimed, isStory: c.New.Operations != nil}
			for _, long := range l.ways(params, value.Value{Elems: short.args}, i < 2) {
				ways = append(ways, func(length int) []value.Value { return long(length).Elems })
			}
		}
	}
	return ways
}

// prolonged returns long stories, in which each operation in turn is the one that is repeated.
func prolonged(step *value.Shape, bySize []sample, fill filling) (ways []longInput) {
	var stories [][]value.Value
	for _, short := range bySize {
		stories = append(stories, short.args)
	}
	endings := story.Endings(stories)
	for _, short := range spread(endings, 2*maxStressed) {
		steps := slices.Clone(short[0].Elems)
		if fill == greatest {
			steps[len(steps)-1] = fill.element(step, steps[len(steps)-1], 0)
		}
		if fill != zeros {
			ways = append(ways, func(calls int) []value.Value { return story.Looped(steps, calls, fill == distinct, endings) })
		}
	}
	for _, short := range spread(stories, maxStressed) {
		if fill == repeated {
			ways = append(ways, func(calls int) []value.Value { return story.Cycled(short[0].Elems, calls) })
		}
	}
	return ways
}
