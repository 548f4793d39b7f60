package testfile

import (
	"go/ast"
	"go/build/constraint"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Extra is a declaration or a comment that a user put in a generated file, outside its tests.
type Extra struct {
	// Names are those that it declares, a method's as Type.Method.
	Names []string

	file *File
	// decl is nil for a comment.
	decl ast.Decl
	text string
	// follows holds the functions whose tests come before it, and is nil at the end of the file.
	follows []string
}

// Extras returns what the user added to the file outside its tests.
func (f *File) Extras() (extras []Extra) {
	decls := slices.DeleteFunc(slices.Clone(f.syntax.Decls), func(decl ast.Decl) bool { return f.offset(decl.End()) > f.readable })
	end := f.syntax.FileEnd
	if f.Garbled {
		end = f.syntax.Name.End()
		if len(decls) > 0 {
			end = decls[len(decls)-1].End()
		}
	}
	pieces, rest := piecesOf(f, decls, f.syntax.Name.End(), end)
	follows := []string{}
	add := func(decl ast.Decl, text string) {
		if text = strings.TrimSpace(text); text != "" {
			extras = append(extras, Extra{Names: declaredBy(decl), file: f, decl: decl, text: text, follows: slices.Clone(follows)})
		}
	}
	for _, p := range pieces {
		at := slices.IndexFunc(f.Tests, func(s Stored) bool { return s.decl == p.node || s.fuzz == p.node })
		doc := f.between(startOf(p.node), p.node.Pos())
		switch stub := f.stubOf(p.node); {
		case at >= 0:
			if add(nil, strings.TrimSuffix(p.before, doc)); f.Tests[at].decl == p.node {
				follows = append(follows, f.Tests[at].Name)
			} else {
				add(nil, remarksOf(f.Tests[at].fuzz, fuzzDocLine))
			}
			add(nil, p.after)
		case isImport(p.node):
			add(nil, p.comments())
		case stub != "" && !f.isEditedStub(p.node):
			add(nil, strings.TrimSuffix(p.before, doc)+p.after)
			follows = nil
		default:
			add(p.node, p.before+f.text(p.node)+p.after)
		}
	}
	add(nil, rest)
	return extras
}

func isImport(decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	return ok && group.Tok == token.IMPORT
}

// startOf returns where a declaration begins, with its comment.
func startOf(decl ast.Decl) token.Pos {
	if comment, ok := first(decl, func(c *ast.CommentGroup) bool { return c.Pos() < decl.Pos() }); ok {
		return comment.Pos()
	}
	return decl.Pos()
}

func declaredBy(decl ast.Decl) []string {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		return []string{load.DeclaredName(fn)}
	}
	return load.Declared(&ast.File{Decls: []ast.Decl{decl}})
}

// IsCode reports whether it is more than a comment.
func (e Extra) IsCode() bool { return e.decl != nil }

// Uses reports whether the declaration has any of the names in it.
func (e Extra) Uses(names map[string]bool) bool { return e.IsCode() && uses(e.decl, names) }

// Uses reports whether the test has any of the names in it.
func (s *Stored) Uses(names map[string]bool) bool {
	return uses(s.decl.Body, names) || s.HasFuzz() && uses(s.fuzz.Body, names)
}

func uses(root ast.Node, names map[string]bool) bool {
	_, found := first(root, func(ident *ast.Ident) bool { return names[ident.Name] })
	return found
}

// heading returns the comments between the header and the package clause: the build
// constraints, and then the rest.
func (f *File) heading() (constraints []string, remarks string) {
	for _, comment := range f.commentsIn(f.syntax.FileStart, f.syntax.Package) {
		switch text := comment.Text; {
		case constraint.IsGoBuild(text) || constraint.IsPlusBuild(text):
			constraints = append(constraints, text)
		case text != header && !strings.HasPrefix(text, "// Format "):
			remarks += text + "\n"
		}
	}
	return constraints, remarks
}

// Constraint returns the file's build constraint, if that is not the one that its source calls for.
func (f *File) Constraint(spec Spec) string {
	// A wrapper's release is no longer asked for once the go line has been raised, and does no harm.
	plain, _ := constraintLines(&spec, "") // Rendering reports one that is malformed.
	wrapped, _ := constraintLines(&spec, wrapperRelease(slices.Collect(maps.Values(f.imports))))
	if written, _ := f.heading(); len(written) > 0 && !slices.Contains(slices.Concat(plain, wrapped), written[0]) {
		return written[0]
	}
	return ""
}

// HasAdditions reports whether the file holds anything of the user's outside its tests.
func (f *File) HasAdditions() bool {
	_, remarks := f.heading()
	return remarks != "" || len(f.Extras()) > 0 || slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool {
		return spec.Doc != nil || spec.Comment != nil || isUnnamed(spec)
	})
}

// isUnnamed reports whether an import is used without a name.
func isUnnamed(spec *ast.ImportSpec) bool {
	return spec.Name != nil && (spec.Name.Name == "_" || spec.Name.Name == ".")
}
