package border

import (
	"cmp"
	"math"
	"testing"
)

func unpacks[T cmp.Ordered](t *testing.T, operand T, operands Operands, bits uint64, text string) {
	t.Helper()
	if gotOperands, gotBits, gotText := Unpack(operand); gotOperands != operands || gotBits != bits || gotText != text {
		t.Errorf("%T(%[1]v): got %d, %#x, %q", operand, gotOperands, gotBits, gotText)
	}
}

func TestUnpack(t *testing.T) {
	type name string
	unpacks(t, int8(-1), Signed, math.MaxUint64, "")
	unpacks(t, int16(-2), Signed, math.MaxUint64-1, "")
	unpacks(t, ID(70000), Signed, 70000, "")
	unpacks(t, int64(math.MinInt64), Signed, 1<<63, "")
	unpacks(t, uint8(255), Unsigned, 255, "")
	unpacks(t, uintptr(7), Unsigned, 7, "")
	unpacks(t, float32(0.5), Float32, math.Float64bits(0.5), "")
	unpacks(t, -0.1, Float64, math.Float64bits(-0.1), "")
	unpacks(t, name("a"), Strings, 0, "a")
}
