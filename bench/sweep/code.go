package sweep

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// A declaration is a function of the module.
type declaration struct {
	// doesIO says that it names a standard function that reaches files, the
	// operating system or the network, or names a declaration that does. That is
	// all: one that reads an io.Reader, or the clock, counts as without I/O, so the
	// share that is pinned without I/O is not flattered by leaving hard cases out.
	doesIO bool
	// namedBy are the declarations that name it.
	namedBy []*declaration
}

// code holds the declaration on each line, by "file:line" within the module.
type code map[string]*declaration

// at returns the declaration around a position in gen's report.
func (c code) at(position string) *declaration {
	return c[position[:max(strings.LastIndexByte(position, ':'), 0)]]
}

// readCode reads some packages, and those of the module that they import.
func readCode(ctx context.Context, module string, names []string) (code, error) {
	args := []string{"list", "-deps", "-f", "{{if .Module}}{{.ImportPath}}{{end}}"}
	for _, name := range names {
		args = append(args, "./"+name)
	}
	paths, err := harness.Output(ctx, module, "go", args...)
	if err != nil {
		return nil, err
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: module, Env: append(os.Environ(), "CGO_ENABLED=0"),
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo,
	}, strings.Fields(string(paths))...)
	if err != nil {
		return nil, err
	}
	r := reader{code: code{}, byName: map[string]*declaration{}}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok {
					r.read(pkg, decl)
				}
			}
		}
	}
	return r.code, nil
}

type reader struct {
	code   code
	byName map[string]*declaration
}

func (r reader) declaration(fn *types.Func) *declaration {
	name := fn.Origin().FullName()
	if r.byName[name] == nil {
		r.byName[name] = &declaration{}
	}
	return r.byName[name]
}

func (r reader) read(pkg *packages.Package, decl *ast.FuncDecl) {
	d := r.declaration(pkg.TypesInfo.Defs[decl.Name].(*types.Func))
	first, last := pkg.Fset.PositionFor(decl.Pos(), false), pkg.Fset.PositionFor(decl.End(), false)
	file := filepath.Join(strings.TrimPrefix(pkg.PkgPath, modulePath+"/"), filepath.Base(first.Filename))
	for line := first.Line; line <= last.Line; line++ {
		r.code[fmt.Sprintf("%s:%d", file, line)] = d
	}
	for node := range ast.Preorder(decl) {
		ident, _ := node.(*ast.Ident)
		if fn, ok := pkg.TypesInfo.Uses[ident].(*types.Func); ok && fn.Pkg() != nil {
			named := r.declaration(fn)
			if named.namedBy = append(named.namedBy, d); named.doesIO || isIO(fn) {
				d.markIO()
			}
		}
	}
}

func (d *declaration) markIO() {
	if !d.doesIO {
		d.doesIO = true
		for _, caller := range d.namedBy {
			caller.markIO()
		}
	}
}

func isIO(fn *types.Func) bool {
	name := fn.Name()
	if recv := fn.Signature().Recv(); recv != nil {
		name = strings.TrimPrefix(types.TypeString(recv.Type(), types.RelativeTo(fn.Pkg())), "*") + "." + name
	}
	effect := library.Effect(fn.Pkg().Path(), name)
	return effect.Is(reason.Files, reason.Network)
}
