package testfile

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/story"
)

// restubbed returns the test with today's stubs, where its own have other names, as they do
// in another file, or no longer fit what they stand for.
func (s *Stored) restubbed(today Today) *Stored {
	if today.Package == nil || len(s.stubs()) == 0 {
		return s
	}
	r := &refitter{Today: today, file: s.file, checked: s.file.check(today.Package)}
	left := slices.Clone(today.Stubs)
	for _, name := range s.stubs() {
		decls := s.file.ownStub(name)
		if len(decls) == 0 {
			continue
		}
		at := slices.IndexFunc(left, func(stub *story.Stub) bool { return stub.Name == name })
		if at < 0 {
			kind := kindOfStub(s.file.between(startOf(decls[0]), decls[0].Pos()))
			at = slices.IndexFunc(left, func(stub *story.Stub) bool {
				return kindOfStub(stub.Source(func(_, name string) string { return name }, "", story.Whole)) == kind || len(left)+len(s.stubs()) == 2
			})
		}
		if at < 0 || left[at].Name == name && !r.hasMisfit(s.decl, decls) {
			continue
		}
		r.replaceStub(s.decl, name, left[at])
		left = slices.Delete(left, at, at+1)
	}
	if next := s.revised(r.edits...); len(r.edits) > 0 && next != nil {
		return next
	}
	return s
}

// kindOfStub returns what a stub's comment says that it stands for.
func kindOfStub(source string) string {
	_, rest, _ := strings.Cut(source, story.StubMark)
	kind, _, _ := strings.Cut(rest, ".")
	return kind
}

func (r *refitter) hasMisfit(test ast.Decl, stub []ast.Decl) bool {
	return slices.ContainsFunc(r.problems, func(p types.Error) bool {
		return strings.Contains(p.Msg, "does not implement") && test.Pos() <= p.Pos && p.Pos < test.End()
	}) || r.problemIn(stub[0].Pos(), stub[len(stub)-1].End()) != nil
}

func (r *refitter) replaceStub(test ast.Decl, name string, stub *story.Stub) {
	for node := range ast.Preorder(test) {
		if use, ok := node.(*ast.Ident); ok && use.Name == name {
			r.edits = append(r.edits, replacing(use, stub.Name))
		}
	}
	for _, decl := range r.file.ownStub(name) {
		r.edits = append(r.edits, edit{startOf(decl), decl.End(), ""})
	}
	source := stub.Source(func(path, name string) string { return r.qualifier(types.NewPackage(path, name)) }, "", story.Whole)
	at := r.file.ownStub(name)[0].End()
	r.edits = append(r.edits, edit{at, at, source})
}
