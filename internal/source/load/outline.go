package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// An outline is a package's declarations, with nothing in its function bodies and composite
// literals. That gives all its types, at a small part of the cost. Generic functions keep their
// bodies, since other packages make instances of them.

// minTable is the size in bytes from which a table is worth keeping from the parser.
const minTable = 1 << 10

// parseOutline also returns the tables that are the values of variables, by where those are named.
func parseOutline(fset *token.FileSet, path string, content []byte) (*ast.File, map[token.Pos]table, error) {
	spans := bracesIn(content)
	syntax, err := parser.ParseFile(fset, path, blanked(content, spans), parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, err
	}
	file := fset.File(syntax.FileStart)
	empty, tables := fillOutline(file, syntax, content, spans)
	if len(empty) < len(spans) {
		if syntax, err = parseAgain(file, blanked(content, empty)); err != nil {
			return nil, nil, err
		}
		fillOutline(file, syntax, content, empty)
	}
	return syntax, tables, nil
}

// fillOutline adds what the type checker needs in place of some spans: an end to each function,
// and a length to each array. It returns those of them that can stay empty.
func fillOutline(file *token.File, syntax *ast.File, content []byte, spans []span) (empty []span, tables map[token.Pos]table) {
	spanAt := func(brace token.Pos) (span, bool) {
		at, found := slices.BinarySearchFunc(spans, file.Offset(brace)+1, func(s span, start int) int { return s.start - start })
		if !found {
			return span{}, false
		}
		return spans[at], true
	}
	end := func(body *ast.BlockStmt) {
		if s, ok := spanAt(body.Lbrace); ok {
			body.List, empty = forever, append(empty, s)
		}
	}
	names, tables := map[*ast.CompositeLit]token.Pos{}, map[token.Pos]table{}
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil && !isGeneric(node) {
				end(node.Body)
			}
			return false
		case *ast.FuncLit:
			end(node.Body)
		case *ast.ValueSpec:
			// A table that is cut short may not suit a declared type.
			if len(node.Names) == 1 && len(node.Values) == 1 && node.Type == nil {
				names[literal.Composite(node.Values[0])] = node.Names[0].Pos()
			}
		case *ast.CompositeLit:
			s, ok := spanAt(node.Lbrace)
			t, isTable := table{}, false
			if s.end-s.start >= minTable && names[node].IsValid() {
				if t, isTable = tableIn(content, s); isTable {
					tables[names[node]] = t
				}
			}
			if array, isArray := ast.Unparen(node.Type).(*ast.ArrayType); isArray && isEllipsis(array.Len) {
				if ok = isTable; ok {
					array.Len = &ast.BasicLit{ValuePos: array.Len.Pos(), Kind: token.INT, Value: strconv.Itoa(t.length)}
				}
			}
			if ok {
				empty = append(empty, s)
			}
		}
		return true
	})
	slices.SortFunc(empty, func(a, b span) int { return a.start - b.start })
	return empty, tables
}

// forever is a body that suits any function.
var forever = []ast.Stmt{&ast.SelectStmt{Body: &ast.BlockStmt{}}}

func isEllipsis(e ast.Expr) bool {
	_, is := e.(*ast.Ellipsis)
	return is
}

func hasGeneric(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && isGeneric(fn)
	})
}

// isGeneric reports whether a function or its receiver has type parameters.
func isGeneric(fn *ast.FuncDecl) bool {
	if fn.Recv != nil {
		for node := range ast.Preorder(fn.Recv) {
			switch node.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				return true
			}
		}
	}
	return fn.Type.TypeParams != nil
}

// parseAgain parses another text of the same size as a file, and gives it that one's positions.
func parseAgain(file *token.File, content []byte) (*ast.File, error) {
	fset := token.NewFileSet()
	if file.Base() > fset.Base() {
		fset.AddFile("", file.Base()-1, 0)
	}
	return parser.ParseFile(fset, file.Name(), content, parser.SkipObjectResolution)
}

// trimOutline cuts a checked file down to its names and its generic functions, and adds to kept
// what is known of those. Package ssa is given what is left, and [Program.Build] puts the rest back.
func trimOutline(file *ast.File, info, kept *types.Info) {
	kept.FileVersions[file] = info.FileVersions[file]
	for _, name := range namesOf(file) {
		kept.Defs[name] = info.Defs[name]
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if isGeneric(decl) {
				copyInfo(kept, info, decl)
			} else {
				*info.Defs[decl.Name].(*types.Func).Scope() = types.Scope{}
				emptyFunc(decl)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					spec.TypeParams, spec.Type = nil, nil
				case *ast.ValueSpec:
					spec.Type = nil
					for i := range spec.Values {
						spec.Values[i] = &ast.ParenExpr{}
					}
				}
			}
		}
	}
}

func emptyFunc(decl *ast.FuncDecl) {
	decl.Recv, decl.Type, decl.Body = nil, &ast.FuncType{Func: decl.Pos()}, nil
}

// namesOf returns the names that a file declares, its methods too.
func namesOf(file *ast.File) (names []*ast.Ident) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names = append(names, decl.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
	}
	return names
}
