package monitor

import (
	"cmp"
	"reflect"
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

// Cursor goes through a map. Any order is one that Go allows, so long as it passes over the
// entries that are deleted on the way.
type Cursor[K comparable, V any] struct {
	entries map[K]V
	keys    []K
	// values are those of the keys that equal none, such as NaN, and so cannot be looked up.
	values []V
}

// Iterate begins a loop that stands for a range over a map, and gives its variables their types.
func Iterate[K comparable, V any](pkg border.Key, m map[K]V) (cursor Cursor[K, V], key K, value V) {
	cursor = Cursor[K, V]{entries: m, keys: make([]K, 0, len(m))}
	for k, v := range m {
		if cursor.keys = append(cursor.keys, k); k != k { //nolint:gocritic // It may be NaN.
			cursor.values = append(cursor.values, v)
		}
	}
	if maps.direction != 0 && pkg == meter.own && len(m) > 1 && sortKeys(cursor.keys) {
		if maps.ranged = true; maps.direction < 0 {
			slices.Reverse(cursor.keys)
		}
	}
	return cursor, key, value
}

// sortKeys reports whether they are of a kind that has an order.
func sortKeys[K comparable](keys []K) bool {
	if texts, ok := any(keys).([]string); ok {
		slices.Sort(texts)
		return true
	}
	of := func(key K) reflect.Value { return reflect.ValueOf(key) }
	switch first := reflect.ValueOf(keys).Index(0); {
	case first.CanInt():
		slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(of(a).Int(), of(b).Int()) })
	case first.CanUint():
		slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(of(a).Uint(), of(b).Uint()) })
	case first.Kind() == reflect.String:
		slices.SortFunc(keys, func(a, b K) int { return cmp.Compare(of(a).String(), of(b).String()) })
	default:
		return false
	}
	return true
}

// Next sets the loop's variables, unless it is at its end.
func (c *Cursor[K, V]) Next(key *K, value *V) bool {
	for len(c.keys) > 0 {
		k := c.keys[0]
		v, ok := c.entries[k]
		if c.keys = c.keys[1:]; k != k { //nolint:gocritic // It may be NaN.
			v, ok, c.values = c.values[0], true, c.values[1:]
		}
		if ok {
			*key, *value = k, v
			return true
		}
	}
	return false
}
