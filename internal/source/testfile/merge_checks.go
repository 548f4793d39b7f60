package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// compareChecks finds a check that only the new test has, and the stories that are to stay as
// they are: those that have more than they would be given now, or only say it in other words.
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
		switch {
		case m.Lacking[row]:
			m.Unchecked, m.Incomplete = fmt.Sprintf("a result in %q", m.old.nameOf(row)), m.Incomplete || m.isWeakened(row)
		case m.Outdated[row], m.isAlike(row) && (m.wasFolded[row] || m.tables[m.New[row]] == nil):
		case m.old.hasAdded(m.old.rows[row]):
			m.Verbatim[row] = true
		case m.isSetUpAlike(row) && (!m.Refitted && !m.joinsNewStory(row) || m.old.countSteps(row) > m.fresh.countSteps(m.New[row])):
			m.Verbatim[row], m.renamed[row] = true, !m.Verbatim[row]
		}
	}
}

// title returns the name of a story, as it is written.
func title(story ast.Node) ast.Expr { return callIn(asStatement(story)).Args[0] }

// isAlike reports whether a story would be written just as it is.
func (m *merger) isAlike(story int) bool {
	old, fresh := m.old.blocks[m.old.rows[story]], m.fresh.blocks[m.fresh.rows[m.New[story]]]
	return old != nil && tokens(m.old.file.text(old)) == tokens(m.fresh.file.text(fresh))
}

// isSetUpAlike reports whether a story is guarded and supplied with all that it would be now.
func (m *merger) isSetUpAlike(story int) bool {
	marks := []string{"IntSize", needs.Setup}
	for _, f := range facilities.All {
		marks = append(marks, f.SetUp.Wrapper.Ident, f.Shared.Ident)
	}
	return !slices.ContainsFunc(marks, func(name string) bool {
		return mentions(m.fresh.rows[m.New[story]], name) && !mentions(m.old.rows[story], name)
	})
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

// countSteps counts a story's statements. One that a user adds can look just like fencepost's.
func (o *outline) countSteps(story int) (count int) {
	for node := range ast.Preorder(o.rows[story]) {
		if block, ok := node.(*ast.BlockStmt); ok && slices.Contains(slices.Collect(maps.Values(o.blocks)), block) {
			count += len(block.List)
		}
	}
	return count
}
