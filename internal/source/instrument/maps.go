package instrument

import (
	"cmp"
	"go/ast"
	"go/types"
	"go/version"
)

// orderMap lets a search choose the order of a loop over a map, where the keys have one and the
// file can range over a function.
func (r *rewriter) orderMap(n ast.Node) {
	loop, ok := n.(*ast.RangeStmt)
	if !ok || r.info.TypeOf(loop.X) == nil || version.Compare(cmp.Or(r.syntax.GoVersion, r.pkg.GoVersion()), "go1.23") < 0 {
		return
	}
	over, ok := r.info.TypeOf(loop.X).Underlying().(*types.Map)
	if !ok {
		return
	}
	if key, ok := over.Key().Underlying().(*types.Basic); ok && key.Info()&(types.IsInteger|types.IsString) != 0 && !r.recovers(loop.Body) {
		r.wrap(loop.X, r.code("$Run.Entries(%d, ", r.first), ")")
	}
}

// recovers reports whether a body names recover, which may stop no panic once the body is a function.
func (f *file) recovers(body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		if name, ok := n.(*ast.Ident); ok && f.info.Uses[name] == types.Universe.Lookup("recover") {
			return true
		}
	}
	return false
}
