package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// maxContext is the longest source text that is worth adding to a row's name.
const maxContext = 40

// before returns the statement that runs just before an if's condition, or nil.
func before(s *ast.IfStmt, stack []ast.Node) ast.Stmt {
	if s.Init != nil {
		return s.Init
	}
	var list []ast.Stmt
	switch parent := consumer(stack).(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	}
	if at := slices.Index(list, ast.Stmt(s)); at > 0 {
		return list[at-1]
	}
	return nil
}

// assigned returns what a statement gives to a variable that a condition reads, or nil.
func assigned(cond ast.Node, statement ast.Stmt) ast.Expr {
	assign, _ := statement.(*ast.AssignStmt)
	if assign == nil || len(assign.Rhs) != 1 || assign.Tok != token.DEFINE && assign.Tok != token.ASSIGN {
		return nil
	}
	for node := range ast.Preorder(cond) {
		if read, ok := node.(*ast.Ident); ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
			written, _ := e.(*ast.Ident)
			return written != nil && written.Name == read.Name
		}) {
			return assign.Rhs[0]
		}
	}
	return nil
}

// setter returns the context of a condition such as ok or err != nil, which says nothing by itself.
func (f *file) setter(cond ast.Node, previous ast.Stmt) string {
	if test, ok := cond.(*ast.BinaryExpr); ok && f.text(test.Y) == "nil" {
		cond = test.X
	}
	if _, isVariable := cond.(*ast.Ident); !isVariable {
		return ""
	}
	switch source := assigned(cond, previous).(type) {
	case *ast.IndexExpr, *ast.TypeAssertExpr:
		return f.phrase("after", source)
	case *ast.CallExpr:
		switch callee := source.Fun.(type) {
		case *ast.Ident:
			return f.phrase("after", callee)
		case *ast.SelectorExpr:
			return f.phrase("after", callee.Sel)
		}
	}
	return ""
}

// phrase returns "" for a node that is too long.
func (f *file) phrase(word string, n ast.Node) string {
	if n == nil || n.End()-n.Pos() > maxContext {
		return ""
	}
	return word + " " + f.text(n)
}

// contexts holds what could be said of where a site is, in lists of one kind, the most telling first.
type contexts [4][]string

// tellApart gives a context to each site that has a twin in its function.
func (f *file) tellApart(sites []*located) {
	type look struct{ function, text, context string }
	groups, known := map[look][]*located{}, map[ast.Node]contexts{}
	for _, site := range sites {
		if key := (look{site.Func, site.Text, site.Context}); site.Form != border.Plain {
			groups[key] = append(groups[key], site)
		}
	}
	maps.DeleteFunc(groups, func(_ look, twins []*located) bool { return len(twins) == 1 })
	if len(groups) == 0 {
		return
	}
	for _, twins := range groups {
		for _, site := range twins {
			known[site.node] = contexts{}
		}
	}
	f.inspect(f.syntax, func(n ast.Node, stack []ast.Node) {
		if _, isTwin := known[n]; isTwin {
			known[n] = f.contextsOf(n, stack)
		}
	})
	for _, twins := range groups {
		chooseContexts(twins, known)
	}
}

// chooseContexts takes the kind that tells the most twins apart. Of the rest, one can do without,
// and the others go by their order.
func chooseContexts(twins []*located, known map[ast.Node]contexts) {
	var best map[*located]string
	for kind := range len(contexts{}) {
		holders, unique := map[string]int{}, map[*located]string{}
		for _, site := range twins {
			for _, context := range known[site.node][kind] {
				holders[context]++
			}
		}
		for _, site := range twins {
			own := known[site.node][kind]
			if at := slices.IndexFunc(own, func(context string) bool {
				return context != "" && holders[context] == 1 && !strings.HasSuffix(context, " "+site.Text)
			}); at >= 0 {
				unique[site] = own[at]
			}
		}
		if len(unique) > len(best) {
			best = unique
		}
	}
	isPlainTaken := false
	for i, site := range twins {
		if context, ok := best[site]; ok {
			site.Context = context
		} else if isPlainTaken {
			site.Context = strings.TrimSpace(fmt.Sprintf("%s at place %d", site.Context, i+1))
		} else {
			isPlainTaken = true
		}
	}
}

func (f *file) contextsOf(n ast.Node, stack []ast.Node) contexts {
	var cases, sources, companions, guards []string
	holds := func(outer ast.Node) bool { return outer.Pos() <= n.Pos() && n.End() <= outer.End() }
	for i, outer := range stack {
		switch outer := outer.(type) {
		case *ast.CaseClause:
			if len(outer.List) > 0 && outer.Colon < n.Pos() {
				cases = append(cases, f.phrase("for", outer.List[0]))
			}
		case *ast.RangeStmt:
			if holds(outer.Body) {
				cases = append(cases, f.phrase("for", outer.X))
			}
		case *ast.ForStmt:
			if outer.Cond != nil && holds(outer.Body) {
				guards = append(guards, f.phrase("under", outer.Cond))
			}
		case *ast.IfStmt:
			if holds(outer.Body) {
				guards = append(guards, f.phrase("under", outer.Cond))
			} else if source := assigned(n, before(outer, stack[:i])); source != nil && holds(outer.Cond) {
				sources = append(sources, f.phrase("after", source))
			}
		case *ast.BinaryExpr:
			if outer.Op == token.LAND && holds(outer.X) {
				companions = append(companions, f.phrase("with", outer.Y))
			} else if outer.Op == token.LAND {
				companions = append(companions, f.phrase("with", outer.X))
			}
		}
	}
	// The nearest operand says the most.
	slices.Reverse(companions)
	return contexts{cases, sources, companions, guards}
}
