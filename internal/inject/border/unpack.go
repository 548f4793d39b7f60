package border

import (
	"cmp"
	"math"
	"reflect"
	"unsafe"
)

// Unpack returns the kind that a generic operand has in one instance, and the
// operand as [Gap] or [StringGap] takes it. It does not allocate.
func Unpack[T cmp.Ordered](operand T) (operands Operands, bits uint64, text string) {
	p := unsafe.Pointer(&operand)
	switch kind := reflect.TypeFor[T]().Kind(); kind {
	case reflect.String:
		return Strings, 0, *(*string)(p)
	case reflect.Float32:
		return Float32, math.Float64bits(float64(*(*float32)(p))), ""
	case reflect.Float64:
		return Float64, *(*uint64)(p), ""
	default:
		size := unsafe.Sizeof(operand)
		switch size {
		case 1:
			bits = uint64(*(*uint8)(p))
		case 2:
			bits = uint64(*(*uint16)(p))
		case 4:
			bits = uint64(*(*uint32)(p))
		default:
			bits = *(*uint64)(p)
		}
		if kind >= reflect.Uint {
			return Unsigned, bits, ""
		}
		spare := 64 - 8*size
		return Signed, uint64(int64(bits<<spare) >> spare), ""
	}
}
