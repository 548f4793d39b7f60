package testfile

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/needs"
)

var errEdited = errors.New("the test is not laid out as fencepost writes it")

// layout holds the parts of a stored test, found by syntax alone.
type layout struct {
	// columns gives the type of each column, by name.
	columns map[string]ast.Expr
	rows    []map[string]ast.Expr
	// row is the name of the variable that holds the row being run.
	row       string
	sameFuncs []*ast.FuncLit
	// panicColumn is empty if no row expects a panic.
	panicColumn string
	call        *ast.CallExpr
	// results names the variables that take the call's results, if any do.
	results []string
	// conditions are those on which the test fails.
	conditions []ast.Expr
}

func layoutOf(test *ast.FuncDecl) (*layout, error) {
	l := &layout{}
	for _, statement := range test.Body.List {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			switch right := statement.Rhs[0].(type) {
			case *ast.CompositeLit:
				if !l.readTable(right) {
					return nil, errEdited
				}
			case *ast.FuncLit:
				if right.Type.Params.NumFields() == 2 {
					l.sameFuncs = append(l.sameFuncs, right)
				}
			}
		case *ast.RangeStmt:
			l.readLoop(statement)
		}
	}
	if l.columns == nil || l.call == nil {
		return nil, errEdited
	}
	return l, nil
}

func (l *layout) readTable(table *ast.CompositeLit) bool {
	slice, ok := table.Type.(*ast.ArrayType)
	if !ok {
		return false
	}
	structure, ok := slice.Elt.(*ast.StructType)
	if !ok {
		return false
	}
	l.columns = map[string]ast.Expr{}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			l.columns[name.Name] = field.Type
		}
	}
	for _, elt := range table.Elts {
		row, ok := elt.(*ast.CompositeLit)
		if !ok {
			return false
		}
		cells := map[string]ast.Expr{}
		for _, elt := range row.Elts {
			cell, ok := elt.(*ast.KeyValueExpr)
			if !ok {
				return false
			}
			cells[types.ExprString(cell.Key)] = cell.Value
		}
		l.rows = append(l.rows, cells)
	}
	return true
}

// readLoop finds the call of t.Run, and reads the function that it is given.
func (l *layout) readLoop(loop *ast.RangeStmt) {
	run, ok := first(loop.Body, func(call *ast.CallExpr) bool { return len(call.Args) == 2 })
	if !ok {
		return
	}
	name, isSelector := run.Args[0].(*ast.SelectorExpr)
	body, isFunc := run.Args[1].(*ast.FuncLit)
	if !isSelector || !isFunc {
		return
	}
	l.row = types.ExprString(name.X)
	for _, statement := range body.Body.List {
		switch check, isCheck := statement.(*ast.IfStmt); {
		case !isCheck && isSetup(statement):
		case !isCheck:
			l.readCall(statement)
		case l.call == nil && check.Init == nil:
			l.panicColumn = l.columnIn(check.Cond, nil)
		default:
			l.readCall(check.Init)
			l.conditions = append(l.conditions, check.Cond)
		}
	}
}

func isSetup(statement ast.Stmt) bool {
	_, found := first(statement, func(name *ast.Ident) bool { return name.Name == needs.Setup })
	return found
}

func (l *layout) readCall(statement ast.Stmt) {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		l.call, _ = statement.X.(*ast.CallExpr)
	case *ast.AssignStmt:
		l.call, _ = statement.Rhs[0].(*ast.CallExpr)
		for _, variable := range statement.Lhs {
			l.results = append(l.results, types.ExprString(variable))
		}
	}
}

// column returns the column that an expression reads, or "".
func (l *layout) column(expr ast.Expr) string {
	if selector, ok := expr.(*ast.SelectorExpr); ok && types.ExprString(selector.X) == l.row {
		return selector.Sel.Name
	}
	return ""
}

// columnIn returns the first column, other than those left out, that any part
// of an expression reads.
func (l *layout) columnIn(expr ast.Expr, leftOut []string) string {
	found, _ := first(expr, func(part ast.Expr) bool { return l.column(part) != "" && !slices.Contains(leftOut, l.column(part)) })
	return l.column(found)
}

// first returns the first node of type N in a tree that has a property.
func first[N ast.Node](root ast.Node, has func(N) bool) (found N, ok bool) {
	for node := range ast.Preorder(root) {
		if n, ok := node.(N); ok && has(n) {
			return n, true
		}
	}
	return found, false
}

// calls reports whether an expression calls a function or method of that name.
func calls(expr ast.Node, name string) bool {
	_, found := first(expr, func(call *ast.CallExpr) bool {
		selector, ok := call.Fun.(*ast.SelectorExpr)
		return ok && selector.Sel.Name == name
	})
	return found
}

// comparisonWith returns the first comparison whose right side is written so.
func comparisonWith(expr ast.Expr, right string) (op token.Token, ok bool) {
	found, ok := first(expr, func(b *ast.BinaryExpr) bool { return types.ExprString(b.Y) == right })
	if ok {
		op = found.Op
	}
	return op, ok
}
