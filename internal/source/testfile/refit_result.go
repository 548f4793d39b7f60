package testfile

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// reassign fits the variables that take a call's results to their number. An error goes to
// an error, and the others in order. One that has no result now is left undefined, so that
// its checks cannot pass unseen, unless all that they said was that there was no error.
func (r *refitter) reassign(node ast.Node, _ []ast.Node) {
	assign, ok := node.(*ast.AssignStmt)
	if !ok || len(assign.Rhs) != 1 || callIn(assign) == nil {
		return
	}
	fn, sig := r.called(callIn(assign))
	if fn == nil || sig.Results().Len() == len(assign.Lhs) || sig.Results().Len() == 0 {
		return
	}
	left, names := slices.Clone(assign.Lhs), slices.Repeat([]string{"_"}, sig.Results().Len())
	for _, isStrict := range []bool{true, false} {
		for i := range names {
			result := sig.Results().At(i).Type()
			at := slices.IndexFunc(left, func(variable ast.Expr) bool {
				name := types.ExprString(variable)
				return strings.HasPrefix(name, "err") == (result.String() == "error") && (!isStrict || r.isExpectedAs(name, result))
			})
			if at >= 0 && names[i] == "_" {
				names[i], left = types.ExprString(left[at]), slices.Delete(left, at, at+1)
			}
		}
	}
	r.edits = append(r.edits, edit{assign.Pos(), assign.Lhs[len(assign.Lhs)-1].End(), strings.Join(names, ", ")})
	for _, variable := range left {
		for i := 0; r.table != nil && i < len(r.table.checks); i++ {
			if check := r.table.checks[i]; check.Init == nil && types.ExprString(check.Cond) == types.ExprString(variable)+" != nil" {
				r.edits = append(r.edits, r.file.removing(check))
			}
		}
	}
}

// expected returns the column that holds the value which a result's variable should have, or "".
func (r *refitter) expected(variable string) string {
	for i := 0; r.table != nil && i < len(r.table.checks); i++ {
		condition := r.table.checks[i].Cond
		if _, isNilCheck := comparisonWith(condition, "nil"); refersTo(condition, variable) && !isNilCheck && !strings.HasPrefix(variable, "err") {
			return r.table.columnIn(condition, r.table.argColumns())
		}
	}
	return ""
}

func (r *refitter) isExpectedAs(variable string, t types.Type) bool {
	column := r.expected(variable)
	return column != "" && r.table.columns[column] != nil && r.typeOf(r.table.columns[column]) != nil && types.Identical(r.typeOf(r.table.columns[column]), t)
}

// retypeResults gives the columns that expect results the types that those have now.
func (r *refitter) retypeResults(node ast.Node, _ []ast.Node) {
	if r.table == nil || node != r.table.call || r.problemIn(r.table.table.Pos(), r.table.body.End()) == nil && !calls(r.table.body, "DeepEqual") {
		return
	}
	fn, sig := r.called(r.table.call)
	for i := 0; fn != nil && sig.Results().Len() == len(r.table.results) && i < len(r.table.results); i++ {
		t, variable := sig.Results().At(i).Type(), r.table.results[i]
		// A sequence is expected as a slice.
		if _, isFunc := t.Underlying().(*types.Signature); !isFunc && !isGeneric(t) && !r.isExpectedAs(variable, t) {
			r.retype(r.expected(variable), t)
		}
	}
}
