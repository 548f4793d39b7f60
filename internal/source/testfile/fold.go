package testfile

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Stories whose source differs only in values are folded into a table, whose loop has the story once. That goes by
// syntax and types alone, so it serves whatever a facility writes.

const (
	// minFolded is the number of stories that are worth a table, and minPairLines the length from which two are.
	minFolded, minPairLines = 3, 16
	// maxColumns bounds those of a table, since a wider one hides what its story is about.
	maxColumns = 7
)

// folder groups and writes the stories of one test.
type folder struct {
	Stories
	test  *Test
	scope *literal.Scope
	// t and row are the names of the *testing.T and of the row being run.
	t, row string
}

// body writes a story as it is among some peers.
func (f folder) body(scope *literal.Scope, row int, peers []int) (body string) {
	var sequences []*story.Checked
	for _, peer := range peers {
		sequences = append(sequences, f.Sequences[peer])
	}
	if scope.NeedsWideInt(func() { body = f.Sequences[row].Among(sequences).Body(scope, f.t, sequences) }) || f.test.Rows[row].Width == Wide {
		body = skipNarrow(scope, f.t, "") + body
	}
	return body
}

// source writes each story as a subtest, or as a row of a table that stands where its first story would.
func (f folder) source() string {
	var out strings.Builder
	names, isWritten := rowNames(f.test.Rows), map[int]bool{}
	for row, name := range names {
		if isWritten[row] {
			continue
		}
		alike := []int{row}
		for other := row + 1; other < len(names); other++ {
			if !isWritten[other] && f.Sequences[row].Resembles(f.Sequences[other].Sequence) {
				alike = append(alike, other)
			}
		}
		folded := f.largest(alike)
		if folded == nil {
			fmt.Fprintf(&out, "%[1]s.Run(%s, func(%[1]s *%[3]s) {\n%s\n})\n", f.t, literal.Quote(name), f.scope.Std("testing", "T"), f.body(f.scope, row, nil))
			continue
		}
		for _, member := range folded.rows {
			// The draft's names are those that the file's own scope gives.
			f.body(f.scope, member, folded.rows)
			isWritten[member] = true
		}
		out.WriteString(f.table(folded, names))
	}
	return out.String()
}

// largest folds the first of some stories with as many of the others as fit. It returns nil if those are too few.
func (f folder) largest(rows []int) (best *folding) {
	if len(rows) < 2 {
		return nil
	}
	if best = f.fold(rows); best == nil && len(rows) > 2 {
		members := rows[:1:1]
		for _, row := range rows[1:] {
			if more := f.fold(append(slices.Clip(members), row)); more != nil {
				best, members = more, more.rows
			}
		}
	}
	if best == nil || len(best.rows) < minFolded && strings.Count(best.file.text(best.story), "\n") <= minPairLines {
		return nil
	}
	return best
}

// folding is the first of some stories, with a column for each value in which they differ.
type folding struct {
	*checked
	file *File
	rows []int
	// story is the first one's block, and locals names all that it declares.
	story   *ast.BlockStmt
	locals  []string
	helpers []string
	columns []*storyColumn
}

// fold returns nil for stories that differ in more than values.
func (f folder) fold(rows []int) *folding {
	draft := f.scope.Draft()
	var blocks strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&blocks, "{\n%s\n}\n", f.body(draft, row, rows))
	}
	head := fmt.Sprintf("func _(%s *%s) {\n%s\n", f.t, draft.Std("testing", "T"), strings.Join(draft.Helpers(), "\n"))
	file, err := parse("", []byte("package "+f.test.Func.Pkg().Name()+"\n"+importDecl(draft.Imports())+head+blocks.String()+"}\n"))
	if err != nil || file.Garbled {
		return nil
	}
	g := &folding{file: file, rows: rows, checked: file.check(f.test.Func.Pkg())}
	var stories []ast.Node
	for _, statement := range file.syntax.Decls[len(file.syntax.Decls)-1].(*ast.FuncDecl).Body.List {
		if name := helperName(statement); name != "" {
			g.helpers = append(g.helpers, name)
		} else {
			stories = append(stories, statement)
		}
	}
	g.story = stories[0].(*ast.BlockStmt)
	g.locals = append(declaredIn(g.story), f.t)
	if refersTo(g.story, f.row) || !g.unify(stories, nil) || len(g.columns) == 0 || len(g.columns) > maxColumns {
		return nil
	}
	return g
}

// unify walks the same part of each story, and makes a column where they hold different values. The stack
// has the ancestors of the first.
func (g *folding) unify(nodes []ast.Node, stack []ast.Node) bool {
	every := func(has func(ast.Node) bool) bool {
		return !slices.ContainsFunc(nodes, func(node ast.Node) bool { return !has(node) })
	}
	if every(func(node ast.Node) bool { return g.file.text(node) == g.file.text(nodes[0]) }) {
		return true
	}
	isAlike := every(func(node ast.Node) bool { return g.file.frame(node) == g.file.frame(nodes[0]) })
	if holdsValue(nodes[0], stack) && every(g.isValue) && (!isAlike || !g.isWorthEntering(nodes)) {
		return g.addColumn(nodes, stack)
	} else if !isAlike {
		return false
	}
	parts, inner := make([][]ast.Node, len(children(nodes[0]))), append(slices.Clip(stack), nodes[0])
	for _, node := range nodes {
		for at, child := range children(node) {
			parts[at] = append(parts[at], child)
		}
	}
	return !slices.ContainsFunc(parts, func(part []ast.Node) bool { return !g.unify(part, inner) })
}

