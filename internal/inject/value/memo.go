package value

// Memo is a package variable in which a function only keeps what it has worked out.
type Memo struct {
	// Name is its package's path, a dot, and its own name.
	Name string
	// HasSites says that it is in the package under test, where a mutant could fill it.
	HasSites bool
}
