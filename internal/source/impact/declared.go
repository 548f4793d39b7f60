package impact

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Declared is the versions of a declaration, by Side.
type Declared struct {
	Key
	// Kind is token.ILLEGAL in a version that lacks it, and Object is nil also where there is cgo.
	Kind     [2]token.Token
	Object   [2]types.Object
	File     [2]*load.File
	Position [2]token.Position
	// Respelt says that its source differs, even if its meaning does not.
	Respelt bool
}

// Declared returns the declarations of a package that the change reaches, respells or gives
// other methods, in the order of the source.
func (c *Change) Declared(dir string) (all []Declared) {
	keys := map[Key]bool{}
	for _, decls := range c.decls {
		for key := range decls {
			if key.Dir == dir && !isBlank(key.Name) && (c.affected[key] || c.plan.respelt[key] || c.inheritsChange(key)) {
				keys[key] = true
			}
		}
	}
	for _, key := range sortedKeys(keys) {
		all = append(all, c.Lookup(key))
	}
	slices.SortStableFunc(all, func(a, b Declared) int {
		x, y := a.Position[a.Latest()], b.Position[b.Latest()]
		return cmp.Or(strings.Compare(x.Filename, y.Filename), x.Offset-y.Offset)
	})
	return all
}

// inheritsChange reports whether an exported type, which uses nothing that has changed, has
// another surface all the same. That comes of a method that is added to a part of it, or removed.
func (c *Change) inheritsChange(key Key) bool {
	if !ast.IsExported(key.Name) || !c.has(key, func(s sketch) bool { return s.kind == token.TYPE }) {
		return false
	}
	d := c.Lookup(key)
	return d.Object[Old] != nil && d.Object[New] != nil && Alike(d.Object[Old].Type(), d.Object[New].Type()) && len(c.Reshaped(d)) > 0
}

func isBlank(name string) bool { return name == "_" || strings.HasSuffix(name, "._") }

// Latest returns the newest version that has the declaration.
func (d Declared) Latest() Side {
	if d.Kind[New] == token.ILLEGAL {
		return Old
	}
	return New
}

// Lookup returns the versions of a declaration.
func (c *Change) Lookup(key Key) Declared {
	found := Declared{Key: key, Respelt: c.plan.respelt[key]}
	for side, decls := range c.decls {
		if d := decls[key]; d != nil {
			s := d.pieces[0]
			found.Kind[side], found.Object[side], found.File[side], found.Position[side] = s.kind, d.object(key), d.file, s.position(key.Name)
			if key.Name == startUp {
				found.Kind[side] = token.FUNC
			}
		}
	}
	return found
}

// object returns nil for a declaration that is absent or has none.
func (d *declaration) object(key Key) types.Object {
	if d == nil || d.pkg.Cgo {
		return nil
	}
	if decl, ok := d.pieces[0].node.(*ast.FuncDecl); ok {
		return d.pkg.Info.Defs[decl.Name]
	}
	return d.pkg.Types.Scope().Lookup(key.Name)
}

// position returns where a piece declares one of its names.
func (s sketch) position(name string) token.Position {
	pos := s.node.Pos()
	for node := range ast.Preorder(s.node) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			return s.file.fset.PositionFor(node.Name.Pos(), false)
		case *ast.TypeSpec:
			return s.file.fset.PositionFor(node.Name.Pos(), false)
		case *ast.ValueSpec:
			if at := slices.IndexFunc(node.Names, func(ident *ast.Ident) bool { return ident.Name == name }); at >= 0 {
				return s.file.fset.PositionFor(node.Names[at].Pos(), false)
			}
		}
	}
	return s.file.fset.PositionFor(pos, false)
}

// Reshaped returns how the surface of a declared type has changed, apart from what other
// entries say: the exported types within it, and the methods that it declares, where its own
// source is as it was.
func (c *Change) Reshaped(d Declared) (found []Mismatch) {
	s := &surfaces{Change: c, seen: map[[2]types.Type]bool{}, declared: true}
	s.compare(place{}, d.Object[Old].Type(), d.Object[New].Type())
	isUnsaid := func(m Mismatch) bool { return !m.Method || !m.Type.Obj().Exported() }
	if !c.edited[d.Key] && !slices.ContainsFunc(s.found, isUnsaid) && !c.embedsEdited(d.Key) {
		return nil
	}
	return s.found
}

// embedsEdited reports whether a type is made from an unexported one that has changed.
func (c *Change) embedsEdited(key Key) bool {
	for used := range c.Reach(key) {
		if c.edited[used] && !ast.IsExported(used.Name) && c.has(used, func(s sketch) bool { return s.kind == token.TYPE }) {
			return true
		}
	}
	return false
}

// Revalues reports whether the change can reach the value of a variable, and not only the
// methods that the value has.
func (c *Change) Revalues(key Key) bool {
	for used := range c.uses[key] {
		if c.affected[used] && used != key && !c.holds[[2]Key{key, used}] {
			return true
		}
	}
	return c.edited[key]
}

// RunsForEffect reports whether a variable's initialiser calls a function, and nothing uses it.
func (c *Change) RunsForEffect(key Key) bool {
	for user, used := range c.uses {
		if used[key] && user != key && !c.has(user, func(s sketch) bool { return s.kind == token.VAR }) {
			return false
		}
	}
	return c.has(key, func(s sketch) bool { return s.isOrdered() })
}

// Unsettled returns why a variable is not known to be the same from its value alone, if it is not.
func (c *Change) Unsettled(d Declared) string {
	var shared [2][]string
	_, isFunc := d.Object[New].Type().Underlying().(*types.Signature)
	for side, decls := range c.decls {
		info := decls[d.Key].pkg.Info
		for _, init := range info.InitOrder {
			if !slices.Contains(init.Lhs, d.Object[side].(*types.Var)) {
				continue
			}
			if _, calls := ast.Unparen(init.Rhs).(*ast.CallExpr); calls && isFunc {
				return "holds a function that a call makes, which may have state of its own"
			}
			ast.Inspect(init.Rhs, func(node ast.Node) bool {
				name, _ := node.(*ast.Ident)
				if v, ok := info.Uses[name].(*types.Var); ok && v.Kind() == types.PackageVar && !isPlain(d.Object[side].Type()) {
					shared[side] = append(shared[side], v.Name())
				}
				_, isLiteral := node.(*ast.FuncLit)
				return !isLiteral
			})
		}
		slices.Sort(shared[side])
	}
	if !slices.Equal(slices.Compact(shared[Old]), slices.Compact(shared[New])) {
		return "is made from other variables than before, with which it may share memory"
	}
	return ""
}

// isPlain reports whether the values of a type refer to nothing that can change.
func isPlain(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !isPlain(field.Type()) })
	case *types.Array:
		return isPlain(t.Elem())
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	}
	return false
}
