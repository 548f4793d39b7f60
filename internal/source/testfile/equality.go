package testfile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// equality is how a stored test compares values. The zero equality is that of
// == and reflect.DeepEqual.
type equality struct {
	pkg *types.Package
	// byBits is set where the test has its own function for floats.
	byBits    bool
	tolerance float64
	structs   []comparedFields
	// switches has the interfaces that the test has its own function for.
	switches []comparedTypes
}

// comparedTypes lists the only types in an interface that the test looks into.
type comparedTypes struct {
	typ   types.Type
	cases []types.Type
}

// comparedFields lists the only fields of a struct that the test looks at.
type comparedFields struct {
	typ   types.Type
	names []string
	// byNil are those of which it sees only whether they are nil.
	byNil []string
}

func equalityOf(pkg *types.Package, sameFuncs []*ast.FuncLit, parser *literal.Parser) (*equality, error) {
	e := &equality{pkg: pkg}
	for _, f := range sameFuncs {
		params := f.Type.Params.List[0]
		t, err := parser.Type(params.Type)
		if err != nil {
			return nil, err
		}
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if _, ok := t.Underlying().(*types.Struct); ok && len(params.Names) > 0 && input.ShapeOf(t, pkg, anySizes, nil).Kind == value.Struct {
			err = e.readFields(t, params.Names[0].Name, f.Body)
		} else if types.IsInterface(t) {
			e.readCases(t, f.Body, parser)
		} else if calls(f.Body, "Float64bits") {
			e.byBits = true
			if bound, ok := first(f.Body, func(b *ast.BinaryExpr) bool { return b.Op == token.LEQ }); ok {
				e.tolerance, err = strconv.ParseFloat(types.ExprString(bound.Y), 64)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

// PassesOverValues reports whether the test was written with no eye on the values of other packages
// that a signature has it look at: those in its results, and in the arguments that it checks.
func (s *Stored) PassesOverValues(fn *types.Func, sig *value.Signature) bool {
	rows, _ := s.Rows(fn, sig)
	if slices.ContainsFunc(rows, func(row StoredRow) bool { return row.Err == nil && row.panics == "" }) && s.discardsText(sig) {
		return true
	}
	isText := func(side ast.Expr) bool {
		call, ok := side.(*ast.CallExpr)
		return ok && calleeName(call) == "String"
	}
	if _, looks := first(s.decl, func(b *ast.BinaryExpr) bool { return isText(b.X) && isText(b.Y) }); looks {
		return false
	}
	seen := &value.Shape{Parts: slices.Clone(sig.Results)}
	for _, row := range rows {
		for _, e := range row.expectations {
			if e.isArg {
				seen.Parts = append(seen.Parts, *e.shape)
			}
		}
	}
	isParsed := false
	seen.Walk(func(shape *value.Shape) { isParsed = isParsed || shape.Form == value.AsParsed })
	return isParsed
}

// discardsText reports whether a table gives no name to a result that would be checked by its text.
// A column that nothing reads shows that it was the user who took the check away.
func (s *Stored) discardsText(sig *value.Signature) bool {
	l, err := layoutOf(s)
	if err != nil || slices.ContainsFunc(l.order, func(column string) bool { return !mentions(l.loop, column) }) {
		return false
	}
	for i, result := range sig.Results {
		if result.Form == value.AsText && (i >= len(l.results) || l.results[i] == "_") {
			return true
		}
	}
	return false
}

func (e *equality) readFields(t types.Type, variable string, body *ast.BlockStmt) error {
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	compared := comparedFields{typ: t}
	for node := range ast.Preorder(body) {
		if selector, ok := node.(*ast.SelectorExpr); ok && types.ExprString(selector.X) == variable {
			name := selector.Sel.Name
			if !slices.ContainsFunc(fields, func(field *types.Var) bool { return field.Name() == name }) {
				return fmt.Errorf("%s has no field %s", types.TypeString(t, (*types.Package).Name), name)
			}
			if compared.names = append(compared.names, name); isComparedWithNil(body, selector) {
				compared.byNil = append(compared.byNil, name)
			}
		}
	}
	e.structs = append(e.structs, compared)
	return nil
}

func isComparedWithNil(body ast.Node, part ast.Expr) bool {
	_, found := first(body, func(b *ast.BinaryExpr) bool { return b.X == part && types.ExprString(b.Y) == "nil" })
	return found
}

func (e *equality) readCases(t types.Type, body *ast.BlockStmt, parser *literal.Parser) {
	compared := comparedTypes{typ: t}
	for node := range ast.Preorder(body) {
		if clause, ok := node.(*ast.CaseClause); ok && len(clause.List) == 1 {
			// No value has a type that is gone.
			if dynamic, err := parser.Type(clause.List[0]); err == nil {
				compared.cases = append(compared.cases, dynamic)
			}
		}
	}
	e.switches = append(e.switches, compared)
}

func (e *equality) equal(t types.Type, shape *value.Shape, want, got value.Value) bool {
	switch {
	case shape.Blind():
		return got.Nil || !want.Nil
	case shape.Form == value.AsInterface && len(want.Elems) > 0 && len(got.Elems) > 0:
		return e.sameChoice(t, shape.At(0), want.Elems[0], got.Elems[0])
	case shape.Form == value.AsConstructed && hasFields(shape, want) && hasFields(shape, got):
		at := shape.Shown()
		return e.equal(t, shape.At(0).At(at), want.Elems[0].Elems[at], got.Elems[0].Elems[at])
	case shape.Described(), shape.Form == value.AsText:
		return value.Equal(shape, want, got, 0)
	case shape.Kind == value.Float && e.byBits:
		return value.Equal(shape, want, got, e.tolerance)
	case shape.Kind == value.Float:
		return want.Float64() == got.Float64()
	case want.Bits != got.Bits || want.Text != got.Text || want.Nil != got.Nil || len(want.Elems) != len(got.Elems):
		return false
	}
	for i := range want.Elems {
		switch isSeen, isByNil := e.sees(t, i); {
		case isByNil && want.Elems[i].Nil != got.Elems[i].Nil:
			return false
		case isSeen && !isByNil && !e.equal(literal.PartType(t, i), shape.At(i), want.Elems[i], got.Elems[i]):
			return false
		}
	}
	return true
}

// hasFields reports whether an AsConstructed is described by its fields.
func hasFields(shape *value.Shape, v value.Value) bool {
	return len(v.Elems) > 0 && !shape.At(0).At(v.Elems[0].Chosen()).IsCall()
}

func (e *equality) sameChoice(t types.Type, shape *value.Shape, want, got value.Value) bool {
	at := want.Chosen()
	isHeld := func(dynamic types.Type) bool {
		return types.Identical(dynamic, input.TypeOf(*shape.At(at).Symbol, e.pkg))
	}
	if slices.ContainsFunc(e.switches, func(c comparedTypes) bool { return types.Identical(c.typ, t) && !slices.ContainsFunc(c.cases, isHeld) }) {
		return true
	}
	return at == got.Chosen() && e.equal(input.Content(*shape.At(at).Symbol, e.pkg), shape.At(at), want.Elems[at], got.Elems[at])
}

// sees reports whether the test looks at a part of a value, and whether it sees only if that is nil.
func (e *equality) sees(t types.Type, part int) (isSeen, isByNil bool) {
	at := slices.IndexFunc(e.structs, func(c comparedFields) bool { return types.Identical(c.typ, t) })
	if at < 0 {
		return true, false
	}
	name := t.Underlying().(*types.Struct).Field(part).Name()
	return slices.Contains(e.structs[at].names, name), slices.Contains(e.structs[at].byNil, name)
}
