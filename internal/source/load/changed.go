package load

import (
	"go/ast"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// changedFields returns the fields that methods assign to, take the address of, or call a
// pointer method on. A field that only leads to another one does not count.
func (pkg *Package) changedFields() map[*types.Var]bool {
	changed := map[*types.Var]bool{}
	var note func(e ast.Expr)
	note = func(e ast.Expr) {
		var whole ast.Expr
		switch e := ast.Unparen(e).(type) {
		case *ast.SelectorExpr:
			if field, ok := pkg.Info.Uses[e.Sel].(*types.Var); ok {
				changed[field.Origin()] = true
			}
			whole = e.X
		case *ast.IndexExpr:
			whole = e.X
		}
		if t := pkg.Info.TypeOf(whole); t != nil && !types.AssignableTo(types.Typ[types.UntypedNil], t) {
			note(whole)
		}
	}
	for _, fn := range pkg.Funcs {
		if fn.Decl.Recv == nil {
			continue
		}
		for node := range ast.Preorder(fn.Decl) {
			for _, target := range needs.Targets(node) {
				note(target)
			}
			if node, ok := node.(*ast.SelectorExpr); ok {
				method, ok := pkg.Info.Uses[node.Sel].(*types.Func)
				if ok && method.Signature().Recv() != nil && method.Pkg() != nil && method.Pkg().Path() != "sync" && isStruct(pkg.Info.TypeOf(node.X)) {
					note(node.X)
				}
			}
		}
	}
	return changed
}

// givenFields returns the fields that functions set to something other than a constant
// or a package variable. Other fields may well depend on those.
func (pkg *Package) givenFields() map[*types.Var]bool {
	given := map[*types.Var]bool{}
	for _, fn := range pkg.Funcs {
		for node := range ast.Preorder(fn.Decl) {
			if field, content := pkg.fieldSet(node); field != nil && pkg.usesLocal(content) {
				given[field.Origin()] = true
			}
		}
	}
	return given
}

// fieldSet returns the field that a node sets, in a literal or by assignment, with what
// it sets it to. The field is nil for any other node.
func (pkg *Package) fieldSet(node ast.Node) (field *types.Var, content ast.Expr) {
	var name *ast.Ident
	switch node := node.(type) {
	case *ast.KeyValueExpr:
		name, _ = node.Key.(*ast.Ident)
		content = node.Value
	case *ast.AssignStmt:
		if selector, ok := node.Lhs[0].(*ast.SelectorExpr); ok {
			name, content = selector.Sel, node.Rhs[0]
		}
	}
	field, _ = pkg.Info.Uses[name].(*types.Var)
	return field, content
}

func (pkg *Package) usesLocal(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		name, _ := node.(*ast.Ident)
		if v, ok := pkg.Info.Uses[name].(*types.Var); ok && v.Kind() != types.PackageVar && !v.IsField() {
			return true
		}
	}
	return false
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}
