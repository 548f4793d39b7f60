package testfile

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Stories are merged unfolded. Each then goes back into a table that gives just that story: the old one, with
// all that the user has added to it, or the new one. Any other stays a subtest.

// mould is a table that merged stories may go into.
type mould struct {
	*storyTable
	// added holds the user's statements, which a story that is new need not have.
	added map[ast.Node]bool
	isOld bool
}

// casting is a story as a row of some mould.
type casting struct {
	piece[ast.Node]
	cells map[string]string
}

func mouldsOf(s *Stored, isOld bool) (moulds []mould) {
	for _, tb := range s.storyTables() {
		moulds = append(moulds, mould{tb, s.outlineAsWritten().added, isOld})
	}
	return moulds
}

// refolded returns a merged test with its stories in tables, given the old and the new test as they are written.
func refolded(merged, old, fresh *Stored) *Stored {
	moulds, o := slices.Concat(mouldsOf(old, true), mouldsOf(fresh, false)), merged.outline()
	pieces, _ := o.rowPieces()
	loose := slices.DeleteFunc(slices.Clone(pieces), func(p piece[ast.Node]) bool {
		return !slices.Contains(o.rows, p.node) || old.hasSubtest(o.file.text(p.node))
	})
	var edits []edit
	for len(moulds) > 0 {
		best, most := 0, []casting(nil)
		for at, m := range moulds {
			if castings := m.castings(o, loose); len(castings) > len(most) && (m.isOld || len(castings) > 1) {
				best, most = at, castings
			}
		}
		for at, c := range most {
			var e edit
			if e.from, e.to = o.file.extent(c.piece); at == 0 {
				e.text = moulds[best].source(most) + "\n"
			}
			edits, loose = append(edits, e), slices.DeleteFunc(loose, func(p piece[ast.Node]) bool { return p.node == c.node })
		}
		moulds = slices.Delete(moulds, best, best+1)
	}
	if len(edits) == 0 {
		return merged
	}
	return merged.revised(edits...)
}

// hasSubtest reports whether the test has a story outside any table, under whatever name.
func (s *Stored) hasSubtest(story string) bool {
	_, body, _ := strings.Cut(story, ".T) {")
	return slices.ContainsFunc(s.decl.Body.List, func(statement ast.Stmt) bool {
		_, own, _ := strings.Cut(s.file.text(statement), ".T) {")
		_, block := subtest(statement)
		return block != nil && tokens(own) == tokens(body)
	})
}

// castings returns those of some stories that the mould can give.
func (m mould) castings(o *outline, stories []piece[ast.Node]) (all []casting) {
	before, after := m.around()
	for _, p := range stories {
		name, body := subtest(p.node.(ast.Stmt))
		remarks := lines(m.file.commentsIn(m.loop.Pos(), m.loop.End()))
		if slices.ContainsFunc(o.file.commentsIn(body.Pos(), body.End()), func(c *ast.Comment) bool { return !strings.Contains(remarks, c.Text) }) {
			continue
		}
		for _, isBare := range []bool{false, true} {
			x := matcher{mould: m, story: o.file, locals: append(declaredIn(body), o.t), isBare: isBare, cells: map[string]string{}}
			if x.all(nodesOf(slices.Concat(before, m.body.List, after)), nodesOf(body.List)) {
				x.cells["name"] = name
				all = append(all, casting{p, x.cells})
				break
			}
		}
	}
	return all
}

func nodesOf(statements []ast.Stmt) (nodes []ast.Node) {
	for _, statement := range statements {
		nodes = append(nodes, statement)
	}
	return nodes
}

// matcher finds the cells with which a mould gives one story.
type matcher struct {
	mould
	story  *File
	locals []string
	// isBare passes over the user's statements in the mould.
	isBare bool
	cells  map[string]string
}

func (x matcher) all(patterns, nodes []ast.Node) bool {
	return slices.EqualFunc(slices.DeleteFunc(patterns, func(pattern ast.Node) bool { return x.isBare && x.added[pattern] }), nodes, x.one)
}

func (x matcher) one(pattern, node ast.Node) bool {
	place, _ := pattern.(ast.Expr)
	if value, ok := node.(ast.Expr); ok && x.columns[x.column(place)] != nil {
		text, known := x.story.text(ast.Unparen(value)), x.cells[x.column(place)]
		x.cells[x.column(place)] = text
		return !refersTo(value, x.locals...) && (known == "" || tokens(known) == tokens(text))
	}
	if check, like := asCheck(pattern), asCheck(node); x.isOld && check != nil && like != nil && message(check, storyMessage) != nil && message(like, storyMessage) != nil {
		// The old message stays, whatever its words.
		return x.all(slices.DeleteFunc(children(check), is[*ast.BlockStmt]), slices.DeleteFunc(children(like), is[*ast.BlockStmt]))
	}
	return (is[*ast.BlockStmt](pattern) && is[*ast.BlockStmt](node) || x.file.frame(pattern) == x.story.frame(node)) && x.all(children(pattern), children(node))
}

