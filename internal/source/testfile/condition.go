package testfile

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// comparing matches the functions and methods that the conditions of checks call.
var comparing = regexp.MustCompile(`^(DeepEqual|Equal|Is|As|Error|Sprint|String|float64|(same|collect|errorsIs|errorsAs).*)$`)

// isOwnCondition reports whether a condition holds just when one result or argument is not as expected.
func (l *layout) isOwnCondition(condition ast.Expr) bool {
	parts := conjuncts(condition)
	last := len(parts) - 1
	return l.isMismatch(parts[last]) && !slices.ContainsFunc(parts[:last], func(part ast.Expr) bool { return !l.isProviso(part, parts[last]) })
}

// isProviso reports whether a condition is one that comes before a mismatch of errors, of
// the texts of a value, or of what is left in an argument.
func (l *layout) isProviso(condition, mismatch ast.Expr) bool {
	if l.isSuccess(condition) {
		return calls(mismatch, "String") || calls(mismatch, "Sprint") ||
			slices.ContainsFunc(l.leaves(mismatch), func(leaf ast.Expr) bool {
				return l.column(leaf) != "" && slices.Contains(l.argColumns(), l.column(leaf))
			})
	}
	isSet, ok := condition.(*ast.BinaryExpr)
	if !ok || isSet.Op != token.NEQ || !slices.Contains([]string{"nil", `""`}, types.ExprString(isSet.Y)) {
		return false
	}
	_, isUsed := first(mismatch, func(part ast.Expr) bool { return types.ExprString(part) == types.ExprString(isSet.X) })
	return isUsed && (calls(mismatch, "Is") || calls(mismatch, "As") || calls(mismatch, "Error"))
}

// isSuccess reports whether a condition says that the last result is an error that is nil.
func (l *layout) isSuccess(condition ast.Expr) bool {
	return len(l.results) > 0 && strings.HasPrefix(l.results[len(l.results)-1], "err") && types.ExprString(condition) == l.results[len(l.results)-1]+" == nil"
}

func (l *layout) isMismatch(condition ast.Expr) bool {
	switch c := condition.(type) {
	case *ast.BinaryExpr:
		if types.ExprString(c.Y) == "nil" {
			return slices.Contains(l.results, types.ExprString(c.X))
		} else if (c.Op == token.EQL) != strings.HasPrefix(l.column(c.Y), "wantTextNot") || c.Op != token.EQL && c.Op != token.NEQ {
			return false
		}
	case *ast.UnaryExpr:
	default:
		return false
	}
	args := l.argColumns()
	actual, expected, others := l.leaves(condition), 0, 0
	for _, leaf := range actual {
		if column := l.column(leaf); strings.HasPrefix(column, "want") && !slices.Contains(args, column) {
			expected++
		} else if !slices.Contains(l.results, types.ExprString(leaf)) && (column == "" || !slices.Contains(args, column)) {
			others++
		}
	}
	return len(actual) == 2 && expected == 1 && others == 0
}

// leaves returns what is left of an expression without the operators and functions that checks use.
func (l *layout) leaves(expr ast.Expr) (leaves []ast.Expr) {
	switch e := expr.(type) {
	case *ast.ParenExpr:
		return l.leaves(e.X)
	case *ast.StarExpr:
		return l.leaves(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.NOT || e.Op == token.AND {
			return l.leaves(e.X)
		}
	case *ast.BinaryExpr:
		if e.Op == token.NEQ || e.Op == token.EQL {
			return append(l.leaves(e.X), l.leaves(e.Y)...)
		}
	case *ast.Ident:
		if e.Name == "nil" {
			return nil
		}
	case *ast.CallExpr:
		if comparing.MatchString(calleeName(e)) {
			parts := e.Args
			if name := calleeName(e); name == "Error" || name == "String" || name == "Equal" && len(parts) == 1 {
				parts = operands(e)
			}
			for _, part := range parts {
				leaves = append(leaves, l.leaves(part)...)
			}
			return leaves
		}
	}
	return []ast.Expr{expr}
}
