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
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/mod/module"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// ErrForeign marks a file that has a generated file's name but not its header.
var ErrForeign = errors.New("fencepost did not write this file, and will not change it")

// File is a generated file as it was read.
type File struct {
	Tests []Stored
	// Garbled says that the file ends in something that does not parse.
	Garbled bool

	path    string
	fset    *token.FileSet
	syntax  *ast.File
	content []byte
	// readable is the length of the part that parses.
	readable int
	// checked is set once the file has been checked against a package.
	checked *checked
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
	// index is its place among the file's tests.
	index int
	// spare names the columns whose parameters are gone.
	spare []string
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
	f := &File{path: path, fset: token.NewFileSet(), content: content, readable: len(content), stubs: map[string][]ast.Decl{}}
	syntax, err := parser.ParseFile(f.fset, path, content, parser.ParseComments|parser.SkipObjectResolution)
	if problems, ok := errors.AsType[scanner.ErrorList](err); ok {
		f.readable, f.Garbled = problems[0].Pos.Offset, true
	}
	if !syntax.Package.IsValid() {
		return nil, fmt.Errorf("%w; %w", err, ErrDamaged)
	}
	f.syntax, f.imports = syntax, importsOf(syntax)
	for _, decl := range syntax.Decls {
		if isImport(decl) || f.addToStub(decl) {
			continue
		}
		test, _ := decl.(*ast.FuncDecl)
		isWhole, last := test != nil && f.offset(test.End()) <= f.readable, len(f.Tests)-1
		switch name := subjectOf(test, docLine); {
		case !isWhole:
		case name != "" && !f.isUsers(test, name):
			f.Tests = append(f.Tests, Stored{Name: name, file: f, index: last + 1, decl: test})
		case last >= 0 && !f.Tests[last].HasFuzz() && subjectOf(test, fuzzDocLine) == f.Tests[last].Name:
			f.Tests[last].fuzz = test
		}
	}
	if err != nil && len(f.Tests) < bytes.Count(content, []byte("\n// TestFencepost")) {
		return nil, fmt.Errorf("%w; %w", err, ErrDamaged)
	}
	return f, nil
}

// isUsers reports whether a test with fencepost's comment is a user's copy of one, or one to which
// the user has given another name that go test runs.
func (f *File) isUsers(test *ast.FuncDecl, subject string) bool {
	rest, isTest := strings.CutPrefix(test.Name.Name, "Test")
	next, _ := utf8.DecodeRuneInString(rest)
	return bytes.HasPrefix(f.content, []byte(header)) &&
		(isTest && !unicode.IsLower(next) && !IsOwnName(test.Name.Name) || slices.ContainsFunc(f.Tests, func(s Stored) bool { return s.Name == subject }))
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
		for _, name := range namesOf(spec) {
			imports[name] = importPath
		}
	}
	return imports
}

// decoration matches what the end of an import path often has besides the package's name.
var decoration = regexp.MustCompile(`^go-|[-.]go$|\.v\d+$|-`)

// namesOf returns the names by which an import may go. Fencepost always spells out one that is
// not the end of its path, but a user need not.
func namesOf(spec *ast.ImportSpec) []string {
	if isUnnamed(spec) {
		return nil
	} else if spec.Name != nil {
		return []string{spec.Name.Name}
	}
	importPath, _ := strconv.Unquote(spec.Path.Value)
	unversioned, _, _ := module.SplitPathVersion(importPath)
	return slices.DeleteFunc([]string{path.Base(importPath), decoration.ReplaceAllString(path.Base(unversioned), "")},
		func(name string) bool { return !token.IsIdentifier(name) })
}

// subjectOf returns the function that a test's comment names in a format, or "".
func subjectOf(test *ast.FuncDecl, format string) string {
	if test == nil || test.Doc == nil || test.Body == nil || test.Recv != nil {
		return ""
	}
	for _, comment := range test.Doc.List {
		if subject := subjectIn(comment, format); subject != "" {
			return subject
		}
	}
	return ""
}

func subjectIn(comment *ast.Comment, format string) string {
	var name, subject string
	// The last word is scanned with its full stop.
	_, _ = fmt.Sscanf(comment.Text, format, &name, &subject)
	return strings.TrimSuffix(subject, ".")
}

// remarksOf returns a function's comment, without fencepost's line in a format.
func remarksOf(test *ast.FuncDecl, format string) (remarks string) {
	for _, comment := range test.Doc.List {
		if comment.Text == remainderLine {
			continue
		} else if subject := subjectIn(comment, format); subject == "" {
			remarks += comment.Text + "\n"
		} else if _, rest, _ := strings.Cut(comment.Text, " of "+subject+". "); rest != "" {
			remarks += "// " + rest + "\n"
		}
	}
	return remarks
}

func (s *Stored) remarks() string { return remarksOf(s.decl, docLine) }

// IsRemainder reports whether the test was written as a [Test.Remainder].
func (s *Stored) IsRemainder() bool {
	return slices.ContainsFunc(s.decl.Doc.List, func(c *ast.Comment) bool { return c.Text == remainderLine })
}

// Position returns where the test is, as file:line:column.
func (s *Stored) Position() string { return s.file.fset.PositionFor(s.decl.Name.Pos(), false).String() }

// Same reports whether two tests differ only in their names, layout and comments.
func (s *Stored) Same(other *Stored) bool {
	return tokens(s.file.text(s.decl.Body)) == tokens(other.file.text(other.decl.Body))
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
	remarks := s.remarks()
	if s.IsRemainder() {
		remarks = remainderLine + "\n" + remarks
	}
	return remarks + "func " + name + s.file.source(scope, s.decl.Name.End(), s.decl)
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
