package testfile

import (
	"go/ast"
	"regexp"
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

// isHandEdited is false where the code under test accounts for the difference.
func (m *merger) isHandEdited(old, fresh *ast.FuncLit) bool {
	was, is := m.old.file.text(old.Body), m.fresh.file.text(fresh.Body)
	switch {
	case tokens(was) == tokens(is), tokens(m.old.file.text(old.Type)) != tokens(m.fresh.file.text(fresh.Type)):
		return false
	case ownSameFloat.MatchString(is):
		isSteady := len(m.New) == len(m.fresh.rows) && calls(old, "Abs") && calls(fresh, "Abs")
		return isSteady || !ownSameFloat.MatchString(was)
	}
	// A comparison follows its type, which may have gained a field or an implementation.
	_, hasGrown := first(fresh.Body, func(name *ast.Ident) bool { return !mentions(old.Body, name.Name) })
	return !hasGrown || !mentions(old.Body, "got") || !mentions(fresh.Body, "want")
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
