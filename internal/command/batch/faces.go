package batch

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// faces finds the reach.Face of each root, in the cache or else in the loaded program. So to have
// one also shows that a package loads.
type faces struct {
	*resultCache
	prog *load.Program
	now  *cache.Sources
	// own and under hold the answers of face and imported.
	own, under map[*packages.Package]cache.Key
}

func (c *resultCache) newFaces(s *scope.Scope) *faces {
	f := &faces{
		resultCache: c, prog: &load.Program{}, now: c.sources.Afresh(),
		own: map[*packages.Package]cache.Key{}, under: map[*packages.Package]cache.Key{},
	}
	if s != nil {
		f.prog = s.Prog
	}
	return f
}

// around digests the faces that bear on a root's result. The key is zero if one is not known.
func (f *faces) around(root *packages.Package) cache.Key {
	parts := []cache.Key{f.imported(root)}
	for _, user := range f.users[root] {
		parts = append(parts, f.face(user), f.outlines().Package(user))
	}
	return cache.KeyOf("faces", parts...)
}

// imported digests those of all that a root imports. A package that is no root counts in full.
func (f *faces) imported(root *packages.Package) cache.Key {
	if key, isKnown := f.under[root]; isKnown {
		return key
	}
	f.under[root] = cache.Key{} // An import cycle has no key.
	var parts []cache.Key
	for _, path := range slices.Sorted(maps.Keys(root.Imports)) {
		if pkg := root.Imports[path]; slices.Contains(f.below[root], pkg) {
			parts = append(parts, f.face(pkg), f.imported(pkg))
		} else if cache.IsOwn(pkg) {
			parts = append(parts, f.sources.Package(pkg))
		}
	}
	f.under[root] = cache.KeyOf("imports", parts...)
	return f.under[root]
}

func (f *faces) face(root *packages.Package) cache.Key {
	if face, isKnown := f.own[root]; isKnown {
		return face
	}
	f.own[root] = cache.Key{}
	key := cache.KeyOf("face", f.run, f.sources.Alone(root), f.ownTests(f.sources, root), f.outlines().Package(root), f.imported(root))
	if stored := cache.Get[cache.Key](f.entries, key); stored != nil {
		f.own[root] = *stored
	} else if loaded := f.loaded(root); loaded != nil && !key.IsZero() && f.now.Package(root) == f.sources.Package(root) {
		f.own[root] = cache.KeyOf(reach.Face(f.prog, loaded))
		f.complain(cache.Put(f.entries, key, new(f.own[root])))
	}
	return f.own[root]
}

// loaded returns a root's types, if the program has them and the root is known to load in full.
func (f *faces) loaded(root *packages.Package) *types.Package {
	if f.prog.SSA == nil {
		return nil
	}
	if pkg := f.prog.SSA.ImportedPackage(root.PkgPath); pkg != nil && (f.sound[root] || f.prog.Named(pkg.Pkg) != nil) {
		return pkg.Pkg
	}
	return nil
}
