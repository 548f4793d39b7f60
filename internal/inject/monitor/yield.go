package monitor

import "github.com/fencepost-go/fencepost/internal/inject/border"

// OnYield lets other goroutines have a turn. It is set only during a run whose goroutines take turns.
var OnYield func()

// stepsPerGoroutine is the price of starting one, which bounds how many a run can have.
const stepsPerGoroutine = 100

// Yield comes before a statement by which goroutines can tell what others have done.
func Yield(pkg border.Key) {
	if OnYield != nil && counts(pkg) {
		OnYield()
	}
}

// Fork comes before a go statement.
func Fork(pkg border.Key) {
	if OnYield != nil && counts(pkg) {
		Spend(stepsPerGoroutine)
	}
}

// Stand charges a run for work that its story does in place of the world, as in a stub.
func Stand(steps int) {
	if fence.stoodIn = true; OnYield != nil {
		OnYield()
	}
	Spend(steps)
}
