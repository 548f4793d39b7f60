package instrument

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

var divisions = map[token.Token]border.Form{
	token.QUO: border.Quotient, token.QUO_ASSIGN: border.Quotient,
	token.REM: border.Remainder, token.REM_ASSIGN: border.Remainder,
}

var rounders = map[string]border.Form{
	"math.Floor": border.Floor, "math.Ceil": border.Ceil, "math.Trunc": border.Trunc,
	"math.Round": border.Round, "math.RoundToEven": border.RoundToEven,
}

// staircase describes the rounding of x.
func (f *finder) staircase(form border.Form, x ast.Expr) border.Site {
	operands := f.operands(x)
	return border.Site{Form: form, Op: border.Ge, Operands: operands, Left: f.text(ast.Unparen(x)), Mutants: border.Smallest(0, border.Ge, operands)}
}

// divided describes a op b, if that is a division of integers which has steps.
func (f *finder) divided(op token.Token, a, b ast.Expr) (site border.Site, ok bool) {
	form, divides := divisions[op]
	if !divides || !f.operands(a).IsInteger() || f.constant(a) != nil || f.mayBeUntyped(a) && f.mayBeUntyped(b) {
		return site, false
	}
	divisor := f.constant(b)
	if divisor != nil && constant.BitLen(constant.ToInt(divisor)) < 2 {
		return site, false
	}
	site = f.staircase(form, a)
	site.Right, site.Routine = f.text(b), divisor == nil
	return site, true
}

func (f *finder) division(e *ast.BinaryExpr, parent ast.Node) {
	if site, ok := f.divided(e.Op, e.X, e.Y); ok {
		// The comparison has the borders of such a remainder, which need only be kept from being left out.
		if site.Text = f.text(e); e.Op == token.REM && f.comparesWithConstants(parent) {
			site.Mutants, site.Routine = nil, true
		}
		f.add(site, e, e, e.OpPos)
	}
}

func (f *finder) divisionInPlace(s *ast.AssignStmt) {
	if site, ok := f.divided(s.Tok, s.Lhs[0], s.Rhs[0]); ok && isPlainVariable(s.Lhs[0]) {
		site.Text = site.Left + " " + s.Tok.String() + " " + site.Right
		if _, compound := s.Rhs[0].(*ast.BinaryExpr); compound {
			site.Right = "(" + site.Right + ")"
		}
		f.add(site, s, s, s.Pos())
	}
}

// comparesWithConstants reports whether a node only compares one value with constants.
func (f *file) comparesWithConstants(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return f.isComparison(n) && (f.constant(n.X) != nil || f.constant(n.Y) != nil)
	case *ast.SwitchStmt:
		return f.comparesCases(n) && !slices.ContainsFunc(caseValues(n), func(e ast.Expr) bool { return f.constant(e) == nil })
	}
	return false
}

// mayBeUntyped reports whether an expression may take its type from its context,
// as 1<<n does, so that a probe could not infer it.
func (f *file) mayBeUntyped(e ast.Expr) bool {
	if f.constant(e) != nil {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return f.mayBeUntyped(e.X)
	case *ast.BinaryExpr:
		return f.mayBeUntyped(e.X) && (e.Op == token.SHL || e.Op == token.SHR || f.mayBeUntyped(e.Y))
	}
	return false
}

// rounding finds a call that rounds a float, or a conversion that does.
func (f *finder) rounding(call *ast.CallExpr) {
	if len(call.Args) != 1 || f.constant(call.Args[0]) != nil {
		return
	}
	x := call.Args[0]
	form, rounds := rounders[f.callee(call)]
	if f.info.Types[call.Fun].IsType() && f.operands(call).IsInteger() {
		form, rounds = border.Trunc, !slices.ContainsFunc(f.instances(x), func(t *types.Basic) bool { return t.Info()&types.IsFloat == 0 })
	}
	if _, whole := rounders[f.callee(x)]; rounds && !whole {
		site := f.staircase(form, x)
		site.Text = f.text(call)
		f.add(site, call, call, call.Lparen)
	}
}

// staircase instruments a site that rounds.
func (r *rewriter) staircase(site *located) {
	r.infers = true
	divide, result := r.code("$.Quotient(%s,", r.at(site)), ")"+r.methods+".Result"
	if r.methods = ""; site.Form == border.Remainder {
		divide = r.code("$.Remainder(%s,", r.at(site))
	}
	switch n := site.node.(type) {
	case *ast.BinaryExpr:
		r.wrap(n, divide, result)
		r.replace(n.OpPos, n.OpPos+1, ",")
	case *ast.AssignStmt:
		r.replace(n.TokPos, n.TokPos+2, "= "+divide+site.Left+",")
		r.follow(n, result)
	case *ast.CallExpr:
		r.wrap(n.Args[0], r.code("$.Rounded(%s, %d,", r.at(site), site.Form), ")")
	}
}

// withOperands adds the call of a method of probe.Operation to the division that is being rewritten.
func (r *rewriter) withOperands(call string) { r.methods = call + r.methods }
