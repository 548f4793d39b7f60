package seeds

import (
	"go/ast"
	"go/token"
	"go/types"
)

// reads gives, for each function of a package, the variables and fields that its body reads and
// the functions that it names. All go by position, which an instance shares with its origin.
type reads map[token.Pos][]token.Pos

func findReads(source Source) reads {
	r := reads{}
	for _, file := range source.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				r[fn.Name.Pos()] = readsIn(fn.Body, source.Info)
			}
		}
	}
	return r
}

func readsIn(body *ast.BlockStmt, info *types.Info) (read []token.Pos) {
	written := map[ast.Expr]bool{}
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				if field, ok := target.(*ast.SelectorExpr); ok && node.Tok == token.ASSIGN {
					written[field.Sel] = true
				}
			}
		case *ast.KeyValueExpr:
			written[node.Key] = true
		case *ast.Ident:
			if obj := info.Uses[node]; obj != nil && !written[node] {
				read = append(read, obj.Pos())
			}
		}
	}
	return read
}

// from returns all that a function reads, by itself or through others. It is nil for one of
// another package.
func (r reads) from(fn *types.Func) map[token.Pos]bool {
	if _, isKnown := r[fn.Pos()]; !isKnown {
		return nil
	}
	all := map[token.Pos]bool{}
	for queue := []token.Pos{fn.Pos()}; len(queue) > 0; queue = queue[1:] {
		for _, pos := range r[queue[0]] {
			if !all[pos] {
				all[pos], queue = true, append(queue, pos)
			}
		}
	}
	return all
}
