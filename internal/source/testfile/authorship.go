package testfile

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// What fencepost wrote is told from what a user added by its form alone, so that it takes no
// record, and holds for the files of every release.
var (
	// rowName matches the names of rows and stories, and finds the source text in them.
	rowName = regexp.MustCompile(`(?s)^(?:(.*[-<>=!(/%].*): (?:on|off|above|below|(?:before|on|after|beside) a step|some left over|no bit left|where the sides differ)` +
		`|(.+): (?:true|false|goes no further|clocks go (?:forward|back))|any input|inside (?:a path|.*[<>=!].*))(?: \[unreached state\])?(?: \(\d+\))?$`)
	// tableMessage and storyMessage match what checks say.
	tableMessage = regexp.MustCompile(`^[^\s(]+\((%\+?[vq](, )?)*\)(.* = %[#+]?[vq], want.*| error\d* = %v|.* is (not )?nil(: %v, want %v)?)$`)
	storyMessage = regexp.MustCompile(`(?s)^\S.* = (%[#+]?[a-z](, %[#+]?[a-z])*|no panic), want `)
	// wholeMessage matches the end of what a table's check says, where nothing was added to it.
	wholeMessage = regexp.MustCompile(`( = %[#+]?[vq](, want(Err| a match for| any but)? %[#+]?[vqT])?| nil(: %v, want %v)?)"$`)
	// setsMode matches the statements that put a library in its mode for tests, and back.
	setsMode = regexp.MustCompile(`^(defer \w+\.SetMode\(\w+\.Mode\(\)\)|\w+\.SetMode\(\w+\.TestMode\))$`)
	// setsUpWorld matches the calls that a story makes with its *testing.T, other than checks.
	setsUpWorld = regexp.MustCompile(`^([sS]etenv\d*|(setOption|useDefaultOptions)\d*|install|fencepost\p{Lu}.*)$`)
)

// outline says which parts of a stored test are fencepost's.
type outline struct {
	*Stored
	t string
	// table is nil for stories, and for a table that cannot be made out.
	table *layout
	// rows are the rows of the table, or the statements that run the stories.
	rows []ast.Node
	// blocks gives the statements that each of fencepost's own runs in turn.
	blocks map[ast.Node]*ast.BlockStmt
	// added holds the user's rows and statements, but nothing inside them.
	added map[ast.Node]bool
}

// outline is that of the test with its tables of stories unfolded.
func (s *Stored) outline() *outline { return s.unfolded(false).outlineAsWritten() }

// outlineAsWritten has no row for a story in a table.
func (s *Stored) outlineAsWritten() *outline {
	o := &outline{Stored: s, t: testingName(s.decl), blocks: map[ast.Node]*ast.BlockStmt{}, added: map[ast.Node]bool{}}
	if o.table, _ = layoutOf(s); o.table != nil {
		o.readTable()
	} else {
		o.readStories()
	}
	return o
}

// nameOf returns the name of a row or story, or "".
func (o *outline) nameOf(row int) (name string) {
	if o.table == nil {
		name, _ = subtest(o.rows[row].(ast.Stmt))
	} else if cell, ok := o.table.rows[row]["name"].(*ast.BasicLit); ok {
		name, _ = strconv.Unquote(cell.Value)
	}
	return name
}

// noteNames takes a row for the user's if its name is, or if an earlier row has it.
func (o *outline) noteNames() {
	seen := map[string]bool{}
	for i, row := range o.rows {
		name := o.nameOf(i)
		o.added[row], seen[name] = o.added[row] || seen[name] || !rowName.MatchString(name), true
	}
}

func (o *outline) readTable() {
	l := o.table
	for _, statement := range o.decl.Body.List {
		assign, _ := statement.(*ast.AssignStmt)
		o.added[statement] = statement != l.loop && helperName(statement) == "" && (assign == nil || assign.Rhs[0] != l.table)
	}
	o.blocks[l.loop] = l.loop.Body
	for _, statement := range l.loop.Body.List {
		if statement.Pos() < l.body.Pos() && l.body.End() < statement.End() {
			o.blocks[statement] = l.body
		} else {
			o.added[statement] = !strings.HasPrefix(o.file.text(statement), l.row+" := &"+l.tests+"[")
		}
	}
	for _, statement := range l.body.List {
		switch check, _ := statement.(*ast.IfStmt); {
		case check == nil:
			o.added[statement] = statement != l.caller && !calleeIs(callIn(statement), needs.Setup)
		case check != l.guard && !skipsNarrow(check):
			o.added[statement] = !slices.Contains(l.checks, check) || !o.isOwnFailure(message(check, tableMessage))
		}
	}
	for i, row := range l.table.Elts {
		o.rows = append(o.rows, row)
		for column := range l.rows[i] {
			o.added[row] = o.added[row] || !o.isOwnColumn(column)
		}
	}
	o.noteNames()
}

// isOwnFailure is false for a check's call that the user has reworded or made fatal.
func (o *outline) isOwnFailure(call *ast.CallExpr) bool {
	return call != nil && !calleeIs(call, "Fatalf") && wholeMessage.MatchString(o.file.text(call.Args[0]))
}

