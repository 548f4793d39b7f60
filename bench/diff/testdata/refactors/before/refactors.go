// Package refactors holds functions whose two versions behave alike.
package refactors

import (
	"errors"
	"fmt"
	"strings"
)

func ReorderedConditions(age int, member, banned bool) bool {
	return age >= 18 && member && !banned
}

func DeMorgan(x, low, high int) bool { return !(x < low || x > high) }

func EarlyReturns(grams int, express bool) int {
	price := 0
	if grams > 0 {
		if grams <= 2000 {
			price = 490
		} else {
			price = 890
		}
		if express {
			price *= 2
		}
	}
	return price
}

func MinAndMax(x, low, high int) int {
	if x > high {
		x = high
	}
	if x < low {
		x = low
	}
	return x
}

func TableForSwitch(month int) int {
	switch month {
	case 1, 3, 5, 7, 8, 10, 12:
		return 31
	case 4, 6, 9, 11:
		return 30
	case 2:
		return 28
	}
	return 0
}

func MapForSwitch(unit string) (int, bool) {
	switch unit {
	case "s":
		return 1, true
	case "min":
		return 60, true
	case "h":
		return 3600, true
	}
	return 0, false
}

func MaskForRemainder(hash uint64) uint64 { return hash % 64 }

func ShiftForDivision(n uint32) uint32 { return n / 8 * 8 }

func BitTrickForRange(c byte) bool { return c >= '0' && c <= '9' }

func BitTrickForWideRange(n int) bool { return n >= 1024 && n <= 65535 }

func BitTrickForCase(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func Parity(n int) bool { return n%2 != 0 }

func ExtractedHelper(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 30
}

func double(n int) int { return n + n }

func InlinedHelper(w, h int) int { return double(w) + double(h) }

type Box struct{ w, h int }

func RenamedField(b Box) Box {
	if b.w > b.h {
		b.w, b.h = b.h, b.w
	}
	return b
}

type Span struct {
	From, To int
	Open     bool
}

func ReorderedFields(s Span) Span {
	if s.Open {
		return Span{From: s.From + 1, To: s.To - 1}
	}
	return s
}

func RenamedLocals(words []string) string {
	out := ""
	for _, w := range words {
		out += strings.ToUpper(w)
	}
	return out
}

func SwitchForChain(score int) string {
	if score >= 90 {
		return "A"
	} else if score >= 75 {
		return "B"
	} else if score >= 50 {
		return "C"
	}
	return "F"
}

func OtherComparison(n int) int {
	if n > 9 {
		return 2
	}
	return 1
}

func Factored(a, b, c int32) int32 { return a*b + a*c }

func NamedConstant(seconds int) bool { return seconds > 86400 }

func RangeLoop(xs []int) (sum int) {
	for i := 0; i < len(xs); i++ {
		sum += xs[i]
	}
	return sum
}

func LibraryForLoop(xs []int, x int) bool {
	for _, y := range xs {
		if y == x {
			return true
		}
	}
	return false
}

func LibraryForSlicing(s string) string {
	if len(s) >= 2 && s[:2] == "0x" {
		return s[2:]
	}
	return s
}

func Preallocated(xs []int) []int {
	out := []int{}
	for _, x := range xs {
		out = append(out, x*2)
	}
	return out
}

func MergedLoops(xs []int) (low, high int) {
	for _, x := range xs {
		if x < low {
			low = x
		}
	}
	for _, x := range xs {
		if x > high {
			high = x
		}
	}
	return low, high
}

var ErrRange = errors.New("out of range")

func InvertedGuard(port int) (uint16, error) {
	if port >= 1 && port <= 65535 {
		return uint16(port), nil
	}
	return 0, fmt.Errorf("port %d: %w", port, ErrRange)
}

func FloatBranches(x, limit float64) float64 {
	if x < limit {
		return x * 1.5
	}
	return limit
}

func PointerGuard(p *int, fallback int) int {
	if p != nil {
		fallback = *p
	}
	return fallback
}

func PowerOfTwo(n uint16) bool {
	ones := 0
	for i := range 16 {
		ones += int(n >> i & 1)
	}
	return ones == 1
}

func CallerOfRefactor(month, day int) bool { return day >= 1 && day <= TableForSwitch(month) }

// A Queue gets a new representation.
type Queue struct{ items []int }

func NewQueue() *Queue { return &Queue{} }

func (q *Queue) Push(n int) { q.items = append(q.items, n) }

func (q *Queue) Pop() (int, bool) {
	if len(q.items) == 0 {
		return 0, false
	}
	n := q.items[0]
	q.items = q.items[1:]
	return n, true
}

func (q *Queue) Len() int { return len(q.items) }

// A Quota counts down in place of up.
type Quota struct{ used, limit int }

func NewQuota(limit int) *Quota { return &Quota{limit: max(limit, 0)} }

func (q *Quota) Take() bool {
	if q.used >= q.limit {
		return false
	}
	q.used++
	return true
}

func (q *Quota) Left() int { return q.limit - q.used }

// A Gauge keeps its representation.
type Gauge struct{ level, peak int }

func (g *Gauge) Add(n int) {
	g.level += n
	if g.level > g.peak {
		g.peak = g.level
	}
}

func (g *Gauge) Peak() int { return g.peak }
