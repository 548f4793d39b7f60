package term

import (
	"fmt"
	"math"
)

// Kind is a family of sorts.
type Kind uint8

// The kinds of sort.
const (
	KindBool Kind = iota
	KindInt
	KindUint
	KindFloat
)

// Sort is the type of a term. Integers have any width from 1 to 64 bits.
type Sort struct {
	Kind Kind
	Bits uint8
}

// The sorts that are named often.
var (
	Bool    = Sort{KindBool, 1}
	Int32   = Sort{KindInt, 32}
	Int64   = Sort{KindInt, 64}
	Uint8   = Sort{KindUint, 8}
	Uint32  = Sort{KindUint, 32}
	Uint64  = Sort{KindUint, 64}
	Float32 = Sort{KindFloat, 32}
	Float64 = Sort{KindFloat, 64}
)

// IsInteger reports whether s is a signed or unsigned integer sort.
func (s Sort) IsInteger() bool { return s.Kind == KindInt || s.Kind == KindUint }

// Wrap truncates an integer to the sort's width, in canonical form.
func (s Sort) Wrap(v uint64) uint64 {
	spare := 64 - s.Bits
	if s.Kind == KindInt {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// Round rounds f to a float sort, in canonical form.
func (s Sort) Round(f float64) uint64 {
	if s.Bits == 32 {
		f = float64(float32(f))
	}
	return math.Float64bits(f)
}

// Number returns a value in canonical form as the closest float64.
func (s Sort) Number(v uint64) float64 {
	switch s.Kind {
	case KindFloat:
		return math.Float64frombits(v)
	case KindInt:
		return float64(int64(v))
	}
	return float64(v)
}

// Min returns the least value of an integer sort.
func (s Sort) Min() uint64 {
	if s.Kind == KindInt {
		return s.Wrap(1 << (s.Bits - 1))
	}
	return 0
}

// Max returns the greatest value of an integer sort.
func (s Sort) Max() uint64 { return s.Wrap(s.Min() - 1) }

// Holds reports whether every value of the integer sort other is one of s.
func (s Sort) Holds(other Sort) bool {
	if s.Kind == other.Kind {
		return s.Bits >= other.Bits
	}
	return s.Kind == KindInt && s.Bits > other.Bits
}

// String returns the sort as a Go type.
func (s Sort) String() string {
	if s.Kind == KindBool {
		return "bool"
	}
	return fmt.Sprint([...]string{KindInt: "int", KindUint: "uint", KindFloat: "float"}[s.Kind], s.Bits)
}

// Truth returns a boolean in canonical form.
func Truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
