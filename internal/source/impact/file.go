package impact

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// sourceFile is a parsed file. The methods that list its contents take nil for one that is absent.
type sourceFile struct {
	fset    *token.FileSet
	syntax  *ast.File
	path    string
	content []byte
	broken  bool
}

// parse returns nil for a file that is absent.
func parse(overlay load.Overlay, path string) *sourceFile {
	content, err := overlay.ReadFile(path)
	if err != nil {
		return nil
	}
	return parseSource(path, content)
}

func parseSource(path string, content []byte) *sourceFile {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, content, parser.SkipObjectResolution|parser.ParseComments)
	return &sourceFile{fset: fset, syntax: syntax, path: path, content: content, broken: err != nil}
}

// asStartUp stands in for a file that does not parse, and so may do anything with the names in
// it. It has the file's imports, and an init function that uses each of those names.
func (f *sourceFile) asStartUp() *sourceFile {
	var source strings.Builder
	source.WriteString("package p\n")
	for _, spec := range f.syntax.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil && spec.Name != nil {
			fmt.Fprintf(&source, "import %s %q\n", spec.Name.Name, path)
		} else if err == nil {
			fmt.Fprintf(&source, "import %q\n", path)
		}
	}
	source.WriteString("func init() {\n")
	last := "_"
	for word := range strings.FieldsSeq(tokens(f.content, 0, nil)) {
		if word = strings.TrimLeft(word, ",;"); token.IsIdentifier(word) {
			fmt.Fprintf(&source, "_ = %s.%s\n", last, word)
			last = word
		}
	}
	return parseSource(f.path, []byte(source.String()+"}\n"))
}

func (f *sourceFile) position(pos token.Pos) token.Position { return f.fset.PositionFor(pos, false) }

func (f *sourceFile) text(node ast.Node) []byte {
	return f.content[f.position(node.Pos()).Offset:f.position(node.End()).Offset]
}

func (f *sourceFile) names() (names []string) {
	for _, def := range f.definitions() {
		names = append(names, def.names...)
	}
	return names
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

// blankImports returns the packages that a file imports only for their start-up code.
func (f *sourceFile) blankImports() (paths []string) {
	for i := 0; f != nil && i < len(f.syntax.Imports); i++ {
		spec := f.syntax.Imports[i]
		if path := importPath(spec); spec.Name != nil && spec.Name.Name == "_" && path != "embed" && path != "unsafe" {
			paths = append(paths, path)
		}
	}
	return paths
}

// qualified yields each name in a node that seems to come from an import, after the path of that.
// Without types, a package is taken to go by some part of its path.
func (f *sourceFile) qualified(node ast.Node) iter.Seq2[string, string] {
	return func(yield func(path, name string) bool) {
		for inner := range ast.Preorder(node) {
			selector, ok := inner.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			qualifier, ok := selector.X.(*ast.Ident)
			for i := 0; ok && i < len(f.syntax.Imports); i++ {
				spec := f.syntax.Imports[i]
				names := strings.FieldsFunc(importPath(spec), func(r rune) bool { return strings.ContainsRune("/.-", r) })
				if spec.Name != nil {
					names = []string{spec.Name.Name}
				}
				if slices.Contains(names, qualifier.Name) && !yield(importPath(spec), selector.Sel.Name) {
					return
				}
			}
		}
	}
}

// header returns the comments above the package clause.
func (f *sourceFile) header() (comments []*ast.Comment) {
	for i := 0; f != nil && i < len(f.syntax.Comments) && f.syntax.Comments[i].Pos() < f.syntax.Package; i++ {
		comments = append(comments, f.syntax.Comments[i].List...)
	}
	return comments
}

// constraint returns the expression of its build line.
func (f *sourceFile) constraint() string {
	for _, comment := range f.header() {
		if expr, err := constraint.Parse(comment.Text); err == nil {
			return expr.String()
		}
	}
	return ""
}

// builds returns the constraints of its name and of its build line together.
func (f *sourceFile) builds() string {
	terms := load.NamedTags(f.path)
	if line := f.constraint(); line != "" && !slices.Contains(terms, line) {
		terms = append(terms, line)
	}
	return strings.Join(terms, " and ")
}

// preamble returns the C that it holds for cgo.
func (f *sourceFile) preamble() (text string) {
	for i := 0; f != nil && i < len(f.syntax.Decls); i++ {
		if group, ok := f.syntax.Decls[i].(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			for _, spec := range group.Specs {
				if spec := spec.(*ast.ImportSpec); importPath(spec) == "C" {
					text += group.Doc.Text() + spec.Doc.Text()
				}
			}
		}
	}
	return text
}

// code returns all that it gives to a build.
func (f *sourceFile) code() string {
	if f == nil || len(f.syntax.Decls) == 0 {
		return ""
	}
	return f.constraint() + f.preamble() + tokens(f.content, 0, nil)
}

// tokens writes a node with no comment or layout. Respelt gives other names for some identifiers.
func (f *sourceFile) tokens(node ast.Node, respelt map[token.Pos]string) string {
	if group, ok := node.(*ast.GenDecl); ok && len(group.Specs) == 1 {
		node = group.Specs[0]
	}
	return tokens(f.text(node), node.Pos(), respelt)
}

func tokens(text []byte, start token.Pos, respelt map[token.Pos]string) string {
	var (
		scan      scanner.Scanner
		out       strings.Builder
		separator token.Token
	)
	file := token.NewFileSet().AddFile("", -1, len(text))
	scan.Init(file, text, nil, 0)
	for pos, tok, literal := scan.Scan(); tok != token.EOF; pos, tok, literal = scan.Scan() {
		// Whether a separator comes before a closing bracket is a matter of layout.
		if separator != token.ILLEGAL && tok != token.RBRACE && tok != token.RPAREN {
			out.WriteString(separator.String())
		}
		if separator = token.ILLEGAL; tok == token.SEMICOLON || tok == token.COMMA {
			separator = tok
		} else {
			out.WriteString(cmp.Or(respelt[start+token.Pos(file.Offset(pos))], literal, tok.String()) + " ")
		}
	}
	return out.String()
}
