package fuzz

import (
	"math"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// repairedNumbers is how many of the plainest numbers are worth a repair.
const repairedNumbers = 4

// shrinkNumber tries plainer numbers in a place, from the plainest.
func (d *shrinker) shrinkNumber(at int, toward *value.Value) {
	p := d.tree[at]
	if d.tree[p.parent].shape.Kind == value.Array && (p.Bits == 0 || d.put(at, value.Value{})) && toward == nil {
		return
	}
	candidates := plainerNumbers(p.shape, p.Value, toward)
	d.spent += perScore * work(len(candidates))
	twins := d.hasTwin(at)
	for i, v := range candidates {
		if d.repairing && i >= repairedNumbers && i < len(candidates)-1 {
			continue
		}
		if d.put(at, v) || twins && !d.repairing && d.replaceTwins(&p, v) {
			return
		}
	}
}

// hasTwin reports whether another place holds the same number.
func (d *shrinker) hasTwin(at int) bool {
	for i := range d.tree {
		if i != at && d.tree[i].shape.Kind == d.tree[at].shape.Kind && d.tree[i].Bits == d.tree[at].Bits {
			return true
		}
	}
	return false
}

func (d *shrinker) replaceTwins(p *place, with value.Value) bool {
	return d.attempt(d.tree.withLeaves(func(s *value.Shape, v value.Value) value.Value {
		if s.Kind == p.shape.Kind && s.Bits == p.shape.Bits && s.Form == p.shape.Form && s.Limited == p.shape.Limited && s.Max == p.shape.Max && v.Bits == p.Bits {
			return with
		}
		return v
	}))
}

// plainerNumbers returns candidates that score less than v, the least first.
func plainerNumbers(s *value.Shape, v value.Value, toward *value.Value) []value.Value {
	type candidate struct {
		bits  uint64
		score score
	}
	now := scoreOf(s, v, toward)
	if now == (score{}) {
		return nil
	}
	var candidates []candidate
	add := func(c value.Value) {
		if score := scoreOf(s, c, toward); score.less(now) {
			candidates = append(candidates, candidate{c.Bits, score})
		}
	}
	if s.Kind == value.Float {
		roundFloats(s, v.Float64(), toward, func(f float64) { add(ofFloat(s, f)) })
	} else {
		roundIntegers(s, v, toward, func(n uint64) { add(ofInteger(s, n)) })
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.score.compare(b.score) })
	values := make([]value.Value, 0, len(candidates))
	for _, c := range slices.Compact(candidates) {
		values = append(values, value.Value{Bits: c.bits})
	}
	return values
}

func roundIntegers(s *value.Shape, v value.Value, toward *value.Value, add func(uint64)) {
	size, negative := magnitude(s, v)
	signed := func(n uint64) {
		add(n)
		if negative {
			add(-n)
		}
	}
	for n := uint64(0); n < 10; n++ {
		signed(n)
	}
	if s.Form == value.AsSeconds || s.Form == value.AsOffset {
		roundSeconds(int64(v.Bits), add)
	}
	if s.Char {
		for _, r := range plainChars {
			add(uint64(r))
		}
	}
	for _, n := range []uint64{size, size - 1, size / 2, size / 10} {
		signed(n)
	}
	for unit := uint64(10); unit/10 <= size && unit <= 1e18; unit *= 10 {
		down := size - size%unit
		for _, n := range []uint64{unit, 2 * unit, 5 * unit, down, down + unit, down - min(unit, down)} {
			signed(n)
		}
	}
	for power := uint64(16); power != 0 && power/2 <= size; power *= 2 {
		signed(power)
		signed(2*power - 1)
	}
	if toward == nil {
		return
	}
	for _, step := range []uint64{1, 2, 3, 10} {
		add(toward.Bits + step)
		add(toward.Bits - step)
	}
	for step := int64(v.Bits-toward.Bits) / 2; step != 0; step /= 2 {
		add(v.Bits - uint64(step))
	}
}

func roundFloats(s *value.Shape, f float64, toward *value.Value, add func(float64)) {
	signed := func(size float64) {
		add(size)
		if math.Signbit(f) {
			add(-size)
		}
	}
	for _, size := range []float64{0, 1, 2, 3, 5, 0.5, 1.5, math.Abs(f)} {
		signed(size)
	}
	if toward != nil {
		for _, step := range []float64{1, 0.5, 0.1} {
			add(toward.Float64() + step)
			add(toward.Float64() - step)
		}
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		for _, size := range []float64{10, 1e3, 1e10, 1e30, 1e100, 1e308, math.Inf(1)} {
			add(size)
			add(-size)
		}
		return
	}
	digits, exponent := decimal(s, f)
	for _, power := range []int{-6, -3, -2, -1, 1, 2, 3, 6, exponent / 2, exponent * 7 / 8, exponent - 1, exponent, exponent + 1} {
		signed(scaled(1, power))
	}
	var head uint64
	for i := range digits {
		head = 10*head + uint64(digits[i]-'0')
		for _, n := range []uint64{head, head + 1, max(head, 1) - 1} {
			signed(scaled(n, exponent-i))
		}
	}
	signed(scaled(head, 1-len(digits)))
}

// scaled returns the float nearest to n times a power of ten.
func scaled(n uint64, power int) float64 {
	// Out of range it is infinite, which scores too much to be chosen.
	f, _ := strconv.ParseFloat(decimalText(n)+"e"+strconv.Itoa(power), 64)
	return f
}
