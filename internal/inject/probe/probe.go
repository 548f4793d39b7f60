// Package probe is what a rewritten package calls at its sites.
//
// A probe measures its operands, tells a recorder, and returns what the run's mutant
// makes of them. The recorder is package monitor in a search, and package mapped under
// the user's own tests. Both have the few names that are used here, and package inject
// compiles this one against each. An interface would do the same at a cost: no call
// through one is inlined, and its operands escape to the heap.
//
// The package is compiled into users' packages, so it imports only what is
// compiled with it and the standard library, and keeps to the language of Go 1.22.
package probe

import (
	"cmp"
	"math"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	recorder "github.com/fencepost-go/fencepost/internal/inject/monitor"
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

// Mutated visits a mutant that infects every run that comes to it, and reports whether it applies.
func Mutated(site recorder.Site, mutant border.Flags) bool { return recorder.Infect(site, mutant) != 0 }

// CompareSigned visits x op y, and returns a number that is to be compared with
// 0 in its place. The caller's own operator then gives an untyped boolean.
func CompareSigned(site recorder.Site, op border.Op, x, y int64) float64 {
	return recorder.Visit(site, op, border.Signed, distance(x, y), uint64(x), uint64(y))
}

// CompareUnsigned is [CompareSigned] for unsigned integers.
func CompareUnsigned(site recorder.Site, op border.Op, x, y uint64) float64 {
	return recorder.Visit(site, op, border.Unsigned, distance(x, y), x, y)
}

// distance is border.Gap for integers, small enough to be inlined.
func distance[T int64 | uint64](x, y T) float64 {
	if x < y {
		return -float64(uint64(y - x))
	}
	return float64(uint64(x - y))
}

// CompareFloat32 is [CompareSigned] for float32.
func CompareFloat32(site recorder.Site, op border.Op, x, y float32) float64 {
	return compareFloats(site, op, border.Float32, float64(x), float64(y))
}

// CompareFloat64 is [CompareSigned] for float64.
func CompareFloat64(site recorder.Site, op border.Op, x, y float64) float64 {
	return compareFloats(site, op, border.Float64, x, y)
}

func compareFloats(site recorder.Site, op border.Op, operands border.Operands, x, y float64) float64 {
	var gap float64
	if recorder.InUnits {
		gap = border.FloatGap(operands, x, y)
	} else if x != y { // The difference of equal infinities is NaN.
		gap = x - y
	}
	return recorder.Visit(site, op, operands, gap, math.Float64bits(x), math.Float64bits(y))
}

// CompareStrings is [CompareSigned] for strings.
func CompareStrings(site recorder.Site, op border.Op, x, y string) float64 {
	return recorder.VisitStrings(site, op, x, y)
}

// Compare is [CompareSigned] for operands whose type is a type parameter.
func Compare[T cmp.Ordered](site recorder.Site, op border.Op, x, y T) float64 {
	operands, bitsX, textX := border.Unpack(x)
	_, bitsY, textY := border.Unpack(y)
	switch {
	case operands == border.Strings:
		return CompareStrings(site, op, textX, textY)
	case operands.IsFloat():
		return compareFloats(site, op, operands, math.Float64frombits(bitsX), math.Float64frombits(bitsY))
	}
	return compareIntegers(site, op, operands, bitsX, bitsY)
}

func compareIntegers(site recorder.Site, op border.Op, operands border.Operands, x, y uint64) float64 {
	return recorder.Visit(site, op, operands, border.Gap(operands, x, y), x, y)
}

// Condition visits a condition, and returns 1 where it holds and otherwise 0.
func Condition(site recorder.Site, holds bool) int {
	if recorder.Count(site, holds); holds {
		return 1
	}
	return 0
}

// Min visits min(x, y).
func Min[T border.Integer](site recorder.Site, x, y T) T {
	if compareIntegers(site, border.Lt, border.IntegerKind[T](), uint64(x), uint64(y)) < 0 {
		return x
	}
	return y
}

// Max visits max(x, y).
func Max[T border.Integer](site recorder.Site, x, y T) T {
	if compareIntegers(site, border.Gt, border.IntegerKind[T](), uint64(x), uint64(y)) > 0 {
		return x
	}
	return y
}
