package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// A search makes much garbage and keeps little, so a small heap is given room between
	// collections. A short run gets the least, since fresh memory costs more than it saves there.
	leastRoom, mostRoom = 64 << 20, 192 << 20
	// memoryAim keeps the process under 1 GB with the agents that run beside it, for as long as
	// what it needs leaves room. A lower one would double the collector's work on a service.
	memoryAim = 780 << 20
)

// paceCollector never returns. It raises the limit with the live heap, since a fixed one
// would have a very large module spend its time collecting.
func paceCollector() {
	// It counts as live from the start. It is never touched, so it takes no real memory.
	ballast := make([]byte, leastRoom)
	for heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}; ; time.Sleep(time.Second / 4) {
		metrics.Read(heap)
		live, room := max(int64(heap[0].Value.Uint64()), leastRoom), min(int64(heap[1].Value.Uint64())/4, mostRoom)
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(int(max(100, 100*room/live)))
		}
		if os.Getenv("GOMEMLIMIT") == "" {
			// Up to half of the margin goes to the gaps that loading leaves.
			debug.SetMemoryLimit(leastRoom + max(memoryAim, (live-leastRoom)*9/5))
		}
		runtime.KeepAlive(ballast)
	}
}
