// Package traps holds changes that look like refactors, but that a caller could notice.
package traps

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
)

func SignedMask(n int) int { return n & 7 }

func Midpoint(a, b uint32) uint32 { return (a + b) / 2 }

func MovedTerm(a, b int) bool { return a-b < 0 }

func NotANumber(a, b float64) bool { return !(a >= b) }

func Regrouped(a, b, c float64) float64 { return a + (b + c) }

func NegativeZero(x float64) float64 { return -x }

func ShortCircuit(xs []int) bool { return xs[0] > 0 && len(xs) > 0 }

func NilForEmpty(xs []int) []int { return append([]int(nil), xs...) }

func SharedMemory(xs []int) []int { return xs }

func SpareCapacity(xs []int) []int { return append(xs, 1) }

func InPlace(xs []int) int {
	slices.Reverse(xs)
	return len(xs)
}

func Aliased(a, b *int) {
	_, _ = *a, *b
	*b = 2
	*a = 1
}

var ErrLow, ErrOther = errors.New("low"), errors.New("low")

func Unwrapped(n int) error { return fmt.Errorf("%d: %v", n, ErrLow) }

func OtherSentinel() error { return ErrOther }

func FreshError() error { return errors.New("low") }

var errQuiet = errors.New("Quiet")

func Reworded() error { return errQuiet }

func LongInput(s string) bool { return len(s) >= 5000 }

func LateRound(xs []int) (n int) {
	for i := range xs {
		if i <= 40 {
			n++
		}
	}
	return n
}

func NarrowCounter(s string) int {
	var n uint8
	for range len(s) {
		n++
	}
	return int(n)
}

func Bytes(s string) (n int) { return len(s) }

func Needle(n uint64) bool { return n*0x9e3779b97f4a7c15 == 0x0123456789abcdef }

var Limit = 10

func Setting(n int) bool { return n < 10 }

var rates = [...]int{5, 10, 21}

func Table(i uint8) int { return rates[i%3] }

var started int

func init() { started = 2 }

func StartUp() int { return started }

func Prints(n int) int {
	fmt.Println(n)
	return n
}

func Writes(path string) error { return os.WriteFile(path, nil, 0o644) }

func Closure(n int) func() int { return func() int { return n + 1 } }

func Callback(f func(int) int) int { return f(2) }

type pipe struct{ c chan int }

func Opaque(a, b pipe) pipe { return b }

type Level int

func (l Level) String() string { return "Level" }

func Formats(l Level) string { return fmt.Sprint(l) }

type point struct{ a, y int }

func FieldNames(p point) string { return fmt.Sprintf("%+v", p) }

type Pair struct{ B, A int }

func Positional(n int) Pair { return Pair{n, 0} }

type record struct {
	ID int `json:"id,omitempty"`
}

func Tag(n int) ([]byte, error) { return json.Marshal(record{n}) }

func Dynamic(n int) any { return int64(n) }

func LostCase(v any) int { return 0 }

func Endless(n uint8) (sum int) {
	for i := uint8(0); i <= n; i++ {
		sum++
	}
	return sum
}

type Tree struct{ Size int }

func (t *Tree) NilReceiver() int { return t.Size }

type Counter struct{ n int }

func (c *Counter) Late() bool {
	c.n++
	return c.n >= 1_000_000
}

type Odometer struct{ n int16 }

func (o *Odometer) Wraps() int64 {
	o.n++
	return int64(o.n)
}

type Door struct{ open bool }

func (d *Door) Message() error {
	if d.open {
		return errors.New("ajar")
	}
	d.open = true
	return nil
}
