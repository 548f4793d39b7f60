package testfile

import (
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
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

// stubs returns the stubs that the spec's tests use, given the source of the new ones. One that only
// kept tests use is kept too, if it has all that they need.
func (spec *Spec) stubs(scope *literal.Scope, fresh string) string {
	code, kept := fresh, map[string]*File{}
	for _, entry := range spec.Tests {
		if stored, ok := entry.(*Stored); ok {
			code += stored.file.text(stored.decl)
			for _, name := range stored.stubs() {
				kept[name] = stored.file
			}
		}
	}
	for _, extra := range spec.Extras {
		if extra.IsCode() {
			code += extra.text
		}
	}
	sources := map[string]func() string{}
	for name, file := range kept {
		sources[name] = func() string { return file.stubSource(scope, name) }
	}
	for _, stub := range spec.Package.Stubs {
		uses, file := usesIn(code, stub), kept[stub.Name]
		if strings.Contains(fresh, "&"+stub.Name+"{}") || file != nil && file.lacksMember(stub, uses) {
			sources[stub.Name] = func() string { return "\n" + stub.Source(scope.Import, "", uses) }
		}
	}
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		all.WriteString(sources[name]())
	}
	return all.String()
}

// usesIn says what some code uses of a stub. That is all of it, if the code does more with the type than stories do.
func usesIn(code string, stub *story.Stub) story.Uses {
	making := regexp.MustCompile(`(\w+) := &` + stub.Name + `\{\}`)
	made, after := making.FindAllStringSubmatch(code, -1), making.Split(code, -1)
	if len(made) < len(regexp.MustCompile(`\b`+stub.Name+`\b`).FindAllString(code, -1)) {
		return story.Whole
	}
	return func(member string) bool {
		for i, match := range made {
			if strings.Contains(code, match[1]+"."+member) || stub.Implies(member, match[1], after[i+1]) {
				return true
			}
		}
		return false
	}
}

// lacksMember reports whether the file's version of a stub is without something that is used.
func (f *File) lacksMember(stub *story.Stub, uses story.Uses) (lacks bool) {
	// The source asks about each member that it can have.
	stub.Source(func(_, name string) string { return name }, "", func(member string) bool {
		lacks = lacks || uses(member) && !slices.ContainsFunc(f.stubs[stub.Name], func(decl ast.Decl) bool { return mentions(decl, member) })
		return true
	})
	return lacks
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
		source += "\n" + f.source(scope, startOf(decl), decl)
	}
	return source
}

// stubOf returns the name of the stub that a declaration is a part of, or "".
func (f *File) stubOf(decl ast.Decl) string {
	for name, decls := range f.stubs {
		if slices.Contains(decls, decl) {
			return name
		}
	}
	return ""
}

var (
	stubField = regexp.MustCompile(`^(calls|next|last|mu$|delay$)`)
	// idleBody matches that of a method which neither notes its calls nor has a script.
	idleBody = regexp.MustCompile(`^\{\s*(return (r\d+(, r\d+)*|nil, \w+\.Errorf\("no connection.*))?\s*\}$`)
)

// isStubState reports whether a name is a field of a stub, or the variable that one is installed
// in. Each of fencepost's methods uses at least one, unless it only returns.
func isStubState(name string) bool {
	return stubField.MatchString(name) || slices.ContainsFunc(facilities.All, func(f *facility.Facility) bool { return f.Stub != nil && f.Shared.Ident == name })
}

// isEditedStub reports whether a part of a stub is a method or a field of the user's, or has a comment inside.
func (f *File) isEditedStub(decl ast.Decl) bool {
	if len(f.commentsIn(decl.Pos(), decl.End())) > 0 {
		return true
	}
	if method, isMethod := decl.(*ast.FuncDecl); isMethod {
		_, isOwn := first(decl, func(s *ast.SelectorExpr) bool { return isStubState(s.Sel.Name) })
		_, usesAdded := first(decl, func(s *ast.SelectorExpr) bool {
			return slices.Contains(addedFields(f.stubs[f.stubOf(decl)][0]), s.Sel.Name)
		})
		return !isOwn && !idleBody.MatchString(f.text(method.Body)) || usesAdded
	}
	return len(addedFields(decl)) > 0
}

func addedFields(stub ast.Decl) (names []string) {
	if structure, ok := first(stub, func(*ast.StructType) bool { return true }); ok {
		for _, field := range structure.Fields.List {
			if len(field.Names) > 0 && !isStubState(field.Names[0].Name) {
				names = append(names, field.Names[0].Name)
			}
		}
	}
	return names
}

// ownStub returns the parts of a stub that the user has left alone.
func (f *File) ownStub(name string) []ast.Decl {
	return slices.DeleteFunc(slices.Clone(f.stubs[name]), f.isEditedStub)
}

func (f *File) stubText(name string) (text string) {
	for _, decl := range f.ownStub(name) {
		text += "\n" + f.between(startOf(decl), decl.End()) + "\n"
	}
	return text
}

// stubs returns the names of those that an extra uses.
func (e Extra) stubs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.file.stubs)), func(name string) bool { return !e.IsCode() || !mentions(e.decl, name) })
}

// decls returns an extra's declaration, and those of its stubs.
func (e Extra) decls() (decls []ast.Decl) {
	if e.IsCode() {
		decls = append(decls, e.decl)
	}
	for _, name := range e.stubs() {
		decls = append(decls, e.file.ownStub(name)...)
	}
	return decls
}
