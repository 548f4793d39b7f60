package testfile

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// first returns the first node of type N in a tree that has a property.
func first[N ast.Node](root ast.Node, has func(N) bool) (found N, ok bool) {
	for node := range ast.Preorder(root) {
		if n, ok := node.(N); ok && has(n) {
			return n, true
		}
	}
	return found, false
}

// mentions reports whether a tree has a name.
func mentions(root ast.Node, name string) bool {
	_, found := first(root, func(ident *ast.Ident) bool { return ident.Name == name })
	return found
}

// refersTo reports whether a tree has any of the names, other than as a field or method.
func refersTo(root ast.Node, names ...string) (found bool) {
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		ident, ok := node.(*ast.Ident)
		found = found || ok && slices.Contains(names, ident.Name) && (len(stack) == 0 || !isMember(ident, stack))
		return !found
	})
	return found
}

// callee returns the last name in what a call calls, and what comes before its dot. Both may be nil.
func callee(call *ast.CallExpr) (name *ast.Ident, owner ast.Expr) {
	fun := call.Fun
	switch instance := fun.(type) {
	case *ast.IndexExpr:
		fun = instance.X
	case *ast.IndexListExpr:
		fun = instance.X
	}
	if selector, ok := fun.(*ast.SelectorExpr); ok {
		return selector.Sel, selector.X
	}
	name, _ = fun.(*ast.Ident)
	return name, nil
}

func calleeName(call *ast.CallExpr) string {
	if name, _ := callee(call); name != nil {
		return name.Name
	}
	return ""
}

// callIn returns the call that a statement consists of or assigns, or nil.
func callIn(statement ast.Stmt) (call *ast.CallExpr) {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		call, _ = statement.X.(*ast.CallExpr)
	case *ast.AssignStmt:
		call, _ = statement.Rhs[0].(*ast.CallExpr)
	}
	return call
}

// calls reports whether an expression calls a function or method of that name, or the
// local stand-in for one of package errors.
func calls(expr ast.Node, name string) bool {
	_, found := first(expr, func(call *ast.CallExpr) bool {
		called, owner := callee(call)
		return owner != nil && called.Name == name || called != nil && strings.HasPrefix(called.Name, "errors"+name)
	})
	return found
}

// comparisonWith returns the first comparison whose right side is written so.
func comparisonWith(expr ast.Expr, right string) (op token.Token, ok bool) {
	found, ok := first(expr, func(b *ast.BinaryExpr) bool { return types.ExprString(b.Y) == right })
	if ok {
		op = found.Op
	}
	return op, ok
}

// conjuncts returns the operands of a chain of &&.
func conjuncts(expr ast.Expr) []ast.Expr {
	if both, ok := ast.Unparen(expr).(*ast.BinaryExpr); ok && both.Op == token.LAND {
		return append(conjuncts(both.X), conjuncts(both.Y)...)
	}
	return []ast.Expr{ast.Unparen(expr)}
}

// tokens returns source without its layout and comments, so that two can be compared.
func tokens(source string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	var words []string
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind.IsLiteral() {
			words = append(words, text)
		} else if kind != token.SEMICOLON && kind != token.COMMA {
			words = append(words, kind.String())
		}
	}
	return strings.Join(words, " ")
}

// edit replaces a part of a file.
type edit struct {
	from, to token.Pos
	text     string
}

func replacing(node ast.Node, text string) edit { return edit{node.Pos(), node.End(), text} }

func (f *File) offset(pos token.Pos) int { return f.fset.PositionFor(pos, false).Offset }

func (f *File) between(from, to token.Pos) string {
	return string(f.content[f.offset(from):f.offset(to)])
}

func (f *File) text(node ast.Node) string { return f.between(node.Pos(), node.End()) }

// with returns a part of the file after some edits. Of two that overlap, the outer is made.
func (f *File) with(from, to token.Pos, edits ...edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return int(a.from - b.from) })
	var out strings.Builder
	for _, e := range edits {
		if e.from >= from && e.to <= to {
			out.WriteString(f.between(from, e.from) + e.text)
			from = e.to
		}
	}
	return out.String() + f.between(from, to)
}

// revised returns the file after some edits, or nil if it would not parse.
func (f *File) revised(edits ...edit) *File {
	next, err := parse(f.path, []byte(f.with(f.syntax.FileStart, f.syntax.FileEnd, edits...)))
	if err != nil || next.Garbled && !f.Garbled || len(next.Tests) != len(f.Tests) {
		return nil
	}
	return next
}

// revised returns the test after some edits of its file, or nil if that would not parse.
func (s *Stored) revised(edits ...edit) *Stored {
	next := s.file.revised(edits...)
	if next == nil {
		return nil
	}
	test := &next.Tests[s.index]
	test.Name, test.spare = s.Name, s.spare
	return test
}

// commentsIn returns the comments that lie in a part of the file, but for that of a wrapper's setting.
func (f *File) commentsIn(from, to token.Pos) (comments []*ast.Comment) {
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if from <= comment.Pos() && comment.End() <= to && !explainsSetting(comment) {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

// lines returns comments as source, each on a line.
func lines(comments []*ast.Comment) string {
	var out strings.Builder
	for _, comment := range comments {
		out.WriteString(comment.Text + "\n")
	}
	return out.String()
}

// piece is an element of a list, such as a statement or a row, with the comments and blank
// lines before it, and the comment at the end of its line.
type piece[N ast.Node] struct {
	node          N
	before, after string
}

// piecesOf divides up a part of a file, and also returns what follows the last element.
func piecesOf[N ast.Node](f *File, nodes []N, from, to token.Pos) (pieces []piece[N], rest string) {
	gap := func(to token.Pos) string {
		text := strings.TrimLeft(f.between(from, to), ",; \t")
		line, below, _ := strings.Cut(text, "\n")
		switch {
		case line == "":
		case len(pieces) == 0 || strings.Count(line, "/*") > strings.Count(line, "*/") && !strings.HasPrefix(line, "//"):
			below = text
		default:
			pieces[len(pieces)-1].after = " " + line
		}
		return strings.TrimRight(below, " \t")
	}
	for _, node := range nodes {
		before := gap(node.Pos())
		pieces, from = append(pieces, piece[N]{node: node, before: before}), node.End()
	}
	rest = gap(to)
	return pieces, rest
}

// comments returns those of a piece whose element is to go.
func (p piece[N]) comments() string {
	if strings.TrimSpace(p.before+p.after) == "" {
		return ""
	}
	return strings.TrimRight(p.before+p.after, "\n") + "\n"
}
