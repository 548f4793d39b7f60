package models

import (
	"maps"
	"math"
	"math/big"
	"runtime"
	"slices"
	"sort"
	"time"
	"unique"
)

func (c Case) Collections() string {
	list := []int64{c.A, 3, c.B, 0}
	less := func(i, j int) bool { return list[i] < list[j] }
	sorted := sort.SliceIsSorted(list, less)
	sort.Slice(list, less)
	original := map[string]int64{c.S: c.A, c.T: c.B}
	clone := maps.Clone(original)
	clone[c.S]++
	runtime.KeepAlive(clone)
	roomy := append(make([]int64, 0, 9), list...)
	return say(sorted, list, original, clone, slices.Insert(roomy, 1, choose(c.A, roomy[1:3], list[:2])...),
		unique.Make(c.S) == unique.Make(c.T), unique.Make(c.A).Value(), unique.Make(c.X) == unique.Make(c.X))
}

func (c Case) Hashes() string {
	type key struct{ part any }
	return each(func() any { return map[key]int{}[key{choose[any](c.A, 1, nil, []int{}, [1]any{func() {}})}] })
}

func (c Case) Maths() string {
	var all []float64
	for _, f := range []func(float64) float64{
		math.Abs, math.Sqrt, math.Floor, math.Ceil, math.Trunc, math.Round, math.RoundToEven, math.Acos, math.Acosh, math.Asin,
		math.Asinh, math.Atan, math.Atanh, math.Cbrt, math.Cos, math.Cosh, math.Erf, math.Erfc, math.Exp, math.Exp2, math.Expm1,
		math.Gamma, math.Log, math.Log10, math.Log1p, math.Log2, math.Sin, math.Sinh, math.Tan, math.Tanh,
	} {
		all = append(all, f(c.X))
	}
	for _, f := range []func(x, y float64) float64{math.Copysign, math.Mod, math.Remainder, math.Atan2, math.Hypot, math.Pow, math.Max, math.Min} {
		all = append(all, f(c.X, c.Y))
	}
	return say(all, min(c.X, c.Y), max(c.X, c.Y))
}

func (c Case) Divides() string {
	// Only these quotients are the same whether or not a processor fuses.
	return say(complex(math.Inf(1), c.X)/complex(2, 2), complex(1, 2)/complex(c.Y, math.Inf(-1)), complex(c.X, c.Y)/complex(choose(c.A, 0.0, 2), 0))
}

func (c Case) UnprovedPrimes() string { return say(big.NewInt(c.A).ProbablyPrime(1)) }

func (c Case) Subtracts() string {
	const limit = math.MaxInt64 / int64(time.Second)
	t := time.Unix(choose(c.B, c.A, c.A%3+limit, c.A%3-limit), choose[int64](c.A, 0, 854775807, 854775808, 145224192, 999999999))
	return say(t.Sub(time.Unix(choose(c.A/5, 0, 1, c.B), c.B%3)))
}
