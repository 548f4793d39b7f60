package unit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

const (
	// MaxElements bounds the slices and maps of a long input, unless it is aimed at a limit.
	MaxElements = 1025
	// maxLengthened bounds the inputs that are drawn out to each length.
	maxLengthened = 6
)

// LongInput makes an input of a length, or returns nil.
type LongInput func(length int) []value.Value

// Spread returns at most so many items, from all along a list.
func Spread[T any](items []T, most int) (picked []T) {
	for i := range min(len(items), most) {
		picked = append(picked, items[i*len(items)/min(len(items), most)])
	}
	return picked
}

func tuple(params []value.Shape) *value.Shape {
	return &value.Shape{Kind: value.Struct, Parts: params, Len: len(params)}
}

// filling says what a long input is made of.
type filling uint8

const (
	repeated filling = iota // the short one, over and over
	zeros
	distinct // the short one, with numbers and texts that count up
	greatest // the largest numbers, which add up soonest
)

func fillings(aimed bool) []filling {
	if aimed {
		return []filling{zeros, repeated, distinct, greatest}
	}
	return []filling{repeated}
}

// element returns what stands at an index of a long input, in place of a short one's element.
func (f filling) element(shape *value.Shape, v value.Value, index int) value.Value {
	isInteger := shape.Kind == value.Int || shape.Kind == value.Uint
	switch {
	case f == repeated, shape.Limited, shape.Described():
	case f == zeros:
		return value.Zero(shape)
	case f == distinct && isInteger:
		v.Bits = input.SortOf(shape).Wrap(v.Bits + uint64(index))
	case f == distinct && shape.Kind == value.String:
		v.Text += strconv.Itoa(index)
	case f == greatest && isInteger:
		v.Bits = input.SortOf(shape).Max()
	case f == greatest && shape.Kind == value.Bool:
		v.Bits = 1
	case shape.Kind != value.Map:
		v.Elems = slices.Clone(v.Elems)
		for i, elem := range v.Elems {
			v.Elems[i] = f.element(shape.At(i), elem, index)
		}
	}
	return v
}

// lengthener draws out the strings, slices and maps in a value.
type lengthener struct {
	fill filling
	// aimed lifts the bound of MaxElements. SparesEmpty is for inputs in which most parts are unused.
	aimed, sparesEmpty bool
}

// maxPlaces bounds the parts of one input that are each drawn out alone.
const maxPlaces = 6

type longValue func(length int) value.Value

// oneByOne draws out each part of an input alone, however deep.
func (l lengthener) oneByOne(params *value.Shape, args []value.Value) (ways []LongInput) {
	for _, long := range Spread(l.each(params, value.Value{Elems: args}), maxPlaces) {
		ways = append(ways, func(length int) []value.Value { return long(length).Elems })
	}
	return ways
}

func (l lengthener) each(shape *value.Shape, v value.Value) (ways []longValue) {
	isSteps := shape.Kind == value.Slice && shape.At(0).Uses != nil
	if hasLength(shape) && !isSteps && (!l.sparesEmpty || len(v.Text)+len(v.Elems) > 0) {
		ways = append(ways, func(length int) value.Value { return l.outermost(shape, v, length) })
	}
	for i, elem := range v.Elems {
		// The first element of a slice, or the first value of a map, stands for the rest.
		if shape.Described() || shape.Kind == value.Slice && !isSteps && i > 0 || shape.Kind == value.Map && i != 1 {
			continue
		}
		for _, inner := range l.each(shape.At(i), elem) {
			ways = append(ways, func(length int) value.Value {
				elems := slices.Clone(v.Elems)
				elems[i] = inner(length)
				return value.Value{Elems: elems}
			})
		}
	}
	return ways
}

func hasLength(shape *value.Shape) bool {
	return shape.Kind == value.String || shape.Kind == value.Bytes || !shape.Described() && (shape.Kind == value.Slice && !shape.At(0).Limited || shape.Kind == value.Map)
}

func (l lengthener) outermost(shape *value.Shape, v value.Value, length int) value.Value {
	switch {
	case shape.Kind == value.Struct, shape.Kind == value.Pointer, shape.Kind == value.Array:
		v.Elems = slices.Clone(v.Elems)
		for i, elem := range v.Elems {
			v.Elems[i] = l.outermost(shape.At(i), elem, length)
		}
	case !hasLength(shape):
	case shape.Kind == value.String, shape.Kind == value.Bytes:
		text := map[filling]string{repeated: v.Text, distinct: v.Text + "a ,\n", greatest: "\xff"}[l.fill]
		if text == "" {
			text = "a"
		}
		return value.Value{Text: strings.Repeat(text, length/len(text)+1)[:length]}
	default:
		if !l.aimed {
			length = min(length, MaxElements)
		}
		elems := make([]value.Value, length*len(shape.Parts))
		for i := range elems {
			fill, elem := l.fill, value.Zero(shape.At(i))
			if shape.Kind == value.Map && i%2 == 0 {
				fill = distinct
			} else if len(v.Elems) > 0 {
				elem = v.Elems[i%len(v.Elems)]
			}
			elems[i] = fill.element(shape.At(i), elem, i/len(shape.Parts))
		}
		return value.Value{Elems: elems}
	}
	return v
}
