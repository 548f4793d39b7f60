package subjects

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

var (
	lock  sync.Mutex
	calls int
	sink  []byte
)

func unlock() { lock.Unlock() }

func descend(n int) int {
	defer func() { calls = n }()
	return descend(n+1) + 1
}

func swallow(f func()) {
	defer func() { recover() }()
	f()
}

func branch() {
	swallow(branch)
	swallow(branch)
}

// End ends a call in the way that is named.
func End(how string, n int) int {
	lock.Lock()
	defer unlock()
	switch how {
	case "panic":
		panic(fmt.Errorf("refused %d", n))
	case "panic nil":
		panic(nil)
	case "divide":
		return 1 / n
	case "make":
		return len(make([]int32, n))
	case "repeat":
		return len(strings.Repeat("ab", n))
	case "loop":
		for {
		}
	case "goto":
	again:
		goto again
	case "recover":
		for {
			swallow(func() {})
		}
	case "branch":
		branch()
	case "recurse":
		return descend(0)
	case "double string":
		for {
			how += how
		}
	case "double slice":
		for s := []int{n}; ; {
			s = append(s, s...)
		}
	case "buffer":
		for b := new(bytes.Buffer); ; {
			b.Write(make([]byte, 4096))
		}
	case "goexit":
		runtime.Goexit()
	case "exit":
		os.Exit(0)
	case "sleep":
		time.Sleep(time.Hour)
	case "vary":
		calls++
		return calls
	case "chatter":
		fmt.Print(strings.Repeat("out", 1<<16))
		fmt.Fprint(os.Stderr, strings.Repeat("err", 1<<17))
		input, _ := io.ReadAll(os.Stdin)
		return len(input)
	}
	return n
}

// Cliff is safe for 10 unless a border moves.
func Cliff(n int) int {
	if n > 10 {
		// No guard sees a call through a variable.
		repeat := bytes.Repeat
		sink = repeat([]byte{1}, 1<<32)
	}
	if n < 10 {
		os.Exit(3)
	}
	if n >= 11 {
		return 1
	}
	return 0
}

// Sum has a formula, and loops that are slow but right.
func Sum(n int, ranged bool) (sum int) {
	if n <= 3000000 {
		return n
	}
	if ranged {
		for range make([]struct{}, n) {
			sum++
		}
	}
	for sum < n {
		sum++
	}
	return sum
}
