package testfile

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// adaptTable gives the old test's columns the names that they have now, and the new test's
// results a statement of their own where the user's statements can see the old ones.
func (m *merger) adaptTable() {
	old, fresh := m.old.table, m.fresh.table
	names, now := map[string]string{}, fresh.argColumns()
	for i, column := range old.argColumns() {
		if i < len(now) && column != "" && now[i] != "" && column != now[i] {
			names[column] = now[i]
		}
	}
	var edits []edit
	rename := func(ident *ast.Ident) {
		if name := names[ident.Name]; name != "" {
			edits = append(edits, replacing(ident, name))
		}
	}
	for _, field := range old.fields.List {
		for _, name := range field.Names {
			rename(name)
		}
	}
	for _, row := range old.table.Elts {
		if row, ok := row.(*ast.CompositeLit); ok {
			for _, cell := range row.Elts {
				if cell, ok := cell.(*ast.KeyValueExpr); ok {
					key, _ := first(cell.Key, func(*ast.Ident) bool { return true })
					rename(cmp.Or(key, &ast.Ident{}))
				}
			}
		}
	}
	for node := range ast.Preorder(old.loop) {
		if selector, ok := node.(*ast.SelectorExpr); ok && old.column(selector) != "" {
			rename(selector.Sel)
		}
	}
	if next := m.old.revised(edits...); next != nil && next.outline().table != nil {
		m.old = next.outline()
	}
	if check := asCheck(fresh.caller); check != nil && asCheck(old.caller) == nil && m.old.hasAdded(m.old.table.body) {
		m.fresh = m.fresh.revised(edit{check.Pos(), check.Cond.Pos(), m.fresh.file.text(check.Init) + "\nif "}).outline()
	}
}

// tableEdits merges the columns and the rows.
func (m *merger) tableEdits() []edit {
	old, fresh := m.old.table, m.fresh.table
	pieces, rest := piecesOf(m.old.file, old.fields.List, old.fields.Opening+1, old.fields.Closing)
	var fields strings.Builder
	for _, field := range fresh.fields.List {
		var p piece[*ast.Field]
		if at := slices.IndexFunc(pieces, func(p piece[*ast.Field]) bool { return columnOf(p.node) == columnOf(field) }); at >= 0 {
			p = pieces[at]
		}
		fields.WriteString(p.before + m.fresh.file.text(field) + p.after + "\n")
	}
	for _, p := range pieces {
		if column := columnOf(p.node); fresh.columns[column] == nil && m.keepsColumn(column) {
			fields.WriteString(p.before + m.old.file.text(p.node) + p.after + "\n")
		} else if fresh.columns[column] == nil {
			fields.WriteString(p.comments())
		}
	}
	oldRows, afterRows := m.old.rowPieces()
	freshRows, _ := m.fresh.rowPieces()
	return []edit{
		replacing(fresh.fields, "{\n"+fields.String()+rest+"}"),
		{fresh.table.Lbrace, fresh.table.End(), "{\n" + m.list(oldRows, freshRows, ",") + afterRows + "}"},
	}
}

func columnOf(field *ast.Field) string {
	if len(field.Names) == 0 {
		return types.ExprString(field.Type)
	}
	return field.Names[0].Name
}

// keepsColumn reports whether a column that the new test lacks is the user's.
func (m *merger) keepsColumn(column string) bool { return !m.old.isOwnColumn(column) }

// verbatimRow returns a row or story as the user has it, but for the cells of columns that have changed.
func (m *merger) verbatimRow(row int) string {
	text, old, fresh := m.old.file.text(m.old.rows[row]), m.old.table, m.fresh.table
	if m.renamed[row] {
		return m.old.file.with(m.old.rows[row].Pos(), m.old.rows[row].End(), replacing(title(m.old.rows[row]), m.fresh.file.text(title(m.fresh.rows[m.New[row]]))))
	} else if old == nil || old.rows[row] == nil {
		return text
	}
	var twin map[string]ast.Expr
	if place, ok := m.New[row]; ok {
		twin = fresh.rows[place]
	}
	cells, isChanged := []string{}, false
	for _, column := range slices.Concat(fresh.order, slices.DeleteFunc(slices.Clone(old.order), func(c string) bool { return fresh.columns[c] != nil })) {
		cell, isNew := old.rows[row][column], old.columns[column] == nil
		isRetyped := !isNew && fresh.columns[column] != nil && tokens(m.old.file.text(old.columns[column])) != tokens(m.fresh.file.text(fresh.columns[column]))
		// A row that leaves out these columns asks nothing of them.
		isOptional := strings.HasPrefix(column, "wantIs") || strings.HasPrefix(column, "wantAs") || strings.HasPrefix(column, "wantTextNot")
		switch {
		case twin != nil && (isRetyped || isNew && (!isOptional || isChanged)):
			if isChanged = isChanged || cell != nil || twin[column] != nil; twin[column] != nil {
				cells = append(cells, column+": "+m.fresh.file.text(twin[column]))
			}
		case cell == nil:
		case fresh.columns[column] == nil && !m.keepsColumn(column):
			isChanged, m.Incomplete = true, m.Incomplete || !slices.Contains(m.old.spare, column)
		default:
			cells = append(cells, column+": "+m.old.file.text(cell))
		}
	}
	literal := m.old.rows[row].(*ast.CompositeLit)
	isKeyed := len(literal.Elts) == 0 || asKeyed(literal.Elts[0]) != nil
	if !isChanged && (isKeyed || slices.Equal(old.order, fresh.order)) {
		return text
	}
	return lines(m.old.file.commentsIn(literal.Pos(), literal.End())) + "{" + strings.Join(cells, ", ") + "}"
}

func asKeyed(expr ast.Expr) *ast.KeyValueExpr {
	pair, _ := expr.(*ast.KeyValueExpr)
	return pair
}
