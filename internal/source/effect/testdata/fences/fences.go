// Package fences has a comment on each line that needs a fence, with what the fence waits for.
package fences

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fencepost-go/fencepost/internal/source/effect/testdata/fences/other"
)

var (
	count  int
	mu     sync.Mutex
	once   sync.Once
	loaded int64
	began  = time.Now()
)

func Computes(s string) int { return other.Double(len(strings.Fields(s))) }

func Logs(n int) { log.Println(n); fmt.Fprintln(os.Stderr, n) }

func Polls(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return true
	default:
		return false
	}
}

func Keys(m map[int]int) []int { return slices.Collect(maps.Keys(m)) }

func Wave(x float64) float64 { return math.Sin(x) }

func OneBranch(n int) error {
	if n < 10 {
		return nil
	}
	return os.Remove("a") // folder
}

func ThroughHelper(n int) int {
	if n > 0 {
		helper(n)
	}
	return n
}

func helper(n int) {
	if n > 5 {
		os.Exit(1) // elsewhere
	}
}

func ThroughPackage(n int) error {
	if n == other.Double(n) {
		return nil
	}
	return other.Save(n) // folder
}

func Counts(n int) {
	if n > 0 {
		count = n // elsewhere
	}
}

func Spawns(f func()) {
	go f() // goroutines
}

func Supplied(c chan int) int64 {
	n := len(os.Getenv("A")) // environment
	n += <-c                 // clock
	return other.Stamp()     // clock
}

func Both() bool {
	return os.Getenv("A") == "" && other.Stamp() > 0 // clock environment
}

func Hour(n int64) int {
	return time.Unix(n, 0).Hour() // zone
}

// No test's clock is there at start-up, and none lasts as long as what a Once keeps.

func SinceStart() int64 {
	return began.Unix() // elsewhere
}

func Lazy() int64 {
	once.Do(func() { loaded = other.Stamp() }) // elsewhere
	return 0
}

// A stop at the second fence would leave the lock taken.
func Locks() {
	mu.Lock()          // elsewhere
	_ = os.Remove("a") // folder
	mu.Unlock()
}

func DefersUnlock() {
	mu.Lock()
	defer mu.Unlock()
	_ = os.Remove("a") // folder
}

func Boxes(name string) any {
	return other.Store{Name: name} // folder
}
