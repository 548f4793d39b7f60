package seeds

import (
	"math/bits"
	"slices"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// trait is something that one input may have and another lack, such as a digit before a slash.
type trait struct {
	place, kind int
}

// varied returns up to so many distinct calls. Each is the one that adds the most traits to those
// before it, for its size. When none adds any, the count begins again.
func varied(calls []Call, most int) (chosen []Call) {
	type candidate struct {
		Call
		traits []trait
		size   int
	}
	var left []candidate
	distinct := map[string]bool{}
	for _, call := range calls {
		if key, all := value.Key(call.Args...), (value.Value{Elems: call.Args}); !distinct[key] {
			distinct[key], left = true, append(left, candidate{call, appendTraits(nil, all, 0), sizeOf(all)})
		}
	}
	const freeSize = 20
	for seen := map[trait]bool{}; len(left) > 0 && len(chosen) < most; {
		best, bestGain := 0, 0
		for i, c := range left {
			gain := 0
			for _, t := range c.traits {
				if !seen[t] {
					gain++
				}
			}
			if gain*(freeSize+left[best].size) > bestGain*(freeSize+c.size) {
				best, bestGain = i, gain
			}
		}
		if bestGain == 0 && len(seen) > 0 {
			clear(seen)
			continue
		}
		for _, t := range left[best].traits {
			seen[t] = true
		}
		chosen, left = append(chosen, left[best].Call), slices.Delete(left, best, best+1)
	}
	return chosen
}

// appendTraits adds the size of each number and list, and each pair of characters in a text.
func appendTraits(traits []trait, v value.Value, place int) []trait {
	add := func(kind int) {
		if t := (trait{place, kind}); !slices.Contains(traits, t) {
			traits = append(traits, t)
		}
	}
	add(bits.Len64(v.Bits) + bits.Len(uint(len(v.Elems))))
	last := '^'
	for _, r := range v.Text {
		if unicode.IsDigit(r) {
			r = '0'
		}
		add(int(last)<<8 ^ int(r))
		last = r
	}
	for i, elem := range v.Elems {
		traits = appendTraits(traits, elem, 31*place+i+1)
	}
	return traits
}
