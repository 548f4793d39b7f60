package probe

import (
	"cmp"
	"math"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// Order visits a call of cmp.Compare or one like it, and returns its result.
func Order[T cmp.Ordered](id border.ID, op border.Op, x, y T) int {
	operands, bitsX, _ := border.Unpack(x)
	if !operands.IsFloat() {
		return border.Sign(Compare(id, op, x, y))
	}
	_, bitsY, _ := border.Unpack(y)
	a, b := border.WithoutNaN(math.Float64frombits(bitsX), math.Float64frombits(bitsY))
	return border.Sign(compare(id, op, operands, math.Float64bits(a), math.Float64bits(b)))
}

// OrderBytes is [Order] for bytes.Compare.
func OrderBytes(id border.ID, op border.Op, x, y []byte) int {
	return border.Sign(CompareStrings(id, op, string(x), string(y)))
}

// OrderTimes is [Order] for instants.
func OrderTimes(id border.ID, op border.Op, t, u time.Time) int {
	return border.Sign(decide(id, op, border.Times, border.TimeGap(t, u), uint64(t.UnixNano()), uint64(u.UnixNano())))
}

// Choices visits a min or max of floats, and returns the arguments to give it.
func Choices[T border.Float](id border.ID, op border.Op, x, y T) (T, T) {
	return border.Choices(op, x, y, op.Holds(Compare(id, op, x, y)) != op.Holds(float64(x-y)))
}

// FloatMin is min, for the results of [Choices].
func FloatMin[T border.Float](x, y T) T { return min(x, y) }

// FloatMax is max, for the results of [Choices].
func FloatMax[T border.Float](x, y T) T { return max(x, y) }
