package testfile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// fuzzParts returns the seeds of a fuzz target that come from no row, with any other statement
// of the user's, and then the statement that runs it.
func (o *outline) fuzzParts() (added []piece[ast.Node], run ast.Stmt) {
	pieces, _ := o.statements(o.fuzz.Body)
	for _, p := range pieces {
		switch call := callIn(asStatement(p.node)); {
		case calleeIs(call, "Fuzz"):
			run = asStatement(p.node)
		case calleeIs(call, "Add") && p.comments() == "" && o.isSeedOfRow(call), helperName(asStatement(p.node)) != "":
		default:
			added = append(added, p)
		}
	}
	return added, run
}

// isSeedOfRow goes by the literals of a seed. One that is spelt otherwise than its row, as a time
// or a list is, cannot be told from a user's, and counts as a row's.
func (o *outline) isSeedOfRow(seed *ast.CallExpr) bool {
	if o.table == nil || len(seed.Args) != len(operands(o.table.call)) {
		return true
	}
	return slices.ContainsFunc(o.table.rows, func(cells map[string]ast.Expr) bool {
		for i, column := range o.table.argColumns() {
			cell, isPlain := cells[column].(*ast.BasicLit)
			if negative, ok := cells[column].(*ast.UnaryExpr); ok && negative.Op == token.SUB {
				cell, isPlain = negative.X.(*ast.BasicLit)
			}
			if isPlain {
				if given, ok := first(seed.Args[i], func(*ast.BasicLit) bool { return true }); !ok || given.Value != cell.Value {
					return false
				}
			}
		}
		return true
	})
}

// isTargetEdited reports whether the function that the fuzzer calls has a comment or a check of the user's.
func (o *outline) isTargetEdited(run ast.Stmt) bool {
	_, hasCheck := first(run, func(call *ast.CallExpr) bool {
		t, isMethod := call.Fun.(*ast.SelectorExpr)
		return isMethod && types.ExprString(t.X) == o.t && t.Sel.Name != "Skip" && !strings.Contains(o.file.text(call), "does not hold: ")
	})
	return hasCheck || len(o.file.commentsIn(run.Pos(), run.End())) > 0
}

func (o *outline) isFuzzEdited() bool {
	added, run := o.fuzzParts()
	return len(added) > 0 || run == nil || o.isTargetEdited(run) || len(o.file.commentsIn(o.fuzz.Pos(), o.fuzz.End())) > 0
}

// fuzzEdits adds the user's seeds to the new target, and keeps a function that the user edited.
func (m *merger) fuzzEdits() (edits []edit) {
	if !m.old.HasFuzz() || !m.old.isFuzzEdited() {
		return nil
	}
	added, run := m.old.fuzzParts()
	if !m.fresh.HasFuzz() || run == nil {
		m.Incomplete = true
		return nil
	}
	_, fresh := m.fresh.fuzzParts()
	for _, p := range added {
		text := m.old.file.text(p.node)
		if twin, ok := first(m.fresh.fuzz.Body, func(s *ast.ExprStmt) bool { return tokens(m.fresh.file.text(s)) == tokens(text) }); ok {
			edits = append(edits, replacing(twin, p.before+text+p.after))
		} else {
			edits = append(edits, edit{fresh.Pos(), fresh.Pos(), p.before + text + p.after + "\n"})
		}
	}
	pieces, rest := m.old.statements(m.old.fuzz.Body)
	p, text := pieces[slices.Index(m.old.fuzz.Body.List, run)], m.fresh.file.text(fresh)
	if m.old.isTargetEdited(run) {
		text = m.old.file.text(run)
	}
	return append(edits, replacing(fresh, p.before+text+p.after+strings.TrimSuffix("\n"+rest, "\n")))
}
