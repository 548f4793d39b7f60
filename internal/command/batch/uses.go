package batch

import (
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// A package of generic helpers may be imported by the whole module. The type arguments that each
// importer gives it are cached, so that an edit to it does not load them all again.

func (c *resultCache) usesKey(root, user *packages.Package) cache.Key {
	return cache.KeyOf("uses of "+root.PkgPath, c.run, c.sources.Alone(user), c.outlines().Package(user))
}

// recallUses returns what the users of some roots supply, and adds to loaded those of which that
// is not known. The cache may be nil.
func (c *resultCache) recallUses(roots []*packages.Package, users map[*packages.Package][]*packages.Package, loaded map[string]*packages.Package) map[string][]load.Use {
	known := map[string][]load.Use{}
	for _, root := range roots {
		for _, user := range users[root] {
			var uses *[]load.Use
			if c != nil && loaded[user.PkgPath] == nil {
				uses = cache.Get[[]load.Use](c.entries, c.usesKey(root, user))
			}
			if uses == nil {
				loaded[user.PkgPath] = user
			} else {
				known[root.PkgPath] = append(known[root.PkgPath], *uses...)
			}
		}
	}
	for path, uses := range known {
		known[path] = slices.DeleteFunc(uses, func(use load.Use) bool { return loaded[use.User] != nil })
	}
	return known
}

// storeUses stores what each importer that is loaded has given to a scope's packages.
func (c *resultCache) storeUses(s *scope.Scope) {
	if c == nil {
		return
	}
	now := c.sources.Afresh()
	for _, pkg := range s.Packages {
		root := c.before[pkg.Path].pkg
		for _, user := range c.users[root] {
			if key := c.usesKey(root, user); !key.IsZero() && s.Prog.SSA.ImportedPackage(user.PkgPath) != nil && now.Package(user) == c.sources.Package(user) {
				uses := slices.DeleteFunc(slices.Clone(pkg.Uses), func(use load.Use) bool { return use.User != user.PkgPath })
				c.complain(cache.Put(c.entries, key, &uses))
			}
		}
	}
}
