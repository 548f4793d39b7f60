package monitor

import (
	"runtime"
	"runtime/metrics"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// OutOfFuel is what a hung run panics with.
const OutOfFuel = "fencepost: out of fuel"

const (
	// checkInterval is the number of steps between looks at the stack and heap.
	checkInterval = 2048
	// bytesPerStep turns allocation into steps, so that budgets bound its time.
	bytesPerStep = 1 << 10
	// addressSpace is the size past which Go refuses to allocate, by a panic.
	addressSpace = 1 << (32 + 16*(^uint(0)>>63))
)

var meter meterState

// meterState is what a run has spent. A tick only counts left down, and all else
// waits until that passes 0.
type meterState struct {
	on bool
	// own is the first key of the package under test while a run is on, and otherwise 0.
	own border.Key
	// due is the last step before the next check, and left is how far off it is.
	left, due int
	fuel      int
	// guarded is the sum of the bytes that the guards were told of.
	guarded int64
	// heapBase is what the process had allocated at the run's first check.
	heapBase uint64
	// depthStep is the step at which the stack was last measured.
	depthStep int

	out, heapFull bool
	// lastStep is the step at which the run hung.
	lastStep int
	// grace is how many calls a hung run may still make.
	grace int
}

func (m *meterState) steps() int {
	if m.out {
		return m.lastStep
	}
	return m.due - m.left
}

// The limits grow with the fuel, so that a mutated run has to do far more than
// the plain one before it is called endless.
func (m *meterState) maxDepth() int   { return 10_000 + m.fuel/40 }
func (m *meterState) maxBytes() int64 { return 16<<20 + 64*int64(m.fuel) }

func (m *meterState) firstGrace() int { return 4 * m.maxDepth() }

// Enter is the tick at the start of a function. Like every tick, guard and fence, it
// is given the first key of its package, and does nothing unless that is watched.
func Enter(pkg border.Key) {
	if pkg == meter.own && meter.left > 0 {
		meter.left--
	} else {
		tick(pkg, true)
	}
}

// Round is the tick at the start of a loop's body and before a backward goto.
func Round(pkg border.Key) {
	if pkg == meter.own && meter.left > 0 {
		meter.left--
	} else {
		tick(pkg, false)
	}
}

// tick is the whole of a tick, of which the usual case is inlined.
func tick(pkg border.Key, call bool) {
	if !counts(pkg) {
		return
	}
	if meter.left--; meter.left < 0 && call {
		checkCall()
	} else if meter.left < 0 {
		check()
	}
}

// counts reports whether a run is on that watches a package.
func counts(pkg border.Key) bool { return meter.on && watched.Has(pkg) }

// checkCall lets a hung run make a few more calls. Deferred ones then release
// their locks, and a deep stack unwinds without a new panic in every frame,
// which would take quadratic time. A run that uses them all up has recovered
// from the panic, so its goroutine is ended, which it cannot recover from.
func checkCall() {
	switch {
	case !meter.out:
		check()
	case meter.grace > 0:
		meter.grace--
	default:
		// The stack is now deeper by at most the calls that were allowed.
		meter.grace = 4 * meter.firstGrace()
		runtime.Goexit()
	}
}

func check() {
	steps := meter.steps()
	if meter.out || steps > meter.fuel || stackIsFull(steps) {
		hang()
	}
	if meter.heapFull = heapIsFull(); meter.heapFull {
		hang()
	}
	meter.due = min(meter.fuel, steps+checkInterval)
	meter.left = meter.due - steps
}

// hang panics, and sees to it that later ticks do so again.
func hang() {
	if !meter.out {
		meter.lastStep = meter.steps()
		meter.out, meter.left, meter.grace = true, -1, meter.firstGrace()
		record.on, record.own = false, nil
	}
	panic(OutOfFuel)
}

// stackIsFull walks the stack, so it waits until that can have grown by the limit.
func stackIsFull(steps int) bool {
	if steps-meter.depthStep < meter.maxDepth() {
		return false
	}
	meter.depthStep = steps
	var caller [1]uintptr
	return runtime.Callers(meter.maxDepth(), caller[:]) > 0
}

var allocated = []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}

// heapIsFull notices the steady growth that no guard sees.
func heapIsFull() bool {
	metrics.Read(allocated)
	total := allocated[0].Value.Uint64()
	if meter.heapBase == 0 {
		meter.heapBase = total
	}
	return int64(total-meter.heapBase) > meter.maxBytes()
}

// Allocate guards the allocation of count elements of a size, and returns count.
// One that Go refuses with a panic of its own is let through.
func Allocate(pkg border.Key, count, size int64) int64 {
	if counts(pkg) && count > 0 && size > 0 && count <= addressSpace/size {
		if meter.guarded += count * size; meter.guarded > meter.maxBytes() {
			hang()
		}
		if meter.left -= int(count * size / bytesPerStep); meter.left < 0 {
			checkCall()
		}
	}
	return count
}

// Joined guards a string that was just made by joining others, and returns it.
func Joined(pkg border.Key, s string) string {
	Allocate(pkg, int64(len(s)), 1)
	return s
}

// Grown guards a slice that was just appended to. That seldom copies it, so it
// is not charged for.
func Grown(pkg border.Key, length int, size int64) {
	if int64(length)*size > meter.maxBytes() && counts(pkg) {
		hang()
	}
}
