// Package story tests a type with state through sequences of calls from reset.
//
// Setting fields directly would test states that cannot occur. [Operations] lists what a
// caller can do instead: the constructors, the exported methods, and the other values
// with state that those take or return. It is turned into one ordinary Go function,
// which plays a list of steps and returns a log of what each gave. The rest of
// fencepost explores, fuzzes and shrinks that function like any other, so a shift is
// caught when it changes the log, and shrinking a sequence is shrinking a slice.
//
// All steps have one type, whose fields the operations share by type, so a search can
// change a step's operation and keep its arguments. The log holds all that a test
// can assert. A [Sequence] is one played sequence, which is written as a test or a
// witness, and read back. Its test has only some [Checks] of the log, which are read back too.
//
// What a function takes from the world is supplied by steps too: one scripts a [Stub],
// sets a package variable, or is one of those that a facility declares.
package story

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// The limits of a story's operations and steps.
const (
	maxKinds = 10
	maxOps   = 100
	maxTimes = 1100
	maxPick  = 63
)

// Operations is all that a story about one type or function can do.
type Operations struct {
	home *types.Package
	// kinds are the types whose values a story holds in variables.
	kinds []kind
	ops   []*op
	// inputs and outputs are the shared fields of a step and of an entry in the log.
	inputs, outputs []slot
	sentinels       []*types.Var
	errorTypes      []types.Type

	needs *needs.Needs
	// world is what its tests supply. SetsUp says that they call the user's own set-up.
	world  value.World
	setsUp bool
	// racing are the facilities whose shared variable its tests must leave to a goroutine.
	racing value.World
	// scene is nil unless one of its facilities has one.
	scene *scene
	// purpose says why a function is tested by stories.
	purpose Purpose
	// exact is the Planner's Exact.
	exact bool
	concurrency
}

// Purpose says why a function is tested by stories. A greater one is the stronger.
type Purpose uint8

// The purposes.
const (
	_            Purpose = iota
	ForAmbience          // it needs a facility, perhaps only for what it logs
	ForCallbacks         // it calls a function that it is given
	ForValues            // no table could give it what it needs
)

type kind struct {
	// typ is a named struct, held by pointer, or else a function or interface.
	typ  types.Type
	noun string
	stub *Stub
	// passedAs is the type that the code takes, where it is a channel that a story makes.
	passedAs *types.Chan
}

func (k kind) isStruct() bool {
	_, ok := k.typ.Underlying().(*types.Struct)
	return ok
}

func (k kind) held() types.Type {
	if k.isStruct() {
		return types.NewPointer(k.typ)
	}
	return k.typ
}

type form uint8

const (
	calling     form = iota // a function, or a method of the first parameter
	invoking                // the first parameter, which is a function, or a field of it
	building                // a composite literal with the parameters as fields
	reading                 // a field of the only parameter
	assigning               // to a field of the first parameter
	configuring             // a package variable
	supplying               // one of a facility's steps
	matching                // whether two pointers are the same
)

// op is one thing that a step can do.
type op struct {
	form    form
	fn      *types.Func
	field   *types.Var
	params  []param
	results []result
	// variadic is as in its signature. Repeats says that it can be put in a loop, and
	// varied is the parameter that may then change with each round, or -1.
	variadic, repeats bool
	varied            int

	// needs are those of the function that it calls.
	needs *needs.Needs
	// setting is what it configures, and step what it supplies.
	setting needs.Setting
	step    *facility.Step
	// trusted marks one of the user's providers. Forges marks what no caller would do, so
	// that a panic after it is no finding.
	trusted, forges bool
	// installs and fails mark those of a stub's scripts.
	installs, fails bool
	measures        []measure
	// reads is that of such a script, and texts are those of the stub that it makes.
	reads func([]ast.Expr) bool
	texts []text
	// sights are what the stub that it makes sees of its argument.
	sights []sight
	// spawns marks a go statement, and cancels the end of the story's context.
	spawns, cancels bool
	channel         channelOp
	// read returns its operands in an expression, where no general rule does.
	read func(*reader, ast.Expr) ([]ast.Expr, bool)
	// inputs and outputs are the slots that it uses.
	inputs, outputs []int
}

func (o *op) isMethod() bool { return o.form == calling && o.fn.Signature().Recv() != nil }

// role says what a story does with a parameter or a result.
type role uint8

const (
	plain    role = iota // a value, written in full
	handle               // a variable of one of the kinds
	handles              // a variadic list of those
	sink                 // the story's one io.Writer
	tester               // the test's *testing.T
	derived              // what a facility makes from a plain value
	recorder             // what a facility makes for the call to write to
	failure              // an error: nil, a sentinel, or another
	dynamic              // an interface: whether it is nil, and a basic value in it
	record               // a struct or list that is not flat: its leaves
	presence             // only whether it is nil
	ignored
)

type param struct {
	name string
	typ  types.Type
	role role
	kind int
	// wanted is the type as it is declared. Optional says that it is nil where there is no variable for it.
	wanted   types.Type
	optional bool
	// slot is its field in a step. Echo is the field of the log that has its content
	// after the call, or -1.
	slot, echo int
	// wrap makes a variable into the argument, unless it is nil. AsFunc says that it makes a function.
	wrap   func(imports literal.Imports, variable string) string
	asFunc bool
	// supplier makes its input or its recorder. Notes are the fields of the log that have the notes
	// of the one, and shown the fields of the other. An input that spreads is all the last arguments.
	supplier *facility.Param
	input    facility.Input
	recorder *facility.Recorder
	notes    []int
	shown    []int
	spreads  bool
	// names are its texts that name things in the scene.
	names []thingName
	// late are the fields of the log that have its content when the story ends.
	late []int
}

