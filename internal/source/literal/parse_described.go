package literal

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// described reads what Scope.described wrote.
func (p *Parser) described(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if lit, ok := expr.(*ast.CompositeLit); ok {
		if _, isUnknown := lit.Type.(*ast.StructType); isUnknown && types.IsInterface(t) {
			return value.Value{}, nil
		}
	}
	switch shape.Form {
	case value.AsTime:
		return p.time(expr, t, shape)
	case value.AsConstructed:
		return p.construction(expr, t, shape)
	case value.AsInterface, value.AsError:
		return p.choice(expr, t, shape)
	}
	description, err := p.description(expr, t, shape)
	return value.To(description), err
}

func (p *Parser) description(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	inner := shape.At(0)
	switch expr := expr.(type) {
	case *ast.FuncLit:
		if p.hasType(expr.Type, t) && shape.Form == value.AsFunc {
			return p.results(expr, t, inner)
		} else if p.hasType(expr.Type, t) && shape.Form == value.AsSeq && len(input.Yielded(t)) == 2 {
			return p.pairs(expr, t, inner)
		}
	case *ast.UnaryExpr:
		if expr.Op == token.AND && shape.Form == value.AsBuffer {
			return value.Value{}, nil
		}
	case *ast.CallExpr:
		return p.constructed(expr, t, shape)
	}
	return value.Value{}, misfit(expr, t)
}

// constructed reads a call of a standard function, or of one of the test's helpers.
func (p *Parser) constructed(call *ast.CallExpr, t types.Type, shape *value.Shape) (value.Value, error) {
	callee, form := p.Symbol(call.Fun), shape.Form
	name, isHelper := callee.Name(), callee.Package == ""
	switch {
	case len(call.Args) == 0 && form == value.AsContext && isHelper:
		return value.Value{Bits: 1}, nil
	case len(call.Args) == 0 && form == value.AsContext, form == value.AsLogger:
		return value.Value{}, nil
	case len(call.Args) != 1:
	case form == value.AsReader && callee.Ident == readerWrappers[input.LibraryName(t)].Ident && name != "strings.NewReader":
		return p.description(call.Args[0], t, shape)
	case form == value.AsSeq && name == "slices.Values":
		return p.Value(call.Args[0], types.NewSlice(input.Yielded(t)[0]), shape.At(0))
	case form == value.AsBigInt && !isHelper:
		return p.Value(call.Args[0], types.Typ[types.Int64], shape.At(0))
	case form == value.AsReader && name == "strings.NewReader",
		form == value.AsBuffer && name == "bytes.NewBufferString",
		(form == value.AsBuffer || form == value.AsBigInt) && isHelper:
		text, err := p.text(call.Args[0], types.Typ[types.String])
		return value.Value{Text: text}, err
	}
	return value.Value{}, misfit(call, t)
}

func (p *Parser) time(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if lit, ok := expr.(*ast.CompositeLit); ok && (lit.Type == nil || p.hasType(lit.Type, t)) {
		return value.Value{Nil: true}, nil
	}
	date, isSummer := expr, false
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 1 && p.isSummerZone(call.Args[0]) {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "In" {
			date, isSummer = method.X, true
		}
	}
	args, ok := p.callOf(date, "time.Date", 8)
	if !ok {
		return value.Value{}, misfit(expr, t)
	}
	numbers := args[:7:7]
	if zone, ok := p.callOf(args[7], "time.FixedZone", 2); ok && types.ExprString(zone[0]) == `""` {
		numbers = append(numbers, zone[1])
	} else if p.Symbol(args[7]).Name() != "time.UTC" && !p.isSummerZone(args[7]) {
		return value.Value{}, misfit(expr, t)
	}
	var n [8]int
	for i, number := range numbers {
		c, err := p.check(number)
		if err != nil || c.Value == nil {
			return value.Value{}, misfit(expr, t)
		}
		v, _ := fromConstant(c.Value, &value.Shape{Kind: value.Int, Bits: 64})
		n[i] = int(v.Bits)
	}
	zone := time.FixedZone("", n[7])
	if p.isSummerZone(args[7]) {
		zone, isSummer = value.InSummerZone(time.Time{}).Location(), true
	}
	at := time.Date(n[0], time.Month(n[1]), n[2], n[3], n[4], n[5], n[6], zone)
	v, ok := value.OfTime(at.Unix(), at.Nanosecond())
	if !ok {
		return v, misfit(expr, t)
	}
	// Where the code no longer reads the zone, the instant is all that is left of the row.
	if !v.Nil {
		parts := slices.Concat(v.Elems[0].Elems, []value.Value{{Bits: uint64(n[7])}, {}})
		if isSummer {
			parts[3].Bits = 1
		}
		v.Elems[0].Elems = parts[:shape.At(0).Len]
	}
	return v, nil
}

