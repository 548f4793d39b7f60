package library

import "strings"

// Stock is a type of which one value serves every test, such as a logger that discards.
type Stock struct {
	// Path is that of its package. The sources call that $.
	Path, Type, Value string
}

// StockOf returns that of a type with a name such as "*math/rand.Rand", if it is one.
func StockOf(name string) (Stock, bool) {
	pointee := strings.TrimPrefix(name, "*")
	dot, star := strings.LastIndex(pointee, "."), name[:len(name)-len(pointee)]
	if dot < 0 {
		return Stock{}, false
	}
	path, ident := pointee[:dot], pointee[dot+1:]
	source, ok := entryOf(path).stock[star+ident]
	return Stock{path, star + "$." + ident, source}, ok
}
