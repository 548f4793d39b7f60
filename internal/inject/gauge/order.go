package gauge

import (
	"bytes"
	"cmp"
	"math"
	"time"
	"unsafe"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Order visits a call of cmp.Compare or one like it, and returns its result.
func Order[T cmp.Ordered](path *Path, id border.ID, op border.Op, x, y T) int {
	if !isWatched(id) {
		return cmp.Compare(x, y)
	}
	operands, bitsX, _ := border.Unpack(x)
	if !operands.IsFloat() {
		return border.Sign(Compare(path, id, op, x, y))
	}
	_, bitsY, _ := border.Unpack(y)
	a, b := border.WithoutNaN(math.Float64frombits(bitsX), math.Float64frombits(bitsY))
	return border.Sign(compareFloats(path, id, op, operands, a, b))
}

// OrderBytes is [Order] for bytes.Compare.
func OrderBytes(path *Path, id border.ID, op border.Op, x, y []byte) int {
	if !isWatched(id) {
		return bytes.Compare(x, y)
	}
	return border.Sign(CompareStrings(path, id, op, unsafe.String(unsafe.SliceData(x), len(x)), unsafe.String(unsafe.SliceData(y), len(y))))
}

// OrderTimes is [Order] for instants.
func OrderTimes(path *Path, id border.ID, op border.Op, t, u time.Time) int {
	if !isWatched(id) {
		return t.Compare(u)
	}
	return border.Sign(visit(path, id, op, Visit{Distance: border.TimeGap(t, u), Operands: border.Times}))
}

// Choices visits a min or max of floats, and returns the arguments to give it.
func Choices[T border.Float](path *Path, id border.ID, op border.Op, x, y T) (T, T) {
	return border.Choices(op, x, y, op.Holds(Compare(path, id, op, x, y)) != op.Holds(float64(x-y)))
}

// FloatMin is min, for the results of [Choices].
func FloatMin[T border.Float](x, y T) T { return min(x, y) }

// FloatMax is max, for the results of [Choices].
func FloatMax[T border.Float](x, y T) T { return max(x, y) }
