// Package load loads Go packages and builds their SSA on demand.
//
// The go command lists and compiles the packages, so its messages are the ones
// that users see for code that does not build. Only what the interpreter can
// enter then has source: the user's code, its dependencies outside the standard library, and the
// standard packages that package library calls followed. The rest is read from export data, and
// has no bodies.
//
// Only the packages that the user named are type-checked in full. Each other one starts as an
// outline, with all its types and none of its bodies. A file's bodies are checked against the
// outline when something first asks for them, and are dropped once they are SSA. The players of
// stories wait in the same way. The tables of constants in dependencies are kept as [Data], and
// get no SSA.
package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Program is a set of packages to analyse, with all that they import.
type Program struct {
	Fset  *token.FileSet
	SSA   *ssa.Program
	Sizes types.Sizes
	// Packages are those that the patterns named, by import path.
	Packages []*Package
	// Broken holds those that [Sound] has left out.
	Broken []BrokenPackage
	// StandIns holds the interpreter's replacements for library functions.
	StandIns *ssa.Package
	// Models holds those of the facilities, and Machine is the package by which they reach it.
	Models  map[*facility.Model]*ssa.Package
	Machine *ssa.Package
	// Overlay holds the files that were not read as they are on disk.
	Overlay Overlay

	// memo holds what Remember has worked out.
	memo    sync.Map
	checker *checker
	variant *variant
	sourced map[*types.Package]*pending
	// building is held for reading while package ssa may be at work.
	building sync.RWMutex
}

// Package is a package that the user named.
type Package struct {
	Path, Name, Dir       string
	ModulePath, ModuleDir string
	// Weight counts the packages that are compiled for it, so it is more than that of any import.
	Weight int
	// GoVersion is the module's language version, such as "1.22".
	GoVersion string
	// Cgo marks a package that has Files, Funcs and Sites, but no types or SSA.
	Cgo bool

	Types *types.Package
	Info  *types.Info
	SSA   *ssa.Package
	Sites *instrument.Index
	Files []*File
	Funcs []*Func
	// Stories are the types and functions that are tested through sequences of calls. NoStories
	// says why there are none, if their players did not compile.
	Stories   []*Story
	NoStories error
	// Hooks begins the names in StoryFile, and Stubs are the types that it declares for tests.
	Hooks string
	Stubs []*story.Stub
	// Uses are the type arguments that its importers supply, if it has a generic function.
	Uses []Use
	// Helpers are the user's test files that hold a set-up or a provider, and what those need.
	Helpers []string
	// Reference is the function that a Comparison names, if it is here or in the Helpers.
	Reference *Func
	// SetsUp says that there is a set-up.
	SetsUp bool
	// Ensures holds every ensure directive, by the number in its Broken message.
	Ensures []Condition
	types   []*typeDecl
	// TestFiles are all the _test.go files in Dir, whatever their constraints.
	TestFiles []string

	prog    *Program
	players *playerFile
	wording *Wording
	// These read the source and the tests when they are first called.
	realCalls func() *seeds.Corpus
	habits    func() *seeds.Habits
	// outside holds the settings that start with a value from outside, and setUp the
	// variables that the user's set-up assigns to.
	outside, setUp map[types.Object]bool
	// loaded are the variables that its stories load.
	loaded []types.Object
}

// File is a source file of a Package.
type File struct {
	Path   string
	Syntax *ast.File
	// Chosen is false where the user named other files of the package, and Named says that
	// the user named this one.
	Chosen, Named bool
	// Harness is source that the native build must add at the end of the file.
	Harness string
}

// Func is a function or method that a test could call.
type Func struct {
	// Name is Func or Type.Method, without type parameters.
	Name string
	File *File
	Decl *ast.FuncDecl
	// Origin is the function as it is declared.
	Origin *types.Func
	// Object is Origin, or for a generic function one instance of it, whose name
	// holds the type arguments unless it is a method. It is nil if none was found.
	Object *types.Func

	// Variable is set on a reader, which a Comparison adds to stand for that variable.
	Variable *types.Var

	// The directives in its doc comment.
	Ignored          bool
	Assumes, Ensures []Condition

	// Instances, in a Comparison, holds a generic function again with other type arguments.
	Instances []*Func

	typeArgs []string
	// harness begins the names of its harnesses, if it has any.
	harness string
}

