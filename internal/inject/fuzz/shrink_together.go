package fuzz

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// shrinkTogether moves or scales all the numbers alike, which keeps their order.
func (d *shrinker) shrinkTogether() {
	for at, tried := 0, 0; at < len(d.tree) && tried < repairDimensions; at++ {
		if p := d.tree[at]; isInteger(p.shape) && p.Bits != 0 {
			tried++
			axis := d.tree.axis(at)
			_ = d.subtract(p.Bits, func(s *value.Shape) bool { return sameShape(s, p.shape) }) ||
				len(axis) > 1 && d.subtract(p.Bits, func(s *value.Shape) bool { return axis[s] })
		}
	}
	for _, divisor := range []int64{1e9, 1000, 10, 2, -1} {
		for d.attempt(d.tree.withLeaves(func(s *value.Shape, v value.Value) value.Value { return divided(s, v, divisor) })) {
			continue
		}
	}
	d.attempt(d.ranked())
}

func (d *shrinker) subtract(n uint64, from func(*value.Shape) bool) bool {
	return d.attempt(d.tree.withLeaves(func(s *value.Shape, v value.Value) value.Value {
		if !from(s) {
			return v
		}
		return ofInteger(s, v.Bits-n)
	}))
}

// axis returns a field's shape in every struct like its own, such as the Y of
// each point.
func (t tree) axis(at int) map[*value.Shape]bool {
	field, owner := t[at].index, t[t[at].parent].shape
	axis := map[*value.Shape]bool{}
	for i := range t {
		if s := t[i].shape; s.Kind == value.Struct && sameShape(s, owner) {
			axis[s.At(field)] = true
		}
	}
	return axis
}

func divided(s *value.Shape, v value.Value, divisor int64) value.Value {
	switch {
	case s.Kind == value.Float && v.Bits != 0:
		return ofFloat(s, v.Float64()/float64(divisor))
	case s.Kind == value.Int && !s.Char:
		return ofInteger(s, uint64(int64(v.Bits)/divisor))
	case s.Kind == value.Uint && !s.Char && divisor > 0:
		return ofInteger(s, v.Bits/uint64(divisor))
	default:
		return v
	}
}

// ranked returns the input with each signed number replaced by its rank.
func (d *shrinker) ranked() []value.Value {
	number := func(s *value.Shape, v value.Value) (float64, bool) {
		if s.Kind == value.Float {
			return v.Float64(), true
		}
		return float64(int64(v.Bits)), s.Kind == value.Int && !s.Char
	}
	var order []float64
	for i := range d.tree {
		if n, ok := number(d.tree[i].shape, d.tree[i].Value); ok {
			order = append(order, n)
		}
	}
	slices.Sort(order)
	order = slices.Compact(order)
	return d.tree.withLeaves(func(s *value.Shape, v value.Value) value.Value {
		n, ok := number(s, v)
		rank, _ := slices.BinarySearch(order, n)
		switch {
		case !ok:
			return v
		case s.Kind == value.Float:
			return ofFloat(s, float64(rank))
		default:
			return ofInteger(s, uint64(rank))
		}
	})
}
