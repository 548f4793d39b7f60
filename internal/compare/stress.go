package compare

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/explore"
	"github.com/fencepost-go/fencepost/internal/story"
	"github.com/fencepost-go/fencepost/internal/value"
)

// stressLengths lie just past the sizes at which counters wrap and buffers fill.
var stressLengths = []int{explore.MaxLength + 1, 65, 257, 1025, 1<<16 + 1}

// maxStressed bounds the inputs that are drawn out to each length.
const maxStressed = 6

// stress runs long inputs natively, since a proof within bounds says nothing of them. They are
// short ones, repeated.
func (c *comparison) stress(s *survey) []*piece {
	bySize := slices.SortedStableFunc(slices.Values(s.agreeing), func(a, b sample) int { return len(value.Key(b.args...)) - len(value.Key(a.args...)) })
	for _, length := range stressLengths {
		var inputs [][]value.Value
		for _, short := range spread(bySize, maxStressed) {
			if c.New.Cast != nil {
				inputs = append(inputs, story.Prolonged(short.args, length)...)
				continue
			}
			long := make([]value.Value, len(short.args))
			for i, arg := range short.args {
				long[i] = lengthened(&s.params[i], arg, length)
			}
			inputs = append(inputs, long)
		}
		// An input that is merely slow is no suspect.
		stalled := c.result.Stalled
		pieces := c.sift(inputs)
		if c.result.Stalled = stalled; len(pieces) > 0 {
			return pieces
		}
	}
	return nil
}

// lengthened repeats the content of the outermost strings and slices in a value.
func lengthened(shape *value.Shape, v value.Value, length int) value.Value {
	switch {
	case v.Text != "":
		v.Text = strings.Repeat(v.Text, length/len(v.Text)+1)[:length]
	case shape.Kind == value.Slice && len(v.Elems) > 0:
		length = min(length, 1025)
		v.Elems = slices.Repeat(v.Elems, length/len(v.Elems)+1)[:length]
	case shape.Kind == value.Struct, shape.Kind == value.Pointer:
		v.Elems = slices.Clone(v.Elems)
		for i, elem := range v.Elems {
			v.Elems[i] = lengthened(shape.At(i), elem, length)
		}
	}
	return v
}
