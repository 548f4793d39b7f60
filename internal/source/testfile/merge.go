package testfile

import (
	"fmt"
	"go/ast"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// marks matches the places that are kept for local functions.
var marks = regexp.MustCompile("\x00[^\x00]*\x00")

// Lineage says what became of the rows or stories of a stored test, by their places.
type Lineage struct {
	// New gives the place in the new test of each that is in it.
	New map[int]int
	// Verbatim holds those, besides the user's, that are to stay as they are.
	Verbatim map[int]bool
	// Outdated holds the stories whose checks must be written anew, as when one fails.
	Outdated map[int]bool
	// Lacking holds those that are without a check which every story has.
	Lacking map[int]bool
	// Refitted says that the test is not as it is on disk, so that its stories may as well be written anew.
	Refitted bool
	// Suffices says that it still passes, and catches all that the new one would.
	Suffices bool
}

// Merged is a new test with the user's part of the old one.
type Merged struct {
	// Test is nil if there was nothing to add.
	Test *Stored
	// Incomplete says that something of the user's found no place in it.
	Incomplete bool
	// Unchecked names what the new test checks of the same call, and the old one does not.
	Unchecked string
	// Replaced names a local function of fencepost's that the user has edited, and that is written anew.
	Replaced string
	// Reworded names one, or a message, that is written anew, and that may have been edited in a way that fencepost could have written.
	Reworded string
}

// merger writes one merged test. It goes through the old and new statements side by side,
// as a diff does. The user's stay, after what they followed, and fencepost's are replaced.
type merger struct {
	old, fresh *outline
	Lineage
	Merged
	// renamed holds the stories that stay as they are but for their names.
	renamed map[int]bool
	// tables gives the table that each new story is in, if any, and wasFolded marks the old ones that are in one.
	tables    map[int]*storyTable
	wasFolded map[int]bool
}

// Merge puts what a user added to a stored test into the one test of a spec.
func Merge(spec Spec, old *Stored, lineage Lineage) (Merged, error) {
	content, err := Render(spec)
	if err != nil {
		return Merged{}, err
	}
	file, err := parse(PathFor(spec.Source.Path), content)
	if err != nil {
		return Merged{}, err
	}
	fresh := &file.Tests[0]
	m := &merger{old: old.outline(), fresh: fresh.outline(), Lineage: lineage, renamed: map[int]bool{}}
	m.followTables(spec.Tests[0].(*Test), old, fresh)
	if m.Verbatim = maps.Clone(m.Verbatim); m.old.table == nil && len(m.old.rows) == 0 || (m.old.table == nil) != (m.fresh.table == nil) {
		return Merged{Incomplete: old.Edited()}, nil
	}
	m.compareHelpers()
	if m.compareChecks(); m.Replaced == "" && m.otherComparer(m.fresh) != "" {
		if m.comparersCanStay(spec) {
			return Merged{Test: old}, nil
		}
		m.Reworded = m.otherComparer(m.ofOldRows(spec, lineage))
	}
	reworded := old.rewordings(fresh)
	if !old.Edited() && len(m.Verbatim)+len(reworded) == 0 {
		return m.Merged, nil
	}
	if m.old.table != nil {
		m.adaptTable()
	}
	test := m.fresh.decl
	edits := append(m.fuzzEdits(), replacing(test.Body, m.block(m.old.decl.Body, test.Body)), edit{test.Pos(), test.Pos(), old.remarks()})
	if m.Test = m.fresh.revised(append(edits, m.borrowed()...)...); m.Test != nil && m.old.table == nil {
		m.Test = refolded(m.Test, old, fresh)
	}
	m.Incomplete = m.Incomplete || m.Test == nil || len(old.storyTables()) > 0 && !m.Test.keepsComments(old)
	if m.Reworded == "" && len(reworded) > 0 && (m.Test == nil || !m.Test.hasWordings(reworded)) {
		m.Reworded = "message"
	}
	return m.Merged, nil
}

// key is what two statements share if the one is to replace the other.
func (o *outline) key(node ast.Node) string {
	if name := helperName(asStatement(node)); name != "" {
		return fmt.Sprintf("%T %s", node, name)
	}
	check, isIf := node.(*ast.IfStmt)
	switch l := o.table; {
	case o.blocks[node] != nil:
		return "block"
	case l != nil && node.Pos() < l.table.Pos() && l.table.End() <= node.End():
		return "table"
	case l != nil && slices.Contains(l.checks, check) && slices.ContainsFunc(check.Body.List, isFailure):
		return "if " + tokens(o.file.text(check.Cond))
	case l != nil && node == l.caller && !isIf:
		return "call"
	case l == nil && isIf && check.Init != nil && !o.added[node]:
		return "if " + tokens(o.file.text(callOrSelf(check.Init)))
	}
	return tokens(o.file.text(node))
}

func asStatement(node ast.Node) ast.Stmt {
	statement, _ := node.(ast.Stmt)
	return statement
}

func callOrSelf(statement ast.Stmt) ast.Node {
	if assign, ok := statement.(*ast.AssignStmt); ok {
		return assign.Rhs[0]
	}
	return statement
}

func (m *merger) block(old, fresh *ast.BlockStmt) string {
	pieces, rest := m.old.statements(old)
	nodes, _ := m.fresh.statements(fresh)
	return "{\n" + m.list(pieces, nodes, "") + rest + "}"
}

// isVerbatim reports whether a row or story stays as it is, and where it is.
func (m *merger) isVerbatim(row int) bool { return m.Verbatim[row] || m.old.added[m.old.rows[row]] }

// partners returns the place in the new list of each old element, or -1.
func (m *merger) partners(old, fresh []piece[ast.Node]) []int {
	partners := make([]int, len(old))
	for i, p := range old {
		row := slices.Index(m.old.rows, p.node)
		place, isKept := m.New[row]
		partners[i] = -1
		for at, other := range fresh {
			if slices.Contains(partners[:i], at) || partners[i] >= 0 {
				continue
			}
			if row >= 0 && isKept && m.fresh.rows[place] == other.node || row < 0 && !slices.Contains(m.fresh.rows, other.node) && m.old.key(p.node) == m.fresh.key(other.node) {
				partners[i] = at
			}
		}
	}
	return partners
}

// list merges two lists, and ends each element with a separator.
func (m *merger) list(old, fresh []piece[ast.Node], separator string) string {
	partners := m.partners(old, fresh)
	// Each new element has an even slot for what comes before it, and then its own.
	slots := make([]string, 2*len(fresh)+1)
	for at, p := range fresh {
		slots[2*at+1] = m.fresh.file.text(p.node) + separator + "\n"
	}
	next, helpers := 0, map[string]string{}
	for i, p := range old {
		whole := func(text string) string { return p.before + text + separator + p.after + "\n" }
		row, at, text := slices.Index(m.old.rows, p.node), partners[i], m.old.file.text(p.node)
		switch name := helperName(asStatement(p.node)); {
		case row >= 0 && m.isVerbatim(row):
			if slots[2*next] += whole(m.verbatimRow(row)); at >= 0 {
				slots[2*at+1] = ""
			}
		case at >= 0:
			slots[2*at+1], next = whole(m.element(p.node, fresh[at].node)), at+1
		case m.old.added[p.node]:
			slots[2*next] += whole(text)
		case name != "":
			slots[2*next] += p.comments() + "\x00" + name + "\x00"
			helpers[name] += text + "\n"
		default:
			m.Incomplete = m.Incomplete || m.old.hasAdded(p.node)
			slots[2*next] += p.comments() + lines(m.old.file.commentsIn(p.node.Pos(), p.node.End()))
			// What followed this element now follows those that take its place.
			for next < len(fresh) && !slices.Contains(partners, next) && (next+1 == len(fresh) || !slices.Contains(partners[i:], next+1) || row < 0) {
				if next++; row >= 0 {
					break
				}
			}
		}
	}
	return withHelpers(strings.Join(slots, ""), helpers)
}

// withHelpers puts the local functions that a block uses in their marked places.
func withHelpers(block string, helpers map[string]string) string {
	for isDone := false; !isDone; {
		isDone = true
		used := strings.Fields(tokens(marks.ReplaceAllString(block, "")))
		for name, source := range helpers {
			if slices.Contains(used, name) {
				block, isDone = strings.Replace(block, "\x00"+name+"\x00", source, 1), false
				delete(helpers, name)
			}
		}
	}
	return marks.ReplaceAllString(block, "")
}

// element merges two that correspond.
func (m *merger) element(old, fresh ast.Node) string {
	rewritten := func(edits ...edit) string { return m.fresh.file.with(fresh.Pos(), fresh.End(), edits...) }
	oldText, check := m.old.file.text(old), asCheck(old)
	switch {
	case m.old.blocks[old] != nil && m.fresh.blocks[fresh] != nil:
		return rewritten(replacing(m.fresh.blocks[fresh], m.block(m.old.blocks[old], m.fresh.blocks[fresh])))
	case m.old.key(old) == "table":
		return rewritten(m.tableEdits()...)
	case tokens(oldText) == tokens(rewritten()):
		return oldText
	case m.old.added[old] && check != nil && asCheck(fresh) != nil:
		return rewritten(edit{asCheck(fresh).Body.Pos(), fresh.End(), m.old.file.between(check.Body.Pos(), old.End())})
	}
	return lines(m.old.file.commentsIn(old.Pos(), old.End())) + rewritten()
}

func asCheck(node ast.Node) *ast.IfStmt {
	check, _ := node.(*ast.IfStmt)
	return check
}

// borrowed returns the edits that give the new file the imports and stubs that only the old has.
// Rendering leaves out those that nothing uses.
func (m *merger) borrowed() (edits []edit) {
	from, to := m.old.file, m.fresh.file
	for _, name := range slices.Sorted(maps.Keys(from.imports)) {
		if to.imports[name] == "" {
			edits = append(edits, to.importing(name, from.imports[name]))
		}
	}
	for _, name := range m.old.stubs() {
		// Where every story stays, so do their stubs.
		if to.stubs[name] != nil && (m.Refitted || slices.ContainsFunc(m.fresh.rows, m.isWrittenAnew)) {
			continue
		}
		for _, decl := range to.stubs[name] {
			edits = append(edits, edit{startOf(decl), decl.End(), ""})
		}
		for _, decl := range from.stubs[name] {
			edits = append(edits, edit{to.syntax.FileEnd, to.syntax.FileEnd, "\n" + from.between(startOf(decl), decl.End()) + "\n"})
		}
	}
	return edits
}

func (m *merger) isWrittenAnew(fresh ast.Node) bool {
	for row, place := range m.New {
		if m.fresh.rows[place] == fresh {
			return !m.isVerbatim(row) && !m.isAlike(row)
		}
	}
	return true
}

func (f *File) importing(name, path string) edit {
	return edit{f.syntax.Name.End(), f.syntax.Name.End(), fmt.Sprintf("\nimport %s %q", name, path)}
}
