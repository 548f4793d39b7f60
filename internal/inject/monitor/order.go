package monitor

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// maps says how the package under test iterates over them.
var maps struct {
	// direction is 1 for ascending keys, -1 for descending ones, and 0 for Go's own order.
	direction int
	// ranged says that the direction has mattered since it was set.
	ranged bool
}

// OrderMaps sets the direction in which loops take the keys of a map: 1, -1, or 0 for Go's own
// order. It reports whether a loop has met several keys under the direction before.
func OrderMaps(direction int) (ranged bool) {
	ranged, maps.direction, maps.ranged = maps.ranged, direction, false
	return ranged
}

// MapOrder returns the direction.
func MapOrder() int { return maps.direction }

// Entries stands for a map in a range clause. Any order is one that Go allows, so long as
// it passes over the entries that are deleted on the way.
func Entries[M ~map[K]V, K cmp.Ordered, V any](pkg border.Key, m M) func(func(K, V) bool) {
	return func(yield func(K, V) bool) {
		if maps.direction == 0 || pkg != meter.own || len(m) < 2 {
			for k, v := range m {
				if !yield(k, v) {
					return
				}
			}
			return
		}
		keys := make([]K, 0, len(m))
		for k := range m {
			keys = append(keys, k)
		}
		if slices.Sort(keys); maps.direction < 0 {
			slices.Reverse(keys)
		}
		maps.ranged = true
		for _, k := range keys {
			if v, ok := m[k]; ok && !yield(k, v) {
				return
			}
		}
	}
}
