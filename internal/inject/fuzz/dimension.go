package fuzz

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const signBit = 1 << 63

// dimension is one quantity in an input that can be moved up and down: a number, a
// length, a character, or a number written in a text. Its positions run from 0
// to last, in the order of the quantity.
type dimension struct {
	at, last uint64
	// float is the shape of a dimension that moves a float, and otherwise nil.
	float *value.Shape
	set   func(position uint64) []value.Value
}

func numberDimension(t tree, at int) dimension {
	s := t[at].shape
	if s.Kind == value.Float {
		return dimension{at: floatPosition(t[at].Float64()), last: math.MaxUint64, float: s, set: func(position uint64) []value.Value {
			return t.with(at, ofFloat(s, floatAt(position)))
		}}
	}
	zero, last := uint64(0), uint64(math.MaxUint64)>>(64-s.Bits)
	if s.Limited {
		zero, last = uint64(-s.Min), uint64(s.Max-s.Min)
	} else if s.Kind == value.Int {
		zero = 1 << (s.Bits - 1)
	}
	return dimension{at: t[at].Bits + zero, last: last, set: func(position uint64) []value.Value {
		return t.with(at, value.Value{Bits: position - zero})
	}}
}

// lengthDimension moves the length of a text or slice, by repeating or deleting at
// an index.
func lengthDimension(t tree, at, index int) dimension {
	p := &t[at]
	last := uint64(maxElems)
	if isText(p.shape) {
		last = maxText
	}
	size := uint64(length(p.shape, p.Value))
	return dimension{at: size, last: max(last, size), set: func(position uint64) []value.Value {
		return t.with(at, resized(p.shape, p.Value, index, int(position)))
	}}
}

// resized repeats the element at index, or deletes from there.
func resized(s *value.Shape, v value.Value, index, size int) value.Value {
	old := length(s, v)
	index = max(min(index, old-1, size), 0)
	if isText(s) {
		if size <= old {
			return value.Value{Text: v.Text[:index] + v.Text[index+old-size:]}
		}
		fill := "a"
		if old > 0 {
			fill = v.Text[index : index+1]
		}
		return value.Value{Text: v.Text[:index] + strings.Repeat(fill, size-old) + v.Text[index:]}
	}
	if size <= old {
		return value.Value{Elems: slices.Concat(v.Elems[:index], v.Elems[index+old-size:])}
	}
	fill := value.Zero(s.At(0))
	if old > 0 {
		fill = v.Elems[index]
	}
	// A slice of large elements is held to the size of the longest text.
	elems, bytes := inputSize([]value.Value{fill})
	added := make([]value.Value, min(size-old, maxText/(elems+bytes)+1))
	for i := range added {
		added[i] = fill
	}
	return value.Value{Elems: slices.Concat(v.Elems[:index], added, v.Elems[index:])}
}

// spanDimension moves the quantity that is written in a text from one index to another.
func spanDimension(t tree, at, from, to int, now, last uint64, write func(uint64) string) dimension {
	text := t[at].Text
	return dimension{at: now, last: last, set: func(position uint64) []value.Value {
		return t.with(at, value.Value{Text: text[:from] + write(position) + text[to:]})
	}}
}

func byteDimension(t tree, at, index int) dimension {
	return spanDimension(t, at, index, index+1, uint64(t[at].Text[index]), math.MaxUint8, byteText)
}

func runeDimension(t tree, at, index int) dimension {
	text := t[at].Text
	for index > 0 && !utf8.RuneStart(text[index]) {
		index--
	}
	r, size := utf8.DecodeRuneInString(text[index:])
	return spanDimension(t, at, index, index+size, uint64(r), utf8.MaxRune, runeText)
}

// digitsDimension moves the decimal number around an index, which holds a digit.
func digitsDimension(t tree, at, index int) dimension {
	text := t[at].Text
	from, to := index, index
	for from > 0 && isDigit(text[from-1]) {
		from--
	}
	for to < len(text) && isDigit(text[to]) {
		to++
	}
	// Too many digits give the greatest number, which is as good a start.
	now, _ := strconv.ParseUint(text[from:to], 10, 64)
	return spanDimension(t, at, from, to, now, math.MaxUint64, decimalText)
}

func isDigit(c byte) bool         { return '0' <= c && c <= '9' }
func byteText(n uint64) string    { return string([]byte{byte(n)}) }
func runeText(n uint64) string    { return string(rune(n)) }
func decimalText(n uint64) string { return strconv.FormatUint(n, 10) }

func floatPosition(f float64) uint64 {
	if math.Signbit(f) {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | signBit
}

func floatAt(position uint64) float64 {
	if position&signBit == 0 {
		return math.Float64frombits(^position)
	}
	return math.Float64frombits(position &^ signBit)
}

// moved returns the position that is delta further, and not the same one.
func (k *dimension) moved(position uint64, delta float64) uint64 {
	if k.float != nil {
		from := floatAt(position)
		to := ofFloat(k.float, from+delta).Float64()
		if to == from {
			to = nextFloat(k.float, from, delta)
		}
		return floatPosition(to)
	}
	notches := uint64(signBit)
	if size := math.Abs(delta); size < signBit {
		notches = max(uint64(math.Round(size)), 1)
	}
	if delta < 0 {
		return position - min(notches, position)
	}
	return position + min(notches, k.last-position)
}

// nextFloat returns the neighbour of f on the side of direction's sign.
func nextFloat(s *value.Shape, f, direction float64) float64 {
	limit := math.Copysign(math.Inf(1), direction)
	if s.Bits == 32 {
		return float64(math.Nextafter32(float32(f), float32(limit)))
	}
	return math.Nextafter(f, limit)
}

// span returns the delta that moves one position into another.
func (k *dimension) span(from, to uint64) float64 {
	switch {
	case k.float != nil:
		return floatAt(to) - floatAt(from)
	case to < from:
		return -float64(from - to)
	default:
		return float64(to - from)
	}
}
