// Package cdcl is a small incremental SAT solver: watched literals, first-UIP
// learning, a move-to-front order of decisions, saved phases and Luby restarts.
//
// It keeps every clause that it learns, since a budget ends a search long
// before they could crowd it.
package cdcl

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
)

// Lit is a variable or its negation.
type Lit int32

// The constants are the two literals of the first variable.
const (
	True  Lit = 0
	False Lit = 1
)

// Not returns the opposite literal.
func (l Lit) Not() Lit { return l ^ 1 }

// Negated reports whether l is the negation of its variable.
func (l Lit) Negated() bool { return l&1 == 1 }

func (l Lit) variable() int32 { return int32(l >> 1) }

// clause is an index into the arena, which has the size and then the literals.
// The first two are watched.
type clause int32

const noClause clause = -1

type watch struct {
	clause  clause
	blocker Lit // another literal of the clause
}

type variable struct {
	level  int32
	reason clause
	phase  Lit // the literal that was true last
	seen   bool
}

// Solver holds a set of clauses. The zero value is ready for Reset.
type Solver struct {
	meter   *query.Meter
	arena   []Lit
	watches [][]watch // by literal
	holds   []bool    // by literal
	vars    []variable
	queue   queue

	trail      []Lit
	levels     []int // where each decision is on the trail
	propagated int
	refuted    bool

	learned  []Lit
	analysed []int32
}

// Reset forgets all clauses and variables, but keeps their memory.
func (s *Solver) Reset(meter *query.Meter) {
	s.meter, s.refuted, s.propagated = meter, false, 0
	s.arena, s.watches, s.holds, s.vars = s.arena[:0], s.watches[:0], s.holds[:0], s.vars[:0]
	s.trail, s.levels = s.trail[:0], s.levels[:0]
	s.queue = queue{links: s.queue.links[:0]}
	s.assign(s.NewVar(true), noClause)
}

// NewVar returns a fresh variable, with the value to try first.
func (s *Solver) NewVar(phase bool) Lit {
	l := Lit(len(s.holds))
	v := variable{phase: l}
	if !phase {
		v.phase = l.Not()
	}
	s.vars, s.holds = append(s.vars, v), append(s.holds, false, false)
	s.watches = slices.Grow(s.watches, 2)[:l+2]
	s.watches[l], s.watches[l.Not()] = s.watches[l][:0], s.watches[l.Not()][:0]
	s.queue.add()
	s.meter.Spend(4)
	return l
}

// Value returns a literal's value in the last solution, or else its phase.
func (s *Solver) Value(l Lit) bool { return s.vars[l.variable()].phase == l }

// Simplify returns True or False for a literal known to be so, and else l.
func (s *Solver) Simplify(l Lit) Lit {
	switch {
	case s.holds[l]:
		return True
	case s.holds[l.Not()]:
		return False
	}
	return l
}

// Add requires that one of the literals holds.
func (s *Solver) Add(lits ...Lit) {
	s.meter.Spend(2 + len(lits))
	open := s.learned[:0]
	for _, l := range lits {
		switch {
		case s.holds[l] || slices.Contains(open, l.Not()):
			return
		case !s.holds[l.Not()] && !slices.Contains(open, l):
			open = append(open, l)
		}
	}
	switch s.learned = open; {
	case s.refuted || len(open) == 0:
		s.refuted = true
	case len(open) == 1:
		s.assign(open[0], noClause)
		s.refuted = s.propagate() != noClause
	default:
		s.attach(open)
	}
}

func (s *Solver) attach(lits []Lit) clause {
	c := clause(len(s.arena))
	s.arena = append(append(s.arena, Lit(len(lits))), lits...)
	s.watches[lits[0]] = append(s.watches[lits[0]], watch{c, lits[1]})
	s.watches[lits[1]] = append(s.watches[lits[1]], watch{c, lits[0]})
	return c
}

func (s *Solver) literals(c clause) []Lit { return s.arena[c+1 : c+1+clause(s.arena[c])] }

func (s *Solver) assign(l Lit, reason clause) {
	s.holds[l] = true
	s.vars[l.variable()] = variable{level: int32(len(s.levels)), reason: reason, phase: l}
	s.trail = append(s.trail, l)
}

// propagate assigns what the clauses force, and returns one that fails, if any.
func (s *Solver) propagate() clause {
	for s.propagated < len(s.trail) {
		s.propagated++
		if conflict := s.visit(s.trail[s.propagated-1].Not()); conflict != noClause {
			return conflict
		}
	}
	return noClause
}

// visit goes through the clauses that watch a literal that has become false.
func (s *Solver) visit(failed Lit) clause {
	watches, holds := s.watches[failed], s.holds
	kept, conflict, work := 0, noClause, 6+len(watches)
	for _, w := range watches {
		if conflict == noClause && !holds[w.blocker] {
			lits := s.literals(w.clause)
			other := lits[0] ^ lits[1] ^ failed
			lits[0], lits[1], w.blocker = other, failed, other
			next := 2
			for !holds[other] && next < len(lits) && holds[lits[next].Not()] {
				next++
			}
			work += 3 + next/2
			switch {
			case holds[other]:
			case next < len(lits):
				lits[1], lits[next] = lits[next], failed
				s.watches[lits[1]] = append(s.watches[lits[1]], w)
				continue
			case holds[other.Not()]:
				conflict = w.clause
			default:
				s.assign(other, w.clause)
			}
		}
		watches[kept] = w
		kept++
	}
	s.watches[failed] = watches[:kept]
	s.meter.Spend(work / 5)
	return conflict
}
