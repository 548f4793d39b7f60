package facility

import (
	"go/ast"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Param says how a story passes a type that no literal can spell.
type Param struct {
	// Type is as input.LibraryName has it.
	Type string
	// These are given the needs of the function that takes the parameter. Where both are set, the Input
	// makes a variable that is then read as the Recorder says.
	Input    func(*needs.Needs) Input
	Recorder func(*needs.Needs) *Recorder
	// IsPlaced says that its input is a thing in the facility's scene. IsLastResort says that it gives way
	// to a provider and to a stored stub, and is not made where the facility is lacking.
	IsPlaced, IsLastResort bool
	// For stands in for Input, for a type that most code takes as a plain value. It returns nil for such code.
	For func(types.Type, *needs.Needs) *Param
	// Brings is a facility that each story with such a parameter has.
	Brings *needs.Sensor
	// Noted are the fields that a stub prints, where it gets such an argument.
	Noted []string
	// Sights returns what code with some needs may have changed in one, by the time that it hands it
	// to the stub of a handler.
	Sights func(*needs.Needs) []Sight
}

// Sight is one thing to see in the argument of a stub.
type Sight struct {
	// Label names it in a failed check, and Noun names its variable.
	Label, Noun string
	// Type is one that == can compare.
	Type types.Type
	// Read returns an expression for it, given the argument. Paired says that this has a second result.
	Read   func(imports literal.Imports, arg string) string
	Paired bool
}

// Absent is the text of a Sight or a Field that prints something which is not there.
const Absent = "<nil>"

// Partial is an Input that may lack something which the code can count on. A nil is then no finding.
type Partial interface {
	IsPartial() bool
}

// Sparing is an Input that has parts which a story can often do without.
type Sparing interface {
	// Sparer returns a value for each way to make one plainer, or nil where that would change nothing.
	Sparer(shape *value.Shape, plain value.Value) []*value.Value
}

// Normed is an Input that knows what a person would write in it.
type Normed interface {
	// Norm is given that of a field with some name.
	Norm(shape *value.Shape, field func(name string, t types.Type, shape *value.Shape) fuzz.Norm) fuzz.Norm
}

// Input is an argument that is made from a plain value, which the search can change.
//
// The player may note texts in the log as it makes one, and Write gets them. So whatever is hard
// to work out from the value is worked out in only one way.
type Input interface {
	// Type is that of the plain value, and Refine adds its limits to its shape.
	Type() types.Type
	Refine(*value.Shape)
	// Seed returns a value that most code accepts.
	Seed(*value.Shape, Sampler) value.Value
	// Notes counts the texts that Play notes, and Helpers are the declarations that it uses.
	Notes() int
	Helpers() []string
	// Play returns statements for a player, and then the argument. It is given expressions for the
	// plain value and the notes, and a name that it may declare.
	Play(p Player, plain string, notes []string, name string) (statements []string, arg string)
	// Write is the same for a test. Fresh returns a name like the given one that is not yet used.
	Write(scope *literal.Scope, shape *value.Shape, plain value.Value, notes []string, fresh func(string) string) (statements []string, arg string)
	// Read returns a plain value that makes what Write wrote.
	Read(w Written, shape *value.Shape, args []ast.Expr) (value.Value, error)
}

// Sampler helps to write seeds.
type Sampler interface {
	// Choose returns a number below among. The seeds go through all the choices.
	Choose(among int) int
	// Sample returns a value in which nothing is empty.
	Sample(*value.Shape) value.Value
	// Earlier returns the texts that the steps so far were given and the names that they called,
	// the latest first.
	Earlier() []string
}

// Written is what a story has said so far, besides its steps.
type Written struct {
	Parser *literal.Parser
	// Values gives what each variable was declared as, and Calls the calls that start with it.
	Values map[string]ast.Expr
	Calls  map[string][]*ast.CallExpr
	// Sets gives the later assignments to a variable that a call made, or to its fields.
	Sets map[string][]*ast.KeyValueExpr
}

// Recorder is an argument that a call writes to, and whose content is an outcome.
type Recorder struct {
	// New makes one, and Noun names its variable.
	New, Noun string
	Fields    []Field
}

// Field is one thing to see in a recorder.
type Field struct {
	Kind FieldKind
	// Label names it in a failed check, and Selector follows the variable to read it.
	Label, Selector string
	// Read stands in for a Selector that would not do.
	Read func(imports literal.Imports, variable string) string
	// Fails marks a Flag that only says what the Code does: that the call failed. The search then prefers a story in which it does not.
	Fails bool
	// Spell writes the value of a Code.
	Spell func(scope *literal.Scope, code int) string
	// GoesWith reports whether a text is a part of the main result, given the Code. It may be nil.
	GoesWith func(code int) bool
}

// Of returns the expression that reads the field.
func (f Field) Of(imports literal.Imports, variable string) string {
	if f.Read != nil {
		return f.Read(imports, variable)
	}
	return variable + f.Selector
}

// FieldKind says what a field holds, and when a test checks it.
type FieldKind uint8

// The kinds of field. A text that does not go with the code is checked only where nothing plainer tells a mutant apart, and
// the earlier of two is preferred.
const (
	Code FieldKind = iota // an int, which is the main result
	Text
	Body // a text whose start and end are still checked, where its middle varies
	Flag // a bool
)
