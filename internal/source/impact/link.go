package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/needs"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// linkByName serves for a package with no types.
func (r *reader) linkByName(pkg *load.Package, s sketch) {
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

func (r *reader) linkUses(from Key, pkg *load.Package, s sketch) {
	d, seen := r.decls[r.side][from], map[types.Type]bool{}
	for node := range ast.Preorder(s.node) {
		r.linkSettings(from, pkg.Info, node)
		r.noteAssignments(d, node)
		switch node := node.(type) {
		case *ast.CallExpr:
			for i := 0; s.kind == token.VAR && i < len(node.Args); i++ {
				r.linkMethods(from, pkg.Info.TypeOf(node.Args[i]), seen, r.linkObject)
			}
		case *ast.Ident:
			r.linkObject(from, pkg.Info.Uses[node])
			r.linkImplementations(from, pkg.Info.Uses[node])
			for arg := range pkg.Info.Instances[node].TypeArgs.Types() {
				d.boxed = append(d.boxed, arg)
			}
		}
	}
	for _, fn := range r.bodies(pkg, s) {
		d.noteAll(fn)
	}
	for _, t := range d.boxed {
		r.linkMethods(from, t, seen, r.linkObject)
	}
	// Any part of a variable's initialiser may end up in an interface.
	for node := range ast.Preorder(s.node) {
		if e, ok := node.(ast.Expr); ok && s.kind == token.VAR && pkg.Info.Types[e].IsValue() {
			r.linkMethods(from, pkg.Info.TypeOf(e), seen, r.linkHeld)
			if t := pkg.Info.TypeOf(e); story.NamedOf(t) != nil && !slices.Contains(d.boxed, t) {
				d.boxed = append(d.boxed, t)
			}
		}
	}
}

// linkHeld follows a variable to a method that its value has, but that did not make it.
func (r *reader) linkHeld(from Key, method types.Object) {
	if to, ok := r.keyOf(method); ok && !r.uses[from][to] {
		r.link(from, to)
		r.holds[[2]Key{from, to}] = true
	}
}

// bodies returns a function, or the function literals in a variable's initialiser.
func (r *reader) bodies(pkg *load.Package, s sketch) (bodies []*ssa.Function) {
	if decl, ok := s.node.(*ast.FuncDecl); ok {
		if fn, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok && r.prog.SSA.FuncValue(fn) != nil {
			bodies = append(bodies, r.prog.SSA.FuncValue(fn))
		}
		return bodies
	}
	for _, fn := range pkg.SSA.Func("init").AnonFuncs {
		if s.node.Pos() <= fn.Pos() && fn.Pos() < s.node.End() {
			bodies = append(bodies, fn)
		}
	}
	return bodies
}

// noteAssignments adds the package variables that a node sets, or lets other code set.
func (r *reader) noteAssignments(d *declaration, node ast.Node) {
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
			if key, ok := r.keyOf(d.pkg.Info.Uses[name]); ok {
				d.assigns[key] = true
			}
		}
	}
}

// findRequired notes the unexported methods by which an interface can tell types apart.
func (c *Change) findRequired(prog *load.Program) {
	for _, pkg := range prog.Packages {
		for i := 0; !pkg.Cgo && i < len(pkg.Files); i++ {
			for node := range ast.Preorder(pkg.Files[i].Syntax) {
				if spec, ok := node.(*ast.InterfaceType); ok {
					for _, method := range spec.Methods.List {
						for _, name := range method.Names {
							c.required[types.Id(pkg.Types, name.Name)] = true
						}
					}
				}
			}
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

// linkMethods follows a type to the methods that an interface could lead to, on it or on its parts.
func (r *reader) linkMethods(from Key, t types.Type, seen map[types.Type]bool, link func(Key, types.Object)) {
	if t == nil || seen[t] {
		return
	}
	seen[t] = true
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if named.Obj().Pkg() == nil || r.prog.IsStandard(named.Obj().Pkg()) {
			return
		}
		for method := range named.Methods() {
			if r.isObservable(method) {
				link(from, method)
			}
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			if field.Exported() || field.Embedded() {
				r.linkMethods(from, field.Type(), seen, link)
			}
		}
	case *types.Map:
		r.linkMethods(from, u.Key(), seen, link)
		r.linkMethods(from, u.Elem(), seen, link)
	case container:
		r.linkMethods(from, u.Elem(), seen, link)
	}
}
