package samples

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

func Fibonacci(n uint8) int {
	if n %= 12; n < 2 {
		return int(n)
	}
	return Fibonacci(n-1) + Fibonacci(n-2)
}

func Swap(a, b int, n uint8) (int, int) {
	for range n % 5 {
		a, b = b, a+1
	}
	return a, b
}

func Closures(n uint8, step int) (total int) {
	var adders []func()
	for i := 0; i < int(n%4); i++ {
		adders = append(adders, func() { total += i * step })
	}
	for _, add := range adders {
		defer add()
	}
	return 1
}

func Recovers(a, b int8) (result int8, err error) {
	defer func() {
		if r := recover(); r != nil {
			_, isError := r.(error)
			result, err = -1, fmt.Errorf("recovered %t", isError)
		}
	}()
	defer func() {
		if a == 3 {
			panic("again")
		}
	}()
	if a < 0 {
		panic(a)
	}
	return a / b, nil
}

func Panics(n int) int {
	switch {
	case n > 5:
		panic(fmt.Sprintf("%d is too many", n))
	case n == 2:
		panic(ErrSmall)
	}
	return n
}

func Switches(c byte, s string) (n int) {
	switch c {
	case 'a', 'b':
		n++
		fallthrough
	case 0:
		n += 2
	}
	switch s {
	case "", "a":
		n += 10
	}
	return n
}

func countdown(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for ; n > 0 && yield(n); n-- {
		}
	}
}

func RangesOverFunc(n, stop uint8) (log []int) {
	for i := range countdown(int(n % 6)) {
		defer func() { log = append(log, -i) }()
		if i == int(stop) {
			return append(log, 100)
		}
		log = append(log, i)
	}
	return log
}

type shape interface{ area() int }

type square struct{ side int }

type framed struct {
	*square
	margin int
}

func (s square) area() int { return s.side * s.side }

func Interfaces(n int, kind uint8) (int, bool, bool) {
	all := []shape{square{n}, &square{n + 1}, framed{&square{2}, n}, nil}
	s := all[kind%4]
	_, isSquare := s.(square)
	area := s.area
	return area(), isSquare, s == shape(square{3})
}

var ErrSmall = errors.New("small")

type RangeError struct{ Got int }

func (e *RangeError) Error() string { return fmt.Sprint("got ", e.Got) }

func Errors(n int) (bool, int, error) {
	var err error
	switch {
	case n < 0:
		err = fmt.Errorf("n %+d: %w", n, ErrSmall)
	case n > 9:
		err = errors.Join(errors.New("large"), &RangeError{n})
	}
	target := &RangeError{}
	errors.As(err, &target)
	return errors.Is(err, ErrSmall), target.Got, err
}

var (
	once  sync.Once
	cubes map[uint8]int
	pool  = sync.Pool{New: func() any { return new(int) }}
)

func Synchronised(n uint8) (int, int64) {
	once.Do(func() { cubes = map[uint8]int{2: 8, 3: 27} })
	var mu sync.Mutex
	var count atomic.Int64
	mu.Lock()
	defer mu.Unlock()
	count.Add(int64(n))
	count.CompareAndSwap(1, 50)
	return cubes[n] + *pool.Get().(*int), count.Load()
}
