package instrument

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

var comparisons = map[token.Token]border.Op{
	token.EQL: border.Eq, token.NEQ: border.Ne,
	token.LSS: border.Lt, token.LEQ: border.Le,
	token.GTR: border.Gt, token.GEQ: border.Ge,
}

// decisions finds the sites that a node makes, which may be among its children.
func (f *finder) decisions(n ast.Node, stack []ast.Node) {
	switch n := n.(type) {
	case *ast.IfStmt:
		first := len(f.found)
		f.conditions(n.Cond)
		for _, site := range f.found[first:] {
			site.Context = f.setter(site.node, before(n, stack))
		}
	case *ast.ForStmt:
		f.conditions(n.Cond)
		for _, leaf := range leaves(n.Cond) {
			f.loopBounds[leaf] = f.isLoopBound(leaf, n)
		}
	case *ast.SwitchStmt:
		f.cases(n)
	case *ast.BinaryExpr:
		if _, ofCall := f.signTest(n); f.isComparison(n) && !ofCall {
			site := f.compared(border.Comparison, comparisons[n.Op], n.X, n.Y)
			site.Text = f.text(n)
			site.Routine = f.loopBounds[n] || f.isEmptinessCheck(n)
			f.add(site, n, n, n.OpPos)
		}
		f.division(n, consumer(stack))
	case *ast.AssignStmt:
		f.divisionInPlace(n)
	case *ast.CallExpr:
		switch parent := consumer(stack); parent.(type) {
		case *ast.ExprStmt, *ast.DeferStmt, *ast.GoStmt:
		default:
			f.extremum(n)
			f.rounding(n)
			f.orderingCall(n, parent)
		}
	}
}

// compared describes x op y, leaving the ID of each shift to be filled in.
func (f *finder) compared(form border.Form, op border.Op, x, y ast.Expr) border.Site {
	left, right := f.constant(x), f.constant(y)
	site := border.Site{
		Form: form, Op: op, Operands: f.operands(x),
		Left: f.text(x), Right: f.text(y), ConstLeft: left != nil, ConstRight: right != nil,
	}
	opening := border.Smallest(0, op, border.Strings)
	for _, shift := range border.Smallest(0, op, site.Operands) {
		overflows := func(t *types.Basic) bool {
			return !staysInRange(left, -shift.By, t) || !staysInRange(right, shift.By, t)
		}
		if slices.Contains(opening, shift) || !slices.ContainsFunc(f.instances(x), overflows) {
			site.Mutants = append(site.Mutants, shift)
		}
	}
	return site
}

func (f *file) isComparison(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	if !ok {
		return false
	}
	_, compares := comparisons[binary.Op]
	return compares && f.ordered(binary.X) && f.ordered(binary.Y)
}

func (f *finder) conditions(cond ast.Expr) {
	for _, leaf := range leaves(cond) {
		if _, orders := f.orderingIn(leaf); !orders && f.constant(leaf) == nil && !f.isComparison(leaf) && f.basic(leaf).Info()&types.IsBoolean != 0 {
			f.add(border.Site{Form: border.Condition, Text: f.text(leaf)}, leaf, leaf, token.NoPos)
		}
	}
}

// leaves returns what a condition joins with &&, ||, ! and parentheses.
func leaves(cond ast.Expr) []ast.Expr {
	switch e := cond.(type) {
	case nil:
		return nil
	case *ast.ParenExpr:
		return leaves(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return leaves(e.X)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return append(leaves(e.X), leaves(e.Y)...)
		}
	}
	return []ast.Expr{cond}
}

func (f *finder) cases(s *ast.SwitchStmt) {
	tagless := s.Tag == nil || f.constant(s.Tag) == constant.MakeBool(true)
	compares := f.comparesCases(s)
	for _, e := range caseValues(s) {
		switch {
		case tagless:
			f.conditions(e)
		case compares && (f.constant(s.Tag) == nil || f.constant(e) == nil):
			site := f.compared(border.Case, border.Eq, s.Tag, e)
			site.Text = site.Left + " == " + site.Right
			f.add(site, e, s, e.Pos())
		}
	}
}

// comparesCases reports whether a switch is on numbers or strings throughout,
// and is not decided by the compiler.
func (f *file) comparesCases(s *ast.SwitchStmt) bool {
	values := caseValues(s)
	if s.Tag == nil || len(values) == 0 {
		return false
	}
	values = append(values, s.Tag)
	return !slices.ContainsFunc(values, func(e ast.Expr) bool { return !f.ordered(e) }) &&
		slices.ContainsFunc(values, func(e ast.Expr) bool { return f.constant(e) == nil })
}

func caseValues(s *ast.SwitchStmt) []ast.Expr {
	var values []ast.Expr
	for _, clause := range s.Body.List {
		values = append(values, clause.(*ast.CaseClause).List...)
	}
	return values
}

var extremes = map[string]border.Form{"min": border.Min, "math.Min": border.Min, "max": border.Max, "math.Max": border.Max}

func (f *finder) extremum(call *ast.CallExpr) {
	form, ok := extremes[cmp.Or(f.builtin(call), f.callee(call))]
	if operands := f.operands(call); !ok || len(call.Args) != 2 || !operands.IsInteger() && !operands.IsFloat() {
		return
	}
	x, y, op := call.Args[0], call.Args[1], border.Lt
	if form == border.Max {
		op = border.Gt
	}
	if f.constant(x) == nil || f.constant(y) == nil {
		site := f.compared(form, op, x, y)
		site.Text = f.text(call)
		f.add(site, call, call, call.Lparen)
	}
}
