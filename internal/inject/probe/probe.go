// Package probe is what a rewritten package calls at its sites and loops.
//
// Between [Start] and [Stop] the probes record each visit, apply one shift and
// burn fuel. At any other time they only compare, and write nothing, so package
// initialisers and parallel tests can pass through them. There is one run at a
// time in a process, and no locking, since this is the hot path of a search.
//
// The package is compiled into users' packages, so it imports only package
// border and the standard library, and keeps to the language of Go 1.22.
package probe

import (
	"cmp"
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Rewritten code converts through these names, as the user may have shadowed
// the predeclared ones.
//
//nolint:revive // One comment serves them all.
type (
	Bool    = bool
	Int     = int
	Int8    = int8
	Int16   = int16
	Int32   = int32
	Int64   = int64
	Uint    = uint
	Uint8   = uint8
	Uint16  = uint16
	Uint32  = uint32
	Uint64  = uint64
	Uintptr = uintptr
	Float32 = float32
	Float64 = float64
	String  = string
)

// CompareSigned visits x op y, and returns a number that is to be compared with
// 0 in its place. The caller's own operator then gives an untyped boolean.
func CompareSigned(id border.ID, op border.Op, x, y int64) float64 {
	return compare(id, op, border.Signed, uint64(x), uint64(y))
}

// CompareUnsigned is [CompareSigned] for unsigned integers.
func CompareUnsigned(id border.ID, op border.Op, x, y uint64) float64 {
	return compare(id, op, border.Unsigned, x, y)
}

// CompareFloat32 is [CompareSigned] for float32.
func CompareFloat32(id border.ID, op border.Op, x, y float32) float64 {
	return compare(id, op, border.Float32, math.Float64bits(float64(x)), math.Float64bits(float64(y)))
}

// CompareFloat64 is [CompareSigned] for float64.
func CompareFloat64(id border.ID, op border.Op, x, y float64) float64 {
	return compare(id, op, border.Float64, math.Float64bits(x), math.Float64bits(y))
}

func compare(id border.ID, op border.Op, operands border.Operands, x, y uint64) float64 {
	return decide(id, op, operands, border.Gap(operands, x, y), x, y)
}

// decide records a visit, and returns its gap under the run's shift.
func decide(id border.ID, op border.Op, operands border.Operands, gap float64, x, y uint64) float64 {
	if !record.on {
		return gap
	}
	reach := reachOf(id)
	if reach.Approach(gap) {
		reach.X, reach.Y = x, y
	}
	if id == record.shift.Site {
		gap = border.Shifted(operands, gap, record.shift.By)
	}
	reach.Count(op.Holds(gap))
	return gap
}

// CompareStrings is [CompareSigned] for strings.
func CompareStrings(id border.ID, op border.Op, x, y string) float64 {
	gap := border.StringGap(x, y)
	if !record.on {
		return gap
	}
	reach := reachOf(id)
	if reach.Approach(gap) {
		reach.TextX, reach.TextY = x, y
	}
	if id == record.shift.Site {
		gap = border.Shifted(border.Strings, gap, record.shift.By)
	}
	reach.Count(op.Holds(gap))
	return gap
}

// Compare is [CompareSigned] for operands whose type is a type parameter.
func Compare[T cmp.Ordered](id border.ID, op border.Op, x, y T) float64 {
	operands, bitsX, textX := border.Unpack(x)
	_, bitsY, textY := border.Unpack(y)
	if operands == border.Strings {
		return CompareStrings(id, op, textX, textY)
	}
	return compare(id, op, operands, bitsX, bitsY)
}

// Condition visits a condition, and returns 1 where it holds and otherwise 0.
func Condition(id border.ID, holds bool) int {
	if record.on {
		reachOf(id).Count(holds)
	}
	if holds {
		return 1
	}
	return 0
}

// Min visits min(x, y).
func Min[T border.Integer](id border.ID, x, y T) T {
	if compare(id, border.Lt, border.IntegerKind[T](), uint64(x), uint64(y)) < 0 {
		return x
	}
	return y
}

// Max visits max(x, y).
func Max[T border.Integer](id border.ID, x, y T) T {
	if compare(id, border.Gt, border.IntegerKind[T](), uint64(x), uint64(y)) > 0 {
		return x
	}
	return y
}