// GeneratedSuffix ends the name of a test file that fencepost writes.
const GeneratedSuffix = "_fencepost_test.go"

// IsStandard reports whether a package is part of the standard library, or is judged like one
// by its entry in the library table.
func (p *Program) IsStandard(pkg *types.Package) bool { return p.checker.standard[pkg.Path()] }

// HasSource reports whether a package's functions have bodies to run.
func (p *Program) HasSource(pkg *types.Package) bool { return p.sourced[pkg] != nil }

// IsOwn reports whether a package is in the user's module.
func (p *Program) IsOwn(pkg *types.Package) bool { return p.checker.isOwn(pkg) }

// IsEmbedded reports whether the linker may fill a package variable from a file. It goes by type,
// since the comments of dependencies are not parsed.
func (p *Program) IsEmbedded(v *types.Var) bool {
	if v == nil {
		return false
	}
	u := p.sourced[v.Pkg()]
	return u != nil && u.meta != nil && u.meta.Imports["embed"] != nil && !u.initialised[v] &&
		(slices.Contains([]string{"string", "[]byte", "[]uint8"}, v.Type().Underlying().String()) || types.Unalias(v.Type()).String() == "embed.FS")
}

// Named returns the one of the Packages that has some types, or nil.
func (p *Program) Named(of *types.Package) *Package {
	if u := p.sourced[of]; u != nil {
		return u.described
	}
	return nil
}

// IsOutsideSetting reports whether the package's stories set a variable, since its first value is from outside.
func (pkg *Package) IsOutsideSetting(v types.Object) bool { return pkg.outside[v] }

// IsSetting reports whether the package's stories set a variable.
func (pkg *Package) IsSetting(v types.Object) bool {
	_, isSet := pkg.outside[v]
	return isSet
}

// IsLoaded reports whether the package's stories load a variable, as a needs.Configuration.
func (pkg *Package) IsLoaded(v types.Object) bool { return slices.Contains(pkg.loaded, v) }

// IsSetUp reports whether the package's set-up assigns to one of its variables.
func (pkg *Package) IsSetUp(v types.Object) bool { return pkg.setUp[v] }

// IsInTests reports whether a position is in a package's Helpers or StoryFile.
func (p *Program) IsInTests(pos token.Pos) bool {
	return pos.IsValid() && strings.HasSuffix(p.Fset.File(pos).Name(), "_test.go")
}

// IsInPlayers reports whether a position is in a package's StoryFile.
func (p *Program) IsInPlayers(pos token.Pos) bool {
	return pos.IsValid() && p.Fset.File(pos).Name() == StoryFile
}

// Position returns a position as file:line:column, ignoring line directives.
func (p *Program) Position(pos token.Pos) string {
	at := p.Fset.PositionFor(pos, false)
	return fmt.Sprintf("%s:%d:%d", at.Filename, at.Line, at.Column)
}

// Owner returns the package whose source holds a function. It is nil for a
// wrapper that the compiler makes.
func Owner(fn *ssa.Function) *types.Package {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	switch {
	case fn.Pkg != nil:
		return fn.Pkg.Pkg
	case strings.HasPrefix(fn.Synthetic, "from type information"):
		return fn.Object().Pkg()
	}
	return nil
}

// NameOf returns the name, as Func or Type.Method, of the declaration that
// holds a function.
func NameOf(fn *ssa.Function) string {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	object, ok := fn.Object().(*types.Func)
	if !ok {
		return fn.Name()
	}
	return nameOf(object)
}

func nameOf(object *types.Func) string {
	_, name := library.Symbol(object)
	return name
}

// SymbolOf returns the path and name by which package library knows a function. They are empty
// for nil, and for a wrapper.
func SymbolOf(fn *ssa.Function) (path, name string) {
	if fn == nil || Owner(fn) == nil {
		return "", ""
	}
	return Owner(fn).Path(), NameOf(fn)
}
