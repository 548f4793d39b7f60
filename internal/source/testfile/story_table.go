package testfile

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A table of stories is read by unfolding it: each row becomes the subtest that it stands for. All that
// reads or merges stories then sees only those.

// storyTable is a loop that runs one story for each of its rows.
type storyTable struct {
	layout
	file *File
	// run is the statement of the loop that starts the subtest.
	run ast.Stmt
}

// storyTableOf returns nil for any other statement, and for a loop with no row of fencepost's.
func (f *File) storyTableOf(statement ast.Stmt) *storyTable {
	loop, ok := statement.(*ast.RangeStmt)
	if !ok || loop.Value == nil || !is[*ast.CompositeLit](loop.X) {
		return nil
	}
	tb := &storyTable{file: f, layout: layout{loop: loop, row: types.ExprString(loop.Value)}}
	tb.readTable("", loop.X.(*ast.CompositeLit))
	for _, inner := range loop.Body.List {
		if run := callIn(inner); tb.run == nil && calleeIs(run, "Run") && len(run.Args) == 2 && tb.column(run.Args[0]) == "name" && is[*ast.FuncLit](run.Args[1]) {
			tb.run, tb.body = inner, run.Args[1].(*ast.FuncLit).Body
		}
	}
	if tb.run == nil || slices.ContainsFunc(tb.rows, func(cells map[string]ast.Expr) bool { return cells == nil }) ||
		!slices.ContainsFunc(tb.rows, func(cells map[string]ast.Expr) bool { return rowName.MatchString(textIn(cells["name"])) }) {
		return nil
	}
	return tb
}

// storyTables returns those of a test that is made of stories.
func (s *Stored) storyTables() (tables []*storyTable) {
	for _, statement := range s.decl.Body.List {
		if tb := s.file.storyTableOf(statement); tb != nil {
			tables = append(tables, tb)
		}
	}
	if len(tables) == 0 {
		return nil
	} else if _, err := layoutOf(s); err == nil {
		return nil
	}
	return tables
}

// countCellUses counts the places in which the test's tables of stories read a column.
func (s *Stored) countCellUses() (count int) {
	for _, tb := range s.storyTables() {
		for node := range ast.Preorder(tb.body) {
			if expr, ok := node.(ast.Expr); ok && tb.column(expr) != "" {
				count++
			}
		}
	}
	return count
}

// around returns what the user has put in the loop before the subtest, and after it.
func (tb *storyTable) around() (before, after []ast.Stmt) {
	all := slices.DeleteFunc(slices.Clone(tb.loop.Body.List), func(s ast.Stmt) bool { return tb.file.text(s) == tb.row+" := "+tb.row })
	at := slices.Index(all, tb.run)
	return all[:at], all[at+1:]
}

func (tb *storyTable) rowPieces() (_ []piece[ast.Expr], rest string) {
	return piecesOf(tb.file, tb.table.Elts, tb.table.Lbrace+1, tb.table.Rbrace)
}

// cell writes a row's value for a column.
func (tb *storyTable) cell(row int, column string) string {
	if cell := tb.rows[row][column]; cell != nil {
		return tb.file.text(cell)
	}
	typ := tb.file.text(tb.columns[column])
	zeros := map[string]string{"string": `""`, "bool": "false", "int": "0", "error": "nil"}
	return cmp.Or(zeros[typ], "*new("+typ+")")
}

// unread returns the columns that the loop does not read, and that are therefore the user's.
func (tb *storyTable) unread() []string {
	return slices.DeleteFunc(slices.Clone(tb.order), func(column string) bool {
		_, isRead := first(tb.loop.Body, func(expr ast.Expr) bool { return tb.column(expr) == column })
		return isRead
	})
}

// unreadCells writes a row's cells in those columns as comments, since its story has no other place for them.
func (tb *storyTable) unreadCells(row int) (comments string) {
	for _, column := range tb.unread() {
		if tb.rows[row][column] != nil {
			comments += cellComment(column, tb.cell(row, column))
		}
	}
	return comments
}

func cellComment(column, cell string) string {
	return "// " + column + ": " + strings.ReplaceAll(cell, "\n", " ") + "\n"
}

