// Package effect judges, without running it, what a function could do.
//
// The fuzzer feeds a function arbitrary inputs, so it may run only where
// no input can lead to a side effect. The analysis walks every function that
// the target mentions, and every method of the types that it puts in an
// interface or is given in one, down to the standard library, which package
// library judges by name. For each package variable on the way it also walks the
// start-up code that sets it. A call through a value can then only reach code that
// was walked, unless the value came from a variable that other code assigns to;
// such variables count as effects. Doubt always counts as an effect: the
// interpreter still explores those functions. Each function is read once, into a trail
// that all walks share.
//
// A function with effects can be fuzzed too, if a fence stands before each
// statement of its own package that may lead to one. A fence before a call that a facility
// claims is open to the stories that supply it.
package effect

import (
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// Summary is what a function could do, with all that it can call.
type Summary struct {
	// Effect is a side effect that it may reach, if any.
	Effect reason.Reason
	// Fences stand before all its effects in its own package. Unfenced are the parts of
	// the world that it may reach in some other way.
	Fences   instrument.Fences
	Unfenced value.World
	// Rounds says that its floats may differ in the last digits between
	// processors, through fused multiply-adds or package math.
	Rounds bool
	// Unordered says that it may iterate over a map.
	Unordered bool
	// Traits are those of the library functions that it can call.
	Traits library.Trait
	// Memos are the variables that it may fill with no effect.
	Memos []value.Memo
	// Helpers names the declarations of its own package that it can call,
	// nearest first, itself included.
	Helpers []string
}
