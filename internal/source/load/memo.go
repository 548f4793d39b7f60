package load

import "sync"

// Remember works out a value once for each key. Each analysis uses keys of a type of its own.
func Remember[K comparable, V any](prog *Program, key K, find func() V) V {
	known, ok := prog.memo.Load(key)
	if !ok {
		known, _ = prog.memo.LoadOrStore(key, sync.OnceValue(find))
	}
	return known.(func() V)()
}
