package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// droppedReturn lets a handler go on after it has turned a request away. The status is then
// the same, so only a story that looks for this sees the request get through to what lies behind.
var droppedReturn = &operator{
	name: "dropped-return",
	find: func(f *finder, n ast.Node, stack []ast.Node) {
		s, ok := n.(*ast.IfStmt)
		if !ok || len(s.Body.List) < 2 {
			return
		}
		end, ok := s.Body.List[len(s.Body.List)-1].(*ast.ReturnStmt)
		if !ok || len(end.Results) > 0 || !f.replies(s.Body) || !f.handsOn(stack, s.End()) {
			return
		}
		text := f.text(s.Cond)
		if site := f.siteOf(s.Cond); site != nil && site.Context != "" {
			text += " " + site.Context
		}
		f.add(border.Site{Form: border.Plain, Text: text, Routine: true}, end, end, token.NoPos)
		f.mutate(end, 0)
	},
	infection: byFlag,
	rewrite: func(r *rewriter, site *located, mutants []border.Mutant) {
		r.insert(site.node.Pos(), r.code("if !$.Mutated(%s, %d) { ", r.at(site), mutants[0].Flag))
		r.follow(site.node, " }")
	},
	describe:      func(*border.Site, border.Mutant) string { return "no return" },
	edit:          func(*file, *located, border.Mutant) string { return "{}" },
	followsShifts: func(border.Mutant) bool { return true },
	shows:         func(border.Mutant) string { return "goes no further" },
}

// replies reports whether some code names what a handler answers by.
func (f *file) replies(code ast.Node) bool {
	for node := range ast.Preorder(code) {
		if name, ok := node.(*ast.Ident); ok && f.info.Uses[name] != nil && isReplier(f.info.Uses[name].Type()) {
			return true
		}
	}
	return false
}

func isReplier(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && library.Replies.Covers(library.Symbol(named.Obj()))
}

// handsOn reports whether the innermost function has no results, and after some place calls the next handler or
// another dependency, which a stub would notice.
func (f *file) handsOn(stack []ast.Node, after token.Pos) bool {
	for _, outer := range slices.Backward(stack) {
		var results *ast.FieldList
		switch fn := outer.(type) {
		case *ast.FuncDecl:
			results = fn.Type.Results
		case *ast.FuncLit:
			results = fn.Type.Results
		default:
			continue
		}
		for node := range ast.Preorder(outer) {
			if call, ok := node.(*ast.CallExpr); ok && results.NumFields() == 0 && call.Pos() > after && f.callsDependency(call) {
				return true
			}
		}
		break
	}
	return false
}

func (f *file) callsDependency(call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(f.info, call).(type) {
	case *types.Var:
		return callee.Kind() == types.ParamVar || callee.IsField()
	case *types.Func:
		recv := callee.Signature().Recv()
		return library.HandsOn.Covers(library.Symbol(callee)) ||
			recv != nil && types.IsInterface(recv.Type()) && callee.Pkg() != nil && !library.Knows(callee.Pkg().Path())
	}
	return false
}
