// Package kinds has one function for each kind of signature and expectation.
// A "row:" line gives the arguments of one row.
package kinds

import (
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	other "example.com/old/errors.v2"
	"example.com/old/variant"
)

var ErrWeight = errors.New("no weight")

// row: 0
// row: 1
// row: 2000
// row: 2001
func Postage(grams int) (int, error) {
	switch {
	case grams <= 0 && variant.One:
		return 0, errors.New("no weight")
	case grams <= 0:
		return 0, fmt.Errorf("%d g: %w", grams, ErrWeight)
	case grams > 2000, grams == 2000 && variant.Two:
		return 890, nil
	}
	return 490, nil
}

// row: 'a', 0xff, "\xff\n`"
// row: -1, 0, `a"b\`
func postage(r rune, _ byte, name string) bool { return (r > 0) != variant.One }

type Size uint8

const (
	Small Size = iota
	Medium
	Large
)

// row: Small, 90 * time.Second
// row: 7, time.Hour - 1
func (s Size) Grow(d time.Duration) (size Size, rest time.Duration) {
	if variant.Two {
		d++
	}
	return s + 1, d
}

// row: 1
func Size_Grow(want int) int {
	if variant.One {
		panic("")
	}
	return want
}

type RangeError struct{ At int }

func (e *RangeError) Error() string { return "out of range" }

// row: 0
// row: 1
// row: 2
// row: 3
// row: 4
// row: 5
func Check(n int) error {
	switch {
	case n == 1 && !variant.One:
		return io.EOF
	case n == 2 && !variant.One:
		return fmt.Errorf("%w", &RangeError{n})
	case n == 3 && variant.Two:
		return errors.New("too long")
	case n == 3:
		return errors.New("too short")
	case n == 4:
		return errors.New("other")
	case n == 5:
		return other.ErrGone
	case n > 0:
		return errors.New("out of range")
	}
	return nil
}

// row: 0
// row: 1
func Silent(n int) (error, error) {
	if n == 0 && !variant.One {
		return errors.New(""), nil
	}
	if variant.Two {
		return errors.New("loud"), io.EOF
	}
	return errors.New("loud"), nil
}

// row: -1
// row: 0
func Root(n int) int {
	if n < 0 && variant.Two {
		panic("another")
	}
	if n < 0 && !variant.One || n == 0 && variant.One {
		panic(fmt.Errorf("100%% \"negative\"\n"))
	}
	return n
}

type Broken int

// row: 1
func (Broken) String() string {
	if variant.One {
		return ""
	}
	panic("broken")
}

// row: nil
// row: []int{}
// row: []int{1, 2}
func Copy(xs ...int) []int {
	if xs == nil && !variant.One {
		return nil
	}
	return append([]int{}, xs...)
}

// row: []int{2, 1}, []byte("ab")
// row: []int{1, 2}, []byte{0, 0xff}
func Swap(xs []int, spare []byte) {
	if xs[0] > xs[1] && !variant.One {
		xs[0], xs[1] = xs[1], xs[0]
	}
}

// row: map[string]int{"a": 1}, &1
func Peek(m map[string]int, n *int) int {
	if variant.One {
		m["b"] = 0
	}
	if variant.Two {
		*n = 2
	}
	return len(m) / 4
}

// row: []byte("xaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")
// row: []byte("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa")
// row: []byte("abc")
func Capacity(b []byte) int {
	if variant.One {
		return len(b[:len(b)+1])
	}
	return cap(b)
}

// row: 1.5
func Half(x float64) float64 {
	if variant.One {
		return math.NaN()
	}
	return x / 2
}

// row: 0
func Zero(x float32) float32 {
	if variant.One {
		return -x
	}
	return x
}

type Point struct {
	X, Y float64
	Name string
}

// row: []Point{{X: math.NaN()}, {Y: math.Copysign(0, -1), Name: "b"}}, complex(math.NaN(), 1)
// row: nil, 1 + 2i
func Mirror(ps []Point, c complex64) (map[int][]Point, [1]complex64) {
	if variant.One && ps == nil {
		ps = []Point{}
	} else if variant.One {
		ps = []Point{ps[0], {Name: "b"}}
	}
	if variant.Two {
		c += 1i
	}
	return map[int][]Point{1: ps}, [1]complex64{c}
}

// row: 3
func Roughly(x float64) *Point {
	if variant.One {
		x *= 1 + 1e-12
	}
	if variant.Two {
		x *= 1 + 1e-6
	}
	return &Point{X: 1 / x}
}

type Counter struct {
	mu sync.Mutex
	n  int
}

// row: &Counter{n: 9}
// row: &Counter{}
func (c *Counter) Add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.n < 9 || variant.One {
		c.n++
	}
}

// row: 1
func NewCounter(n int) Counter {
	if variant.One {
		n++
	}
	return Counter{n: n}
}

type Node struct {
	mu    sync.Mutex
	Made  Stamp
	Visit func()
	Value int
	Next  *Node
	_     int
}

// row: 1
func Chain(n int) Node {
	if variant.One {
		n++
	}
	if variant.Two {
		return Node{Value: 1, Next: &Node{Value: n}}
	}
	return Node{Made: Stamp(time.Unix(1, 0)), Value: 1, Next: &Node{Visit: func() {}, Value: n}}
}

// row: nil, 0, time.Time{}
// row: nil, 1, time.Time{}
func Lookup(r io.Reader, n int, _ time.Time) (func(), time.Time, io.Reader) {
	if variant.Two {
		r = io.MultiReader()
	}
	if n > 0 || variant.One {
		return func() {}, time.Time{}, r
	}
	return nil, time.Time{}, r
}

// row: "a", nil
func Sayf(format string, args ...interface{}) string {
	if variant.One {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

type Stamp time.Time

// row: Stamp{}, other.Options{Level: other.High, Sizes: []int{1}}
func (Stamp) Level(o other.Options) other.Level {
	if variant.One {
		return other.Low
	}
	return o.Level
}

// row: 40
func Ramp(count int) (n []int, N []Point) {
	for i := 0; i < count; i++ {
		n = append(n, i)
	}
	if !variant.One {
		N = []Point{{1, 2, "the first of three"}, {3, 4, "the second of three"}, {5, 6, "the last of three"}}
	}
	return n, N
}
