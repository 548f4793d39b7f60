package testfile

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var (
	// ownCode matches a line that begins one of fencepost's rows, stories or messages.
	ownCode = regexp.MustCompile(`^(?:\{?name: |\w+\.Run\()(".*?[^\\]"|` + "`.*?`" + `),|\w+\.(?:Errorf|Fatalf)\(".* = %.*(?:, want|%v", )|^for .* := range tests`)
	// beginsCode and endsCode tell code from the prose around it.
	beginsCode = regexp.MustCompile(`^(\{|if |for |[\w, ]+ :?= |[\w.]+\()`)
	endsCode   = regexp.MustCompile(`[})],?$`)
	failing    = regexp.MustCompile(`^(Errorf?|Fatalf?|Fail|FailNow|panic)$`)
	stopping   = regexp.MustCompile(`^(Skipf?|SkipNow|Goexit|Exit)$`)
)

// maxUncommentings bounds the runs of lines that are tried in one comment.
const maxUncommentings = 200

// Enabled returns the test without the edits that keep it from failing, and says what each
// of those did. With none, it returns the test itself.
func (s *Stored) Enabled() (_ *Stored, undone []string) {
	note := func(how string) {
		if !slices.Contains(undone, how) {
			undone = append(undone, how)
		}
	}
	if !IsOwnName(s.decl.Name.Name) {
		note("go test does not run a function named " + s.decl.Name.Name)
	}
	for next := s.uncommented(); next != nil; next = s.uncommented() {
		s = next
		note("a part of it is commented out")
	}
	if edits := s.outlineAsWritten().undo(note); len(edits) > 0 {
		s = cmp.Or(s.revised(edits...), s)
	}
	return s, undone
}

// uncommented brings back the first of fencepost's code that is in a comment, or returns nil.
func (s *Stored) uncommented() *Stored {
	for _, group := range s.file.syntax.Comments {
		if group.Pos() < s.decl.Body.Pos() || group.End() > s.decl.End() {
			continue
		}
		code := make([]string, len(group.List))
		for i, comment := range group.List {
			if code[i] = comment.Text[2:]; comment.Text[1] == '*' {
				code[i] = strings.TrimSuffix(code[i], "*/")
			}
			code[i] = strings.TrimSpace(code[i])
		}
		tries := 0
		for from := range code {
			for to := len(code); to > from && tries < maxUncommentings && beginsCode.MatchString(code[from]); to-- {
				if text := strings.Join(code[from:to], "\n"); endsCode.MatchString(text) && s.lacks(text) {
					tries++
					if next := s.revised(edit{group.List[from].Pos(), group.List[to-1].End(), text}); next != nil {
						return next
					}
				}
			}
		}
	}
	return nil
}

// lacks reports whether some code has a row or a check of fencepost's that the test has not.
func (s *Stored) lacks(code string) bool {
	live := tokens(s.file.text(s.decl))
	for line := range strings.Lines(code) {
		match := ownCode.FindStringSubmatch(strings.TrimSpace(line))
		if match != nil && (match[1] == "" || rowName.MatchString(match[1][1:len(match[1])-1]) && !strings.Contains(live, match[1])) {
			return true
		}
	}
	return false
}

// undo returns the edits that let the test fail again.
func (o *outline) undo(note func(how string)) (edits []edit) {
	blocks := []*ast.BlockStmt{o.decl.Body}
	for i := 0; i < len(blocks); i++ {
		for at, statement := range blocks[i].List {
			isCheck := o.table != nil && (statement == o.table.caller || slices.ContainsFunc(o.table.checks, func(c *ast.IfStmt) bool { return c == statement }))
			if check, ok := statement.(*ast.IfStmt); ok {
				if rearmed := o.rearm(check, note); rearmed != nil {
					edits = append(edits, rearmed...)
					continue
				}
			}
			inLoop := o.table != nil && blocks[i] == o.table.loop.Body
			switch hinders := inLoop || slices.ContainsFunc(blocks[i].List[at:], func(s ast.Stmt) bool { return !o.added[s] }) || o.table != nil && statement.Pos() <= o.table.caller.Pos(); {
			case !o.added[statement] && o.blocks[statement] != nil:
				blocks = append(blocks, o.blocks[statement])
			case !o.added[statement] || o.blocks[statement] != nil || !hinders && !isCheck:
			case o.hindrance(statement) != nil:
				culprit := o.hindrance(statement)
				if note("it has " + strings.Join(strings.Fields(o.file.text(culprit)), " ")); !isCheck {
					culprit = statement
				}
				edits = append(edits, o.file.removing(culprit))
			}
		}
	}
	if l := o.table; l != nil && types.ExprString(l.loop.X) != l.tests && !calleeIs(callOf(l.loop.X), "append") {
		note("it runs only " + types.ExprString(l.loop.X))
		edits = append(edits, replacing(l.loop.X, l.tests))
	}
	return edits
}

