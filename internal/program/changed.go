package program

import (
	"go/ast"
	"go/token"
	"go/types"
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
			switch node := node.(type) {
			case *ast.AssignStmt:
				for _, target := range node.Lhs {
					note(target)
				}
			case *ast.IncDecStmt:
				note(node.X)
			case *ast.UnaryExpr:
				if node.Op == token.AND {
					note(node.X)
				}
			case *ast.SelectorExpr:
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
	note := func(name *ast.Ident, content ast.Expr) {
		field, _ := pkg.Info.Uses[name].(*types.Var)
		for node := range ast.Preorder(content) {
			use, _ := node.(*ast.Ident)
			if v, ok := pkg.Info.Uses[use].(*types.Var); ok && field != nil && v.Kind() != types.PackageVar && !v.IsField() {
				given[field.Origin()] = true
			}
		}
	}
	for _, fn := range pkg.Funcs {
		for node := range ast.Preorder(fn.Decl) {
			switch node := node.(type) {
			case *ast.KeyValueExpr:
				if name, ok := node.Key.(*ast.Ident); ok {
					note(name, node.Value)
				}
			case *ast.AssignStmt:
				if field, ok := node.Lhs[0].(*ast.SelectorExpr); ok {
					note(field.Sel, node.Rhs[0])
				}
			}
		}
	}
	return given
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}
