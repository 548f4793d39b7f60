package change

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/story"
)

// reader adds one version's declarations, and their edges, to a Change.
type reader struct {
	*Change
	side Side
	prog *program.Program
	// dirs gives the folder of each loaded package, by import path.
	dirs map[string]string
	// methods holds those of the loaded packages, by name.
	methods map[string][]*types.Func
}

func (c *Change) read(side Side, prog *program.Program) {
	r := &reader{Change: c, side: side, prog: prog, dirs: map[string]string{}, methods: map[string][]*types.Func{}}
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
				r.add(pkg, sketch{p, s})
			}
		}
	}
}

func (r *reader) add(pkg *program.Package, s sketch) {
	text, form := r.prints(pkg, s)
	for _, name := range s.names {
		key := Key{pkg.Dir, name}
		if r.decls[r.side][key] == nil {
			r.decls[r.side][key] = &declaration{pkg: pkg}
		}
		if s.isOrdered() {
			r.ordered[r.side] = append(r.ordered[r.side], key)
		}
		d := r.decls[r.side][key]
		d.pieces, d.text, d.form = append(d.pieces, s), d.text+text, d.form+form
		if pkg.Cgo {
			continue
		}
		if c, ok := pkg.Types.Scope().Lookup(name).(*types.Const); ok {
			d.text = types.TypeString(c.Type(), (*types.Package).Name) + c.Val().ExactString()
			if d.form = d.text; story.NamedOf(c.Type()) != nil {
				r.linkObject(key, story.NamedOf(c.Type()).Obj())
			}
			// Its value says all, unless that is new. Then what it is made from is to blame.
			if r.side == Old || r.decls[Old][key] != nil && r.decls[Old][key].text == d.text {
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
func (r *reader) prints(pkg *program.Package, s sketch) (text, form string) {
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
	if decl, ok := s.node.(*ast.FuncDecl); (pkg.Cgo || ok && decl.Body == nil) && r.changesForeignSource(pkg.Dir) {
		setting += fmt.Sprint(r.side)
	}
	for i := 0; s.doc != nil && i < len(s.doc.List); i++ {
		if line := strings.TrimSpace(s.doc.List[i].Text); strings.HasPrefix(line, "//go:embed") {
			setting += fmt.Sprint(line, r.plan.embedding[pkg.Dir] && r.side == New)
		}
	}
	return s.file.tokens(s.node, respelt) + setting, s.file.tokens(s.node, numbered) + setting
}

func (r *reader) changesForeignSource(dir string) bool {
	for path := range r.plan.Overlay {
		if filepath.Dir(path) == dir && isForeignSource(path) {
			return true
		}
	}
	return false
}

// linkByName serves for a package with no types.
func (r *reader) linkByName(pkg *program.Package, s sketch) {
	for node := range ast.Preorder(s.node) {
		ident, ok := node.(*ast.Ident)
		for i := 0; ok && i < len(s.names); i++ {
			from := Key{pkg.Dir, s.names[i]}
			r.link(from, Key{pkg.Dir, ident.Name})
			if owner, _, isMethod := strings.Cut(s.names[i], "."); isMethod {
				r.link(Key{pkg.Dir, owner}, from)
			}
		}
	}
}

func (r *reader) keyOf(obj types.Object) (key Key, ok bool) {
	if obj == nil || obj.Pkg() == nil {
		return key, false
	}
	if r.plan.replaced[obj.Pkg().Path()] {
		return Key{Dir: obj.Pkg().Path()}, true
	}
	key = Key{r.dirs[obj.Pkg().Path()], obj.Name()}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		owner := story.NamedOf(fn.Signature().Recv().Type())
		if owner == nil {
			return key, false
		}
		key.Name = owner.Obj().Name() + "." + key.Name
	} else if obj.Pkg().Scope().Lookup(obj.Name()) != obj {
		return key, false
	}
	return key, key.Dir != ""
}

func (r *reader) linkObject(from Key, obj types.Object) {
	if to, ok := r.keyOf(obj); ok {
		r.link(from, to)
	}
}

func (r *reader) linkUses(from Key, pkg *program.Package, s sketch) {
	seen := map[types.Type]bool{}
	for node := range ast.Preorder(s.node) {
		if e, ok := node.(ast.Expr); ok && s.kind == token.VAR {
			r.linkMethods(from, pkg.Info.TypeOf(e), seen)
		}
		ident, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		r.linkObject(from, pkg.Info.Uses[ident])
		r.linkImplementations(from, pkg.Info.Uses[ident])
		for arg := range pkg.Info.Instances[ident].TypeArgs.Types() {
			r.linkMethods(from, arg, seen)
		}
	}
	if decl, ok := s.node.(*ast.FuncDecl); ok {
		if fn, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok {
			r.linkBoxed(from, r.prog.SSA.FuncValue(fn), seen)
		}
	}
}

// linkImplementations follows a method of one of the user's interfaces to those that it may stand for.
func (r *reader) linkImplementations(from Key, obj types.Object) {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Pkg() == nil || r.prog.IsStandard(fn.Pkg()) || fn.Signature().Recv() == nil {
		return
	}
	if required, ok := fn.Signature().Recv().Type().Underlying().(*types.Interface); ok {
		for _, method := range r.methods[fn.Name()] {
			if owner := story.NamedOf(method.Signature().Recv().Type()); owner.TypeParams().Len() > 0 || types.Implements(types.NewPointer(owner), required) {
				r.linkObject(from, method)
			}
		}
	}
}

// linkBoxed follows the values that a function puts in interfaces to their methods.
func (r *reader) linkBoxed(from Key, fn *ssa.Function, seen map[types.Type]bool) {
	if fn == nil {
		return
	}
	for _, inner := range fn.AnonFuncs {
		r.linkBoxed(from, inner, seen)
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if boxed, ok := instr.(*ssa.MakeInterface); ok {
				r.linkMethods(from, boxed.X.Type(), seen)
			}
		}
	}
}

// linkMethods follows a type to the methods that a library could call on it or on its parts.
func (r *reader) linkMethods(from Key, t types.Type, seen map[types.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if named.Obj().Pkg() == nil || r.prog.IsStandard(named.Obj().Pkg()) {
			return
		}
		for method := range named.Methods() {
			if method.Exported() {
				r.linkObject(from, method)
			}
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if field.Exported() || field.Embedded() {
				r.linkMethods(from, field.Type(), seen)
			}
		}
	case *types.Map:
		r.linkMethods(from, u.Key(), seen)
		r.linkMethods(from, u.Elem(), seen)
	case interface{ Elem() types.Type }:
		r.linkMethods(from, u.Elem(), seen)
	}
}
