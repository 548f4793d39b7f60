package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/needs"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// keyOf reports false for an object that is local, or from the standard library.
func (g *graph) keyOf(obj types.Object) (key Key, ok bool) {
	if obj == nil || obj.Pkg() == nil || g.prog.IsStandard(obj.Pkg()) {
		return key, false
	}
	key = g.keyIn(obj.Pkg().Path(), obj.Name())
	if key.Name == "" {
		return key, true
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		owner := story.NamedOf(fn.Signature().Recv().Type())
		if owner != nil {
			key.Name = owner.Obj().Name() + "." + key.Name
		}
		return key, owner != nil
	}
	return key, obj.Pkg().Scope().Lookup(obj.Name()) == obj
}

func (g *graph) keyIn(path, name string) Key {
	if dir, isOwn := g.dirs[path]; isOwn {
		return Key{dir, name}
	}
	return Key{Dir: path}
}

func (g *graph) linkObject(from Key, obj types.Object, how use) {
	if to, ok := g.keyOf(obj); ok {
		g.uses.link(from, to, how)
	}
}

// linkByName serves for a definition with no types.
func (g *graph) linkByName(from Key, def definition) {
	for node := range ast.Preorder(def.node) {
		if ident, ok := node.(*ast.Ident); ok {
			g.uses.link(from, Key{from.Dir, ident.Name}, depends)
		} else if selector, ok := node.(*ast.SelectorExpr); ok && g.prog == nil {
			g.uses.link(from, anyMethod(selector.Sel.Name), depends)
		}
	}
	for path, name := range def.file.qualified(def.node) {
		g.uses.link(from, g.keyIn(path, name), depends)
	}
	// No version of a package with cgo says which methods are called.
	if owner, method := from.owner(); method != "" && g.decls[from].pkg.Cgo {
		g.uses.link(owner, from, depends)
	} else if method != "" {
		g.uses.link(anyMethod(method), from, depends)
	}
}

// anyMethod stands for all the methods of one name, in a version that is only parsed.
func anyMethod(name string) Key { return Key{Name: "." + name} }

// linkConstant goes by the value, which says all unless it depends on the build.
func (g *graph) linkConstant(from Key, c *types.Const, def definition) {
	if named := story.NamedOf(c.Type()); named != nil {
		g.linkObject(from, named.Obj(), depends)
	}
	how := spells
	if len(g.prog.BuildBounds(c)) > 0 {
		how = depends
	}
	for node := range ast.Preorder(def.node) {
		if ident, ok := node.(*ast.Ident); ok {
			g.linkObject(from, g.decls[from].pkg.Info.Uses[ident], how)
		}
	}
}

func (g *graph) linkUses(from Key, def definition) {
	d, seen := g.decls[from], map[types.Type]bool{}
	info := d.pkg.Info
	for node := range ast.Preorder(def.node) {
		g.noteAssignments(d, node)
		switch node := node.(type) {
		case *ast.CallExpr:
			for i := 0; def.kind == token.VAR && i < len(node.Args); i++ {
				g.linkMethods(from, info.TypeOf(node.Args[i]), depends, seen)
			}
		case *ast.Ident:
			g.linkObject(from, info.Uses[node], depends)
			g.linkImplementations(from, info.Uses[node])
			d.boxed = slices.AppendSeq(d.boxed, info.Instances[node].TypeArgs.Types())
		}
	}
	for _, fn := range bodies(d.pkg, def) {
		d.noteAll(fn)
	}
	for _, t := range d.boxed {
		g.linkMethods(from, t, depends, seen)
	}
	if def.kind != token.VAR {
		return
	}
	// Any part of a variable's initialiser may end up in an interface.
	for node := range ast.Preorder(def.node) {
		if e, ok := node.(ast.Expr); ok && info.Types[e].IsValue() {
			t := info.TypeOf(e)
			if g.linkMethods(from, t, holds, seen); story.NamedOf(t) != nil && !slices.Contains(d.boxed, t) {
				d.boxed = append(d.boxed, t)
			}
		}
	}
}

// bodies returns a function, or the function literals in a variable's initialiser.
func bodies(pkg *load.Package, def definition) (bodies []*ssa.Function) {
	if decl, ok := def.node.(*ast.FuncDecl); ok {
		if fn, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok && pkg.SSA.Prog.FuncValue(fn) != nil {
			bodies = append(bodies, pkg.SSA.Prog.FuncValue(fn))
		}
		return bodies
	}
	for _, fn := range pkg.SSA.Func("init").AnonFuncs {
		if def.node.Pos() <= fn.Pos() && fn.Pos() < def.node.End() {
			bodies = append(bodies, fn)
		}
	}
	return bodies
}

// noteAssignments adds the package variables that a node sets, or lets other code set.
func (g *graph) noteAssignments(d *declaration, node ast.Node) {
	targets := needs.Targets(node)
	switch node := node.(type) {
	case *ast.SliceExpr:
		targets = append(targets, node.X)
	case *ast.RangeStmt:
		targets = append(targets, node.Key, node.Value)
	case *ast.SelectorExpr:
		if method, ok := d.pkg.Info.Uses[node.Sel].(*types.Func); ok && method.Signature().Recv() != nil {
			if _, sets := method.Signature().Recv().Type().(*types.Pointer); sets {
				targets = append(targets, node.X)
			}
		}
	}
	for _, target := range slices.DeleteFunc(targets, func(e ast.Expr) bool { return e == nil }) {
		for inner := range ast.Preorder(target) {
			name, _ := inner.(*ast.Ident)
			if key, ok := g.keyOf(d.pkg.Info.Uses[name]); ok {
				d.assigns[key] = true
			}
		}
	}
}

// linkImplementations follows a method of one of the user's interfaces to those that it may stand for.
func (g *graph) linkImplementations(from Key, obj types.Object) {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Pkg() == nil || g.prog.IsStandard(fn.Pkg()) || fn.Signature().Recv() == nil {
		return
	}
	if required, ok := fn.Signature().Recv().Type().Underlying().(*types.Interface); ok {
		for _, method := range g.methods[fn.Name()] {
			if owner := story.NamedOf(method.Signature().Recv().Type()); owner.TypeParams().Len() > 0 || types.Implements(types.NewPointer(owner), required) {
				g.linkObject(from, method, depends)
			}
		}
	}
}

// linkMethods follows a type to the methods that an interface could lead to, on it or on its parts.
func (g *graph) linkMethods(from Key, t types.Type, how use, seen map[types.Type]bool) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if named.Obj().Pkg() == nil || g.prog.IsStandard(named.Obj().Pkg()) {
			return
		}
		for method := range named.Methods() {
			if g.isObservable(method) {
				g.linkObject(from, method, how)
			}
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if field.Exported() || field.Embedded() {
				g.linkMethods(from, field.Type(), how, seen)
			}
		}
	case *types.Map:
		g.linkMethods(from, u.Key(), how, seen)
		g.linkMethods(from, u.Elem(), how, seen)
	case container:
		g.linkMethods(from, u.Elem(), how, seen)
	}
}
