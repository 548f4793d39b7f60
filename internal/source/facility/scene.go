package facility

import (
	"go/ast"
	"go/types"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Scene is a part of the world that outlasts a call, and whose things have names, as files do. A story
// puts things there, passes their names as plain texts, and at its end looks at what is left.
type Scene interface {
	// Step puts something in place. Its only argument is a Thing, and its one statement is what Thing makes.
	Step() *Step
	Thing() Input
	// Openings returns things, each of which some seeds put in place first.
	Openings(shape *value.Shape, s Sampler) []value.Value
	// Wait returns a thing without any time that it lets pass on the story's clock, and that time.
	Wait(thing value.Value) (rest value.Value, wait time.Duration)
	// Names says of each text that a call takes, given what that is called, whether it names a thing.
	Names(n *needs.Needs, params []string) []Name

	// Begin returns the statements that a player starts with, after the user's own set-up. Locate returns one
	// that makes a variable with a name into the argument, and End one that puts the Views in some fields.
	Begin(p Player) []string
	Locate(p Player, variable string) string
	End(p Player, fields []string) string
	// Views are the types of the fields in which the log has what is left.
	Views() []types.Type

	// Usual returns the looks that show what a story's calls have done, and Options all that a test
	// could have, the plainest first. See returns what one of them finds.
	Usual(placed []Placed, views []value.Value) []Look
	Options(views, others []value.Value) []Look
	See(look Look, view value.Value) string

	// Tell begins to write one story.
	Tell(Plot) (Teller, []string)
	// ReadName and ReadLook read what a Teller wrote.
	ReadName(w Written, arg ast.Expr) (name string, ok bool)
	ReadLook(w Written, check *ast.IfStmt) (look Look, ok bool)
}

// Name is what is known of a parameter that names a thing.
type Name struct {
	// Samples are what a person would pass, and are nil for any other text.
	Samples []string
	// IsLocated says that it is a whole name, and not a part of one.
	IsLocated bool
}

// Placed is the input of a step or parameter that puts a thing in a scene, as it was played.
type Placed struct {
	Input Input
	Plain value.Value
	Notes []string
}

// Look is one check of a view. Only the scene knows what its text means.
type Look struct {
	View int
	Text string
}

// Plot is all that one story has to do with a scene.
type Plot struct {
	Scope *literal.Scope
	// T is the *testing.T, which a witness lacks. Fresh returns a name like the given one that is not yet used.
	T     string
	Fresh func(string) string
	// World is what the story's test is to supply.
	World value.World
	// Passed has the located names that it passes, each with its parameter's own name.
	Passed [][2]string
	Placed []Placed
	Looks  []Look
}

// Teller writes one story's statements about a scene.
type Teller interface {
	// Name returns the argument for one of those that are passed.
	Name(name string) string
	// Place is Input.Write.
	Place(Placed) (statements []string, arg string)
	// Check returns the statement for a look, which calls report if it finds anything else.
	Check(look Look, view value.Value, report string) string
}

// Simplified is an Input that knows plainer values which may serve as well as one. There is an end to them.
type Simplified interface {
	Plainer(value.Value) []value.Value
}

// Timed is an Input that may be written as a time on the story's clock.
type Timed interface {
	IsTimed() bool
}
