// Package story tests a type with state through sequences of calls from reset.
//
// Setting fields directly would test states that cannot occur. A [Cast] lists what a
// caller can do instead: the constructors, the exported methods, and the other values
// with state that those take or return. It is turned into one ordinary Go function,
// which plays a list of steps and returns a log of what each gave. The rest of
// fencepost explores, hunts and tidies that function like any other, so a shift is
// caught when it changes the log, and shrinking a sequence is tidying a slice.
//
// All steps have one type, whose fields the operations share by type, so a search can
// change a step's operation and keep its arguments. The log holds exactly what a test
// can assert. A [Tale] is one played sequence, which is written as a test or a
// witness, and read back.
package story

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/value"
)

// The limits of a cast and of its steps.
const (
	maxKinds = 5
	maxOps   = 100
	maxTimes = 1100
	maxPick  = 63
)

// Cast is all that a story about one type or function can do.
type Cast struct {
	home  *types.Package
	sizes types.Sizes
	// kinds are the types whose values a story holds in variables.
	kinds []kind
	ops   []*op
	// inputs and outputs are the shared fields of a step and of an entry in the log.
	inputs, outputs []slot
	sentinels       []*types.Var
}

type kind struct {
	// typ is a named struct, held by pointer, or else a function or interface.
	typ  types.Type
	noun string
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
	calling   form = iota // a function, or a method of the first parameter
	invoking              // the first parameter, which is a function
	building              // a composite literal with the parameters as fields
	reading               // a field of the only parameter
	assigning             // to a field of the first parameter
	matching              // whether two pointers are the same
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
}

func (o *op) isMethod() bool { return o.form == calling && o.fn.Signature().Recv() != nil }

// role says what a story does with a parameter or a result.
type role uint8

const (
	plain    role = iota // a value, written in full
	handle               // a variable of one of the kinds
	handles              // a variadic list of those
	sink                 // the story's one io.Writer
	failure              // an error: nil, a sentinel, or another
	dynamic              // an interface: whether it is nil, and a basic value in it
	presence             // only whether it is nil
	ignored
)

type param struct {
	name string
	typ  types.Type
	role role
	kind int
	// slot is its field in a step. Echo is the field of the log that has its content
	// after the call, or -1.
	slot, echo int
}

type result struct {
	typ  types.Type
	role role
	kind int
	// slot and isNil are its fields in the log, or -1.
	slot, isNil int
}

type slot struct {
	typ types.Type
	// pick marks one that chooses variables.
	pick bool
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
		if s := (*slots)[at]; s.pick == want.pick && types.Identical(s.typ, want.typ) && !slices.Contains(*used, at) {
			break
		}
	}
	if at == len(*slots) {
		*slots = append(*slots, want)
	}
	*used = append(*used, at)
	return at
}

// Refine gives the signature of the cast's function the limits of its steps.
func (c *Cast) Refine(sig *value.Signature) {
	limit := func(s *value.Shape, most int) {
		if s.Kind == value.Slice {
			s = s.At(0)
		}
		s.Limited, s.Max = true, int64(most)
	}
	sig.Params[0].Frozen, sig.Results[2].Frozen = true, true
	step := sig.Params[0].At(0)
	limit(step.At(stepOp), len(c.ops)-1)
	limit(step.At(stepMode), modeVary)
	limit(step.At(stepTimes), maxTimes)
	for i, s := range c.inputs {
		if s.pick {
			limit(step.At(stepFields+i), maxPick)
		}
		// The zero time is so far from the others that their difference overflows.
		step.At(stepFields + i).NonNil = isTime(s.typ)
	}
}

// Size returns the number of operations.
func (c *Cast) Size() int { return len(c.ops) }

// Assigns reports whether some step of a story sets an exported field.
func (c *Cast) Assigns(args []value.Value) bool {
	return slices.ContainsFunc(args[0].Elems, func(step value.Value) bool { return c.ops[step.Elems[stepOp].Bits].form == assigning })
}

// Calls returns the functions and methods that its stories call.
func (c *Cast) Calls() (funcs []*types.Func) {
	for _, o := range c.ops {
		if o.form == calling {
			funcs = append(funcs, o.fn)
		}
	}
	return funcs
}

// Holds returns the named types whose values its stories hold.
func (c *Cast) Holds() (held []*types.Named) {
	for _, k := range c.kinds {
		if named, ok := k.typ.(*types.Named); ok {
			held = append(held, named)
		}
	}
	return held
}

func (c *Cast) shapeOf(t types.Type) value.Shape { return input.ShapeOf(t, c.home, c.sizes, nil) }
