package local

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// restart throws variables of a constraint that would not be mended, further
// as the restarts add up.
func (s *Search) restart(root int32) {
	s.restarts++
	s.rounds = 0
	if s.restarts%4 != 0 {
		s.Box.Nearest(s.Query, s.point)
		s.Check(s.point)
		copy(s.trial, s.point)
		clear(s.weights)
	}
	vars := s.variables(root)
	if len(vars) == 0 {
		return
	}
	if s.restarts%4 == 2 && len(vars) > 1 {
		s.level(vars)
		return
	}
	for range 1 + s.random.IntN(min(len(vars), 1+s.restarts/4)) {
		v := vars[s.random.IntN(len(vars))]
		s.commit(v, s.allowed(v, s.throw(v)))
	}
}

// level gives variables one notable value, since single moves cannot take
// variables that must stay equal anywhere.
func (s *Search) level(vars []int32) {
	for _, v := range vars {
		values := s.notableValues(s.Nodes[v].Sort)
		s.commit(v, s.allowed(v, values[s.restarts/4%len(values)]))
	}
}

func (s *Search) throw(v int32) uint64 {
	sort, r := s.Nodes[v].Sort, s.Box[v]
	reach := min(62, 2+2*s.restarts)
	switch kind := s.random.IntN(6); {
	case sort == term.Bool:
		return s.point[v] ^ 1
	case kind == 0:
		values := s.notableValues(sort)
		return values[s.random.IntN(len(values))]
	case kind <= 2:
		return fromNumber(sort, math.Pow10(s.random.IntN(min(19, reach))))
	case kind == 3 && r.HasNumbers() && (s.restarts > 16 || r.Hi-r.Lo < 1<<32):
		return query.Unrank(sort, r.Lo+s.random.Uint64N(max(1, r.Hi-r.Lo)))
	}
	step := s.random.Int64N(2<<s.random.IntN(reach)) * (1 - 2*s.random.Int64N(2))
	if sort.Kind == term.KindFloat {
		return sort.Round(sort.Number(s.point[v]) + float64(step)/8)
	}
	return sort.Wrap(s.point[v] + uint64(step))
}

// notableValues returns the special values of a sort, and the query's constants.
func (s *Search) notableValues(sort term.Sort) []uint64 {
	if values := s.notable[sort]; values != nil {
		return values
	}
	const maxValues = 32
	var values []uint64
	add := func(f float64) {
		if v := fromNumber(sort, f); len(values) < maxValues && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	for _, f := range [...]float64{0, 1, -1, 2, math.Copysign(0, -1), 0.5, math.Inf(1), math.Inf(-1), math.NaN()} {
		add(f)
	}
	for _, n := range slices.Backward(s.Nodes) {
		if n.IsConst() {
			add(n.Sort.Number(n.Value))
		}
	}
	s.Spend(30 + len(s.Nodes))
	if s.notable == nil {
		s.notable = map[term.Sort][]uint64{}
	}
	s.notable[sort] = values
	return values
}

// fromNumber returns the value of a sort closest to f.
func fromNumber(sort term.Sort, f float64) uint64 {
	low, high := sort.FloatRange()
	switch f64 := math.Round(f); {
	case sort.Kind == term.KindFloat && math.IsNaN(f):
		return query.NaN
	case sort.Kind == term.KindFloat:
		return sort.Round(f)
	case f64 < low:
		return sort.Min()
	case f64 >= high:
		return sort.Max()
	default:
		return term.Cast(term.Convert, term.Float64, sort, math.Float64bits(f64))
	}
}
