// Package samples is run by the interpreter and by the compiler, which must agree.
package samples

import (
	"math"
	"math/bits"
	"math/cmplx"
	"unsafe"
)

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~int | ~uintptr
}

func every[T integer](a, b T) [12]T {
	return [...]T{a + b, a - b, a * b, a & b, a | b, a ^ b, a &^ b, -a, ^a, a << (b & 127), a >> uint8(b), min(a, b, 5)}
}

func Int8(a, b int8) ([12]int8, int8, int8)         { return every(a, b), a / b, a % b }
func Int16(a, b int16) ([12]int16, int16)           { return every(a, b), a << b }
func Int32(a, b int32) ([12]int32, int32)           { return every(a, b), max(a, b) }
func Int64(a, b int64) ([12]int64, int64, int64)    { return every(a, b), a / b, a % b }
func Uint8(a, b uint8) ([12]uint8, uint8, uint8)    { return every(a, b), a / b, a % b }
func Uint16(a, b uint16) ([12]uint16, bool)         { return every(a, b), a <= b }
func Uint32(a, b uint32) ([12]uint32, bool)         { return every(a, b), a != 7 }
func Uint64(a, b uint64) ([12]uint64, uint64, bool) { return every(a, b), a / b, 9 > a }

func Conversions(a int64, b uint64, f float64) (int8, uint16, int64, float32, float64, float32, string) {
	return int8(a), uint16(int8(a)), int64(uint32(b)), float32(a), float64(b), float32(f), string(rune(a))
}

func Truncate(f float64, g float32) (int32, uint8) { return int32(f), uint8(g) }

func Floats(a, b float64, c, d float32) ([6]float64, [4]float32, [3]bool) {
	return [...]float64{a + b, a - b, a / b, -a, min(a, b), max(a, b)}, [...]float32{c + d, c / d, c - 0.1, min(c, d)}, [...]bool{a < b, a == b, c >= d}
}

func Math(a, b float64) ([9]float64, uint64, bool) {
	whole, fraction := math.Modf(a)
	return [...]float64{math.Floor(a), math.Sqrt(b), math.Max(a, b), math.Min(a, b), math.Abs(a), whole, fraction, math.Mod(a, b), math.Round(b)},
		*(*uint64)(unsafe.Pointer(&a)), math.IsInf(b, 0)
}

func Complex(a, b complex128, c complex64) (complex128, complex128, complex64, bool, bool) {
	return a * b, a / b, -c + complex64(a), a == b, cmplx.IsNaN(a)
}

func Bits(a uint64, b uint8) (int, int, uint64, uint8) {
	high, _ := bits.Mul64(a, a)
	return bits.Len64(a), bits.TrailingZeros64(a), high, bits.Reverse8(b)
}

type band struct {
	low, high uint8
	name      string
}

var (
	squares = [8]int{0, 1, 4, 9, 16, 25, 36, 49}
	pairs   = [...]struct{ a, b int8 }{{1, 2}, {3, 4}, {5, 6}}
	bands   = []band{{0, 9, "low"}, {10, 99, "mid"}}
)

func Tables(i int, j uint8) (int, int8, string, byte) {
	pair := pairs[j%3]
	return squares[i&15], pair.b, bands[j&1].name, "0123456789"[j%10]
}

func Pick(a [4]int16, i uint8, v int16) (int16, [4]int16) {
	before := a[i%4]
	a[v&3] = v
	return before, a
}
