package impact

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// startUp is the name of all a package's code that runs as it starts and that nothing can
// name: its init functions, and the initialisers of blank variables.
const startUp = "init"

// piece is a declaration, or one spec of a group.
type piece struct {
	node ast.Node
	doc  *ast.CommentGroup
	kind token.Token
	// names has a method as Type.Method.
	names []string
}

// piecesOf takes groups apart, but for constants that count on from one another.
func piecesOf(file *ast.File) (pieces []piece) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			pieces = append(pieces, piece{node: decl, kind: token.FUNC, names: []string{load.DeclaredName(decl)}})
		case *ast.GenDecl:
			whole := piece{node: decl, doc: decl.Doc, kind: decl.Tok}
			var specs []piece
			for _, spec := range decl.Specs {
				specs = append(specs, pieceOf(spec, decl.Tok))
				whole.names = append(whole.names, specs[len(specs)-1].names...)
			}
			if !decl.Lparen.IsValid() || decl.Tok == token.CONST && mentions(decl, "iota") || slices.ContainsFunc(decl.Specs, isBareConstant(decl.Tok)) {
				specs = []piece{whole}
			}
			if decl.Tok != token.IMPORT {
				pieces = append(pieces, specs...)
			}
		}
	}
	return pieces
}

func pieceOf(spec ast.Spec, kind token.Token) piece {
	p := piece{node: spec, kind: kind}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		p.names = []string{spec.Name.Name}
	case *ast.ValueSpec:
		p.doc = spec.Doc
		for _, name := range spec.Names {
			if name.Name != "_" {
				p.names = append(p.names, name.Name)
			} else if kind == token.VAR && len(calls(spec)) > 0 {
				p.names = append(p.names, startUp)
			}
		}
	}
	return p
}

func isBareConstant(kind token.Token) func(ast.Spec) bool {
	return func(spec ast.Spec) bool { return kind == token.CONST && spec.(*ast.ValueSpec).Values == nil }
}

// embeds returns the go:embed directives of a variable.
func (p piece) embeds() (lines []string) {
	for i := 0; p.doc != nil && i < len(p.doc.List); i++ {
		if line := strings.TrimSpace(p.doc.List[i].Text); strings.HasPrefix(line, "//go:embed") {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p piece) runsAtStart() bool {
	return slices.Contains(p.names, startUp) || p.kind == token.VAR && len(calls(p.node)) > 0
}

// orderless names the builtins and packages whose calls cannot tell when they are made.
var orderless = strings.Fields("make new len errors fmt regexp strings bytes big reflect template time")

// isOrdered reports whether a variable's value may depend on which others were set before it.
func (p piece) isOrdered() bool {
	return p.kind == token.VAR && slices.ContainsFunc(calls(p.node), func(call *ast.CallExpr) bool {
		first, _, _ := strings.Cut(types.ExprString(call.Fun), ".")
		return token.IsIdentifier(first) && !slices.Contains(orderless, first)
	})
}

// reordered returns the things in both lists whose place among those has changed.
func reordered[T comparable](lists [2][]T) (moved []T) {
	var shared [2][]T
	for side, list := range lists {
		for _, x := range list {
			if slices.Contains(lists[1-side], x) && !slices.Contains(shared[side], x) {
				shared[side] = append(shared[side], x)
			}
		}
	}
	for i, x := range shared[New] {
		if shared[Old][i] != x {
			moved = append(moved, x)
		}
	}
	return moved
}

// calls returns the calls in a node that name a function or a type, and not (*T)(nil).
func calls(node ast.Node) (found []*ast.CallExpr) {
	for inner := range ast.Preorder(node) {
		if call, ok := inner.(*ast.CallExpr); ok {
			if _, converts := ast.Unparen(call.Fun).(*ast.StarExpr); !converts {
				found = append(found, call)
			}
		}
	}
	return found
}
