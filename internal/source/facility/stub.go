package facility

import (
	"go/ast"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Stub is a type that a test file declares, to answer in place of the world. It gives what the
// story has scripted, and notes what it is asked in a field calls of type []string. The names of
// its other fields start with next or last.
type Stub struct {
	// Name is part of the type's name, and Noun names a variable.
	Name, Noun string
	// Implements is the library's interface that it has.
	Implements value.Symbol
	// Fits reports whether it can stand behind a parameter or a field.
	Fits func(t types.Type, find Finder) bool
	// Wrap passes a variable as such a type, if that is not the interface. Unwrap returns the
	// variable from what Wrap wrote, and nil from anything else.
	Wrap   func(imports literal.Imports, variable string) string
	Unwrap func(ast.Expr) ast.Expr

	Scripts []Script
	// Install is a method that assigns it to the facility's Shared variable. It takes the
	// *testing.T, and before Go 1.14 returns the function that undoes it.
	Install string
	// Notes is the kind of key whose names Source gets.
	Notes  library.Key
	Source func(StubFile) string
	// Implied reports whether a story needs a member that it does not name, given the lines that follow the
	// one which makes its variable. It may be nil.
	Implied func(member, variable string, lines []string) bool
}

// Script is a method by which a story says what a stub answers.
type Script struct {
	Name string
	// Input makes all its arguments, if it has any.
	Input func(*needs.Needs) Input
	// Fails keeps it out of seeds.
	Fails bool
}

// StubFile is what a stub's source depends on.
type StubFile struct {
	literal.Imports
	// Name is the type's. Tag follows the type of its field calls, and Spend is a statement that
	// each answer starts with. Both are empty in a test.
	Name, Tag, Spend string
	Keys             []string
	// Uses reports whether the file needs the field calls, or one of the methods that stories call.
	Uses func(member string) bool
	// Allows reports whether it may use what came with a release of Go, such as "1.16".
	Allows func(release string) bool
}