func (o *outline) isOwnColumn(column string) bool {
	l := o.table
	if column == "name" || slices.Contains(l.argColumns(), column) || slices.Contains(o.spare, column) {
		return true
	}
	isOwn, isUsers := false, false
	for _, statement := range slices.Concat(l.loop.Body.List, l.body.List) {
		if _, reads := first(statement, func(e ast.Expr) bool { return l.column(e) == column }); reads && o.blocks[statement] == nil {
			isCheck := slices.ContainsFunc(l.checks, func(check *ast.IfStmt) bool { return check == statement })
			isOwn, isUsers = isOwn || !o.added[statement] || isCheck, isUsers || o.added[statement]
		}
	}
	// The check of one of fencepost's columns may have been replaced or deleted.
	return isOwn || slices.Contains([]string{"want", "wantErr"}, column) || !isUsers && strings.HasPrefix(column, "want")
}

func (o *outline) readStories() {
	for _, statement := range o.decl.Body.List {
		if _, body := subtest(statement); body != nil {
			o.rows, o.blocks[statement] = append(o.rows, statement), body
		} else if tb := o.file.storyTableOf(statement); tb != nil {
			before, after := tb.around()
			for _, inner := range slices.Concat(before, after) {
				o.added[inner] = true
			}
			for _, column := range tb.unread() {
				o.added[tb.columns[column]] = true
			}
			o.blocks[statement], o.blocks[tb.run] = tb.loop.Body, tb.body
			o.readSteps(tb.body)
		} else {
			text := o.file.text(statement)
			o.added[statement] = helperName(statement) == "" && !strings.Contains(text, "time.Local") && !isWrapperSetting(text) && !setsMode.MatchString(text) &&
				!strings.Contains(text, ".Unsetenv(") && (!strings.Contains(text, `, "")`) && !strings.HasSuffix(text, "("+o.t+")") || !o.isOwnStep(statement))
		}
	}
	o.noteNames()
	for _, story := range o.rows {
		if !o.added[story] {
			o.readSteps(o.blocks[story])
		}
	}
}

func (o *outline) readSteps(body *ast.BlockStmt) {
	for _, statement := range body.List {
		if call := callIn(statement); isWrapper(call) && len(call.Args) == 2 {
			if wrapped, ok := call.Args[1].(*ast.FuncLit); ok {
				o.blocks[statement] = wrapped.Body
				o.readSteps(wrapped.Body)
				continue
			}
		}
		o.added[statement] = !o.isOwnStep(statement)
	}
}

// setsScene reports whether a call is one by which a facility sets up its scene.
func setsScene(call *ast.CallExpr) bool {
	name, _ := callee(call)
	return name != nil && slices.ContainsFunc(facilities.All, func(f *facility.Facility) bool {
		return slices.Contains(f.SetUp.Calls, strings.TrimRight(name.Name, "0123456789"))
	})
}

func isWrapper(call *ast.CallExpr) bool {
	return slices.ContainsFunc(facilities.All.Wrapping(), func(f *facility.Facility) bool { return calleeIs(call, f.SetUp.Wrapper.Ident) })
}

func (o *outline) isOwnStep(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case *ast.IfStmt:
		return message(s, storyMessage) != nil || skipsNarrow(s)
	case *ast.DeferStmt:
		_, expectsPanic := first(s, func(check *ast.IfStmt) bool { return message(check, storyMessage) != nil })
		return expectsPanic || mentions(s, "install") || !refersTo(s, o.t, "recover")
	case *ast.ExprStmt, *ast.AssignStmt, *ast.DeclStmt, *ast.ForStmt, *ast.GoStmt, *ast.SendStmt:
		if _, sets := first(s, setsScene); sets {
			return true
		} else if call := callIn(s); call != nil {
			name, owner := callee(call)
			if name != nil && setsUpWorld.MatchString(name.Name) {
				return true
			} else if owner != nil && slices.Contains([]string{"fmt", "log"}, o.file.imports[types.ExprString(owner)]) {
				return false
			}
		}
		return helperName(s) != "" || !refersTo(s, o.t, "panic")
	}
	return false
}

// message returns the call that is all of a check's body, if it says what fencepost would.
func message(check *ast.IfStmt, form *regexp.Regexp) *ast.CallExpr {
	if len(check.Body.List) != 1 || check.Else != nil {
		return nil
	}
	call := callIn(check.Body.List[0])
	if call == nil || len(call.Args) == 0 {
		return nil
	}
	if format, ok := call.Args[0].(*ast.BasicLit); ok {
		if text, _ := strconv.Unquote(format.Value); form.MatchString(text) {
			return call
		}
	}
	return nil
}

// skipsNarrow reports whether a statement is the one that skips a row where an int has 32 bits.
func skipsNarrow(check *ast.IfStmt) bool {
	parts := conjuncts(check.Cond)
	return len(parts) <= 2 && strings.HasSuffix(types.ExprString(parts[len(parts)-1]), ".IntSize < 64")
}

// helperName returns the name of the local function that a statement declares, or "". Such
// a function stays for as long as something uses it, so it does not matter whose it is.
func helperName(statement ast.Stmt) string {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		name, isLocal := s.Lhs[0].(*ast.Ident)
		if _, isFunc := s.Rhs[0].(*ast.FuncLit); isFunc && isLocal && (s.Tok == token.DEFINE || strings.HasPrefix(name.Name, "same")) {
			return name.Name
		}
	case *ast.DeclStmt:
		if spec, ok := first(s, func(spec *ast.ValueSpec) bool { return strings.HasPrefix(spec.Names[0].Name, "same") }); ok {
			return spec.Names[0].Name
		}
	}
	return ""
}
