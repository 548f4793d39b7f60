package query

import (
	"math"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Rank maps the values of a sort, in order, to consecutive numbers. Among
// floats -0 comes just before +0, and NaNs lie beyond the infinities.
func Rank(s term.Sort, v uint64) uint64 {
	switch {
	case s.Kind == term.KindInt:
		return v ^ 1<<63
	case s.Kind != term.KindFloat:
		return v
	case s.Bits == 32:
		bits := math.Float32bits(float32(math.Float64frombits(v)))
		return uint64(bits ^ (uint32(int32(bits)>>31) | 1<<31))
	default:
		return v ^ (uint64(int64(v)>>63) | 1<<63)
	}
}

// Unrank is the inverse of Rank.
func Unrank(s term.Sort, rank uint64) uint64 {
	switch {
	case s.Kind == term.KindInt:
		return rank ^ 1<<63
	case s.Kind != term.KindFloat:
		return rank
	case s.Bits == 32:
		bits := uint32(rank) ^ (uint32(^int32(rank)>>31) | 1<<31)
		return math.Float64bits(float64(math.Float32frombits(bits)))
	default:
		return rank ^ (uint64(^int64(rank)>>63) | 1<<63)
	}
}

// NaN is the not-a-number that methods propose. Both float sorts hold it.
const NaN uint64 = 0x7ff8 << 48

// IsNaN reports whether v is a float that is not a number.
func IsNaN(s term.Sort, v uint64) bool {
	return s.Kind == term.KindFloat && math.IsNaN(math.Float64frombits(v))
}

// Apart returns the distance between two ranks.
func Apart(a, b uint64) uint64 { return max(a, b) - min(a, b) }

// Change rates the move of a variable from one value to another: the less,
// the better. A printable byte would rather stay printable than stay close.
func Change(s term.Sort, from, to uint64) float64 {
	if s.Kind == term.KindFloat {
		if change := math.Abs(s.Number(from) - s.Number(to)); !math.IsNaN(change) {
			return min(change, math.MaxFloat64)
		}
		if IsNaN(s, to) {
			return math.Inf(1)
		}
		return math.Abs(s.Number(to))
	}
	change := float64(Apart(Rank(s, from), Rank(s, to)))
	if s == term.Uint8 && printable(from) && !printable(to) {
		change += 256
	}
	return change
}

func printable(b uint64) bool { return b >= ' ' && b <= '~' }
