package sarif

import (
	"go/ast"
	"go/parser"
	"go/token"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// rootName stands for the root in a location.
const rootName = "%SRCROOT%"

// tree is the user's source.
type tree struct {
	dir, root string
	fset      *token.FileSet
	files     map[string]*source
}

type source struct {
	lines []string
	decls []ast.Decl
}

// spot is what the source has at a position, as far as it can be read.
type spot struct{ declaration, line string }

func newTree(dir string) *tree {
	t := &tree{dir: dir, root: dir, fset: token.NewFileSet(), files: map[string]*source{}}
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			t.root = at
			break
		}
	}
	return t
}

func fileURI(path string) string {
	return strings.TrimSuffix((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), "/")
}

func (t *tree) locate(position string) (*sarif.Location, spot) {
	place := report.PlaceOf(position)
	path := place.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.dir, path)
	}
	artifact := sarif.NewSimpleArtifactLocation(fileURI(path))
	if relative, err := filepath.Rel(t.root, path); err == nil && filepath.IsLocal(relative) {
		artifact.WithUri((&url.URL{Path: filepath.ToSlash(relative)}).String()).WithUriBaseId(rootName)
	}
	var at spot
	line, column := max(place.Line, 1), max(place.Column, 1)
	file := t.read(path)
	if line <= len(file.lines) {
		// Go counts a column in bytes.
		at.line = file.lines[line-1]
		before := strings.TrimPrefix(at.line[:min(column-1, len(at.line))], "\uFEFF")
		column = len(utf16.Encode([]rune(before))) + 1
	}
	for _, decl := range file.decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && at.declaration == "" && line <= t.fset.PositionFor(fn.End(), false).Line {
			at.declaration = load.DeclaredName(fn)
		}
	}
	region := sarif.NewRegion().WithStartLine(line).WithStartColumn(column)
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(artifact).WithRegion(region)), at
}

func (t *tree) read(path string) *source {
	if t.files[path] != nil {
		return t.files[path]
	}
	t.files[path] = &source{}
	if content, err := os.ReadFile(path); err == nil {
		// What parses of a file that has changed since is good enough.
		syntax, _ := parser.ParseFile(t.fset, path, content, parser.SkipObjectResolution)
		t.files[path] = &source{strings.Split(string(content), "\n"), syntax.Decls}
	}
	return t.files[path]
}
