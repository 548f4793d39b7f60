package compare

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// stressLengths lie just past the sizes at which counters wrap and buffers fill.
var stressLengths = []int{explore.MaxLength + 1, 65, 257, unit.MaxElements, 1<<16 + 1}

// maxAims bounds the lengths that are tried for the sake of limits.
const maxAims = 12

// stress runs long inputs natively, since a proof within bounds says nothing of them. They are
// short ones, drawn out to some usual lengths, and past the limits of either version.
func (c *comparison) stress(s *search, far []*farLimit) []*piece {
	// An input that is merely slow is no suspect.
	defer func(stalled *Witness) { c.result.Stalled = stalled }(c.result.Stalled)
	var short [][]value.Value
	for _, agreeing := range s.agreeing {
		short = append(short, agreeing.args)
	}
	slices.SortStableFunc(short, func(a, b []value.Value) int { return len(value.Key(b...)) - len(value.Key(a...)) })
	aims := aimsOf(far)
	lengths := slices.Concat(stressLengths, aims)
	slices.Sort(lengths)
	for _, length := range slices.Compact(lengths) {
		seen := map[string]bool{}
		for _, long := range c.New.Unit.Lengthen(s.Params, short, slices.Contains(aims, length)) {
			args := long(length)
			key := value.Key(args...)
			if seen[key] || args == nil || c.ctx.Err() != nil {
				continue
			}
			if seen[key] = true; c.differsAt(args, length, passable(far, aims)) {
				return c.witnessesAmong([][]value.Value{c.shortened(long, length)})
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
		case l.Type != "", size == 0, !l.moved && !l.Changed && size > unit.MaxElements:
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
	if c.Mapping.differ(c.Old.shared(verdicts[0].Outcome), c.New.shared(verdicts[1].Outcome)) {
		return c.confirm(args) != nil
	}
	for side, v := range c.versions() {
		c.notePassed(far, v, length, verdicts[side].Reached)
	}
	return false
}

// shortened returns a long witness at about the least length at which it is one.
func (c *comparison) shortened(long unit.LongInput, length int) []value.Value {
	for agrees := 1; length-agrees > 1; {
		if half := (agrees + length) / 2; c.differsAt(long(half), half, nil) {
			length = half
		} else {
			agrees = half
		}
	}
	return long(length)
}
