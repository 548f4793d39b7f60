package testfile

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Excerpt is a story with its checks, for people to put in a test of their own.
type Excerpt struct {
	// Body is that of a test function with a parameter t.
	Body string `json:"body"`
	// Stubs declares the types that it uses.
	Stubs string `json:"stubs,omitempty"`
	// Imports are as in a witness.
	Imports []string `json:"imports"`
}

// ExcerptOf cuts a spec's one story from the file that would be written. It is zero for a table.
// The witness has the same statements.
func ExcerptOf(spec Spec) (e Excerpt, w literal.Witness, err error) {
	if test, ok := spec.Tests[0].(*Test); !ok || !test.isStories() {
		return e, w, nil
	}
	content, err := render(spec, wholeStub)
	if err != nil {
		return e, w, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if err != nil {
		return e, w, err
	}
	between := func(from, to token.Pos) string { return string(content[from-file.FileStart : to-file.FileStart]) }
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
		if spec.Name != nil {
			path = spec.Name.Name + " " + path
		}
		e.Imports = append(e.Imports, path)
	}
	var lines []string
	// The imports come first, and then the test.
	for _, statement := range file.Decls[1].(*ast.FuncDecl).Body.List {
		statements, indent := []ast.Stmt{statement}, "\n\t"
		if _, body := subtest(statement); body != nil {
			statements, indent = body.List, "\n\t\t"
		}
		for _, s := range statements {
			lines = append(lines, unindented(s, between(s.Pos(), s.End()), indent))
		}
	}
	if e.Body = strings.Join(lines, "\n"); len(file.Decls) > 2 {
		e.Stubs = between(file.Decls[2].Pos(), file.Decls[len(file.Decls)-1].End())
	}
	return e, literal.Witness{Setup: lines[:len(lines)-1], Call: lines[len(lines)-1], Imports: e.Imports}, nil
}

// unindented leaves the text of a statement as it is if a raw string in it has several lines.
func unindented(statement ast.Stmt, text, indent string) string {
	for node := range ast.Preorder(statement) {
		if basic, ok := node.(*ast.BasicLit); ok && strings.Contains(basic.Value, "\n") {
			return text
		}
	}
	return strings.ReplaceAll(text, indent, "\n")
}

func (t *Test) isStories() bool {
	_, is := t.Layout.(Stories)
	return is
}
