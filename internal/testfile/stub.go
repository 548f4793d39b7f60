package testfile

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/story"
)

// addToStub takes in a declaration if it is a stub's type, or one of its methods.
func (f *File) addToStub(decl ast.Decl) bool {
	name := ""
	switch decl := decl.(type) {
	case *ast.GenDecl:
		if before, _, isStub := strings.Cut(decl.Doc.Text(), story.StubMark); isStub && !strings.Contains(before, " ") {
			name = before
		}
	case *ast.FuncDecl:
		if decl.Recv != nil && len(decl.Recv.List) == 1 {
			if name = strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*"); f.stubs[name] == nil {
				name = ""
			}
		}
	}
	if name != "" {
		f.stubs[name] = append(f.stubs[name], decl)
	}
	return name != ""
}

// stubs returns the stubs that the spec's tests use, given the source of the new ones. A stub
// that only kept tests use is kept too.
func (spec *Spec) stubs(scope *literal.Scope, fresh string) string {
	sources := map[string]func() string{}
	for _, entry := range spec.Tests {
		if stored, ok := entry.(*Stored); ok {
			for _, name := range stored.stubs() {
				sources[name] = func() string { return stored.file.stubSource(scope, name) }
			}
		}
	}
	for _, stub := range spec.Package.Stubs {
		if strings.Contains(fresh, "&"+stub.Name+"{}") {
			sources[stub.Name] = func() string { return "\n" + stub.Source(scope.Import, "") }
		}
	}
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		all.WriteString(sources[name]())
	}
	return all.String()
}

// stubs returns the names of those that the test uses.
func (s *Stored) stubs() (names []string) {
	for node := range ast.Preorder(s.decl) {
		if name, ok := node.(*ast.Ident); ok && s.file.stubs[name.Name] != nil && !slices.Contains(names, name.Name) {
			names = append(names, name.Name)
		}
	}
	return names
}

func (f *File) stubSource(scope *literal.Scope, name string) (source string) {
	for _, decl := range f.stubs[name] {
		start := decl.Pos()
		if comment, ok := first(decl, func(c *ast.CommentGroup) bool { return c.Pos() < start }); ok {
			start = comment.Pos()
		}
		source += "\n" + f.source(scope, start, decl)
	}
	return source
}
