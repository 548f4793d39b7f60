package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// compareChecks finds a check that only the new test has, and the stories that have more
// checks than they would be given now.
func (m *merger) compareChecks() {
	if l := m.old.table; l != nil {
		for _, check := range m.fresh.table.checks {
			column := m.fresh.table.columnIn(check.Cond, m.fresh.table.argColumns())
			isMade := slices.ContainsFunc(l.checks, func(c *ast.IfStmt) bool {
				return l.columnIn(c.Cond, l.argColumns()) == column && slices.ContainsFunc(c.Body.List, isFailure)
			})
			if !isMade && l.columns[column] != nil {
				m.Unchecked = column
			} else if isErr := types.ExprString(check.Cond) == "err != nil"; isErr && !slices.ContainsFunc(l.checks, func(c *ast.IfStmt) bool { return mentions(c.Cond, "err") }) {
				m.Unchecked = "the error"
			}
		}
		return
	}
	for _, row := range slices.Sorted(maps.Keys(m.New)) {
		switch had, has := m.old.countChecks(row), m.fresh.countChecks(m.New[row]); {
		case m.Outdated[row]:
		case m.isWeakened(row):
			m.Unchecked, m.Incomplete = fmt.Sprintf("a result in %q", m.old.nameOf(row)), true
		case had < has:
			m.Unchecked = fmt.Sprintf("a result in %q", m.old.nameOf(row))
		case had > has || m.old.hasAdded(m.old.rows[row]) || m.old.countSteps(row) > m.fresh.countSteps(m.New[row]):
			m.Verbatim[row] = true
		}
	}
}

// isWeakened reports whether a story has a check that says what the new one does of the same
// call, but on a condition that leaves out some of its results, or has more to it.
func (m *merger) isWeakened(story int) bool {
	_, found := first(m.old.rows[story], func(old *ast.IfStmt) bool {
		_, found := first(m.fresh.rows[m.New[story]], func(fresh *ast.IfStmt) bool {
			if old.Init == nil || fresh.Init == nil || message(old, storyMessage) == nil ||
				tokens(m.old.file.text(old.Init)+m.old.file.text(old.Body)) != tokens(m.fresh.file.text(fresh.Init)+m.fresh.file.text(fresh.Body)) {
				return false
			}
			_, ignores := first(fresh.Cond, func(name *ast.Ident) bool { return resultName.MatchString(name.Name) && !mentions(old.Cond, name.Name) })
			return ignores || len(conjuncts(old.Cond)) > len(conjuncts(fresh.Cond))
		})
		return found
	})
	return found
}

func (o *outline) countChecks(story int) (count int) {
	for node := range ast.Preorder(o.rows[story]) {
		if check, ok := node.(*ast.IfStmt); ok && slices.ContainsFunc(check.Body.List, isFailure) && !o.isInDeadCode(check, story) {
			count++
		}
	}
	return count
}

// countSteps counts a story's statements. One that a user adds can look just like fencepost's.
func (o *outline) countSteps(story int) (count int) {
	for node := range ast.Preorder(o.rows[story]) {
		if block, ok := node.(*ast.BlockStmt); ok && slices.Contains(slices.Collect(maps.Values(o.blocks)), block) {
			count += len(block.List)
		}
	}
	return count
}

// isInDeadCode reports whether a check was moved inside another statement, which may not run it.
func (o *outline) isInDeadCode(check *ast.IfStmt, story int) bool {
	_, found := first(o.rows[story], func(outer ast.Stmt) bool {
		return o.added[outer] && outer != check && outer.Pos() <= check.Pos() && check.End() <= outer.End() && message(check, storyMessage) != nil
	})
	return found
}
