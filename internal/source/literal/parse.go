package literal

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Value reads an expression that Scope.Value wrote. It fails where the
// expression is no longer a value of type t.
func (p *Parser) Value(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	expr = ast.Unparen(expr)
	if ident, ok := expr.(*ast.Ident); ok && ident.Name == "nil" {
		if !types.AssignableTo(types.Typ[types.UntypedNil], t) {
			return value.Value{}, misfit(expr, t)
		}
		return value.Zero(shape), nil
	}
	if shape.Described() {
		return p.described(expr, t, shape)
	}
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 1 {
		if to, err := p.Type(call.Fun); err == nil && types.AssignableTo(to, t) {
			return p.converted(call.Args[0], t, shape)
		}
	}
	if lit, ok := expr.(*ast.CompositeLit); ok && shape.Kind != value.Pointer {
		return p.composite(lit, t, shape)
	}
	if args, ok := p.callOf(expr, "make", 2); ok && (shape.Kind == value.Slice || shape.Kind == value.Bytes) {
		return p.made(args, t, shape)
	}
	switch shape.Kind {
	case value.Pointer:
		return p.pointer(expr, t, shape)
	case value.Bytes:
		return p.bytes(expr, t, shape)
	case value.Slice, value.Array:
		return p.compactList(expr, t, shape)
	case value.Opaque, value.Cut:
		_, err := p.constant(expr, t)
		return value.Zero(shape), err
	default:
		return p.scalar(expr, t, shape)
	}
}

// converted reads the operand of a conversion to t.
func (p *Parser) converted(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if shape.Kind == value.Bytes && types.ExprString(expr) != "nil" {
		text, err := p.text(expr, types.Typ[types.String])
		return value.Value{Text: text}, err
	}
	return p.Value(expr, t, shape)
}

func (p *Parser) pointer(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	var target ast.Expr
	switch expr := expr.(type) {
	case *ast.CompositeLit:
		if expr.Type == nil {
			target = expr
		}
	case *ast.UnaryExpr:
		if expr.Op == token.AND {
			target = expr.X
		}
	case *ast.CallExpr:
		if _, isHelper := expr.Fun.(*ast.Ident); isHelper && len(expr.Args) == 1 {
			target = expr.Args[0]
		}
	}
	if target == nil {
		return value.Value{}, misfit(expr, t)
	}
	elem, err := p.Value(target, PartType(t, 0), shape.At(0))
	return value.Value{Elems: []value.Value{elem}}, err
}

func (p *Parser) hasType(expr ast.Expr, t types.Type) bool {
	written, err := p.Type(expr)
	return err == nil && types.AssignableTo(written, t)
}

func (p *Parser) made(args []ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if !p.hasType(args[0], t) {
		return value.Value{}, misfit(args[0], t)
	}
	length, err := p.count(args[1])
	if shape.Kind == value.Bytes {
		return value.Value{Text: string(make([]byte, length))}, err
	}
	return value.Value{Elems: slices.Repeat([]value.Value{value.Zero(shape.At(0))}, length)}, err
}

func (p *Parser) composite(lit *ast.CompositeLit, t types.Type, shape *value.Shape) (value.Value, error) {
	if lit.Type != nil && !p.hasType(lit.Type, t) {
		return value.Value{}, misfit(lit, t)
	}
	switch shape.Kind {
	case value.Struct:
		return p.structure(lit, t, shape)
	case value.Map:
		return p.entries(lit, t, shape)
	case value.Slice, value.Array:
		return p.list(lit, t, shape)
	case value.Bytes:
		list, err := p.list(lit, t, &bytesAsList)
		return value.Value{Text: bytesOf(list.Elems)}, err
	case value.Opaque, value.Cut:
		if len(lit.Elts) == 0 && !shape.Nillable {
			return value.Zero(shape), nil
		}
	}
	return value.Value{}, misfit(lit, t)
}

func (p *Parser) structure(lit *ast.CompositeLit, t types.Type, shape *value.Shape) (v value.Value, err error) {
	v = value.Zero(shape)
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	for _, elt := range lit.Elts {
		pair, ok := elt.(*ast.KeyValueExpr)
		if !ok {
			return v, misfit(lit, t)
		}
		name := types.ExprString(pair.Key)
		i := slices.IndexFunc(fields, func(field *types.Var) bool { return field.Name() == name })
		if i < 0 {
			return v, fmt.Errorf("%s has no field %s", typeName(t), name)
		}
		if v.Elems[i], err = p.Value(pair.Value, fields[i].Type(), shape.At(i)); err != nil {
			return v, err
		}
	}
	return v, nil
}

func (p *Parser) entries(lit *ast.CompositeLit, t types.Type, shape *value.Shape) (value.Value, error) {
	var pairs []value.Value
	for _, elt := range lit.Elts {
		pair, ok := elt.(*ast.KeyValueExpr)
		if !ok {
			return value.Value{}, misfit(lit, t)
		}
		for i, expr := range []ast.Expr{pair.Key, pair.Value} {
			part, err := p.Value(expr, PartType(t, i), shape.At(i))
			if err != nil {
				return part, err
			}
			pairs = append(pairs, part)
		}
	}
	m := value.SortedMap(pairs)
	if len(m.Elems) < len(pairs) {
		return m, fmt.Errorf("a %s has the same key twice", typeName(t))
	}
	return m, nil
}

func (p *Parser) list(lit *ast.CompositeLit, t types.Type, shape *value.Shape) (v value.Value, err error) {
	padTo := func(length int) {
		for len(v.Elems) < length {
			v.Elems = append(v.Elems, value.Zero(shape.At(0)))
		}
	}
	index := 0
	for _, elt := range lit.Elts {
		if pair, ok := elt.(*ast.KeyValueExpr); ok {
			if index, err = p.count(pair.Key); err != nil {
				return v, err
			}
			elt = pair.Value
		}
		padTo(index + 1)
		if v.Elems[index], err = p.Value(elt, PartType(t, 0), shape.At(0)); err != nil {
			return v, err
		}
		index++
	}
	if padTo(shape.Len); shape.Kind == value.Array && len(v.Elems) > shape.Len {
		return v, misfit(lit, t)
	}
	return v, nil
}
