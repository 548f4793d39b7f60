package testfile

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/needs"
)

var errEdited = errors.New("the test is not laid out as fencepost writes it")

// layout holds the parts of a stored table test, found by syntax alone. It passes over
// whatever a user has put between them.
type layout struct {
	// t, tests and row name the *testing.T, the table and the row being run.
	t, tests, row string
	table         *ast.CompositeLit
	fields        *ast.FieldList
	// columns gives the type of each column, by name, and order their names.
	columns map[string]ast.Expr
	order   []string
	// rows has the cells of each element of the table, and nil for one that is no literal.
	rows      []map[string]ast.Expr
	sameFuncs []*ast.FuncLit

	loop *ast.RangeStmt
	// body is what is run for each row.
	body *ast.BlockStmt
	// guard is nil, and panicColumn empty, if no row expects a panic.
	guard       *ast.IfStmt
	panicColumn string
	// caller is the statement of the body that holds the call.
	caller ast.Stmt
	call   *ast.CallExpr
	// results names the variables that take the call's results, if any do.
	results []string
	// checks are the statements whose conditions are of a form that fencepost writes.
	checks []*ast.IfStmt
}

func layoutOf(test *Stored) (*layout, error) {
	l := &layout{t: testingName(test.decl)}
	for _, statement := range test.decl.Body.List {
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			switch name := types.ExprString(statement.Lhs[0]); right := statement.Rhs[0].(type) {
			case *ast.CompositeLit:
				if l.loop == nil && (l.table == nil || strings.HasPrefix(name, "tests") && !strings.HasPrefix(l.tests, "tests")) {
					l.readTable(name, right)
				}
			case *ast.FuncLit:
				if right.Type.Params.NumFields() == 2 && strings.HasPrefix(name, "same") {
					l.sameFuncs = append(l.sameFuncs, right)
				}
			}
		case *ast.RangeStmt:
			if l.call == nil && l.table != nil && mentions(statement.X, l.tests) {
				l.readLoop(statement, test.Name[strings.LastIndex(test.Name, ".")+1:])
			}
		}
	}
	if l.call == nil {
		return nil, errEdited
	}
	return l, nil
}

// testingName returns the name of a test's parameter.
func testingName(test *ast.FuncDecl) string {
	if params := test.Type.Params.List; len(params) == 1 && len(params[0].Names) == 1 {
		return params[0].Names[0].Name
	}
	return ""
}

func (l *layout) readTable(name string, table *ast.CompositeLit) {
	slice, ok := table.Type.(*ast.ArrayType)
	if !ok {
		return
	}
	structure, ok := slice.Elt.(*ast.StructType)
	if !ok {
		return
	}
	l.tests, l.table, l.fields, l.columns, l.order, l.rows = name, table, structure.Fields, map[string]ast.Expr{}, nil, nil
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			l.columns[name.Name], l.order = field.Type, append(l.order, name.Name)
		}
	}
	for _, elt := range table.Elts {
		l.rows = append(l.rows, l.cellsOf(elt))
	}
}

func (l *layout) cellsOf(elt ast.Expr) map[string]ast.Expr {
	row, ok := elt.(*ast.CompositeLit)
	if !ok {
		return nil
	}
	cells := map[string]ast.Expr{}
	for i, elt := range row.Elts {
		if cell, ok := elt.(*ast.KeyValueExpr); ok {
			cells[types.ExprString(cell.Key)] = cell.Value
		} else if i < len(l.order) {
			cells[l.order[i]] = elt
		}
	}
	return cells
}

// readLoop finds the call of t.Run, and reads the function that it is given.
func (l *layout) readLoop(loop *ast.RangeStmt, subject string) {
	for _, statement := range loop.Body.List {
		if run := callIn(statement); l.body == nil && calleeIs(run, "Run") && len(run.Args) == 2 {
			name, isNamed := first(run.Args[0], func(s *ast.SelectorExpr) bool { return s.Sel.Name == "name" })
			if body, isFunc := run.Args[1].(*ast.FuncLit); isNamed && isFunc {
				l.loop, l.row, l.body = loop, types.ExprString(name.X), body.Body
			}
		}
	}
	if l.body == nil {
		return
	}
	at := l.findCall(subject)
	for i, statement := range l.body.List {
		switch check, isIf := statement.(*ast.IfStmt); {
		case !isIf || at < 0:
		case i < at && calls(check, "Sprint") && mentions(check, "recover") && l.columnIn(check.Cond, nil) != "":
			l.guard, l.panicColumn = check, l.columnIn(check.Cond, nil)
		case (i == at || i > at && check.Init == nil) && l.isOwnCondition(check.Cond):
			l.checks = append(l.checks, check)
		}
	}
}

func calleeIs(call *ast.CallExpr, name string) bool { return call != nil && calleeName(call) == name }

// findCall takes the call that is most like fencepost's, since a user may have added others.
// It returns the place of its statement, or -1.
func (l *layout) findCall(subject string) int {
	at, best := -1, 0
	for i, statement := range l.body.List {
		inner, score := statement, 0
		if check, ok := statement.(*ast.IfStmt); ok {
			if inner = check.Init; !strings.HasPrefix(l.columnIn(check.Cond, nil), "want") {
				score--
			}
		}
		call := callIn(inner)
		if call == nil || calleeIs(call, needs.Setup) || refersTo(call, l.t) {
			continue
		}
		if calleeName(call) == subject {
			score += 100
		}
		for _, operand := range operands(call) {
			if l.column(operand) != "" {
				score += 4
			}
		}
		var results []string
		if assign, ok := inner.(*ast.AssignStmt); ok {
			for _, variable := range assign.Lhs {
				results = append(results, types.ExprString(variable))
			}
		}
		if score > 0 && slices.ContainsFunc(results, func(name string) bool { return name == "got" || name == "err" }) {
			score++
		}
		if score > best {
			at, best, l.caller, l.call, l.results = i, score, statement, call, results
		}
	}
	return at
}

// operands returns a call's receiver, if any, and its arguments.
func operands(call *ast.CallExpr) []ast.Expr {
	if _, owner := callee(call); owner != nil {
		return append([]ast.Expr{owner}, call.Args...)
	}
	return slices.Clone(call.Args)
}

// argColumns returns the column that gives each operand of the call, or "".
func (l *layout) argColumns() (columns []string) {
	for _, operand := range operands(l.call) {
		columns = append(columns, l.column(operand))
	}
	return columns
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
