// Package tricky holds what is awkward to rewrite. Each exported function takes
// two small numbers, and holds all of its own sites.
package tricky

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"
	_ "time/tzdata"
)

// Trace lists the side effects so far.
var Trace []int

func note(n int) int {
	Trace = append(Trace, n)
	return n
}

type (
	flag  bool
	level int8
	name  string
	ratio float32
)

const enabled = len("ab") > 1

func NamedTypes(a, b int) any {
	var low flag = level(a) < 3
	if low && !flag(b%2 != 0) {
		return name(fmt.Sprint(a)) <= name(fmt.Sprint(b))
	}
	return []flag{low, ratio(a)/2 >= ratio(b), uintptr(a+9) > uintptr(b+9)}
}

func Chained(a, b int) any {
	return a < b == (b <= 2) != enabled
}

func Untyped(a, b int) any {
	n := uint(a + 8)
	var table [len("abc") * 2]bool
	table[0] = uint8(b+8) >= 1<<n
	table[1] = 1.0<<n > b
	table[2] = a < 2e0
	table[3] = float64(a) > 1
	table[4] = 'a'+rune(a) == 'c'
	return table
}

func Unordered(a, b int) any {
	x := float64(a) / float64(b)
	return []bool{x < 1, x >= 1, x == x, x != x}
}

func OrderOfEvaluation(a, b int) any {
	return note(a) < note(b) || note(a+b) >= note(4) && note(b) != note(1)
}

func Cases(a, b int) any {
	switch n := note(a); note(n + 1) {
	case note(b), note(-b):
		note(100)
		fallthrough
	default:
		note(200)
	case 4:
		if b > 0 {
			break
		}
		return n
	case min(b+3, 2):
		fallthrough
	case -4:
		return "low"
	}
	return nil
}

func ConstantTag(a, b int) any {
	switch 3 {
	case a:
		return 1
	case 9:
		return 2
	}
	switch true {
	case a > b, a < -b:
		return 3
	}
	switch any(a) {
	case 1, "one":
		return 4
	}
	switch fmt.Sprint(b) {
	case "1":
		return 5
	default:
		return 6
	}
}

func Labels(a, b int) any {
	rounds := 0
outer:
	for i := 0; i < 4; i++ {
	inner:
		switch i + a {
		case 0:
			continue outer
		case 3:
			for range 2 {
				break inner
			}
		case 6:
			break outer
		}
		rounds++
	}
again:
	if rounds++; rounds < b {
		goto again
	}
	return rounds
}

func Extremes(a, b int) any {
	return []any{(min)(note(a), note(b)), max(level(a), 2), max(min(a, 4), -b), min(a, b, 1), max(float64(a), 1)}
}

func Shadows(a, b int) any {
	type int64 struct{}
	bool, len, true, float64, fencepostProbe := a, b, false, 2, int64{}
	min := func(x, y int) int { return x + y }
	list := []int{a}
	list = append(list, list...)
	if true || bool < len {
		return []any{min(a, float64), list, fencepostProbe}
	}
	return nil
}

func Generic(a, b int) any {
	return []any{larger(a, b), larger(name("x"), "y"), grown([]level{1}, a+8), b > 2}
}

func larger[T ~int | ~string](x, y T) T {
	if x > y {
		return x
	}
	return max(x, y)
}

func grown[S ~[]E, E any](s S, n int) S {
	s = append(s, make(S, n)...)
	return slices.Grow(s, n)
}

func Guards(a, b int) any {
	var text struct{ name name }
	text.name += name(strings.Repeat("x", a+8) + "y")
	var buffer bytes.Buffer
	buffer.Grow(b + 8)
	return []any{text, make([]int, uint8(a+8)), len(make(map[int]int, b+8)), a != b}
}

func Divisions(a, b int) any {
	b = 2*b + 1
	var small uint8 = 1 << uint(a+8) / 2
	return []any{note(a) / note(b), a % b, level(a*16) / 3, level(a*16+15) % 8, uint8(a) / 5e0, uint8(a) % uint8(b), small, a / 3 / -2}
}

func InPlace(a, b int) any {
	p := &struct{ n int }{a}
	p.n /= 1 + 2
	for once := b > 3; once; b %= 4 {
		once = false
		a /= note(b)
	}
	return []int{p.n, a, b}
}

func Roundings(a, b int) any {
	x := float64(a) / 4
	// Adding 0 drops the sign of a zero.
	floats := []float64{math.Floor(x) + 0, math.Ceil(x) + 0, math.Trunc(x) + 0, math.Round(x) + 0, math.RoundToEven(x) + 0}
	return []any{floats, int(x), level(ratio(b) / 2), int(math.Ceil(x))}
}

func Instants(a, b int) any {
	t, u := time.Unix(9, int64(a)), time.Unix(9, int64(b))
	p, embeds := &t, struct{ time.Time }{t}
	if !t.Before(u) == p.Equal(u) {
		return t.Compare(u)
	}
	return []bool{t.Add(time.Duration(note(1))).After(u.Add(time.Duration(note(2)))), 0 <= t.Compare(u), embeds.After(u)}
}

var berlin, _ = time.LoadLocation("Europe/Berlin")

func Calendars(a, b int) any {
	spring, autumn := time.Date(2024, 3, 30+a, 8, 0, 0, 0, berlin), time.Date(2024, 10, 26+b, 0, 0, 0, 0, berlin)
	if spring.AddDate(0, 0, note(b)).IsZero() {
		return nil
	}
	y, m, d := spring.Add(16 * time.Hour).Date()
	return []int64{spring.Unix(), autumn.Unix(), autumn.AddDate(0, 0, a).Unix(), time.Date(y, m, d, 0, 0, 0, 0, time.UTC).Unix()}
}

func Orders(a, b int) any {
	x, y, s, t := math.Sqrt(float64(a)), math.Sqrt(float64(b)), fmt.Sprint(a), fmt.Sprint(b)
	return []any{
		cmp.Compare(note(a), note(b)), cmp.Compare(level(a), 2) == -1, cmp.Less(a, b), cmp.Compare(x, y), cmp.Less(x, y),
		strings.Compare(s, t), cmp.Compare(name(s), "3") > 0, bytes.Compare([]byte(s), []byte(t)), strings.Compare(s, t) != 0,
	}
}

func Refusals(a, b int) any {
	handle := func(w http.ResponseWriter, next func(int) int) {
		if a > b {
			_ = w
			return // and nothing else
		}
		next(a)
	}
	handle(nil, note)
	return a
}

func FloatExtremes(a, b int) any {
	x, y := math.Sqrt(float64(a)), 0*float64(b)
	return []any{min(x, y), max(ratio(y), 0), math.Min(y, x), math.Max(2, min(x, 2.5))}
}
