package gauge

import (
	"cmp"
	"math"
	"strings"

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
// 0 in its place.
func CompareSigned(path *Path, id border.ID, op border.Op, x, y int64) float64 {
	if !isWatched(id) {
		return float64(cmp.Compare(x, y))
	}
	return visit(path, id, op, Visit{distance(x, y), uint64(x), uint64(y), border.Signed})
}

// CompareUnsigned is [CompareSigned] for unsigned integers.
func CompareUnsigned(path *Path, id border.ID, op border.Op, x, y uint64) float64 {
	if !isWatched(id) {
		return float64(cmp.Compare(x, y))
	}
	return visit(path, id, op, Visit{distance(x, y), x, y, border.Unsigned})
}

// distance is border.Gap for integers, small enough to be inlined.
func distance[T int64 | uint64](x, y T) float64 {
	if x < y {
		return -float64(uint64(y - x))
	}
	return float64(uint64(x - y))
}

// CompareFloat32 is [CompareSigned] for float32.
func CompareFloat32(path *Path, id border.ID, op border.Op, x, y float32) float64 {
	return compareFloats(path, id, op, border.Float32, float64(x), float64(y))
}

// CompareFloat64 is [CompareSigned] for float64.
func CompareFloat64(path *Path, id border.ID, op border.Op, x, y float64) float64 {
	return compareFloats(path, id, op, border.Float64, x, y)
}

func compareFloats(path *Path, id border.ID, op border.Op, operands border.Operands, x, y float64) float64 {
	var distance float64
	if x != y { // The difference of equal infinities is NaN.
		distance = x - y
	}
	if !isWatched(id) {
		return distance
	}
	return visit(path, id, op, Visit{distance, math.Float64bits(x), math.Float64bits(y), operands})
}

// CompareStrings is [CompareSigned] for strings.
func CompareStrings(path *Path, id border.ID, op border.Op, x, y string) float64 {
	if !isWatched(id) {
		return float64(strings.Compare(x, y))
	}
	return visit(path, id, op, Visit{Distance: border.StringGap(x, y), Operands: border.Strings})
}

// Compare is [CompareSigned] for operands whose type is a type parameter.
func Compare[T cmp.Ordered](path *Path, id border.ID, op border.Op, x, y T) float64 {
	operands, bitsX, textX := border.Unpack(x)
	_, bitsY, textY := border.Unpack(y)
	switch operands {
	case border.Signed:
		return CompareSigned(path, id, op, int64(bitsX), int64(bitsY))
	case border.Unsigned:
		return CompareUnsigned(path, id, op, bitsX, bitsY)
	case border.Strings:
		return CompareStrings(path, id, op, textX, textY)
	default:
		return compareFloats(path, id, op, operands, math.Float64frombits(bitsX), math.Float64frombits(bitsY))
	}
}

// Condition visits a condition, and returns 1 where it holds and otherwise 0.
func Condition(path *Path, id border.ID, holds bool) int {
	if isWatched(id) {
		cellOf(id).count(holds)
		if path != nil && *path != 0 {
			path.step(id, holds)
		}
	}
	if holds {
		return 1
	}
	return 0
}

// Min visits min(x, y).
func Min[T cmp.Ordered](path *Path, id border.ID, x, y T) T {
	if Compare(path, id, border.Lt, x, y) < 0 {
		return x
	}
	return y
}

// Max visits max(x, y).
func Max[T cmp.Ordered](path *Path, id border.ID, x, y T) T {
	if Compare(path, id, border.Gt, x, y) > 0 {
		return x
	}
	return y
}
