// Package facility defines what a generated test can supply besides arguments, such as a clock.
//
// A [Facility] is one value that says all there is to say about one such thing. Each has a folder
// here, and package facilities lists them. The rest of fencepost ranges over that list, and gives
// each facility a turn in each phase:
//
//  1. Package needs reads a function's syntax with the facility's Sensor.
//  2. Package story adds its steps, parameters and stub to the stories of code that needs it.
//  3. Package effect puts a fence before each call that it claims, which only those stories pass.
//  4. The interpreter runs its Model, and the native build its set-up.
//  5. Package story writes its steps into a test, and reads them back.
//
// All fields are optional. Source text may name a standard package as {{path}}. Where it goes
// into a package that is under test, $ stands for a prefix that no name there has.
package facility

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is one part of the world that a test can supply.
type Facility struct {
	// Sensor says which calls it claims, and how else a function's need of it shows.
	needs.Sensor
	// Admits is an effect that is harmless while it is supplied, but is no reason to supply it.
	Admits reason.Reason
	// Lacks says what would let a package's tests supply it, and is "" if they can.
	Lacks func(Package) (hint string)

	// Steps returns what a story can do to it, given the needs of the code.
	Steps func(n *needs.Needs, find Finder) []*Step
	// Controls returns what a story can do to a struct whose function fields it calls.
	Controls func(n *needs.Needs, holder types.Type) []*Step
	// Measure returns what a story measures round each call, or nil.
	Measure func(n *needs.Needs) *Measure
	// Params are the types of parameter that it makes values of.
	Params []*Param
	// Stub stands behind the dependencies that reach it.
	Stub *Stub
	// Scene returns what lasts from call to call, given the needs of the code.
	Scene func(n *needs.Needs, home *types.Package) Scene
	// Handlers says which of the user's code its library calls.
	Handlers *Handlers

	SetUp SetUp
	Model *Model

	// Repeats is how many native runs show that an outcome is steady, if one does not.
	Repeats int
	// Receives says that code may receive from channels, since the test ends a wait for ever.
	Receives bool
	// Schedules says that code may start goroutines, and that stories hold channels.
	Schedules bool
}

// Effect is what ends a run that reaches for it, and is not supplied with it.
func (f *Facility) Effect() reason.Reason { return cmp.Or(f.Claims, f.Admits) }

// Finder returns a package that is loaded, or nil.
type Finder func(path string) *types.Package

// Package is one whose tests are to supply a facility.
type Package struct {
	// GoVersion is the go line of its module.
	GoVersion, ModuleDir string
	// Files are the paths of its source, tests included.
	Files []string
	Env   *goenv.Env
}

// Handlers describes the code that a framework calls with a facility's Params.
type Handlers struct {
	// Is reports whether a function or an interface is a handler.
	Is func(types.Type) bool
	// Routers are the library's types that lead to handlers, by a method of that name. A story
	// holds one that the user's code returns, and calls the method.
	Routers []string
	Method  string
	// Adapter is the library's type that makes a handler of a function.
	Adapter value.Symbol
}

// SetUp is the source that brings a facility about.
type SetUp struct {
	// Test returns the statements before all the stories of a test, given its *testing.T.
	Test func(scope *literal.Scope, t string, n *needs.Needs) []string
	// Common is the like for a test in which some story has a use for them. It also starts a witness, where t is empty.
	Common func(scope *literal.Scope, t string, n *needs.Needs) []string
	// Story returns those at the start of each story, and of a witness.
	Story func(scope *literal.Scope) []string
	// Player returns those that do the same in the function that plays stories. They may call
	// Helpers, of which the interpreter passes over any whose name ends in Natively. No fence foresees
	// what a function does that is given to one whose name ends in ApartNatively.
	Player  func(p Player, n *needs.Needs) []string
	Helpers string
	// ByScene says that a Scene writes it into each story, and Calls names the functions by which that does so.
	ByScene bool
	Calls   []string
	// Wrapper is a func(*testing.T, func(*testing.T)) that each story runs inside. Only that of
	// the first facility in the list is used.
	Wrapper value.Symbol
	// Release is the first Go that has the wrapper, such as "1.25", and Debug a setting that it needs.
	Release string
	Debug   Debug
	// Guard holds statements that the native build runs before each story, so that code which
	// gets round the facility is stopped, and GuardDecls what they need. Either may use the
	// statement REFUSE, which stops the run, HOOKS for the prefix of the Helpers, and INJECT for the path
	// of the packages that are compiled in.
	Guard, GuardDecls string
}

// Debug is a setting of GODEBUG. A test makes it for itself, so the package's other tests keep their own.
type Debug struct {
	// Setting is key=value, and Since the go line from which it is the default.
	Setting, Since string
	// Comment tells a reader of the test why it is made.
	Comment string
}

// Player holds the names in the function that plays stories.
type Player struct {
	literal.Imports
	// T is the *testing.T, and Prefix what $ stands for in helpers.
	T, Prefix string
}

// Trusted returns statements that may have an effect, which is then the test's and not the call's.
func (p Player) Trusted(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	return slices.Concat([]string{p.Prefix + "Trust(true)"}, lines, []string{p.Prefix + "Trust(false)"})
}

// Model is Go that the interpreter runs in place of library functions. Like any model it either
// does just what the function does in a test that supplies the facility, or stops the run.
type Model struct {
	// Source is a package of one file, which may import package machine and the packages that it
	// stands in for. It declares a struct State, of which each run has a new one.
	Source string
	// Calls gives the method of State for each function, which is named as path.Name. The method
	// takes any receiver first. Memory has no types, so only the layouts have to agree.
	Calls map[string]string
	// Controls are the like for what sets the facility up, which any story may call.
	Controls map[string]string
	// Constant says that its answers never change, so that code which runs only once may ask.
	Constant bool
	// Limit says why a run ends where the model gives up.
	Limit reason.Reason
}
