package successor

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/git"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// coexistedWith reports whether git shows that a candidate was there, just as it is now, while the
// orphan's function still was. It is then a lookalike, and no successor.
func (old *lostTest) coexistedWith(d *declaration) bool {
	read := git.AsOf(context.Background(), old.File)
	candidate := load.DeclaredName(d.funcs[0])
	isOld := func(declared string) bool { return declared == old.Name || receiverOf(declared) == old.Name }
	isCandidate := func(declared string) bool { return declared == candidate }
	now, _ := os.ReadFile(d.file) // It has just been parsed.
	then := sourceOf(read(d.file), isCandidate)
	return then != "" && then == sourceOf(string(testfile.Clean(now)), isCandidate) && sourceOf(read(testfile.SourceOf(old.File)), isOld) != ""
}

// sourceOf returns the first function in a file whose name is wanted, or "".
func sourceOf(content string, wanted func(name string) bool) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if err != nil {
		return ""
	}
	at := slices.IndexFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && wanted(load.DeclaredName(fn))
	})
	if at < 0 {
		return ""
	}
	return content[file.Decls[at].Pos()-file.FileStart : file.Decls[at].End()-file.FileStart]
}
