package mutant

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// CanCopy reports whether a copy of the shift's function, under another name, behaves as the
// function would with that edit. One that calls itself would call the original.
func (s *Shift) CanCopy() bool {
	for node := range ast.Preorder(s.Func.decl.Body) {
		if name, ok := node.(*ast.Ident); ok && name.Name == s.Func.decl.Name.Name {
			return false
		}
	}
	return !s.IllTyped
}

// Copies adds to a package a copy of each shift's function, and returns it without the edits
// and with them. The names are those of the copies, as Func or Type.Method.
func Copies(shifts []*Shift) (plain, edited Overlay, names []string) {
	plain, edited = Overlay{}, Overlay{}
	for i, s := range shifts {
		f, decl, name := s.Func, s.Func.decl, fmt.Sprint("mutantCopy", i)
		path := f.file.Name()
		if plain[path] == nil {
			plain[path], edited[path] = slices.Clone(f.source), slices.Clone(f.source)
		}
		head, tail := "\n"+f.text(decl.Pos(), decl.Name.Pos())+name+f.text(decl.Name.End(), s.expr.Pos()), f.text(s.expr.End(), decl.End())+"\n"
		plain[path], edited[path] = append(plain[path], head+s.From+tail...), append(edited[path], head+s.To+tail...)
		names = append(names, strings.TrimSuffix(f.Name, decl.Name.Name)+name)
	}
	return plain, edited, names
}