func callOf(expr ast.Expr) *ast.CallExpr {
	call, _ := expr.(*ast.CallExpr)
	return call
}

// removing is the edit that takes out a statement, and its line if that is then empty.
func (f *File) removing(node ast.Node) edit {
	e := replacing(node, "")
	if rest := f.content[f.offset(e.to):]; len(rest) > 0 && (rest[0] == '\n' || rest[0] == ';') {
		e.to++
	}
	return e
}

// rearm mends a check that has fencepost's message but cannot give it, or would not fail.
func (o *outline) rearm(check *ast.IfStmt, note func(how string)) (edits []edit) {
	form, verb, parts := storyMessage, ".Fatalf", conjuncts(check.Cond)
	kept := slices.DeleteFunc(slices.Clone(parts), func(part ast.Expr) bool { return types.ExprString(part) == "false" })
	if l := o.table; l != nil {
		at := slices.IndexFunc(parts, l.isMismatch)
		if at < 0 || check.Init != nil && check != l.caller || !slices.Contains(l.checks, check) && !strings.HasPrefix(l.columnIn(parts[at], l.argColumns()), "want") {
			return nil
		}
		if form, verb = tableMessage, ".Errorf"; !l.isOwnCondition(check.Cond) {
			kept = slices.DeleteFunc(kept, func(part ast.Expr) bool { return part != parts[at] && !l.isProviso(part, parts[at]) })
		}
	}
	call := message(check, form)
	if call == nil || len(kept) == 0 {
		return nil
	}
	if !failing.MatchString(calleeName(call)) || !mentions(call.Fun, o.t) {
		note("a check calls " + types.ExprString(call.Fun) + ", which fails nothing")
		edits = append(edits, replacing(call.Fun, o.t+verb))
	}
	if len(kept) < len(parts) {
		note("a check was narrowed to " + types.ExprString(check.Cond))
		var texts []string
		for _, part := range kept {
			texts = append(texts, o.file.text(part))
		}
		edits = append(edits, replacing(check.Cond, strings.Join(texts, " && ")))
	}
	return edits
}

// hindrance returns the part of a user's statement that could keep fencepost's checks from being
// made, or that changes what they compare. It is nil if there is none.
func (o *outline) hindrance(statement ast.Stmt) (found ast.Stmt) {
	// A plain go test runs what -short leaves out.
	if check, ok := statement.(*ast.IfStmt); ok && calleeIs(callOf(check.Cond), "Short") && check.Else == nil {
		return nil
	}
	ast.PreorderStack(statement, nil, func(node ast.Node, stack []ast.Node) bool {
		inner, isStatement := node.(ast.Stmt)
		if _, isFunc := node.(*ast.FuncLit); isFunc || found != nil {
			return false
		}
		if isStatement && o.hinders(inner, stack) && !followsFailure(inner, stack) {
			found = inner
		}
		return true
	})
	return found
}

func (o *outline) hinders(statement ast.Stmt, stack []ast.Node) bool {
	switch s := statement.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Label != nil || !slices.ContainsFunc(stack, func(outer ast.Node) bool {
			switch outer.(type) {
			case *ast.ForStmt, *ast.RangeStmt:
				return true
			case *ast.CaseClause, *ast.CommClause:
				return s.Tok != token.CONTINUE
			}
			return false
		})
	case *ast.ExprStmt:
		return callIn(s) != nil && stopping.MatchString(calleeName(callIn(s)))
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE && len(stack) > 0 || types.ExprString(s.Lhs[0]) == types.ExprString(s.Rhs[0]) {
			return false
		}
		names := []string{o.t}
		if l := o.table; l != nil {
			if call := callIn(s); calleeIs(call, "append") && len(call.Args) > 0 && types.ExprString(call.Args[0]) == l.tests {
				return false
			}
			if names = append(names, l.tests, l.row); s.Pos() > l.caller.Pos() {
				names = append(names, l.results...)
			}
		}
		return slices.ContainsFunc(s.Lhs, func(target ast.Expr) bool {
			root, ok := first(target, func(*ast.Ident) bool { return true })
			return ok && root.Name != "_" && slices.Contains(names, root.Name)
		})
	}
	return false
}

// followsFailure reports whether the test has failed by the time that a statement runs.
func followsFailure(statement ast.Stmt, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	}
	block, ok := stack[len(stack)-1].(*ast.BlockStmt)
	return ok && slices.ContainsFunc(block.List[:slices.Index(block.List, statement)], isFailure)
}

func isFailure(statement ast.Stmt) bool {
	return callIn(statement) != nil && failing.MatchString(calleeName(callIn(statement)))
}