// holdsValue reports whether a variable could stand in a node's place.
func holdsValue(node ast.Node, stack []ast.Node) bool {
	if _, isExpr := node.(ast.Expr); !isExpr {
		return false
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.CallExpr:
		return node != parent.Fun && (!failing.MatchString(calleeName(parent)) || node != parent.Args[0])
	case *ast.KeyValueExpr:
		return node == parent.Value
	case *ast.AssignStmt:
		return node.Pos() > parent.TokPos
	case *ast.CompositeLit:
		return node != parent.Type
	case *ast.BinaryExpr, *ast.ReturnStmt, *ast.SendStmt:
		return true
	}
	return false
}

// valueMakers are the standard functions, or whole packages, whose calls give the same whenever they are made.
var valueMakers = []string{"time.Date", "time.FixedZone", "context.Background", "io.NopCloser", "bufio.NewReader", "bytes", "errors.New", "math", "math/big", "slices", "strings"}

// isValue reports whether an expression can be worked out before its story starts.
func (g *folding) isValue(node ast.Node) bool {
	if list, ok := node.(*ast.CompositeLit); ok && list.Type == nil {
		return false
	} else if _, ok := node.(*ast.KeyValueExpr); ok {
		return false
	}
	_, acts := first(node, func(call *ast.CallExpr) bool {
		name, owner := callee(call)
		if fun := g.Types[call.Fun]; fun.IsType() || fun.IsBuiltin() {
			return false
		} else if name == nil || owner == nil {
			return name == nil || !slices.Contains(g.helpers, name.Name)
		}
		path := g.file.imports[types.ExprString(owner)]
		return !slices.Contains(valueMakers, path) && !slices.Contains(valueMakers, path+"."+name.Name)
	})
	_, hasFunc := first(node, func(*ast.FuncLit) bool { return true })
	return !acts && !hasFunc && !refersTo(node, g.locals...)
}

// isWorthEntering reports whether values of one form read better by their parts: a struct with the same
// few fields that differ, or a text that a function wraps.
func (g *folding) isWorthEntering(nodes []ast.Node) bool {
	var all [][]ast.Expr
	for _, node := range nodes {
		if address, ok := node.(*ast.UnaryExpr); ok {
			node = address.X
		}
		switch node := node.(type) {
		case *ast.CallExpr:
			if _, owner := callee(node); owner == nil || len(node.Args) != 1 || textIn(node.Args[0]) == "" {
				return false
			}
			all = append(all, append([]ast.Expr{node.Fun}, node.Args...))
		case *ast.CompositeLit:
			if t := g.typeOf(node); t == nil || !isStruct(t) {
				return false
			}
			all = append(all, append([]ast.Expr{node.Type}, node.Elts...))
		default:
			return false
		}
	}
	differing := map[int]bool{}
	for _, parts := range all {
		if len(parts) != len(all[0]) || g.file.text(parts[0]) != g.file.text(all[0][0]) {
			return false
		}
		for at, part := range parts {
			if field, like := asKeyed(part), asKeyed(all[0][at]); field != nil && (like == nil || g.file.text(field.Key) != g.file.text(like.Key)) {
				return false
			} else if g.file.text(part) != g.file.text(all[0][at]) {
				differing[at] = true
			}
		}
	}
	return len(differing) <= 2
}

func isStruct(t types.Type) bool {
	_, is := t.Underlying().(*types.Struct)
	return is
}

// table writes a folding, given the names of all the test's stories.
func (f folder) table(g *folding, names []string) string {
	var fields, rows strings.Builder
	var edits []edit
	inputs := slices.DeleteFunc(slices.Clone(g.columns), func(c *storyColumn) bool { return c.check != nil })
	columns, taken := slices.Concat(inputs, slices.DeleteFunc(slices.Clone(g.columns), func(c *storyColumn) bool { return c.check == nil })), []string{"name"}
	for _, c := range columns {
		c.name = literal.Unused(c.name, func(name string) bool { return slices.Contains(taken, name) })
		taken = append(taken, c.name)
		fmt.Fprintln(&fields, c.name, f.scope.Type(c.typ))
		for _, use := range c.uses {
			edits = append(edits, replacing(use, f.row+"."+c.name))
		}
	}
	for at, row := range g.rows {
		cells := []string{"name: " + literal.Quote(names[row])}
		for _, c := range columns {
			cells = append(cells, c.name+": "+c.cells[at])
		}
		rows.WriteString(rowSource(cells, 1+len(inputs)) + ",\n")
	}
	return fmt.Sprintf("for _, %[1]s := range []struct {\nname %[2]s\n%[3]s}{\n%[4]s} {\n%[5]s.Run(%[1]s.name, func(%[5]s *%[6]s) %[7]s)\n}\n",
		f.row, f.scope.Builtin("string"), &fields, &rows, f.t, f.scope.Std("testing", "T"), g.file.with(g.story.Pos(), g.story.End(), edits...))
}
