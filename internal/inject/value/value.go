// Package value describes arguments and outcomes as plain data.
//
// It is the common language of the interpreter, the native build and the test
// writer: each turns its own form of a Go value into a [Value] of the same
// [Shape], so that outcomes from any two of them can be compared.
//
// The package is also compiled into users' packages for native runs, so it
// imports only the standard library and keeps to the language of Go 1.22.
package value

import (
	"encoding/binary"
	"math"
	"sort"
)

// Value is a Go value, read together with its Shape. Values are never changed
// in place, so they may share their parts.
type Value struct {
	// Bits holds a Bool (0 or 1), an Int (sign-extended), a Uint, or a Float
	// of either width (as float64 bits).
	Bits uint64
	// Text holds a String, the content of Bytes, or the message of an Error.
	Text string
	// Elems holds the elements of a Slice or Array, the fields of a Struct,
	// the two parts of a Complex, the target of a Pointer, or the keys and
	// values of a Map in turn, as SortedMap leaves them.
	Elems []Value
	// Nil marks a nil Bytes, Slice, Pointer, Map or Error, and an Opaque or
	// Cut that has its zero value.
	Nil bool
	// Class tells a non-nil Error apart. Only native runs fill it in.
	Class *ErrorClass
}

// ErrorClass is what a test can tell of an error without reading its message.
type ErrorClass struct {
	// Is lists the names of the signature's Sentinels that errors.Is matches.
	// One that equals the error itself comes first.
	Is []string
	// As lists the names of the signature's ErrorTypes that errors.As matches,
	// the error's own type first.
	As []string
}

// Float64 returns the number that a Float holds.
func (v Value) Float64() float64 { return math.Float64frombits(v.Bits) }

// OfFloat returns a Float.
func OfFloat(f float64) Value { return Value{Bits: math.Float64bits(f)} }

// Zero returns the zero value of a shape, or the plainest time, context or logger where that
// is never zero.
func Zero(s *Shape) Value {
	if s.NonNil && (s.Form == AsTime || s.Form == AsContext || s.Form == AsLogger) {
		return To(Zero(s.At(0)))
	}
	switch s.Kind {
	case Bytes, Slice, Pointer, Map, Error, Opaque, Cut:
		return Value{Nil: true}
	case Complex, Array, Struct:
		elems := make([]Value, s.Len)
		for i := range elems {
			elems[i] = Zero(s.At(i))
		}
		return Value{Elems: elems}
	default:
		return Value{}
	}
}

// Key returns a string that is equal for identical lists of values.
func Key(values ...Value) string { return string(appendKey(nil, values)) }

func appendKey(key []byte, values []Value) []byte {
	for _, v := range values {
		key = binary.BigEndian.AppendUint64(key, v.Bits)
		key = append(append(key, v.Text...), 0)
		size := uint64(len(v.Text)+len(v.Elems)) << 1
		if v.Nil {
			size |= 1
		}
		key = appendKey(binary.AppendUvarint(key, size), v.Elems)
	}
	return key
}

// SortedMap returns the Map with the given keys and values, in turn. Its
// entries are in a fixed order, and the last of equal keys wins.
func SortedMap(pairs []Value) Value {
	last := map[string]int{}
	for i := 0; i < len(pairs); i += 2 {
		last[Key(pairs[i])] = i
	}
	keys := make([]string, 0, len(last))
	for key := range last {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	var m Value
	for _, key := range keys {
		m.Elems = append(m.Elems, pairs[last[key]], pairs[last[key]+1])
	}
	return m
}
