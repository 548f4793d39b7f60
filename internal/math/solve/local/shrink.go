package local

import (
	"github.com/fencepost-go/fencepost/internal/math/solve/domain"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Shrink brings a solution closer to the query's near point, one variable at a
// time, and leaves it a solution, with no overflow if it had none.
func (s *Space) Shrink(p query.Point) {
	const maxPasses = 4
	s.plain = !s.Overflows(p)
	for _, v := range s.Vars {
		if p[v] != s.Near[v] {
			s.keep(p, v, s.Near[v])
		}
	}
	for range maxPasses {
		moved, changed := 0, 0
		for _, v := range s.Vars {
			if before := p[v]; before != s.Near[v] && !s.Exhausted() {
				s.approach(p, v)
				changed++
				moved += int(term.Truth(p[v] != before))
			}
		}
		if moved == 0 || changed == 1 {
			return
		}
	}
}

// keep moves a variable if p then stays a solution.
func (s *Space) keep(p query.Point, v int32, value uint64) bool {
	before, cone := p[v], s.Cone(v)
	p[v] = value
	s.Update(p, cone)
	s.Spend(1 + len(s.Roots)/16)
	if s.Violated(p) == 0 && (!s.plain || !s.Overflows(p)) {
		return true
	}
	p[v] = before
	s.Update(p, cone)
	return false
}

func (s *Space) approach(p query.Point, v int32) {
	sort, near := s.Nodes[v].Sort, s.Near[v]
	closer := func(value uint64) bool { return query.Change(sort, near, value) < query.Change(sort, near, p[v]) }
	if domain.Narrow(sort) {
		s.Spend(100)
		for value := range s.Sets[v].Values(sort) {
			if closer(value) && !s.Exhausted() {
				s.keep(p, v, value)
			}
		}
		return
	}
	home := s.Box[v].Clamp(sort, near)
	if home == p[v] || s.keep(p, v, home) || query.IsNaN(sort, home) || query.IsNaN(sort, p[v]) {
		return
	}
	keepRank := func(rank uint64) bool { return s.keep(p, v, query.Unrank(sort, rank)) }
	from, r := query.Rank(sort, home), s.Box[v]
	const neighbours = 4
	for step := range uint64(neighbours) {
		for _, rank := range [...]uint64{toward(from, r.Hi, step+1), toward(from, r.Lo, step+1)} {
			if rank != from && closer(query.Unrank(sort, rank)) && keepRank(rank) {
				return
			}
		}
	}
	// A value that cannot take one step is at a border already, unless it is far
	// enough out to have been chosen by wraparound.
	const far = 1 << 16
	at := query.Rank(sort, p[v])
	if keepRank(toward(at, from, 1)) || sort.IsInteger() && query.Apart(at, from) > far {
		bisect(from, query.Rank(sort, p[v]), keepRank)
	}
}
