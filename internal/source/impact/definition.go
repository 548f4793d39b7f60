package impact

import (
	"bytes"
	"fmt"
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

// definition is the syntax of a declaration, or of one spec of a group.
type definition struct {
	file *sourceFile
	node ast.Node
	doc  *ast.CommentGroup
	kind token.Token
	// names has a method as Type.Method.
	names []string
}

// definitions takes groups apart, but for constants that count on from one another.
func (f *sourceFile) definitions() (defs []definition) {
	for i := 0; f != nil && i < len(f.syntax.Decls); i++ {
		switch decl := f.syntax.Decls[i].(type) {
		case *ast.FuncDecl:
			defs = append(defs, definition{f, decl, decl.Doc, token.FUNC, []string{load.DeclaredName(decl)}})
		case *ast.GenDecl:
			whole := definition{file: f, node: decl, doc: decl.Doc, kind: decl.Tok}
			var specs []definition
			for _, spec := range decl.Specs {
				specs = append(specs, f.definitionOf(spec, decl.Tok))
				whole.names = append(whole.names, specs[len(specs)-1].names...)
			}
			if !decl.Lparen.IsValid() || decl.Tok == token.CONST && countsOn(decl) {
				specs = []definition{whole}
			}
			if decl.Tok != token.IMPORT {
				defs = append(defs, specs...)
			}
		}
	}
	return defs
}

func (f *sourceFile) definitionOf(spec ast.Spec, kind token.Token) definition {
	def := definition{file: f, node: spec, kind: kind}
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		def.doc, def.names = spec.Doc, []string{spec.Name.Name}
	case *ast.ValueSpec:
		def.doc = spec.Doc
		for _, name := range spec.Names {
			if name.Name != "_" {
				def.names = append(def.names, name.Name)
			} else if kind == token.VAR && len(calls(spec)) > 0 {
				def.names = append(def.names, startUp)
			}
		}
	}
	return def
}

func countsOn(constants *ast.GenDecl) bool {
	return mentions(constants, "iota") || slices.ContainsFunc(constants.Specs, func(spec ast.Spec) bool { return spec.(*ast.ValueSpec).Values == nil })
}

// specs returns nil for a function.
func (def definition) specs() []ast.Spec {
	switch node := def.node.(type) {
	case *ast.GenDecl:
		return node.Specs
	case ast.Spec:
		return []ast.Spec{node}
	}
	return nil
}

// position returns where it declares one of its names.
func (def definition) position(name string) token.Position {
	pos := def.node.Pos()
	if fn, ok := def.node.(*ast.FuncDecl); ok {
		pos = fn.Name.Pos()
	}
	for _, spec := range slices.Backward(def.specs()) {
		if values, ok := spec.(*ast.ValueSpec); !ok {
			pos = spec.Pos()
		} else if at := indexOf(values, name); at >= 0 {
			pos = values.Names[at].Pos()
		}
	}
	return def.file.position(pos)
}

func indexOf(spec *ast.ValueSpec, name string) int {
	return slices.IndexFunc(spec.Names, func(ident *ast.Ident) bool { return ident.Name == name })
}

func (def definition) span() Span {
	return Span{def.file.path, def.file.position(def.node.Pos()).Line, def.file.position(def.node.End()).Line}
}

// lines returns the whole lines that it is on.
func (def definition) lines() []string {
	content, from, to := def.file.content, def.file.position(def.node.Pos()).Offset, def.file.position(def.node.End()).Offset
	from = bytes.LastIndexByte(content[:from], '\n') + 1
	rest, _, _ := bytes.Cut(content[to:], []byte("\n"))
	return strings.Split(strings.ReplaceAll(string(content[from:to+len(rest)]), "\r", ""), "\n")
}

// spelling returns the tokens of one of its names: for a constant its own expression, even in a group.
func (def definition) spelling(name string) string {
	var repeated *ast.ValueSpec
	for i := 0; def.kind == token.CONST && i < len(def.specs()); i++ {
		spec := def.specs()[i].(*ast.ValueSpec)
		if spec.Values != nil {
			repeated = spec
		}
		at := indexOf(spec, name)
		if at < 0 || repeated == nil || at >= len(repeated.Values) {
			continue
		}
		text := def.file.tokens(repeated.Values[at], nil)
		if repeated.Type != nil {
			text += def.file.tokens(repeated.Type, nil)
		}
		if mentions(repeated.Values[at], "iota") {
			text += fmt.Sprint(i)
		}
		return text
	}
	return def.file.tokens(def.node, nil)
}

// outline writes what kind of thing is declared, and for a function the types of its
// parameters and results as they are spelt.
func (def definition) outline() string {
	text := def.kind.String()
	decl, ok := def.node.(*ast.FuncDecl)
	if !ok {
		return text
	}
	for _, list := range []*ast.FieldList{decl.Type.Params, decl.Type.Results} {
		for i := 0; list != nil && i < len(list.List); i++ {
			text += strings.Repeat(types.ExprString(list.List[i].Type)+",", max(len(list.List[i].Names), 1))
		}
		text += ";"
	}
	return text
}

// fields returns the tokens of each field, if it declares a struct.
func (def definition) fields() (fields []string, isStruct bool) {
	if def.kind != token.TYPE {
		return nil, false
	}
	t, isStruct := def.specs()[0].(*ast.TypeSpec).Type.(*ast.StructType)
	for i := 0; isStruct && i < len(t.Fields.List); i++ {
		fields = append(fields, def.file.tokens(t.Fields.List[i], nil))
	}
	return fields, isStruct
}

// embeds returns the go:embed directives of a variable. Blank lines may come between.
func (def definition) embeds() (lines []string) {
	if def.kind != token.VAR {
		return nil
	}
	next := def.file.position(def.node.Pos()).Offset
	for _, group := range slices.Backward(def.file.syntax.Comments) {
		if group.Pos() > def.node.Pos() {
			continue
		}
		if len(bytes.TrimSpace(def.file.content[def.file.position(group.End()).Offset:next])) > 0 {
			break
		}
		for _, comment := range group.List {
			if line := strings.TrimSpace(comment.Text); strings.HasPrefix(line, "//go:embed") {
				lines = append(lines, line)
			}
		}
		next = def.file.position(group.Pos()).Offset
	}
	return lines
}

func (def definition) runsAtStart() bool {
	return slices.Contains(def.names, startUp) || def.kind == token.VAR && len(calls(def.node)) > 0
}

// orderless names the builtins and packages whose calls cannot tell when they are made.
var orderless = strings.Fields("make new len errors fmt regexp strings bytes big reflect template time")

// isOrdered reports whether a variable's value may depend on which others were set before it.
func (def definition) isOrdered() bool {
	return def.kind == token.VAR && slices.ContainsFunc(calls(def.node), func(call *ast.CallExpr) bool {
		first, _, _ := strings.Cut(types.ExprString(call.Fun), ".")
		return token.IsIdentifier(first) && !slices.Contains(orderless, first)
	})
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

func mentions(node ast.Node, wanted string) bool {
	for inner := range ast.Preorder(node) {
		if name, ok := inner.(*ast.Ident); ok && name.Name == wanted {
			return true
		}
	}
	return false
}
