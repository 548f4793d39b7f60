package batch

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/reach"
)

// faces finds what the work on a package sees of other packages' bodies without running them: the
// reach.Face of its imports, and the reach.Instances of its importers. Each is in the cache, or else
// in the loaded program, so to have one also shows that a package loads.
type faces struct {
	*resultCache
	prog *load.Program
	now  *cache.Sources
	// known holds digests by what they are stored under. Own and under hold the answers of alone and imported.
	known      map[cache.Key]cache.Key
	own, under map[*packages.Package]cache.Key
}

func (c *resultCache) newFaces(s *scope.Scope) *faces {
	f := &faces{
		resultCache: c, prog: &load.Program{}, now: c.sources.Afresh(),
		known: map[cache.Key]cache.Key{}, own: map[*packages.Package]cache.Key{}, under: map[*packages.Package]cache.Key{},
	}
	if s != nil {
		f.prog = s.Prog
	}
	return f
}

// around digests the faces that bear on a root's result. The key is zero if one is not known.
func (f *faces) around(root *packages.Package) cache.Key {
	parts := []cache.Key{f.imported(root)}
	for _, importer := range f.companions[root][len(f.below[root]):] {
		parts = append(parts, f.instances(importer))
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
	return f.digest("face", root, func() (string, bool) {
		if f.prog.SSA == nil || f.prog.SSA.ImportedPackage(root.PkgPath) == nil {
			return "", false
		}
		return reach.Face(f.prog, f.prog.SSA.ImportedPackage(root.PkgPath).Pkg), true
	})
}

func (f *faces) instances(root *packages.Package) cache.Key {
	return f.digest("instances", root, func() (string, bool) {
		at := slices.IndexFunc(f.prog.Packages, func(pkg *load.Package) bool { return pkg.Path == root.PkgPath })
		if at < 0 {
			return "", false
		}
		return reach.Instances(f.prog, f.prog.Packages[at]), true
	})
}

// digest looks up that of one kind for a root, or else has it spelt out and stores it.
func (f *faces) digest(kind string, root *packages.Package, spell func() (text string, isLoaded bool)) cache.Key {
	key := cache.KeyOf(kind, f.run, f.alone(root), f.imported(root))
	if digest, isKnown := f.known[key]; isKnown || key.IsZero() {
		return digest
	}
	if stored := cache.Get[cache.Key](f.entries, key); stored != nil {
		f.known[key] = *stored
	} else if text, isLoaded := spell(); isLoaded && f.now.Package(root) == f.sources.Package(root) {
		f.known[key] = cache.KeyOf(text)
		f.complain(cache.Put(f.entries, key, new(f.known[key])))
	}
	return f.known[key]
}

// alone digests a root with its tests, and the outline of what it imports.
func (f *faces) alone(root *packages.Package) cache.Key {
	if _, isKnown := f.own[root]; !isKnown {
		f.own[root] = cache.KeyOf("alone", f.sources.Alone(root), f.ownTests(f.sources, root), f.outlines().Package(root))
	}
	return f.own[root]
}
