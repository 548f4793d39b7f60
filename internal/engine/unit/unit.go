// Package unit says what one generated test is about, and holds all that depends on its kind.
//
// To the searches, every [Unit] is an ordinary function: it has a signature, and an input is a list
// of values. A table is the function itself, and an input is one row's arguments. A story is the
// player of a type's or function's calls, and an input is a list of steps. The kinds differ in
// where a search starts, how an input is made plain, how it is shown, written and read back, and
// what can be proved. The files table*.go and story*.go answer those questions for one kind each,
// and [Select] decides which kind tests each function.
package unit

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// Unit is what one test is about. A signature that a method takes is the one that Open gave.
type Unit interface {
	// Func is the function that the searches run. It has the name and the file of the test.
	Func() *load.Func
	// Members are the functions that it is the test of, under which it is reported.
	Members() []*load.Func
	// Exposes reports whether another package can call a member as the unit does.
	Exposes(member *load.Func) bool
	// Geometric reports whether its inputs are points in a space of the user's own parameters.
	// Only there has a border neighbours and a tilt, and a path a domain to print or draw.
	Geometric() bool
	// Open surveys the function, on request with its ensure directives. Where there is
	// nothing to run, it says why in the entry and returns nil.
	Open(ensure bool, entry *report.Entry) *Survey

	Searcher
	Narrator
	Writer
	Comparer
}

// Searcher guides the search for rows and faults.
type Searcher interface {
	// Search says how to look for inputs.
	Search(sig *value.Signature) Search
	// Shrink returns the plainest case that serves a goal as well, or nil if none is worth reading.
	Shrink(sig *value.Signature, c *Case, goal Goal) *Case
	// Shorten returns a case that Shrink gave without the calls that a narrower goal has no need of.
	Shorten(sig *value.Signature, c *Case, goal Goal) *Case
	// Unguard returns a case without the waits, stops and locks for goroutines that a goal has no need of.
	Unguard(sig *value.Signature, c *Case, goal Goal) *Case
	// Liken returns a case with what it can take from one across its border, if Shrink has not seen to that.
	Liken(sig *value.Signature, c, other *Case, goal Goal) *Case
	// ShrinkLoops returns a faulting input with fewer rounds of any loop in it. Shrink keeps the fault.
	ShrinkLoops(sig *value.Signature, args []value.Value, run Run, shrink func([]value.Value) []value.Value) []value.Value
	// Excuses reports whether a fault is the input's own doing.
	Excuses(sig *value.Signature, fault Fault) bool
}

// Narrator puts inputs and results into words.
type Narrator interface {
	// Witness returns an input as Go source, which does without some facilities.
	Witness(sig *value.Signature, args []value.Value, spared value.World, run Run) literal.Witness
	// LastCalled returns the function that an input calls last, or nil.
	LastCalled(sig *value.Signature, args []value.Value, run Run) *types.Func
	// Outcome says what a witness gives, or is "" where no single call gives it.
	Outcome(sig *value.Signature, args []value.Value, o *value.Outcome) string
	// WhyUnproved says why no exploration is complete, unless one can be.
	WhyUnproved(sig *value.Signature) reason.Reason
	// WhyUntested says why no row was found, given the reason at which the search stopped.
	WhyUntested(sig *value.Signature, why reason.Reason, explored *explore.Result) reason.Reason
	// WhyUnpinned narrows that reason to one member.
	WhyUnpinned(why reason.Reason, member *load.Func) reason.Reason
}

// Writer writes tests, and reads them back.
type Writer interface {
	// Test returns the test that has some cases.
	Test(sig *value.Signature, cases []*Case) *testfile.Test
	// Contrasts reports whether a case's test would fail with the outcome of each case across its border.
	Contrasts(sig *value.Signature, c *Case) bool
	// IsVacuous reports whether it would say only that the call returns, and gives something.
	IsVacuous(sig *value.Signature, c *Case) bool
	// Fuzz returns a fuzz target, or says why there can be none.
	Fuzz(sig *value.Signature) (*testfile.Fuzz, error)
	// Reads reports whether a stored test is of the unit's kind.
	Reads(test *testfile.Stored) bool
	// Read returns the rows of such a test.
	Read(sig *value.Signature, test *testfile.Stored, today testfile.Today) Stored
	// Failure explains the output of a row that failed when such a test was run.
	Failure(output string) Failure

	// restrict takes out of a case what a portable test cannot assert.
	restrict(sig *value.Signature, c *Case, p *Portability)
}

// Comparer guides the comparison of two versions.
type Comparer interface {
	// Proof says within which bounds to compare. Shared is the signature of both versions.
	Proof(shared *value.Signature) Proof
	// Lengthen returns ways to draw out some short inputs, which come largest first. There are
	// more for a length that is aimed at a limit.
	Lengthen(params []value.Shape, short [][]value.Value, aimed bool) []LongInput
	// ShrinkDifference returns the plainest input that still shows a difference.
	ShrinkDifference(args []value.Value, d Difference) []value.Value
	// Writes words the mismatch that a function has begun to write, or is "" if no caller is upset by that.
	Writes(function string) string
	// Account says what one version does with a witness.
	Account(sig *value.Signature, args []value.Value, o *value.Outcome) Account
}

// All returns every unit that a package could be tested by, the stories first.
func All(prog *load.Program, pkg *load.Package) (units []Unit) {
	for _, s := range pkg.Stories {
		units = append(units, Story(prog, pkg, s))
	}
	for _, fn := range pkg.Funcs {
		units = append(units, Table(prog, pkg, fn))
	}
	return units
}

// Select returns one unit for each function, in source order: each story that is wanted in place
// of its members, and a table for each of the rest.
func Select(prog *load.Program, pkg *load.Package, wanted func(*load.Story) bool) (units []Unit) {
	stories := map[*load.Func]*load.Story{}
	for _, s := range pkg.Stories {
		if len(s.Members) > 0 && isWorthPlaying(prog, pkg, s) && wanted(s) {
			for _, fn := range s.Members {
				stories[fn] = s
			}
		}
	}
	for _, fn := range pkg.Funcs {
		if s := stories[fn]; s == nil {
			units = append(units, Table(prog, pkg, fn))
		} else if s.Members[0] == fn {
			units = append(units, Story(prog, pkg, s))
		}
	}
	return units
}

// Named returns the first of some units with a name, or nil.
func Named(units []Unit, name string) Unit {
	if at := slices.IndexFunc(units, func(u Unit) bool { return u.Func().Name == name }); at >= 0 {
		return units[at]
	}
	return nil
}
