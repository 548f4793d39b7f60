package instrument

import (
	"bytes"
	"go/build/constraint"
	"go/version"
	"slices"
)

// allowGenerics lets a rewritten file call generic probes, in a module from
// before Go had them. The language of 1.21 gives old code no new meaning.
func (f *file) allowGenerics(rewritten []byte) []byte {
	if v := f.pkg.GoVersion(); v == "" || version.Compare(v, "go1.18") >= 0 {
		return rewritten
	}
	// A file can have only one constraint, and its own has done its work.
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if comment.Pos() < f.syntax.Package && constraint.IsGoBuild(comment.Text) {
				copy(rewritten[f.tokens.Offset(comment.Pos()):], "//  ")
			}
		}
	}
	return slices.Concat([]byte("//go:build go1.21\n\n//line :1:1\n"), bytes.TrimPrefix(rewritten, []byte("\ufeff")))
}
