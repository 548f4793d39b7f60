package border

// Key names a site across a module. A package's first key depends only on its import
// path, and the others follow on. So a package is rewritten alike in every build,
// whatever else is in it.
type Key uint64

// Package is the keys of one package's sites.
type Package struct {
	First Key
	Sites int
}

// Numbering lists the packages that a run watches. Their sites get an [ID] each, in
// that order, so a run's tables are no larger for what else was built.
type Numbering []Package

// ID returns the number of a site, if its package is watched.
func (n Numbering) ID(key Key) (id ID, ok bool) {
	for _, pkg := range n {
		if key-pkg.First < Key(pkg.Sites) {
			return id + ID(key-pkg.First), true
		}
		id += ID(pkg.Sites)
	}
	return 0, false
}

// Has reports whether the package with that first key is watched.
func (n Numbering) Has(first Key) bool {
	for _, pkg := range n {
		if pkg.First == first {
			return true
		}
	}
	return false
}
