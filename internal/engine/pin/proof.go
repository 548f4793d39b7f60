package pin

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Equivalent reports whether a shift is proved to change no outcome of the function.
func (x *Explorer) Equivalent(shift border.Mutant) bool { return x.equivalent[shift] }

func (x *Explorer) reaches(site *border.Site, rows []*Row) bool {
	return x.result.Reached[site.ID] || slices.ContainsFunc(rows, func(r *Row) bool { return r.Reach(site.ID) != nil })
}

// unreachable reports whether it is proved that no call of the function visits a site.
func (x *Explorer) unreachable(site *border.Site, rows []*Row) bool {
	return x.result.Exhaustive && site.Form != border.Condition && !x.reaches(site, rows) && x.provable(site)
}

// Proves reports whether a partition of the function can prove something of a site.
func (x *Explorer) Proves(p *partition.Partition, site *border.Site) bool {
	return p.Exhaustive && slices.Contains([]border.Form{border.Comparison, border.Case, border.Call}, site.Form) && x.provable(site)
}

// provable reports whether exploring the function says all about a site. It does
// not where code that the function returns can go on to visit it, or where other
// type arguments or other callers could.
func (x *Explorer) provable(site *border.Site) bool {
	if x.Object != x.Origin || x.Unit.WhyUnproved(&x.Signature) != reason.None || !x.isOnlyCaller(site.Func, nil) {
		return false
	}
	if !slices.ContainsFunc(x.Signature.Results, func(s value.Shape) bool { return s.Has(value.Opaque, value.Error) }) &&
		!slices.ContainsFunc(x.Signature.Params, func(s value.Shape) bool { return s.Has(value.Opaque) }) {
		return true
	}
	for node := range ast.Preorder(x.Decl) {
		if _, ok := node.(*ast.FuncLit); ok {
			return false
		}
	}
	return site.Func == x.Name
}

// isOnlyCaller reports whether a function of the package can run only under the job's own.
// Those in assumed are being asked about already.
func (x *Explorer) isOnlyCaller(name string, assumed []string) bool {
	if name == x.Name || slices.Contains(assumed, name) {
		return true
	}
	// Any code can call what is exported, and a method through an interface.
	pkg := x.pkg
	helper := pkg.Types.Scope().Lookup(name)
	if helper == nil || helper.Exported() || x.scope.Prog.IsNamedElsewhere(helper) {
		return false
	}
	// One that nothing here calls is for a test or the linker.
	isUsed := false
	for use, used := range pkg.Info.Uses {
		if used != helper {
			continue
		}
		isWritten := slices.ContainsFunc(pkg.Files, func(f *load.File) bool { return f.Syntax.FileStart <= use.Pos() && use.Pos() < f.Syntax.FileEnd })
		if isWritten && !x.isOnlyCaller(x.holder(use.Pos()), append(assumed, name)) {
			return false
		}
		isUsed = isUsed || isWritten
	}
	return isUsed
}
