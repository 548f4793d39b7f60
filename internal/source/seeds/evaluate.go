package seeds

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxElements is the length past which a literal is data, and no table of calls.
const maxElements = 2000

var (
	// unknown stands for what is not constant, and zero for a field that a row leaves out.
	unknown ast.Expr = &ast.BadExpr{}
	zero    ast.Expr = &ast.BadExpr{}
)

// evaluate returns an expression with what each variable holds in place of its name. It computes
// nothing but fields and elements, and leaves constants to the parser.
func (l *lifter) evaluate(expr ast.Expr, s *scope) ast.Expr {
	l.steps++
	switch expr := expr.(type) {
	case *ast.Ident:
		if held, ok := s.lookUp(expr.Name); ok {
			return held
		}
		return l.global(expr)
	case *ast.ParenExpr:
		return l.evaluate(expr.X, s)
	case *ast.SelectorExpr:
		return l.selection(l.evaluate(expr.X, s), expr.Sel)
	case *ast.IndexExpr:
		return element(l.evaluate(expr.X, s), l.evaluate(expr.Index, s))
	case *ast.StarExpr:
		target := l.evaluate(expr.X, s)
		if pointer, ok := target.(*ast.UnaryExpr); ok && pointer.Op == token.AND {
			return pointer.X
		}
		return &ast.StarExpr{X: target}
	case *ast.UnaryExpr:
		return &ast.UnaryExpr{Op: expr.Op, X: l.evaluate(expr.X, s)}
	case *ast.BinaryExpr:
		return &ast.BinaryExpr{X: l.evaluate(expr.X, s), Op: expr.Op, Y: l.evaluate(expr.Y, s)}
	case *ast.CallExpr:
		return l.call(expr, s)
	case *ast.CompositeLit:
		return l.composite(expr, expr.Type, s)
	case *ast.FuncLit:
		// Nothing here may call it, as when it is given to t.Run.
		l.closures[expr] = s
		l.enter(expr, s, nil)
	case *ast.ArrayType:
		return &ast.ArrayType{Len: expr.Len, Elt: l.evaluate(expr.Elt, s)}
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return unknown
	}
	return expr
}

func (l *lifter) evaluateAll(exprs []ast.Expr, s *scope) []ast.Expr {
	values := make([]ast.Expr, len(exprs))
	for i, expr := range exprs {
		values[i] = l.evaluate(expr, s)
	}
	return values
}

// global returns what a package-level variable starts with, or else the name.
func (l *lifter) global(name *ast.Ident) ast.Expr {
	g := l.globals[name.Name]
	if g == nil {
		return name
	}
	if initialiser := g.expr; !g.evaluated {
		g.expr, g.evaluated = unknown, true
		g.expr = l.evaluate(initialiser, nil)
	}
	return g.expr
}

// selection returns a field, or else the selector of a method or an imported name.
func (l *lifter) selection(of ast.Expr, name *ast.Ident) ast.Expr {
	if qualifier, ok := of.(*ast.Ident); ok && l.self[qualifier.Name] {
		return l.global(name)
	}
	if lit := literal.Composite(of); lit != nil {
		for _, entry := range slices.Backward(lit.Elts) {
			if pair, ok := entry.(*ast.KeyValueExpr); ok && isNamed(pair.Key, name.Name) {
				return pair.Value
			}
		}
		if !l.declared[name.Name] {
			return zero
		}
	}
	return &ast.SelectorExpr{X: of, Sel: name}
}

func isNamed(expr ast.Expr, name string) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == name
}

// element returns that of a literal, or the generic function of which this is an instance.
func element(of, index ast.Expr) ast.Expr {
	if _, isName := of.(*ast.Ident); isName {
		return of
	}
	list, wanted := literal.Composite(of), spelling(index)
	if list == nil || wanted == "" {
		return unknown
	}
	for _, entry := range entries(list) {
		if spelling(entry.Key) == wanted {
			return entry.Value
		}
	}
	return unknown
}

