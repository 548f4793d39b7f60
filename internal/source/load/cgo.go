package load

import (
	"go/ast"
	"go/parser"
	"go/types"
	"reflect"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// cgoSites finds the sites of a cgo package in its files as they were written.
func (c *checker) cgoSites(u *pending) (*instrument.Index, error) {
	files := u.syntax()
	for _, path := range u.meta.CompiledGoFiles {
		if slices.Contains(u.meta.GoFiles, path) {
			continue
		}
		file, err := parser.ParseFile(c.fset, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		// A translation of the user's file points back at it. The others declare
		// what the names in C stand for.
		if c.fset.Position(file.Package).Filename == path {
			files = append(files, file)
		}
	}
	config := c.config(u)
	// This setting resolves C.name by those declarations. It is not exported, and
	// go/packages reaches it in the same way.
	*(*bool)(reflect.ValueOf(config).Elem().FieldByName("go115UsesCgo").Addr().UnsafePointer()) = true
	// The compiler has accepted the package, so an error only leaves an expression
	// without a type, and that is no site.
	config.Error = func(error) {}
	info := newInfo()
	info.Scopes = map[ast.Node]*types.Scope{}
	pkg, _ := config.Check(u.meta.PkgPath, c.fset, files, info)
	return instrument.Find(u.source(c.fset, pkg, info)), nil
}