func (p *Parser) tuple(exprs []ast.Expr, of []types.Type, shape *value.Shape) (v value.Value, err error) {
	v = value.Zero(shape)
	for i := 0; i < len(exprs) && err == nil; i++ {
		v.Elems[i], err = p.Value(exprs[i], of[i], shape.At(i))
	}
	return v, err
}

func (p *Parser) results(f *ast.FuncLit, t types.Type, shape *value.Shape) (value.Value, error) {
	var results []ast.Expr
	if len(f.Body.List) == 1 {
		if statement, ok := f.Body.List[0].(*ast.ReturnStmt); ok {
			results = statement.Results
		}
	}
	if len(results) != shape.Len {
		return value.Value{}, misfit(f, t)
	}
	return p.tuple(results, input.Types(t.Underlying().(*types.Signature).Results()), shape)
}

func (p *Parser) pairs(f *ast.FuncLit, t types.Type, shape *value.Shape) (list value.Value, err error) {
	ast.Inspect(f.Body, func(node ast.Node) bool {
		yield, isCall := node.(*ast.CallExpr)
		if isCall && err == nil {
			var pair value.Value
			if err = misfit(f, t); len(yield.Args) == 2 {
				pair, err = p.tuple(yield.Args, input.Yielded(t), shape.At(0))
			}
			list.Elems = append(list.Elems, pair)
		}
		return !isCall
	})
	return list, err
}

func (p *Parser) choice(expr ast.Expr, t types.Type, shape *value.Shape) (value.Value, error) {
	if args, ok := p.callOf(expr, "errors.New", 1); ok && shape.Form == value.AsError {
		text, err := p.text(args[0], types.Typ[types.String])
		return value.Choose(shape, 1, value.Value{Text: text}), err
	}
	dynamic, alternatives := p.typeOf(expr), shape.At(0).Parts
	at := slices.IndexFunc(alternatives, func(s value.Shape) bool {
		if s.Form == value.AsSentinel {
			return *s.Symbol == p.Symbol(expr)
		}
		return s.Symbol != nil && dynamic != nil && types.Identical(dynamic, input.TypeOf(*s.Symbol, p.pkg))
	})
	switch {
	case at < 0:
		return value.Value{}, misfit(expr, t)
	case alternatives[at].Form == value.AsSentinel:
		return value.Choose(shape, at, value.Value{}), nil
	case alternatives[at].Symbol.IsPointer():
		pointer, err := p.Value(expr, dynamic, &value.Shape{Kind: value.Pointer, Parts: alternatives[at : at+1]})
		if err != nil || pointer.Nil {
			return value.Value{}, misfit(expr, t)
		}
		return value.Choose(shape, at, pointer.Elems[0]), nil
	}
	v, err := p.Value(expr, dynamic, &alternatives[at])
	return value.Choose(shape, at, v), err
}

// typeOf returns the type that an expression gives an interface, or nil. It looks
// no further in than it must, since the parts may call the test's helpers.
func (p *Parser) typeOf(expr ast.Expr) types.Type {
	var named ast.Expr
	switch expr := expr.(type) {
	case *ast.UnaryExpr:
		if target := p.typeOf(expr.X); expr.Op == token.AND && target != nil {
			return types.NewPointer(target)
		}
	case *ast.CompositeLit:
		named = expr.Type
	case *ast.CallExpr:
		named = expr.Fun
	}
	if named != nil {
		if t, err := p.Type(named); err == nil {
			return t
		}
	}
	if checked, err := p.check(expr); err == nil {
		return types.Default(checked.Type)
	}
	return nil
}
