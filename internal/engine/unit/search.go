package unit

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// tolerance is the relative error allowed where floats differ between processors.
const tolerance = 1e-12

// Survey is how to run a unit, and what a run could do.
type Survey struct {
	load.Callable
	Signature value.Signature
	Effects   effect.Summary
}

func survey(prog *load.Program, fn *load.Func, call load.Callable) *Survey {
	return surveyWith(prog, fn, call, nil)
}

func surveyWith(prog *load.Program, fn *load.Func, call load.Callable, constructions input.Constructions) *Survey {
	s := &Survey{Callable: call}
	if s.Signature, s.Effects = effect.SurveyWith(prog, fn.Object, call.Entry, constructions); s.Effects.Rounds {
		s.Signature.Tolerance = tolerance
	}
	s.Signature.Memos, s.Signature.LoadsZones = s.Effects.Memos, s.Effects.Traits&library.LoadsZone != 0
	s.Signature.Zoned = s.Effects.Traits&library.Zoned != 0
	return s
}

// Search says how to look for a unit's inputs.
type Search struct {
	// Seeds are inputs to start from, besides zero values.
	Seeds [][]value.Value
	// Real are inputs that the package's own tests and code give it, the most varied first.
	Real [][]value.Value
	// Norm says what a maintainer would pass.
	Norm fuzz.Norm
	// Size is how many functions' worth of search it gets.
	Size int
	// Faults has the fuzzer look for faults too, since the explorer will not get to them all.
	Faults bool
}

// Run returns the native outcome of an input.
type Run func(args []value.Value) value.Outcome

// Case is an input that was run, with what a test is to assert of it.
type Case struct {
	fuzz.Verdict
	// Name says what it is there for.
	Name string
	// Rivals are the outcomes that its test must tell from its own.
	Rivals []value.Outcome
	// Across are the cases on the other side of the border that it is there for.
	Across []*Case
	Width  testfile.Width
	// Spared are the facilities that its unit has, and that it does not use.
	Spared value.World
	// Unportable says why no test may have it, and Idle that it calls nothing.
	Unportable reason.Reason
	Idle       bool

	// reworded says that the message of its error may change with Go.
	reworded bool
	// mask is what is left unchecked of its log, and masksBinary says that this takes in binary texts.
	mask        story.Mask
	masksBinary bool
	// kept are the checks of a stored story that is to gain one, and lose none.
	kept story.Checks
}

// IsRestricted reports whether the case's test leaves out checks that might fail elsewhere.
func (c *Case) IsRestricted() bool { return len(c.mask) > 0 || c.reworded }

// Texts returns those of its outcome that a test always asserts, and the messages of its errors.
func (c *Case) Texts(sig *value.Signature) (asserted, messages []string) {
	return textsOf(sig, &c.Outcome)
}

func (c *Case) row() testfile.Row {
	return testfile.Row{Name: c.Name, Args: c.Args, Want: c.Outcome, Rivals: c.Rivals, Reworded: c.reworded, Width: c.Width}
}

// Goal is what a case is kept for, with the means to try others in its place.
type Goal interface {
	// IsAnyCall reports whether any input would do.
	IsAnyCall() bool
	// Shrink returns a trusted case with plainer values that serves as well, or else the one given.
	// On request it is as like the case across the border as it can be.
	Shrink(c *Case, likeOpposite bool) *Case
	// Try returns the case of an input if it serves as well as another, or else nil.
	Try(args []value.Value, than *Case) *Case
	// Trusts reports whether a case can be asserted on every machine.
	Trusts(c *Case) bool
}

// Fault is a run-time panic.
type Fault struct {
	Args          []value.Value
	Kind, Message string
	// RestsOn reports whether the numbers at fault may depend on one element of an argument.
	RestsOn func(arg, element int) bool
}

// ReadsVariable reports whether a reason is that a run stopped at a package variable.
func ReadsVariable(why reason.Reason) bool {
	return why.Is(reason.Initialiser, reason.UnnamedInitialiser, reason.UnsetVariable, reason.SetByTests)
}

// whyUntested is Narrator.WhyUntested, for the reasons that any kind of unit can have.
func whyUntested(why reason.Reason, explored *explore.Result) reason.Reason {
	if why == reason.None && explored.Unset != "" {
		return reason.UnsetVariable.Of(explored.Unset)
	}
	return cmp.Or(why, reason.NoOutcome)
}
