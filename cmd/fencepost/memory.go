package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// ballastSize spaces out collections while the heap is small, as a search makes much garbage
	// and keeps little. A higher GOGC would also multiply a large heap.
	ballastSize = 64 << 20
	// memoryAim keeps the process under 1 GB, for as long as what it needs leaves room.
	memoryAim = 850 << 20
)

// paceCollector never returns. It raises the limit with the live heap, since a fixed one
// would have a very large module spend its time collecting.
func paceCollector() {
	// It is never touched, so it takes no real memory.
	ballast := make([]byte, ballastSize)
	for live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}; ; time.Sleep(time.Second / 4) {
		if metrics.Read(live); os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(max(memoryAim, int64(live[0].Value.Uint64())*3/2))
		}
		runtime.KeepAlive(ballast)
	}
}