func (p param) isSupplied() bool { return p.supplier != nil }

// isRehearsed reports whether a test can spell it only from the notes of a run, which a call that
// faults would not leave.
func (p param) isRehearsed() bool { return p.input != nil && !p.spreads }

func (p param) wrapped(variable string, imports literal.Imports) string {
	if p.wrap == nil {
		return variable
	}
	return p.wrap(imports, variable)
}

type result struct {
	typ  types.Type
	role role
	kind int
	// slot and isNil are its fields in the log, or -1.
	slot, isNil int
	// detail is its further field in an exact log, or -1.
	detail int
	leaves []leaf
	// code is set for an error that may have one.
	code *errorCode
	// isClosed says that it holds a thing of the scene open.
	isClosed bool
}

type slot struct {
	typ types.Type
	// pick marks one that chooses variables.
	pick bool
	// most is the limit of an integer that has one.
	most  int64
	input facility.Input
}

// The fields of a step before its slots, and those of an entry in the log.
const (
	stepOp = iota
	stepMode
	stepTimes
	stepFields

	entryEnd    = 0
	entryFields = 1
)

// The modes of a step that are not a single call, as most random steps should be.
const (
	modeRepeat = 6
	modeVary   = 7
)

// How a step ended.
const (
	skipped = iota
	played
	panicked
)

// take returns a slot that the operation is not yet using, and adds one if need be.
func take(slots *[]slot, used *[]int, want slot) int {
	at := 0
	for ; at < len(*slots); at++ {
		if s := (*slots)[at]; s.pick == want.pick && s.most == want.most && s.input == want.input && types.Identical(s.typ, want.typ) && !slices.Contains(*used, at) {
			break
		}
	}
	if at == len(*slots) {
		*slots = append(*slots, want)
	}
	*used = append(*used, at)
	return at
}

// Refine gives the signature of the player the limits of its steps.
func (c *Operations) Refine(sig *value.Signature) {
	limit := func(s *value.Shape, most int64) {
		if s.Kind == value.Slice {
			s = s.At(0)
		}
		s.Limited, s.Max = true, most
	}
	sig.Params[0].Frozen, sig.Results[2].Frozen = true, true
	step := sig.Params[0].At(0)
	limit(step.At(stepOp), int64(len(c.ops)-1))
	limit(step.At(stepMode), modeVary)
	limit(step.At(stepTimes), maxTimes)
	for i, s := range c.inputs {
		if s.pick {
			limit(step.At(stepFields+i), maxPick)
		}
		if s.most > 0 {
			limit(step.At(stepFields+i), s.most)
		}
		if s.input != nil {
			s.input.Refine(step.At(stepFields + i))
		}
		// The zero time is so far from the others that their difference overflows, and nobody
		// passes a nil context.
		field := step.At(stepFields + i)
		field.NonNil = isTime(s.typ) || field.Form == value.AsContext || field.Form == value.AsLogger
		if field.Form == value.AsContext && c.needs.Waits {
			// A select chooses at random between a cancelled context and a timer that is due.
			field.Parts = []value.Shape{{Kind: value.Opaque}}
		}
	}
	for _, o := range c.ops {
		if o.hasPlainPointerReceiver() {
			step.At(stepFields + o.params[0].slot).NonNil = true
		}
		used := []int{stepOp}
		if o.repeats {
			used = append(used, stepMode, stepTimes)
		}
		for _, slot := range o.inputs {
			used = append(used, stepFields+slot)
		}
		step.Uses, step.Detours = append(step.Uses, used), append(step.Detours, o.form == assigning || o.form == configuring)
		step.Links = append(step.Links, c.linkOf(o))
	}
	sig.World, sig.Scheduled = c.world, c.isConcurrent()
}

func (o *op) link() (link value.Link) {
	for i, p := range o.params {
		switch {
		case p.role == handle && i == 0 && (o.form != calling || o.isMethod()) && o.form != building:
			link.On = 1 << p.kind
		case p.role == handle, p.role == handles:
			link.Takes |= 1 << p.kind
		case p.role == recorder:
			link.Tells = true
		}
	}
	for _, r := range o.results {
		if r.role == handle {
			link.Makes |= 1 << r.kind
		}
		link.Tells = link.Tells || r.role == plain || r.role == failure || r.role == dynamic || r.role == record
	}
	return link
}

// Size returns the number of operations.
func (c *Operations) Size() int { return len(c.ops) }

// Purpose says why it was made.
func (c *Operations) Purpose() Purpose { return c.purpose }

// Calls returns the functions and methods that its stories call.
func (c *Operations) Calls() (funcs []*types.Func) {
	for _, o := range c.ops {
		if o.form == calling {
			funcs = append(funcs, o.fn)
		}
	}
	return funcs
}

// Holds returns the named types whose values its stories hold.
func (c *Operations) Holds() (held []*types.Named) {
	for _, k := range c.kinds {
		if named, ok := k.typ.(*types.Named); ok && k.stub == nil {
			held = append(held, named)
		}
	}
	return held
}

// spell writes an operation that is the same in a player and in a test, or returns "".
func (o *op) spell(args []string) string {
	switch o.form {
	case reading:
		return args[0] + "." + o.field.Name()
	case assigning:
		return args[0] + "." + o.field.Name() + " = " + args[1]
	case configuring:
		return o.setting.Text + " = " + args[0]
	case matching:
		return args[0] + " == " + args[1]
	}
	return ""
}

// invoked returns the function that an operation invokes, given its first argument.
func (o *op) invoked(first string) string {
	if o.field != nil {
		return first + "." + o.field.Name()
	}
	return first
}
