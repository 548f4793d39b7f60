package literal

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// constructed writes one alternative of an AsConstructed.
func (s *Scope) constructed(t types.Type, shape *value.Shape, v value.Value) string {
	if !shape.IsCall() {
		return s.Value(t, shape, v)
	}
	constructor := input.Lookup(*shape.Symbol, s.pkg)
	text, made := s.Symbol(*shape.Symbol), input.Made(constructor)
	if fn, ok := constructor.(*types.Func); ok {
		if text += "(" + s.tuple(input.Takes(fn), shape, v) + ")"; fn.Signature().Results().Len() > 1 && !s.informal {
			text = s.must(made) + "(" + text + ")"
		}
	}
	if !types.Identical(made, t) {
		return "*" + text
	}
	return text
}

// must returns the helper that takes the results of a constructor which can fail.
func (s *Scope) must(made types.Type) string {
	pointee, _ := input.Pointee(made)
	return s.Declare("must"+Noun(pointee), fmt.Sprintf("func(v %s, err %s) %[1]s {\nif err != %[3]s {\n%s(err)\n}\nreturn v\n}",
		s.Type(made), s.Builtin("error"), s.Builtin("nil"), s.Builtin("panic")))
}

// construction reads what Scope.constructed wrote, or a call of any other of the constructors.
func (p *Parser) construction(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	alternatives := shape.At(0).Parts
	named := func(name ast.Expr) int {
		return slices.IndexFunc(alternatives, func(s value.Shape) bool { return s.IsCall() && *s.Symbol == p.Symbol(name) })
	}
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return p.construction(ast.Unparen(expr.X), t, shape)
	case *ast.SelectorExpr:
		if at := named(expr); at > 0 && alternatives[at].Len == 0 {
			return value.Choose(shape, at, value.Value{}), nil
		}
	case *ast.CallExpr:
		if at := named(expr.Fun); at > 0 && len(expr.Args) == alternatives[at].Len {
			args, err := p.tuple(expr.Args, input.Takes(input.Lookup(*alternatives[at].Symbol, p.pkg)), &alternatives[at])
			return value.Choose(shape, at, args), err
		}
		if helper, ok := expr.Fun.(*ast.Ident); ok && len(expr.Args) == 1 && p.pkg.Scope().Lookup(helper.Name) == nil {
			return p.construction(expr.Args[0], t, shape)
		}
	case *ast.CompositeLit:
		if len(expr.Elts) == 0 && !shape.Nillable && (expr.Type == nil || p.hasType(expr.Type, t)) {
			return value.Value{Nil: true}, nil
		}
	}
	_, isCall := expr.(*ast.CallExpr)
	if at := shape.Shown(); at > 0 && !alternatives[at].IsCall() && !isCall {
		fields, err := p.Value(expr, t, &alternatives[at])
		return value.Choose(shape, at, fields), err
	}
	return value.Value{}, misfit(expr, t)
}
