package testfile

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// ownSameFloat matches the body of sameFloat, with any tolerance and any names.
var ownSameFloat = regexp.MustCompile(`^\{\s*return \w+\.Float64bits\(\w+\) == \w+\.Float64bits\(\w+\) \|\| \w+\.IsNaN\(\w+\) && \w+\.IsNaN\(\w+\)` +
	`( \|\|\s+\w+\.Abs\(\w+/\w+-1\) <= [\d.e-]+)?\s*\}$`)

// compareHelpers finds a local function of fencepost's that the user has edited. It cannot stay,
// since what the rows are said to pin rests on it.
func (m *merger) compareHelpers() {
	fresh := m.fresh.helpers()
	for name, old := range m.old.helpers() {
		if fresh[name] != nil && m.isHandEdited(old, fresh[name]) && (m.Replaced == "" || name < m.Replaced) {
			m.Replaced = name
		}
	}
}

// isHandEdited is false where the code under test, the rows or the release accounts for the difference.
func (m *merger) isHandEdited(old, fresh *ast.FuncLit) bool {
	was, is := m.old.file.text(old.Body), m.fresh.file.text(fresh.Body)
	switch {
	case tokens(was) == tokens(is), tokens(m.old.file.text(old.Type)) != tokens(m.fresh.file.text(fresh.Type)):
		return false
	case ownSameFloat.MatchString(is):
		isSteady := len(m.New) == len(m.fresh.rows) && calls(old, "Abs") && calls(fresh, "Abs")
		return isSteady || !ownSameFloat.MatchString(was)
	case tokens(was) == "{ return true }":
		// No field could be compared then, which is never so of a plain one.
		_, isPlain := first(fresh.Body, func(b *ast.BinaryExpr) bool {
			_, isField := b.X.(*ast.SelectorExpr)
			return isField && b.Op == token.EQL
		})
		return isPlain || m.fresh.file.skeleton(fresh) != "{ return same }"
	case m.old.file.skeleton(old) == m.fresh.file.skeleton(fresh):
		return false
	}
	// A comparison follows its type, which may have gained a field or an implementation.
	_, hasGrown := first(fresh.Body, func(name *ast.Ident) bool { return !mentions(old.Body, name.Name) })
	return !hasGrown || !mentions(old.Body, "got") || !mentions(fresh.Body, "want")
}

// skeleton returns a comparing function's tokens, less what depends on the rows and the release:
// which parts it compares, by which of fencepost's means, and which types it knows in an interface.
func (f *File) skeleton(helper *ast.FuncLit) string {
	var edits []edit
	ast.Inspect(helper.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CaseClause:
			if isOwnCase(node) {
				edits = append(edits, edit{node.Pos(), node.End(), ""})
				return false
			}
		case *ast.ReturnStmt:
			if len(node.Results) == 1 && (compares(node.Results[0], token.EQL) || len(helper.Body.List) == 1 && f.text(node.Results[0]) == "true") {
				edits = append(edits, replacing(node.Results[0], "same"))
				return false
			}
		case ast.Expr:
			if compares(node, token.NEQ) {
				edits = append(edits, replacing(node, "differs"))
				return false
			}
		}
		return true
	})
	return tokens(f.with(helper.Body.Pos(), helper.Body.End(), edits...))
}

func isOwnCase(clause *ast.CaseClause) bool {
	return len(clause.List) == 1 && len(clause.Body) > 0 && !slices.ContainsFunc(clause.Body, func(statement ast.Stmt) bool {
		switch s := statement.(type) {
		case *ast.AssignStmt:
			_, asserts := s.Rhs[0].(*ast.TypeAssertExpr)
			return !asserts
		case *ast.ReturnStmt:
			return len(s.Results) != 1 || !compares(s.Results[0], token.EQL)
		}
		return true
	})
}

