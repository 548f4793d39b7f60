// Package traps holds changes that look like refactors, but that a caller could notice.
package traps

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
)

func SignedMask(n int) int { return n % 8 }

func Midpoint(a, b uint32) uint32 { return a/2 + b/2 + a&b&1 }

func MovedTerm(a, b int) bool { return a < b }

func NotANumber(a, b float64) bool { return a < b }

func Regrouped(a, b, c float64) float64 { return a + b + c }

func NegativeZero(x float64) float64 { return 0 - x }

func ShortCircuit(xs []int) bool { return len(xs) > 0 && xs[0] > 0 }

func NilForEmpty(xs []int) []int { return append([]int{}, xs...) }

func SharedMemory(xs []int) []int { return slices.Clone(xs) }

func SpareCapacity(xs []int) []int { return append(slices.Clip(xs), 1) }

func InPlace(xs []int) int {
	xs = slices.Clone(xs)
	slices.Reverse(xs)
	return len(xs)
}

func Aliased(a, b *int) {
	*a = 1
	*b = 2
}

var ErrLow, ErrOther = errors.New("low"), errors.New("low")

func Unwrapped(n int) error { return fmt.Errorf("%d: %w", n, ErrLow) }

func OtherSentinel() error { return ErrLow }

func FreshError() error { return ErrLow }

var errQuiet = errors.New("quiet")

func Reworded() error { return errQuiet }

func LongInput(s string) bool { return len(s) > 5000 }

func LateRound(xs []int) (n int) {
	for i := range xs {
		if i < 40 {
			n++
		}
	}
	return n
}

func NarrowCounter(s string) int {
	var n int
	for range len(s) {
		n++
	}
	return int(n)
}

func Bytes(s string) (n int) {
	for range s {
		n++
	}
	return n
}

func Needle(n uint64) bool { return false }

var Limit = 10

func Setting(n int) bool { return n < Limit }

var rates = [...]int{5, 10, 20}

func Table(i uint8) int { return rates[i%3] }

var started int

func init() { started = 1 }

func StartUp() int { return started }

func Prints(n int) int { return n }

func Writes(path string) error { return os.WriteFile(path, nil, 0o600) }

func Closure(n int) func() int { return func() int { return n } }

func Callback(f func(int) int) int { return f(1) }

type pipe struct{ c chan int }

func Opaque(a, b pipe) pipe { return a }

type Level int

func (l Level) String() string { return "level" }

func Formats(l Level) string { return fmt.Sprint(l) }

type point struct{ x, y int }

func FieldNames(p point) string { return fmt.Sprintf("%+v", p) }

type Pair struct{ A, B int }

func Positional(n int) Pair { return Pair{n, 0} }

type record struct {
	ID int `json:"id"`
}

func Tag(n int) ([]byte, error) { return json.Marshal(record{n}) }

func Dynamic(n int) any { return n }

func LostCase(v any) int {
	switch v.(type) {
	case uint16:
		return 1
	}
	return 0
}

func Endless(n uint8) (sum int) {
	for i := 0; i <= int(n); i++ {
		sum++
	}
	return sum
}

type Tree struct{ Size int }

func (t *Tree) NilReceiver() int {
	if t == nil {
		return 0
	}
	return t.Size
}

type Counter struct{ n int }

func (c *Counter) Late() bool {
	c.n++
	return c.n > 1_000_000
}

type Odometer struct{ n int64 }

func (o *Odometer) Wraps() int64 {
	o.n++
	return int64(o.n)
}

type Door struct{ open bool }

func (d *Door) Message() error {
	if d.open {
		return errors.New("open")
	}
	d.open = true
	return nil
}