// spelling returns that of a number or string, and "" for anything else.
func spelling(expr ast.Expr) string {
	if lit, ok := expr.(*ast.BasicLit); ok {
		return lit.Value
	}
	return ""
}

// entries returns the elements of a literal, each with its key or else its place.
func entries(lit *ast.CompositeLit) []*ast.KeyValueExpr {
	pairs := make([]*ast.KeyValueExpr, len(lit.Elts))
	for i, elt := range lit.Elts {
		if pairs[i], _ = elt.(*ast.KeyValueExpr); pairs[i] == nil {
			pairs[i] = &ast.KeyValueExpr{Key: &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(i)}, Value: elt}
		}
	}
	return pairs
}

// withField returns a struct, or a pointer to one, after an assignment to a field.
func withField(of ast.Expr, name *ast.Ident, assigned ast.Expr) ast.Expr {
	lit := literal.Composite(of)
	if lit == nil {
		return of
	}
	changed := &ast.CompositeLit{Type: lit.Type, Elts: append(slices.Clip(lit.Elts), &ast.KeyValueExpr{Key: name, Value: assigned})}
	if of != lit {
		return &ast.UnaryExpr{Op: token.AND, X: changed}
	}
	return changed
}

// composite evaluates a literal of a type, and gives a struct's fields their names.
func (l *lifter) composite(lit *ast.CompositeLit, of ast.Expr, s *scope) ast.Expr {
	if len(lit.Elts) > maxElements {
		return unknown
	}
	var fields []*ast.Ident
	var keyType, elemType ast.Expr
	switch t := l.underlying(of, s).(type) {
	case *ast.StructType:
		fields = fieldNames(t)
	case *ast.ArrayType:
		elemType = t.Elt
	case *ast.MapType:
		keyType, elemType = t.Key, t.Value
	}
	part := func(expr, of ast.Expr) ast.Expr {
		if inner, ok := expr.(*ast.CompositeLit); ok && inner.Type == nil {
			return l.composite(inner, of, s)
		}
		return l.evaluate(expr, s)
	}
	evaluated := &ast.CompositeLit{Type: l.evaluate(lit.Type, s), Elts: make([]ast.Expr, len(lit.Elts))}
	for i, elt := range lit.Elts {
		pair, isKeyed := elt.(*ast.KeyValueExpr)
		switch {
		case isKeyed && keyType != nil:
			evaluated.Elts[i] = &ast.KeyValueExpr{Key: part(pair.Key, keyType), Value: part(pair.Value, elemType)}
		case isKeyed:
			evaluated.Elts[i] = &ast.KeyValueExpr{Key: pair.Key, Value: part(pair.Value, elemType)}
		case i < len(fields):
			evaluated.Elts[i] = &ast.KeyValueExpr{Key: fields[i], Value: part(elt, nil)}
		default:
			evaluated.Elts[i] = part(elt, elemType)
		}
	}
	return evaluated
}

// underlying returns the declaration behind a type, or behind the one that it points to.
func (l *lifter) underlying(t ast.Expr, s *scope) ast.Expr {
	// A type can be declared as a pointer to itself.
	for range 2 * maxDepth {
		switch named := t.(type) {
		case *ast.StarExpr:
			t = named.X
		case *ast.Ident:
			if local, ok := s.lookUp(typeKey(named)); ok {
				t = local
			} else if g := l.globals[typeKey(named)]; g != nil {
				t = g.expr
			}
		}
	}
	return t
}

func fieldNames(t *ast.StructType) (names []*ast.Ident) {
	for _, field := range t.Fields.List {
		if names = append(names, field.Names...); len(field.Names) == 0 {
			embedded := mentions(field.Type)
			names = append(names, ast.NewIdent(embedded[len(embedded)-1]))
		}
	}
	return names
}