// compares reports whether a condition is one by which a comparer says that parts of two values
// are the same (==) or that they differ (!=).
func compares(condition ast.Expr, op token.Token) bool {
	switch c := condition.(type) {
	case *ast.Ident:
		return op == token.EQL && strings.HasPrefix(c.Name, "ok")
	case *ast.UnaryExpr:
		return op == token.NEQ && c.Op == token.NOT && compares(c.X, token.EQL)
	case *ast.BinaryExpr:
		return c.Op == op && isSamePart(c.X, c.Y) || c.Op == token.LAND && op == token.EQL && compares(c.X, op) && compares(c.Y, op)
	case *ast.CallExpr:
		name, sides := calleeName(c), c.Args
		if name == "Equal" {
			sides = operands(c)
		}
		return op == token.EQL && (name == "Equal" || name == "DeepEqual" || strings.HasPrefix(name, "same")) && len(sides) == 2 && isSamePart(sides[0], sides[1])
	}
	return false
}

var (
	// side matches the variables that hold a value or an element, as got and as wanted.
	side = regexp.MustCompile(`(^|[^.\w])(got|want|g|w)[\d_]*\b`)
	// wholePart matches a part of such a variable, written $, in a form that loses nothing a test could see.
	wholePart = regexp.MustCompile(`^([(*&]|(\w+\.Sprint|float64)\()*\$(\.String\(\)|\.[\pL\d_]+|\[\w+\]| == nil|\))*$`)
)

// isSamePart reports whether two expressions give the same part of two values.
func isSamePart(got, want ast.Expr) bool {
	g, w := types.ExprString(got), types.ExprString(want)
	part := side.ReplaceAllString(g, "${1}$$")
	return g != w && part == side.ReplaceAllString(w, "${1}$$") && wholePart.MatchString(part)
}

// helpers returns the local functions that a test declares outside its rows.
func (o *outline) helpers() map[string]*ast.FuncLit {
	helpers := map[string]*ast.FuncLit{}
	for _, statement := range o.decl.Body.List {
		if assign, ok := statement.(*ast.AssignStmt); ok && helperName(assign) != "" {
			helpers[helperName(assign)] = assign.Rhs[0].(*ast.FuncLit)
		}
	}
	return helpers
}

// otherComparer returns the first comparing function of the old test that another test does not have just so, or "".
func (m *merger) otherComparer(other *outline) string {
	olds, others := m.old.helpers(), other.helpers()
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		was := m.old.file.text(olds[name])
		if m.old.table != nil && strings.HasPrefix(name, "same") && !ownSameFloat.MatchString(m.old.file.text(olds[name].Body)) &&
			(others[name] == nil || tokens(other.file.text(others[name])) != tokens(was)) {
			return name
		}
	}
	return ""
}

// comparersCanStay reports whether the old test has all the rows and checks of the new, so that only the way in which
// it compares would change. That may be an older release's, or the user's.
func (m *merger) comparersCanStay(spec Spec) bool {
	return m.Suffices && !m.Refitted && m.Unchecked == "" && len(m.New) == len(m.fresh.rows) && slices.Equal(m.old.table.order, m.fresh.table.order) &&
		m.old.HasFuzz() == m.fresh.HasFuzz() && m.old.IsRemainder() == m.fresh.IsRemainder() &&
		m.old.file.misfit(Today{Package: spec.Package.Types, Declared: spec.Taken}, m.old.decl) == ""
}

// ofOldRows returns the test that would be written for the old rows alone, since new ones may call for more.
func (m *merger) ofOldRows(spec Spec, lineage Lineage) *outline {
	test, rows := *spec.Tests[0].(*Test), []Row(nil)
	for _, place := range slices.Sorted(maps.Values(lineage.New)) {
		rows = append(rows, test.Rows[place])
	}
	test.Rows, spec.Tests = rows, []Entry{&test}
	if content, err := Render(spec); err == nil {
		if file, err := parse("", content); err == nil {
			return file.Tests[0].outline()
		}
	}
	return m.fresh
}