// story writes the subtest that a row stands for.
func (tb *storyTable) story(row int) string {
	var edits []edit
	ast.PreorderStack(tb.loop.Body, nil, func(node ast.Node, stack []ast.Node) bool {
		if expr, ok := node.(ast.Expr); ok && tb.columns[tb.column(expr)] != nil {
			text := tb.cell(row, tb.column(expr))
			if needsParentheses(tb.rows[row][tb.column(expr)], stack) {
				text = "(" + text + ")"
			}
			edits = append(edits, replacing(node, text))
		}
		return true
	})
	with := func(statements []ast.Stmt) (text string) {
		for _, statement := range statements {
			text += "\n" + tb.file.with(statement.Pos(), statement.End(), edits...)
		}
		return text
	}
	before, after := tb.around()
	return tb.file.with(tb.run.Pos(), tb.body.Lbrace+1, edits...) + with(before) +
		strings.TrimRight(tb.file.with(tb.body.Lbrace+1, tb.body.Rbrace, edits...), " \t\n") + with(after) + "\n})"
}

// needsParentheses reports whether a cell would be parsed otherwise in the place of its column.
func needsParentheses(cell ast.Expr, stack []ast.Node) bool {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.BinaryExpr:
		if inner, ok := cell.(*ast.BinaryExpr); ok && inner.Op.Precedence() <= parent.Op.Precedence() {
			return true
		}
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.SliceExpr, *ast.StarExpr, *ast.UnaryExpr:
		if cell == nil || is[*ast.BinaryExpr](cell) || is[*ast.UnaryExpr](cell) {
			return true
		}
	}
	if address, ok := cell.(*ast.UnaryExpr); ok {
		cell = address.X
	}
	// In the head of a statement, the brace after a type's name would begin the block.
	if literal, ok := cell.(*ast.CompositeLit); ok && !is[*ast.ArrayType](literal.Type) && !is[*ast.MapType](literal.Type) {
		for _, outer := range slices.Backward(stack) {
			switch outer.(type) {
			case *ast.CallExpr, *ast.CompositeLit, *ast.ParenExpr, *ast.BlockStmt:
				return false
			case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt:
				return true
			}
		}
	}
	return false
}

// unfolded returns the test with a subtest for each row of its tables of stories. The comments on a row go with
// it, and those on a table's columns and after its last row come first, if they are asked for.
func (s *Stored) unfolded(withRemarks bool) *Stored {
	var edits []edit
	for _, tb := range s.storyTables() {
		var stories strings.Builder
		if withRemarks {
			stories.WriteString(lines(tb.remarks()))
		}
		pieces, _ := tb.rowPieces()
		for row, p := range pieces {
			stories.WriteString(p.before + lines(s.file.commentsIn(p.node.Pos(), p.node.End())) + tb.unreadCells(row) + tb.story(row) + p.after + "\n")
		}
		edits = append(edits, replacing(tb.loop, strings.TrimSuffix(stories.String(), "\n")))
	}
	if len(edits) == 0 {
		return s
	}
	return cmp.Or(s.revised(edits...), s)
}

// remarks returns the comments in a table that belong neither to a row nor to the story.
func (tb *storyTable) remarks() []*ast.Comment {
	last := tb.table.Elts[len(tb.table.Elts)-1]
	return slices.DeleteFunc(tb.file.commentsIn(tb.loop.Pos(), tb.loop.End()), func(c *ast.Comment) bool {
		endsLastRow := c.Pos() > last.End() && !strings.Contains(tb.file.between(last.End(), c.Pos()), "\n")
		return tb.table.Lbrace < c.Pos() && c.Pos() < last.End() || endsLastRow || tb.body.Lbrace < c.Pos() && c.Pos() < tb.body.Rbrace
	})
}

// is reports whether a node is of a type.
func is[N ast.Node](node ast.Node) bool {
	_, ok := node.(N)
	return ok
}

// children returns the nodes just below one, in order.
func children(node ast.Node) (list []ast.Node) {
	ast.Inspect(node, func(inner ast.Node) bool {
		if inner != node && inner != nil && !is[*ast.CommentGroup](inner) {
			list = append(list, inner)
		}
		return inner == node
	})
	return list
}

// frame returns what two nodes share if they differ only in their children.
func (f *File) frame(node ast.Node) string {
	var edits []edit
	for _, child := range children(node) {
		edits = append(edits, replacing(child, " _ "))
	}
	return tokens(f.with(node.Pos(), node.End(), edits...))
}

// declaredIn returns the names of the variables and parameters in a story.
func declaredIn(story ast.Node) (names []string) {
	for node := range ast.Preorder(story) {
		var idents []*ast.Ident
		switch node := node.(type) {
		case *ast.ValueSpec:
			idents = node.Names
		case *ast.Field:
			idents = node.Names
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				if ident, ok := target.(*ast.Ident); ok && node.Tok == token.DEFINE {
					idents = append(idents, ident)
				}
			}
		}
		for _, ident := range idents {
			names = append(names, ident.Name)
		}
	}
	return names
}
