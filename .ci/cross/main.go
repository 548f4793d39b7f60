// Cross checks that fencepost type-checks, without cgo, for each system and processor that it
// supports. Run it from the root of the project with "go run ./.ci/cross".
//
// Compiling the standard library six times over takes minutes. This reads only its
// declarations, and checks all the rest in full, libraries included.
package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"

	"golang.org/x/tools/go/packages"
)

// The packages that run inside users' programs are not all imported by the command.
var patterns = []string{"./cmd/fencepost", "./internal/..."}

type checker struct {
	fset  *token.FileSet
	files map[string]*ast.File
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func main() {
	c := checker{token.NewFileSet(), map[string]*ast.File{}}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			if err := c.check(system, processor); err != nil {
				fmt.Fprintf(os.Stderr, "%s/%s: %v\n", system, processor, err)
				os.Exit(1)
			}
			fmt.Printf("ok  %s/%s\n", system, processor)
		}
	}
}

func (c checker) check(system, processor string) error {
	roots, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Env:  append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"),
	}, patterns...)
	checked := map[*packages.Package]*types.Package{}
	for pkg := range packages.Postorder(roots) {
		if len(pkg.Errors) > 0 {
			return pkg.Errors[0]
		}
		if pkg.PkgPath == "unsafe" {
			checked[pkg] = types.Unsafe
			continue
		}
		config := types.Config{
			Sizes: types.SizesFor("gc", processor), IgnoreFuncBodies: pkg.Module == nil,
			Importer: importer(func(path string) (*types.Package, error) { return checked[pkg.Imports[path]], nil }),
		}
		files, err := c.parse(pkg.GoFiles)
		if err != nil {
			return err
		}
		if checked[pkg], err = config.Check(pkg.PkgPath, c.fset, files, nil); err != nil {
			return err
		}
	}
	if err == nil && len(checked) == 0 {
		return errors.New("no package was found")
	}
	return err
}

func (c checker) parse(paths []string) (files []*ast.File, err error) {
	for _, path := range paths {
		if c.files[path] == nil {
			if c.files[path], err = parser.ParseFile(c.fset, path, nil, parser.SkipObjectResolution); err != nil {
				return nil, err
			}
		}
		files = append(files, c.files[path])
	}
	return files, nil
}
