package impact

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// reader adds one version's declarations, and their edges, to a Change.
type reader struct {
	*Change
	side Side
	prog *load.Program
	// dirs gives the folder of each loaded package, by import path.
	dirs map[string]string
	// methods holds those of the loaded packages, by name.
	methods map[string][]*types.Func
}

func (c *Change) read(side Side, prog *load.Program) {
	r := &reader{Change: c, side: side, prog: prog, dirs: map[string]string{}, methods: map[string][]*types.Func{}}
	c.readers[side] = r
	for pkg := range packages.Postorder(c.plan.roots) {
		// A package that is not loaded may have changed all the same.
		if pkg.Module != nil && pkg.Module.Main && len(c.plan.tainted[pkg.Dir]) > 0 {
			r.dirs[pkg.PkgPath] = pkg.Dir
		}
	}
	for _, pkg := range prog.Packages {
		r.dirs[pkg.Path] = pkg.Dir
		for _, fn := range pkg.Funcs {
			if fn.Origin != nil && fn.Decl.Recv != nil {
				r.methods[fn.Origin.Name()] = append(r.methods[fn.Origin.Name()], fn.Origin)
			}
		}
	}
	for _, pkg := range prog.Packages {
		if !pkg.Cgo {
			pkg.SSA.Build()
		}
		for _, file := range pkg.Files {
			s := &source{fset: prog.Fset, syntax: file.Syntax, path: file.Path}
			s.content, _ = prog.Overlay.ReadFile(file.Path) // It has just been loaded.
			for _, p := range piecesOf(file.Syntax) {
				r.add(pkg, file, sketch{p, s})
			}
		}
	}
}

func (r *reader) add(pkg *load.Package, file *load.File, s sketch) {
	text, form := r.prints(pkg, s)
	for _, name := range s.names {
		key := Key{pkg.Dir, name}
		if r.decls[r.side][key] == nil {
			r.decls[r.side][key] = &declaration{pkg: pkg, file: file, assigns: map[Key]bool{}}
		}
		if s.isOrdered() {
			r.ordered[r.side] = append(r.ordered[r.side], key)
		}
		d := r.decls[r.side][key]
		d.pieces, d.text, d.form = append(d.pieces, s), d.text+text, d.form+form
		for _, cause := range r.plan.doubted[pkg.Dir] {
			r.link(key, cause)
		}
		if pkg.Cgo {
			continue
		}
		if c, ok := pkg.Types.Scope().Lookup(name).(*types.Const); ok {
			d.text = types.TypeString(c.Type(), (*types.Package).Name) + c.Val().ExactString()
			if d.form = d.text; story.NamedOf(c.Type()) != nil {
				r.linkObject(key, story.NamedOf(c.Type()).Obj())
			}
			// Its value says all, unless that is new or depends on the build. Then what it is made from is to blame.
			if (r.side == Old || r.decls[Old][key] != nil && r.decls[Old][key].text == d.text) && len(r.prog.BuildBounds(c)) == 0 {
				continue
			}
		}
		r.linkUses(key, pkg, s)
	}
	if pkg.Cgo {
		r.linkByName(pkg, s)
	}
}

// prints returns the text and the form of a declaration.
func (r *reader) prints(pkg *load.Package, s sketch) (text, form string) {
	respelt, numbered, locals := map[token.Pos]string{}, map[token.Pos]string{}, map[types.Object]int{}
	loops := false
	for node := range ast.Preorder(s.node) {
		switch node := node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			loops = true
		case *ast.Ident:
			if pkg.Cgo {
				continue
			}
			// A name may come from another package by way of a dot import.
			if obj := pkg.Info.Uses[node]; obj != nil && obj.Pkg() != nil && obj.Pkg() != pkg.Types && obj.Parent() == obj.Pkg().Scope() {
				respelt[node.Pos()] = cmp.Or(r.dirs[obj.Pkg().Path()], obj.Pkg().Path()) + "." + node.Name
				numbered[node.Pos()] = respelt[node.Pos()]
			}
			switch obj := pkg.Info.ObjectOf(node).(type) {
			case *types.PkgName:
				respelt[node.Pos()] = cmp.Or(r.dirs[obj.Imported().Path()], obj.Imported().Path())
				numbered[node.Pos()] = respelt[node.Pos()]
			case *types.Var:
				if obj.Kind() != types.PackageVar && !obj.IsField() {
					locals[obj] = cmp.Or(locals[obj], len(locals)+1)
					numbered[node.Pos()] = "$" + strconv.Itoa(locals[obj])
				}
			}
		}
	}
	setting := ""
	if loops {
		setting = fmt.Sprint(sharesLoopVariables(strings.TrimPrefix(cmp.Or(s.file.syntax.GoVersion, pkg.GoVersion), "go")))
	}
	if decl, ok := s.node.(*ast.FuncDecl); (pkg.Cgo || ok && decl.Body == nil) && r.plan.foreign[pkg.Dir] {
		setting += fmt.Sprint(r.side)
	}
	for _, line := range s.embeds() {
		setting += fmt.Sprint(line, r.plan.embedding[pkg.Dir] && r.side == New)
	}
	return s.file.tokens(s.node, respelt) + setting, s.file.tokens(s.node, numbered) + setting
}
