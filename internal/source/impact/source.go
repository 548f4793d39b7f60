package impact

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strings"
)

// Side picks one of the two versions.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

// source is a parsed file.
type source struct {
	fset    *token.FileSet
	syntax  *ast.File
	path    string
	content []byte
	broken  bool
}

// blankImports returns the packages that a file imports only for their start-up code.
func (s *source) blankImports() (paths []string) {
	for _, spec := range s.syntax.Imports {
		if path := strings.Trim(spec.Path.Value, "\"`"); spec.Name != nil && spec.Name.Name == "_" && path != "embed" && path != "unsafe" {
			paths = append(paths, path)
		}
	}
	return paths
}

func mentions(node ast.Node, wanted string) bool {
	for inner := range ast.Preorder(node) {
		if name, ok := inner.(*ast.Ident); ok && name.Name == wanted {
			return true
		}
	}
	return false
}

func (s *source) offset(pos token.Pos) int { return s.fset.PositionFor(pos, false).Offset }

func (s *source) line(pos token.Pos) int { return s.fset.PositionFor(pos, false).Line }

// tokens writes a node with no comment or layout. Respelt gives other names for some identifiers.
func (s *source) tokens(node ast.Node, respelt map[token.Pos]string) string {
	if group, ok := node.(*ast.GenDecl); ok && len(group.Specs) == 1 {
		node = group.Specs[0]
	}
	return tokens(s.content[s.offset(node.Pos()):s.offset(node.End())], func(offset int) string { return respelt[node.Pos()+token.Pos(offset)] })
}

func tokens(text []byte, respell func(offset int) string) string {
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
			out.WriteString(cmp.Or(respell(file.Offset(pos)), literal, tok.String()) + " ")
		}
	}
	return out.String()
}

// setting writes what a file adds to the meaning of a node: whether it is built at all, and
// the imports that the node may be using.
func (s *source) setting(node ast.Node) string {
	text := ""
	if stem := strings.TrimSuffix(filepath.Base(s.path), ".go"); strings.Contains(stem, "_") {
		text = stem
	}
	for _, group := range s.syntax.Comments {
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) || strings.HasPrefix(comment.Text, "//go:embed") {
				text += strings.TrimSpace(comment.Text)
			}
		}
	}
	for _, spec := range s.syntax.Imports {
		// Only a standard package is sure to go by the last element of its path.
		path := strings.Trim(spec.Path.Value, "\"`")
		if spec.Name != nil || strings.ContainsAny(path, ".0123456789") || mentions(node, filepath.Base(path)) {
			text += fmt.Sprint(spec.Name, path)
		}
	}
	return text
}
