package probe

import (
	"cmp"
	"math"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	recorder "github.com/fencepost-go/fencepost/internal/inject/monitor"
)

// Order visits a call of cmp.Compare or one like it, and returns its result.
func Order[T cmp.Ordered](site recorder.Site, op border.Op, x, y T) int {
	if !recorder.Watches(site) {
		return cmp.Compare(x, y)
	}
	operands, bitsX, _ := border.Unpack(x)
	if !operands.IsFloat() {
		return border.Sign(Compare(site, op, x, y))
	}
	_, bitsY, _ := border.Unpack(y)
	a, b := border.WithoutNaN(math.Float64frombits(bitsX), math.Float64frombits(bitsY))
	return border.Sign(compareFloats(site, op, operands, a, b))
}

// OrderBytes is [Order] for bytes.Compare.
func OrderBytes(site recorder.Site, op border.Op, x, y []byte) int {
	return border.Sign(CompareStrings(site, op, recorder.Text(x), recorder.Text(y)))
}

// OrderTimes is [Order] for instants.
func OrderTimes(site recorder.Site, op border.Op, t, u time.Time) int {
	if !recorder.Watches(site) {
		return t.Compare(u)
	}
	return border.Sign(recorder.Visit(site, op, border.Times, border.TimeGap(t, u), uint64(t.UnixNano()), uint64(u.UnixNano())))
}

// Choices visits a min or max of floats, and returns the arguments to give it.
func Choices[T border.Float](site recorder.Site, op border.Op, x, y T) (T, T) {
	return border.Choices(op, x, y, op.Holds(Compare(site, op, x, y)) != op.Holds(float64(x-y)))
}

// FloatMin is min, for the results of [Choices].
func FloatMin[T border.Float](x, y T) T { return min(x, y) }

// FloatMax is max, for the results of [Choices].
func FloatMax[T border.Float](x, y T) T { return max(x, y) }
