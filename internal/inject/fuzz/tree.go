package fuzz

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// The greatest lengths that an input is given.
const (
	maxText  = 70_000
	maxElems = 1_100
)

// place is one value within an input.
type place struct {
	shape *value.Shape
	value.Value
	// parent is the place that has this one as its Elems[index].
	parent, index int
}

// tree lists an input's places, each before its parts. The first place is a
// struct of all the arguments.
type tree []place

// argsShape returns the shape of a tree's first place.
func argsShape(params []value.Shape) *value.Shape {
	return &value.Shape{Kind: value.Struct, Len: len(params), Parts: params}
}

// newTree lists places, up to width elements of each slice, array and map.
func newTree(shape *value.Shape, args []value.Value, width int) tree {
	return make(tree, 0, 2*len(args)+2).add(place{shape: shape, Value: value.Value{Elems: args}}, width)
}

func (t tree) add(p place, width int) tree {
	at := len(t)
	t = append(t, p)
	for i, elem := range p.Elems {
		if i >= width && p.shape.Kind != value.Struct {
			break
		}
		if p.shape.Counts(p.Value, i) && (p.shape.Uses == nil || slices.Contains(usedBy(p.shape, p.Value), i)) {
			t = t.add(place{shape: p.shape.At(i), Value: elem, parent: at, index: i}, width)
		}
	}
	return t
}

// with returns the arguments with another value in one place.
func (t tree) with(at int, v value.Value) []value.Value {
	for ; at > 0; at = t[at].parent {
		parent := &t[t[at].parent]
		v = withElem(parent.shape, parent.Value, t[at].index, v)
	}
	return v.Elems
}

func withElem(s *value.Shape, v value.Value, i int, elem value.Value) value.Value {
	elems := slices.Clone(v.Elems)
	elems[i] = elem
	if s.Kind == value.Map && i%2 == 0 {
		return value.SortedMap(elems)
	}
	return value.Value{Elems: elems}
}

// withLeaves returns the arguments with change applied to every number and text.
func (t tree) withLeaves(change func(*value.Shape, value.Value) value.Value) []value.Value {
	return mapLeaves(t[0].shape, t[0].Value, change).Elems
}

func mapLeaves(s *value.Shape, v value.Value, change func(*value.Shape, value.Value) value.Value) value.Value {
	if isNumber(s) || isText(s) {
		return change(s, v)
	}
	if len(v.Elems) == 0 {
		return v
	}
	elems := make([]value.Value, len(v.Elems))
	for i, elem := range v.Elems {
		// A step's operation and its choice of variables are no quantities.
		if elems[i] = elem; s.Uses == nil || !s.At(i).Limited {
			elems[i] = mapLeaves(s.At(i), elem, change)
		}
	}
	return ofElems(s, elems)
}

func ofElems(s *value.Shape, elems []value.Value) value.Value {
	if s.Kind == value.Map {
		return value.SortedMap(elems)
	}
	return value.Value{Elems: elems}
}

// identical compares inputs. Unlike value.Equal, it passes over nothing.
func identical(a, b value.Value) bool {
	return a.Bits == b.Bits && a.Text == b.Text && a.Nil == b.Nil && slices.EqualFunc(a.Elems, b.Elems, identical)
}

func isInteger(s *value.Shape) bool { return s.Kind == value.Int || s.Kind == value.Uint }
func isNumber(s *value.Shape) bool  { return isInteger(s) || s.Kind == value.Float }
func isText(s *value.Shape) bool    { return s.Kind == value.String || s.Kind == value.Bytes }
func isList(s *value.Shape) bool    { return s.Kind == value.Slice || s.Kind == value.Map }

// length returns what len gives for a text, slice or map.
func length(s *value.Shape, v value.Value) int {
	return len(v.Text) + len(v.Elems)/max(len(s.Parts), 1)
}

// blank returns the zero value, or a pointer to it where nil is not allowed.
func blank(s *value.Shape) value.Value {
	if s.NonNil {
		return value.Value{Elems: []value.Value{value.Zero(s.At(0))}}
	}
	return value.Zero(s)
}

// ofInteger converts as Go does, by dropping the bits that do not fit. It wraps
// round a shape's limits likewise.
func ofInteger(s *value.Shape, bits uint64) value.Value {
	if s.Limited {
		offset := int64(bits) - s.Min
		return value.Value{Bits: uint64(s.Min + offset - floor(offset, s.Max-s.Min+1))}
	}
	spare := 64 - s.Bits
	if s.Kind == value.Int {
		return value.Value{Bits: uint64(int64(bits<<spare) >> spare)}
	}
	return value.Value{Bits: bits << spare >> spare}
}

// ofFloat rounds to the shape's width. Every NaN becomes the one that a test
// can write.
func ofFloat(s *value.Shape, f float64) value.Value {
	switch {
	case math.IsNaN(f):
		f = math.NaN()
	case s.Bits == 32:
		f = float64(float32(f))
	}
	return value.OfFloat(f)
}

// magnitude returns an integer's size and sign.
func magnitude(s *value.Shape, v value.Value) (size uint64, negative bool) {
	if s.Kind == value.Int && int64(v.Bits) < 0 {
		return -v.Bits, true
	}
	return v.Bits, false
}

// inputSize counts the elements and bytes in values.
func inputSize(values []value.Value) (elems, bytes int) {
	for i := range values {
		bytes += len(values[i].Text)
		if len(values[i].Elems) > 0 {
			e, b := inputSize(values[i].Elems)
			elems, bytes = elems+e, bytes+b
		}
	}
	return elems + len(values), bytes
}
