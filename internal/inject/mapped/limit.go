package mapped

import (
	"runtime/metrics"
	"sync/atomic"
	"syscall"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

const (
	// checkInterval is the number of ticks between looks at the limits.
	checkInterval = 1 << 12
	// smallBytes is the most that a guard lets by without a look.
	smallBytes = 1 << 20
	// addressSpace is the size past which Go refuses to allocate, by a panic.
	addressSpace = 1 << (32 + 16*(^uint(0)>>63))
)

// ticking is the first key of the package whose ticks count, if any do. It is written only at start-up.
var ticking border.Key

// Round is a tick in the package with that first key, as before a backward goto.
func Round(pkg border.Key) {
	if pkg == ticking && state.Ticks.Add(1)%checkInterval == 0 {
		check()
	}
}

func check() {
	if state.Fuel > 0 && state.Ticks.Load() > state.Fuel {
		stop()
	}
	checkMemory()
}

// stop ends the process, since a test could recover from a panic.
func stop() {
	state.Stopped.Store(true)
	syscall.Exit(2)
}

var (
	memoryInUse = []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	sampling    atomic.Bool
)

func checkMemory() {
	if sampling.CompareAndSwap(false, true) {
		metrics.Read(memoryInUse)
		use(int64(memoryInUse[0].Value.Uint64()))
		sampling.Store(false)
	}
}

func use(bytes int64) {
	if state.MaxBytes > 0 && bytes > state.MaxBytes {
		stop()
	}
	for {
		peak := state.PeakBytes.Load()
		if bytes <= peak || state.PeakBytes.CompareAndSwap(peak, bytes) {
			return
		}
	}
}

// Allocate guards the allocation of count elements of a size, and returns count.
// One that Go refuses with a panic of its own is let through.
func Allocate(pkg border.Key, count, size int64) int64 {
	if pkg == first && size > 0 && count > smallBytes/size && count <= addressSpace/size {
		use(count * size)
	}
	return count
}

// Joined guards a string that was just made by joining others, and returns it.
func Joined(pkg border.Key, s string) string {
	Grown(pkg, len(s), 1)
	return s
}

// Grown guards a slice that was just appended to.
func Grown(pkg border.Key, length int, size int64) { Allocate(pkg, int64(length), size) }
