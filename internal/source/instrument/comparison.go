package instrument

import (
	"fmt"
	"go/ast"
	"go/token"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// decision puts in the probe that measures a site.
func (r *rewriter) decision(site *located) {
	e, form := site.node, site.Form
	if r.allocationFree && form == border.Comparison && site.Operands == border.Strings && !site.IsBorder() {
		// In string(b) == s the compiler makes no copy, and a test may count on that.
		form = border.Condition
	}
	switch form {
	case border.Comparison:
		binary := e.(*ast.BinaryExpr)
		r.wrap(binary, r.comparer(site, binary.X), fmt.Sprintf(") %s 0", site.Op))
		r.widen(binary.X)
		r.replace(binary.OpPos, binary.OpPos+token.Pos(len(binary.Op.String())), ",")
		r.widen(binary.Y)
	case border.Case:
		r.switchCase(site)
	case border.Min, border.Max:
		r.extremum(e.(*ast.CallExpr), site)
	case border.Call, border.ThreeWay:
		r.ordering(e.(*ast.CallExpr), site)
	case border.Condition:
		r.wrap(e, r.code("($.Condition(%s, $.Bool(", r.at(site)), ")) != 0)")
	default:
		r.staircase(site)
	}
}

func (r *rewriter) extremum(call *ast.CallExpr, site *located) {
	builtin := r.builtin(call)
	if site.Operands.IsInteger() {
		r.replace(call.Fun.Pos(), call.Fun.End(), r.code("$.%s", exported(builtin)))
		r.insert(call.Lparen+1, r.at(site)+",")
		return
	}
	if r.infers = true; builtin != "" {
		r.replace(call.Fun.Pos(), call.Fun.End(), r.code("$.Float%s", exported(builtin)))
	}
	r.insert(call.Lparen+1, r.code("$.Choices(%s, %d,", r.at(site), site.Op))
	r.follow(call, ")")
}

// switchCase turns switch init; x { case y: } into
//
//	switch init; { default: switch tag := x; { case Compare(tag, y) == 0: } }
//
// The outer switch keeps the label and the scope of init, and is a terminating
// statement exactly where the original is. What is not any one case's is done with the first.
func (r *rewriter) switchCase(site *located) {
	s, e := site.anchor.(*ast.SwitchStmt), site.node.(ast.Expr)
	r.wrap(e, r.comparer(site, s.Tag)+r.code("$Tag,"), ") == 0")
	if r.widen(e); site != r.sites[s][0] {
		return
	}
	r.follow(s, "}")
	r.wrap(s.Tag, r.code("{ default: switch $Tag :="), ";")
	r.widen(s.Tag)
	for _, e := range caseValues(s) {
		if r.constant(s.Tag) != nil && r.constant(e) != nil {
			r.insert(e.Pos(), r.code("$Tag =="))
			r.widen(e)
		}
	}
}

var comparers = [...]string{
	border.Signed: "CompareSigned", border.Unsigned: "CompareUnsigned",
	border.Float32: "CompareFloat32", border.Float64: "CompareFloat64",
	border.Strings: "CompareStrings",
}

// comparer returns the call that visits a site, up to its operands x and y.
func (r *rewriter) comparer(site *located, x ast.Expr) string {
	if r.typeParam(x) != nil {
		return r.code("$.Compare(%s, %d,", r.at(site), site.Op)
	}
	return r.code("$.%s(%s, %d,", comparers[site.Operands], r.at(site), site.Op)
}
