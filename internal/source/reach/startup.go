package reach

import (
	"go/types"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

type readsKey struct{ pkg *types.Package }

// ReadsAtStart returns a package, of home and those that it imports, whose start-up code names
// something that reaches files, the network or a database. It returns nil if there is none.
func ReadsAtStart(prog *load.Program, home *types.Package) *types.Package {
	isRead := func(pkg *types.Package) bool { return !prog.IsStandard(pkg) }
	for _, pkg := range below(prog, home) {
		if load.Remember(prog, readsKey{pkg}, func() bool { return startUp(prog, pkg, isRead).reads() }) {
			return pkg
		}
	}
	return nil
}

// reads takes assembly to compute, and C code to read.
func (w *walk) reads() bool {
	if w.isLost {
		return true
	}
	w.finish()
	for fn := range w.seen {
		if owner := load.Owner(fn); owner == nil {
			continue
		} else if !w.prog.IsStandard(owner) && !w.prog.HasSource(owner) ||
			w.prog.IsStandard(owner) && library.Effect(load.SymbolOf(fn)).Is(reason.Files, reason.Network, reason.Database, reason.Connection) {
			return true
		}
	}
	return false
}
