package testfile

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/literal"
)

// ErrForeign marks a file that has a generated file's name but not its header.
var ErrForeign = errors.New("fencepost did not write this file, and will not change it")

// File is a generated file as it was read.
type File struct {
	Tests []Stored
	// Edited says that the file also holds something that fencepost did not write.
	Edited bool

	fset    *token.FileSet
	content []byte
	// imports gives import paths by the names that the file uses.
	imports map[string]string
	// stubs holds the declarations of each stub, by its name.
	stubs map[string][]ast.Decl
}

// Stored is a test in a File.
type Stored struct {
	// Name is Func or Type.Method.
	Name string

	file *File
	// fuzz is the fuzz target that goes with the test, if any.
	decl, fuzz *ast.FuncDecl
}

// HasFuzz reports whether the test has a fuzz target.
func (s *Stored) HasFuzz() bool { return s.fuzz != nil }

// DropFuzz leaves the test's fuzz target out of what is rendered.
func (s *Stored) DropFuzz() { s.fuzz = nil }

// Read reads a generated file. It returns nil, and no error, if there is none.
func Read(path string) (*File, error) {
	content, err := readOwn(path)
	if content == nil {
		return nil, err
	}
	return parse(path, content)
}

func parse(path string, content []byte) (*File, error) {
	f := &File{fset: token.NewFileSet(), content: content, stubs: map[string][]ast.Decl{}}
	syntax, err := parser.ParseFile(f.fset, path, content, parser.ParseComments|parser.SkipObjectResolution)
	readable := len(content)
	if problems, ok := errors.AsType[scanner.ErrorList](err); ok {
		readable, f.Edited = problems[0].Pos.Offset, true
	}
	f.imports = importsOf(syntax)
	for _, decl := range syntax.Decls {
		if imports, ok := decl.(*ast.GenDecl); ok && imports.Tok == token.IMPORT {
			continue
		}
		if f.addToStub(decl) {
			continue
		}
		test, _ := decl.(*ast.FuncDecl)
		isWhole, last := test != nil && f.fset.PositionFor(test.End(), false).Offset <= readable, len(f.Tests)-1
		switch name := subjectOf(test, docLine); {
		case isWhole && name != "":
			f.Tests = append(f.Tests, Stored{Name: name, file: f, decl: test})
		case isWhole && last >= 0 && !f.Tests[last].HasFuzz() && subjectOf(test, fuzzDocLine) == f.Tests[last].Name:
			f.Tests[last].fuzz = test
		default:
			f.Edited = true
		}
	}
	if err != nil && len(f.Tests) < bytes.Count(content, []byte("\n// TestFencepost")) {
		return nil, fmt.Errorf("%w; %w", err, ErrDamaged)
	}
	return f, nil
}

// readOwn returns a file's content with plain line ends and no byte-order mark,
// if this release may change it. It is nil for a file that is missing.
func readOwn(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	content = Clean(content)
	rest, found := strings.CutPrefix(string(content), header+"\n")
	if !found {
		return nil, fmt.Errorf("%s: %w", path, ErrForeign)
	}
	var format int
	if _, err := fmt.Sscanf(rest, "// Format %d.", &format); err == nil && format > version {
		return nil, fmt.Errorf("%s is in format %d, and this fencepost reads only up to %d: use a newer release", path, format, version)
	}
	return content, nil
}

func importsOf(file *ast.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // A bad one makes its tests unreadable.
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports[name] = importPath
	}
	return imports
}

// subjectOf returns the function that a test's comment names in a format, or "".
func subjectOf(test *ast.FuncDecl, format string) string {
	if test == nil || test.Doc == nil || test.Body == nil || test.Recv != nil {
		return ""
	}
	for _, comment := range test.Doc.List {
		var name, subject string
		// The last word is scanned with its full stop.
		if n, _ := fmt.Sscanf(comment.Text, format, &name, &subject); n == 2 {
			return strings.TrimSuffix(subject, ".")
		}
	}
	return ""
}

// qualifiers returns the uses of imports in a declaration, in order.
func (f *File) qualifiers(decl ast.Node) (idents []*ast.Ident) {
	for node := range ast.Preorder(decl) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if ident, ok := selector.X.(*ast.Ident); ok && f.imports[ident.Name] != "" {
				idents = append(idents, ident)
			}
		}
	}
	return idents
}

// source returns the test's function as it stands, under a name.
func (s *Stored) source(scope *literal.Scope, name string) string {
	return "func " + name + s.file.source(scope, s.decl.Name.End(), s.decl)
}

// source returns a declaration from some place on, as it stands but for any name that the
// package has since taken for itself.
func (f *File) source(scope *literal.Scope, from token.Pos, decl ast.Node) string {
	file := f.fset.File(from)
	var out []byte
	for _, ident := range f.qualifiers(decl) {
		out = append(out, f.content[file.Offset(from):file.Offset(ident.Pos())]...)
		out = append(out, scope.Import(f.imports[ident.Name], ident.Name)...)
		from = ident.End()
	}
	return string(append(out, f.content[file.Offset(from):file.Offset(decl.End())]...)) + "\n"
}
