package library

import "math"

// Range holds every value of a function's first result.
type Range struct{ Min, Max int64 }

// ranges gives a Range to a list of names. Proofs rest on it, so it must be a documented promise.
type ranges struct {
	names string
	Range
}

var (
	counts = Range{0, math.MaxInt64}
	places = Range{-1, math.MaxInt64}
	signs  = Range{-1, 1}
)

// RangeOf returns that of a function, if one is known.
func RangeOf(path, name string) (Range, bool) {
	for _, r := range entryOf(path).ranges {
		if listed(r.names, name) {
			return r.Range, true
		}
	}
	return Range{}, false
}
