package unit

import (
	"encoding/json"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Bound confines the inputs on which two versions are compared.
type Bound struct {
	Params []value.Shape
	// Longest, where set, bounds strings, slices and maps, and Calls the number of steps.
	Longest, Calls int
}

// Proof says how to try to prove two versions the same.
type Proof struct {
	// First is the bound of the first search, and Share its part of the budget.
	First Bound
	Share float64
	// Ladder holds the bounds to try in turn, where the first has too many paths.
	Ladder []Bound
	// Flaw says why even a search that closes proves too little, if it does.
	Flaw reason.Reason
}

// Difference is something that an input shows of two versions.
type Difference struct {
	// Shows reports whether an input does, and Shrink makes the values of such an input plainer.
	Shows  func(args []value.Value) bool
	Shrink func(args []value.Value) []value.Value
	// Versions are those that take the input as it is.
	Versions []Version
}

// Version is one of the two that are compared.
type Version struct {
	Unit      Unit
	Signature *value.Signature
	Run       Run
}

// Account is what one version does with a witness.
type Account struct {
	// Ending says for people how the last call ends.
	Ending string
	// Arguments are by the names of the user's parameters, where the input has those.
	Arguments map[string]json.RawMessage
	// Stubs holds what each was called with.
	Stubs []story.Noted
}
