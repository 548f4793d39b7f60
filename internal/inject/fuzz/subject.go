// Package fuzz finds and shrinks inputs by running a function many times.
//
// It knows a function only as a [Subject] that can be run, plain or mutated,
// and that tells how near each comparison's operands came. [Target.Fuzz] mutates
// inputs towards the borders, [Target.Shrink] makes an input read as if a person chose
// it, and [Target.Judge] says which mutants an input catches. None of them proves
// anything. A witness is shrunk to the smallest input. A row is shrunk to the one that is nearest to
// its [Norm], since zeros and empty texts hide what the code does with them. Budgets count runs and steps, and the random numbers are seeded, so
// every answer is reproducible.
//
// The same code runs over the interpreter and, compiled into the user's
// package, at native speed. It therefore imports only packages border and value
// and the standard library, and keeps to the language of Go 1.22.
package fuzz

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Subject is a function that can be run with any one mutant applied.
type Subject interface {
	// Run calls the function on a fresh copy of the arguments. The call is
	// Hung once it has taken more than fuel steps.
	Run(args []value.Value, mutant border.Mutant, fuel int) Run
	// Outcome returns the outcome of the last Run. It is apart from Run since
	// most runs of a search never need it.
	Outcome() value.Outcome
}

// Run is what a call did on its way.
type Run struct {
	// Allocated is memory that earlier runs allocated where no step counted it, in bytes.
	Allocated int64
	// Reruns counts the runs that it took to see whether earlier outcomes were steady.
	Reruns int
	// End is never TooLarge, which only Outcome finds. Blocked says that it Hung with nothing left to run.
	End     value.End
	Blocked bool
	// Steps counts calls and loop rounds in the package under test.
	Steps int
	// Reached has an entry for each site visited, in order of first visit. It
	// may be overwritten by the next Run.
	Reached []border.Reach
	// Missing has the names of what it looked for and did not find, and of the places that it listed.
	Missing []string
	// Strays says that it reached for an effect which its test does not supply.
	Strays bool
}

// Target is a Subject with what is known of it beforehand.
type Target struct {
	Subject   Subject
	Signature *value.Signature
	// Sites are all that its runs watch, by ID.
	Sites []border.Site
}

// Goal is what an input is kept for. An input meets it by meeting every part.
type Goal struct {
	// Catches are mutants to catch, at least so plainly.
	Catches []Wanted
	// Sides are ways out of sites to take.
	Sides []border.Side
	// GapSigns are sites at which x must lie to one side of y.
	GapSigns []GapSign
	// Fault, where set, asks for a run-time panic whose message is this one
	// but for its numbers. Otherwise the outcome must be assertable.
	Fault string
	// Where, if set, is the place of that panic.
	Where string
}

// GapSign asks for a visit below a border, or else above it.
type GapSign struct {
	Site  border.ID
	Below bool
}

// Wanted is a mutant to catch, and the least difference that will do.
type Wanted struct {
	Mutant  border.Mutant
	AtLeast value.Difference
}
