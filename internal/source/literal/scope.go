// Package literal turns plain values into Go source as a person would write
// it, and turns that source back into values.
//
// A [Scope] writes the expressions of one file inside the user's package. It
// hands out the names of imports and local variables, so that none hides or
// clashes with a name of the package's own. A portable one also keeps to
// the module's go line, and to what compiles where an int has 32 bits.
//
// A [Parser] reads those expressions by today's types. It looks at one
// expression at a time, so the file around it need not compile.
package literal

import (
	"fmt"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
)

// Scope holds the names that one file uses.
type Scope struct {
	// Wrap spreads a long composite literal over lines, for gofmt to indent.
	Wrap bool

	pkg   *types.Package
	taken map[string]bool
	// imports gives names by import path, and locals by the name asked for.
	imports, locals map[string]string
	given           map[string]bool
	// renamed holds the paths of the imports that did not get their own name.
	renamed map[string]bool
	// namings holds the names asked for since Namings was last called.
	namings []Naming
	helpers []helper
	enums   map[*types.Named]enum
	// informal writes for people alone, so the text need not compile.
	informal bool
	// goVersion is set by Portable, and wideInts counts the numbers that need a 64-bit int.
	goVersion string
	wideInts  int
	err       error
}

// Import is an import that a file needs.
type Import struct {
	Path string
	// Alias is empty where the name is the last element of the path.
	Alias string
}

// NewScope returns the scope of a new file in pkg. Taken holds the names that
// the package declares in files that were not type-checked, such as its tests.
func NewScope(pkg *types.Package, taken map[string]bool) *Scope {
	return &Scope{
		pkg: pkg, taken: taken, given: map[string]bool{}, renamed: map[string]bool{},
		imports: map[string]string{}, locals: map[string]string{}, enums: map[*types.Named]enum{},
	}
}

// Err says why something that the scope wrote will not compile.
func (s *Scope) Err() error { return s.err }

func (s *Scope) fail(format, name string) {
	if s.err == nil {
		s.err = fmt.Errorf(format, name)
	}
}

// Declares reports whether the package declares a name, in any of its files.
func (s *Scope) Declares(name string) bool {
	return s.taken[name] || s.pkg.Scope().Lookup(name) != nil
}

// Builtin returns a predeclared name for which there is no other spelling.
func (s *Scope) Builtin(name string) string {
	if s.Declares(name) {
		s.fail("the package declares its own %s, which hides the one that a test needs", name)
	}
	return name
}

// Local returns the name to use for a local variable. It hides nothing that
// the scope may write, and is the same each time that it is asked for.
func (s *Scope) Local(name string) string {
	if s.locals[name] == "" {
		s.locals[name] = Unused(name, func(n string) bool { return s.given[n] || s.pkg.Scope().Lookup(n) != nil })
		s.given[s.locals[name]] = true
	}
	return s.note(Naming{Asked: name, Given: s.locals[name]})
}

// Import imports a package, by the given name if that is free, and returns
// the name that it got.
func (s *Scope) Import(importPath, name string) string {
	if given := name; s.imports[importPath] == "" {
		used := func(n string) bool { return s.given[n] || s.Declares(n) || types.Universe.Lookup(n) != nil }
		if used(name) && name != "_" {
			given, s.renamed[importPath] = Unused(name+"pkg", used), true
		}
		s.imports[importPath], s.given[given] = given, true
	}
	return s.note(Naming{Path: importPath, Asked: name, Given: s.imports[importPath]})
}

// Naming is a name that was asked for, and the one that was given. A local has no Path.
type Naming struct{ Path, Asked, Given string }

func (s *Scope) note(n Naming) string {
	if !slices.Contains(s.namings, n) {
		s.namings = append(s.namings, n)
	}
	return n.Given
}

// Namings returns those since it was last called, in order.
func (s *Scope) Namings() (namings []Naming) {
	namings, s.namings = s.namings, nil
	return namings
}

// Repeat asks for some names again, and reports whether it is given the same.
func (s *Scope) Repeat(namings []Naming) bool {
	return !slices.ContainsFunc(namings, func(n Naming) bool {
		return n.Path == "" && s.Local(n.Asked) != n.Given || n.Path != "" && s.Import(n.Path, n.Asked) != n.Given
	})
}

// Std returns the name of a member of a standard package, which it imports.
func (s *Scope) Std(importPath, member string) string {
	if older := s.older(importPath + "." + member); older != "" {
		return older
	}
	return s.Import(importPath, importPath) + "." + member
}

// Imports lists what has been imported, by path.
func (s *Scope) Imports() []Import {
	var imports []Import
	for _, importPath := range slices.Sorted(maps.Keys(s.imports)) {
		spec := Import{Path: importPath}
		if name := s.imports[importPath]; name != path.Base(importPath) {
			spec.Alias = name
		}
		imports = append(imports, spec)
	}
	return imports
}

func (s *Scope) qualifier(pkg *types.Package) string {
	if pkg == nil || pkg == s.pkg {
		return ""
	}
	return s.Import(pkg.Path(), pkg.Name())
}

func (s *Scope) object(obj types.Object) string {
	if obj.Pkg() == nil {
		return s.Builtin(obj.Name())
	}
	if qualifier := s.qualifier(obj.Pkg()); qualifier != "" {
		return qualifier + "." + obj.Name()
	}
	return obj.Name()
}

// Unused returns name, with the lowest number from 2 up added if it is used.
func Unused(name string, used func(string) bool) string {
	candidate := name
	for n := 2; used(candidate); n++ {
		candidate = name + strconv.Itoa(n)
	}
	return candidate
}
