package monitor

import "github.com/fencepost-go/fencepost/internal/inject/border"

// Fenced is what a run panics with at a fence.
const Fenced = "fencepost: stopped before a side effect"

var fence struct {
	// open holds the bits of the value.World that a run may use.
	open uint16
	// trusted is set while the user's own helpers run.
	trusted, hit bool
	// stoodIn is set once the story has answered for the world.
	stoodIn bool
}

// Open lets the runs from now on pass the fences round those parts of the world.
func Open(world uint16) { fence.open = world }

// IsOpen reports whether they may pass those round some part.
func IsOpen(part uint16) bool { return fence.open&part != 0 }

// Trust lets a run pass every fence, until it is called again with false.
func Trust(on bool) {
	if fence.trusted = on; OnTrust != nil {
		OnTrust(on)
	}
}

// OnTrust hears of each call of Trust, if it is set.
var OnTrust func(on bool)

// Trusted reports whether the user's own helpers are running.
func Trusted() bool { return meter.on && fence.trusted }

// Refused counts the run as stopped, though it goes on without the side effect that it asked for.
func Refused() { fence.hit = true }

// Fence comes before a statement that may use those parts of the world.
func Fence(pkg border.Key, world uint16) {
	if world&^fence.open != 0 && !fence.trusted && counts(pkg) {
		fence.hit = true
		panic(Fenced)
	}
}

// productsPerStep is how many pairs of words are multiplied in the time of a step.
const productsPerStep = 16

// Compute comes before arithmetic on long numbers. It stops a run that could never pay for that,
// which need not be an endless one.
func Compute(products float64) {
	steps := 1 + products/productsPerStep
	if meter.on && steps > float64(meter.fuel) {
		fence.hit = true
		panic(Fenced)
	}
	Spend(int(steps))
}

// Spend charges a run for work that is done where nothing ticks.
func Spend(steps int) {
	if meter.on {
		if meter.left -= steps; meter.left < 0 {
			check()
		}
	}
}