// source writes the mould with some rows.
func (m mould) source(rows []casting) string {
	pieces, rest := m.rowPieces()
	lead, text := "", ""
	for at, c := range rows {
		c = m.withUnreadCells(c)
		row, own := m.rowSource(c, pieces)
		before := c.before
		for _, comment := range m.file.commentsIn(m.table.Lbrace, m.table.Rbrace) {
			if strings.Contains(row, comment.Text) {
				before = strings.Replace(before, comment.Text+"\n", "", 1)
			}
		}
		if at == 0 {
			// What comes before the first row's own comments was before the loop.
			line, _, _ := strings.Cut(strings.TrimSpace(own), "\n")
			if cut := strings.Index(before, line); line != "" && cut >= 0 {
				lead, before = before[:cut], before[cut:]
			} else {
				lead, before = before, ""
			}
		}
		text += before + row + "," + c.after + "\n"
	}
	return lead + m.file.between(m.loop.Pos(), m.table.Lbrace+1) + "\n" + text + rest + m.file.between(m.table.Rbrace, m.loop.End())
}

// withUnreadCells gives a row back the cells that unfolding made comments of.
func (m mould) withUnreadCells(c casting) casting {
	for _, column := range m.unread() {
		for row := range m.rows {
			if cell := m.cell(row, column); strings.Contains(c.before, cellComment(column, cell)) {
				c.cells[column] = cell
			}
		}
	}
	for _, column := range m.order {
		c.before = strings.Replace(c.before, cellComment(column, c.cells[column]), "", 1)
	}
	return c
}

// rowSource writes a row, as the mould has it if that is still right, and returns the comments that it has before it there.
func (m mould) rowSource(c casting, pieces []piece[ast.Expr]) (text, before string) {
	for row, p := range pieces {
		differs := func(column string) bool {
			if column == "name" {
				return textIn(m.rows[row][column]) != c.cells[column]
			}
			return tokens(strings.Trim(m.cell(row, column), "()")) != tokens(strings.Trim(c.cells[column], "()"))
		}
		if !slices.ContainsFunc(slices.Collect(maps.Keys(c.cells)), differs) {
			return m.file.text(p.node), p.before
		} else if !differs("name") {
			before = p.before
		}
	}
	cells, given := []string{"name: " + literal.Quote(c.cells["name"])}, 1
	for _, column := range m.order {
		if column != "name" && c.cells[column] != "" {
			if cells = append(cells, column+": "+c.cells[column]); !strings.HasPrefix(column, "want") {
				given = len(cells)
			}
		}
	}
	return rowSource(cells, given), before
}

// extent returns where a piece begins and ends, with its comments and its line end.
func (f *File) extent(p piece[ast.Node]) (from, to token.Pos) {
	head := strings.TrimRight(f.between(f.syntax.FileStart, p.node.Pos()), " \t")
	line, _, _ := strings.Cut(f.between(p.node.End(), f.syntax.FileEnd), "\n")
	return f.syntax.FileStart + token.Pos(len(head)-len(p.before)), p.node.End() + token.Pos(len(line)+1)
}

// keepsComments reports whether a test has each comment that an older one has.
func (s *Stored) keepsComments(old *Stored) bool {
	text := s.file.text(s.decl)
	return !slices.ContainsFunc(old.file.commentsIn(old.decl.Body.Pos(), old.decl.End()), func(c *ast.Comment) bool { return !strings.Contains(text, c.Text) })
}

// followTables notes which stories are in tables. Folding has changed the order of the new ones.
func (m *merger) followTables(test *Test, old, fresh *Stored) {
	if m.fresh.table != nil {
		return
	}
	names, places := rowNames(test.Rows), map[int]int{}
	m.tables, m.wasFolded = map[int]*storyTable{}, map[int]bool{}
	oldTables, tables := old.storyTables(), fresh.storyTables()
	for at := range m.fresh.rows {
		places[slices.Index(names, m.fresh.nameOf(at))], m.tables[at] = at, tableWith(tables, m.fresh.nameOf(at))
	}
	m.New = maps.Clone(m.New)
	for row, place := range m.New {
		m.New[row], m.wasFolded[row] = places[place], tableWith(oldTables, m.old.nameOf(row)) != nil
	}
}

// tableWith returns the table that has a row of some name, or nil.
func tableWith(tables []*storyTable, name string) *storyTable {
	for _, tb := range tables {
		if slices.ContainsFunc(tb.rows, func(cells map[string]ast.Expr) bool { return textIn(cells["name"]) == name }) {
			return tb
		}
	}
	return nil
}

// joinsNewStory reports whether an old story is now in a table with one that is new or outdated. It may
// then as well be written anew, so that the table stays whole.
func (m *merger) joinsNewStory(row int) bool {
	tb := m.tables[m.New[row]]
	if tb == nil || m.old.isEdited(m.old.rows[row]) {
		return false
	}
	old := 0
	for other, place := range m.New {
		if m.tables[place] == tb && !m.Outdated[other] {
			old++
		}
	}
	return old < len(tb.rows)
}
