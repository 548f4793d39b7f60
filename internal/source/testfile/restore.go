package testfile

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Restore adds to the content of a rendered file some extras, and what the user added to the
// heads of some old files.
func Restore(content []byte, extras []Extra, old []*File) ([]byte, error) {
	f, err := parse("", content)
	if err != nil {
		return nil, err
	}
	edits, imports := f.importEdits(extras, old)
	for _, from := range old {
		if _, remarks := from.heading(); remarks != "" {
			edits = append(edits, edit{f.syntax.Package, f.syntax.Package, remarks + "\n"})
		}
	}
	borrowed := map[string]bool{}
	for _, extra := range extras {
		edits = append(edits, f.placing(extra, imports)...)
		for _, name := range extra.stubs() {
			if f.stubs[name] == nil && !borrowed[name] {
				borrowed[name] = true
				edits = append(edits, edit{f.syntax.FileEnd, f.syntax.FileEnd, extra.file.stubText(name)})
			}
		}
	}
	return format.Source([]byte(f.with(f.syntax.FileStart, f.syntax.FileEnd, edits...)))
}

// placing puts an extra after the last test that came before it, or over the part of a stub that it is.
func (f *File) placing(extra Extra, at token.Pos) []edit {
	for _, decl := range f.stubs[extra.file.stubOf(extra.decl)] {
		if slices.Equal(declaredBy(decl), extra.Names) {
			return []edit{{startOf(decl), decl.End(), extra.text}}
		}
	}
	for _, test := range f.Tests {
		if slices.Contains(extra.follows, test.Name) {
			if at = test.decl.End(); test.HasFuzz() {
				at = test.fuzz.End()
			}
		}
	}
	if extra.follows == nil {
		at = f.syntax.FileEnd
	}
	return []edit{{at, at, "\n\n" + extra.text + "\n"}}
}

// importEdits writes the imports anew, and returns where they end.
func (f *File) importEdits(extras []Extra, old []*File) (_ []edit, end token.Pos) {
	specs := map[literal.Import]bool{}
	add := func(spec *ast.ImportSpec) {
		path, _ := strconv.Unquote(spec.Path.Value) // It has parsed.
		key := literal.Import{Path: path}
		if spec.Name != nil {
			key.Alias = spec.Name.Name
		}
		specs[key] = true
	}
	for _, spec := range f.syntax.Imports {
		add(spec)
	}
	present := func(name string) bool { return f.imports[name] != "" }
	needed := map[string]bool{}
	for _, extra := range extras {
		for _, decl := range extra.decls() {
			if name := extra.file.stubOf(decl); decl != extra.decl && f.stubs[name] != nil {
				continue
			}
			for _, qualifier := range extra.file.qualifiers(decl) {
				needed[qualifier.Name] = !present(qualifier.Name)
			}
		}
		if extra.IsCode() && !slices.Contains(old, extra.file) {
			old = append(slices.Clip(old), extra.file)
		}
	}
	var comments []string
	for _, from := range old {
		for _, spec := range from.syntax.Imports {
			if isUnnamed(spec) || slices.ContainsFunc(namesOf(spec), func(name string) bool { return needed[name] }) {
				add(spec)
			}
			if spec.Doc != nil || spec.Comment != nil {
				comments = append(comments, spec.Path.Value+"\n", spec.Path.Value+" "+strings.ReplaceAll(remarksOn(spec), "\n", " ")+"\n")
			}
		}
	}
	list := slices.SortedFunc(maps.Keys(specs), func(a, b literal.Import) int { return strings.Compare(a.Path+" "+a.Alias, b.Path+" "+b.Alias) })
	text := importDecl(list)
	if len(comments) > 0 && len(list) == 1 {
		text = fmt.Sprintf("import (\n%s)\n", strings.TrimPrefix(text, "import "))
	}
	from, to := f.syntax.Name.End(), f.syntax.Name.End()
	if len(f.syntax.Decls) > 0 && isImport(f.syntax.Decls[0]) {
		to = f.syntax.Decls[0].End()
	}
	return []edit{{from, to, "\n\n" + strings.NewReplacer(comments...).Replace(text)}}, to
}

// remarksOn returns the comments above and beside an import.
func remarksOn(spec *ast.ImportSpec) (text string) {
	for _, group := range []*ast.CommentGroup{spec.Doc, spec.Comment} {
		if group != nil {
			text += lines(group.List)
		}
	}
	return strings.TrimSpace(text)
}

// DeclarationAt returns, for a line of a rendered file, the function whose test has it, or else
// the names that its declaration declares.
func DeclarationAt(content []byte, line int) (subject string, names []string) {
	f, err := parse("", content)
	if err != nil {
		return "", nil
	}
	for _, decl := range f.syntax.Decls {
		if f.fset.Position(decl.Pos()).Line > line || f.fset.Position(decl.End()).Line < line {
			continue
		}
		for _, test := range f.Tests {
			if test.decl == decl || test.fuzz == decl || slices.Contains(test.stubs(), f.stubOf(decl)) && !f.isEditedStub(decl) {
				return test.Name, nil
			}
		}
		return "", declaredBy(decl)
	}
	return "", nil
}
