package fuzz

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Request asks for inputs that catch mutants and take sides.
type Request struct {
	Mutants []border.Mutant
	Sides   []border.Side
	// Faults also asks for an input for each kind of run-time panic.
	Faults bool
	// Seeds are inputs to start from. There may be none.
	Seeds [][]value.Value
	Hints Hints
	// Insists says that the sides or faults are the aim of the search, which then has more patience.
	Insists bool
	// Size is how many functions' worth of code the Subject runs, as a story does. Zero stands for 1.
	Size int
	// Effort multiplies the budget, and how long the search goes on with no progress. It is at least 1.
	Effort int
	// Slowdown divides both, for a Subject that is so many times slower
	// than native code. Zero stands for 1.
	Slowdown int
	// Attempt seeds its random numbers.
	Attempt uint64
}

// Hints are constants from the package's source and its own tests.
type Hints struct {
	Ints    []int64
	Floats  []float64
	Strings []string
}

// ShrinkRequest asks for the plainest input that still meets a goal.
type ShrinkRequest struct {
	// Args already meets the goal.
	Args []value.Value
	Goal Goal
	// Toward, where set, is an input to equal in all but what must differ.
	Toward []value.Value
	// Norm, if it has Parts for the parameters, asks for the input that a maintainer would write
	// and not for the smallest. Real are then inputs to start from instead of Args.
	Norm Norm
	Real [][]value.Value
	// Slowdown divides the budget, as that of a Request does.
	Slowdown int
}
