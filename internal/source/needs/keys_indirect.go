package needs

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// A key is often no constant at the place of its use: it is in a variable or a list, or in the tag of a field.

// maxSteps bounds how far a key is followed back.
const maxSteps = 5

// sources yields what an expression starts as: the first value of a variable, each element of a list that
// is ranged over, or the operand of a call that only respells a key. Any other is its own source.
func (s scanner) sources(e ast.Expr, steps int, yield func(scanner, ast.Expr)) {
	if steps == maxSteps || textOf(s.info, e) != "" {
		yield(s, e)
		return
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			s.sources(element, steps+1, yield)
		}
		return
	case *ast.CallExpr:
		if callee := typeutil.StaticCallee(s.info, e); callee != nil && library.Respells.Covers(library.Symbol(callee)) {
			s.sources(e.Args[0], steps+1, yield)
			return
		}
	case *ast.Ident:
		if first, info := s.firstValue(e); first != nil {
			s.info = info
			s.sources(first, steps+1, yield)
			return
		}
	}
	yield(s, e)
}

// firstValue returns what a variable is declared with, or what it ranges over, or nil.
func (s scanner) firstValue(name *ast.Ident) (ast.Expr, *types.Info) {
	v, ok := s.info.Uses[name].(*types.Var)
	if ok && v.Kind() == types.PackageVar && s.IsOwn(v.Pkg()) {
		node, info := s.Find(v)
		first, _ := node.(ast.Expr)
		return first, info
	} else if !ok || v.Kind() != types.LocalVar {
		return nil, nil
	}
	declares := func(e ast.Expr) bool { return e != nil && e.Pos() == v.Pos() }
	for node := range ast.Preorder(s.root) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			if at := slices.IndexFunc(node.Lhs, declares); at >= 0 && len(node.Lhs) == len(node.Rhs) {
				return node.Rhs[at], s.info
			}
		case *ast.RangeStmt:
			if declares(node.Value) {
				return node.X, s.info
			}
		}
	}
	return nil, nil
}

// binds notes what a framework fills a struct from. Left to choose, it takes a document if the struct
// is tagged for one, or for nothing else.
func (s scanner) binds(t types.Type, mayDecode bool) {
	before, isDocument := len(s.Keys), mayDecode && hasTag(t, "json")
	eachField(t, 0, func(field *types.Var, tags reflect.StructTag) {
		for _, source := range tagged {
			name, _, _ := strings.Cut(tags.Get(source.tag), ",")
			if name == "" || name == "-" || isDocument && source.kind == library.Query {
				continue
			}
			_, isList := field.Type().Underlying().(*types.Slice)
			s.note(use{kind: source.kind, all: isList}, name)
		}
	})
	if isDocument || mayDecode && len(s.Keys) == before {
		s.decodes(t)
	}
}

var tagged = []struct {
	tag  string
	kind library.Key
}{{"form", library.Query}, {"query", library.Query}, {"uri", library.PathValue}, {"param", library.PathValue}, {"header", library.Header}}

func hasTag(t types.Type, name string) (has bool) {
	eachField(t, 0, func(_ *types.Var, tags reflect.StructTag) { has = has || tags.Get(name) != "" })
	return has
}

func eachField(t types.Type, depth int, visit func(*types.Var, reflect.StructTag)) {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && depth < maxSteps && i < fields.NumFields(); i++ {
		if visit(fields.Field(i), reflect.StructTag(fields.Tag(i))); fields.Field(i).Embedded() {
			eachField(fields.Field(i).Type(), depth+1, visit)
		}
	}
}
