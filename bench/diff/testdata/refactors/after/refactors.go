// Package refactors holds functions whose two versions behave alike.
package refactors

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func ReorderedConditions(age int, member, banned bool) bool {
	return !banned && member && age >= 18
}

func DeMorgan(x, low, high int) bool { return low <= x && x <= high }

func EarlyReturns(grams int, express bool) int {
	if grams <= 0 {
		return 0
	}
	price := 890
	if grams <= 2000 {
		price = 490
	}
	if !express {
		return price
	}
	return 2 * price
}

func MinAndMax(x, low, high int) int { return max(min(x, high), low) }

var days = [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func TableForSwitch(month int) int {
	if month < 1 || month > len(days) {
		return 0
	}
	return days[month-1]
}

var units = map[string]int{"h": 3600, "min": 60, "s": 1}

func MapForSwitch(unit string) (int, bool) {
	seconds, ok := units[unit]
	return seconds, ok
}

func MaskForRemainder(hash uint64) uint64 { return hash & 63 }

func ShiftForDivision(n uint32) uint32 { return n >> 3 << 3 }

func BitTrickForRange(c byte) bool { return c-'0' < 10 }

func BitTrickForWideRange(n int) bool { return uint(n-1024) <= 65535-1024 }

func BitTrickForCase(c byte) bool { return (c|0x20)-'a' < 26 }

func Parity(n int) bool { return n&1 == 1 }

func isLeap(year int) bool {
	if year%400 == 0 {
		return true
	}
	return year%4 == 0 && year%100 != 0
}

func ExtractedHelper(year, month int) int {
	if month == 2 && isLeap(year) {
		return 29
	}
	return 30
}

func InlinedHelper(w, h int) int { return 2 * (w + h) }

type Box struct{ width, height int }

func RenamedField(b Box) Box {
	if b.width > b.height {
		b.width, b.height = b.height, b.width
	}
	return b
}

type Span struct {
	Open     bool
	To, From int
}

func ReorderedFields(s Span) Span {
	if s.Open {
		return Span{From: s.From + 1, To: s.To - 1}
	}
	return s
}

func RenamedLocals(parts []string) string {
	joined := ""
	for _, part := range parts {
		joined += strings.ToUpper(part)
	}
	return joined
}

func SwitchForChain(score int) string {
	switch {
	case score < 50:
		return "F"
	case score < 75:
		return "C"
	case score < 90:
		return "B"
	}
	return "A"
}

func OtherComparison(n int) int {
	if n >= 10 {
		return 2
	}
	return 1
}

func Factored(a, b, c int32) int32 { return a * (b + c) }

const day = 24 * 60 * 60

func NamedConstant(seconds int) bool { return seconds > day }

func RangeLoop(xs []int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

func LibraryForLoop(xs []int, x int) bool { return slices.Contains(xs, x) }

func LibraryForSlicing(s string) string { return strings.TrimPrefix(s, "0x") }

func Preallocated(xs []int) []int {
	out := make([]int, len(xs))
	for i, x := range xs {
		out[i] = x * 2
	}
	return out
}

func MergedLoops(xs []int) (low, high int) {
	for _, x := range xs {
		low, high = min(low, x), max(high, x)
	}
	return low, high
}

var ErrRange = errors.New("out of range")

func InvertedGuard(port int) (uint16, error) {
	if port < 1 || port > 65535 {
		return 0, fmt.Errorf("port %d: %w", port, ErrRange)
	}
	return uint16(port), nil
}

func FloatBranches(x, limit float64) float64 {
	result := limit
	if limit > x {
		result = 1.5 * x
	}
	return result
}

func PointerGuard(p *int, fallback int) int {
	if p == nil {
		return fallback
	}
	return *p
}

func PowerOfTwo(n uint16) bool { return n != 0 && n&(n-1) == 0 }

func CallerOfRefactor(month, day int) bool { return day >= 1 && day <= TableForSwitch(month) }

// A Queue gets a new representation.
type Queue struct {
	first, last *node
	size        int
}

type node struct {
	n    int
	next *node
}

func NewQueue() *Queue { return &Queue{} }

func (q *Queue) Len() int { return q.size }

func (q *Queue) Push(n int) {
	added := &node{n: n}
	if q.size++; q.first == nil {
		q.first = added
	} else {
		q.last.next = added
	}
	q.last = added
}

func (q *Queue) Pop() (int, bool) {
	if q.first == nil {
		return 0, false
	}
	n := q.first.n
	q.first, q.size = q.first.next, q.size-1
	return n, true
}

// A Quota counts down in place of up.
type Quota struct{ left int }

func NewQuota(limit int) *Quota { return &Quota{left: max(limit, 0)} }

func (q *Quota) Take() bool {
	if q.left == 0 {
		return false
	}
	q.left--
	return true
}

func (q *Quota) Left() int { return q.left }

// A Gauge keeps its representation.
type Gauge struct{ level, peak int }

func (g *Gauge) Add(n int) {
	g.level += n
	g.peak = max(g.peak, g.level)
}

func (g *Gauge) Peak() int { return g.peak }
