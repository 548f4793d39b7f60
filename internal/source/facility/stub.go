package facility

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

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

	// Shared says that one file declares it for a whole package, with a function that makes one for a test.
	// It needs no Implements or Wrap: Selects returns what follows its variable to give a type that it Fits.
	Shared  bool
	Selects func(t types.Type, find Finder) string
	// Wrote reports whether Source gives these declarations of a shared stub for some choice of parts
	// and records. It gets only the file's Imports, Name and New.
	Wrote func(f StubFile, declarations string) bool

	Scripts []Script
	// Answers stands in for Scripts that depend on what the code scans. Declare gives a record its type in tests.
	Answers func(n *needs.Needs, declare func(needs.Record) types.Type) []Script
	// Texts are what it notes besides its calls. A test checks at most a few words of each.
	Texts []Field
	// Install is a method that assigns it to the facility's Shared variable. It takes the
	// *testing.T, and before Go 1.14 returns the function that undoes it.
	Install string
	// Notes is the kind of key whose names Source gets.
	Notes  library.Key
	Source func(StubFile) string
	// IsBrittle reports whether some calls have so much besides the point that only a few words are to be checked. It may be nil.
	IsBrittle func(calls string) bool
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
	// Reads tells its arguments from those of other scripts with its name. It may be nil.
	Reads func(args []ast.Expr) bool
}

// Answer is the Input of a script that can be made to agree with what the stub was asked.
type Answer interface {
	Agreeing(plain value.Value, calls []string) value.Value
}

// Record is a type that a stub's scripts take, with the functions that scan one.
type Record struct {
	Type types.Type
	In   []string
}

// These stand for members of a shared stub, whose records are members too.
const (
	Core  = "core"  // all that it has besides those
	Later = "later" // whatever a test that is yet to be written may need
)

// StubFile is what a stub's source depends on.
type StubFile struct {
	literal.Imports
	// Name is the type's. Tag follows the type of its field calls, and Spend is a statement that
	// each answer starts with. Both are empty in a test.
	Name, Tag, Spend string
	Keys             []string
	// New names the function that makes a shared stub, and Prefix is what $ stands for in a player's.
	New, Prefix string
	Records     []Record
	// Uses reports whether the file needs the field calls, or one of the methods that stories call.
	Uses func(member string) bool
	// Allows reports whether it may use what came with a release of Go, such as "1.16".
	Allows func(release string) bool
}

var optionalPart = regexp.MustCompile(`(?s)«([\w|]+):(.*?)»`)

// Select leaves out of some source the parts that the file has no use for. Each lies between « and », after
// the names of the members that need it.
func (f StubFile) Select(source string) string {
	return optionalPart.ReplaceAllStringFunc(source, func(part string) string {
		match := optionalPart.FindStringSubmatch(part)
		if slices.ContainsFunc(strings.Split(match[1], "|"), f.Uses) {
			return match[2]
		}
		return ""
	})
}

// Pattern returns a regular expression for all that Select can make of some source, however it is then indented.
func Pattern(source string) string {
	words := strings.Fields(regexp.QuoteMeta(optionalPart.ReplaceAllString(source, "«$2»")))
	pattern := strings.Join(words, " ")
	// A space beside a part may merge with the next.
	pattern = strings.NewReplacer(" «", `\s*«`, " »", `\s*»`).Replace(pattern)
	return strings.NewReplacer("« ", `(?:\s*`, "«", `(?:`, "» ", `)?\s*`, "»", `)?`, " ", `\s+`).Replace(pattern)
}
