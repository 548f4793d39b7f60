package cdcl

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
)

// Solve searches until it has an answer or the meter runs out. For its first
// patience conflicts it decides the preferred literals first, in order.
func (s *Solver) Solve(preferred []Lit, patience int) query.Status {
	const restartUnit = 64
	defer s.backtrack(0)
	untried, sinceRestart := preferred, 0
	round, length := 1, 1 // Knuth's reluctant doubling gives the Luby sequence
	for !s.refuted {
		if s.meter.Exhausted() {
			return query.Unknown
		}
		if conflict := s.propagate(); conflict != noClause {
			s.learn(conflict)
			if patience--; patience <= 0 {
				preferred = nil
			}
			untried = preferred
			s.meter.Spend(len(preferred) / 8)
			sinceRestart++
			continue
		}
		if sinceRestart >= restartUnit*length {
			s.backtrack(0)
			untried, sinceRestart = preferred, 0
			if round&-round == length {
				round, length = round+1, 1
			} else {
				length *= 2
			}
		}
		for len(untried) > 0 && s.assigned(untried[0].variable()) {
			untried = untried[1:]
		}
		if len(untried) > 0 {
			s.decide(untried[0])
		} else if v := s.nextOpen(); v != 0 {
			s.decide(s.vars[v].phase)
		} else {
			return query.Sat
		}
	}
	return query.Unsat
}

func (s *Solver) assigned(v int32) bool { return s.holds[2*v] || s.holds[2*v+1] }

func (s *Solver) decide(l Lit) {
	s.levels = append(s.levels, len(s.trail))
	s.assign(l, noClause)
	s.meter.Spend(1)
}

// nextOpen returns the unassigned variable that was in a conflict last, or 0.
func (s *Solver) nextOpen() int32 {
	q, passed := &s.queue, 0
	for ; q.cursor != 0 && s.assigned(q.cursor); passed++ {
		q.cursor = q.links[q.cursor].older
	}
	s.meter.Spend(passed / 4)
	return q.cursor
}

func (s *Solver) backtrack(level int) {
	if level >= len(s.levels) {
		return
	}
	kept := s.levels[level]
	for _, l := range s.trail[kept:] {
		s.holds[l] = false
		s.queue.reopen(l.variable())
	}
	s.meter.Spend((len(s.trail) - kept) / 4)
	s.trail, s.levels, s.propagated = s.trail[:kept], s.levels[:level], kept
}

// learn adds a clause that explains a conflict, and goes back to where that
// clause forces a literal.
func (s *Solver) learn(conflict clause) {
	if len(s.levels) == 0 {
		s.refuted = true
		return
	}
	s.analyse(conflict)
	lits := s.learned[:1+len(slices.DeleteFunc(s.learned[1:], func(l Lit) bool { return s.implied(l, 3) }))]
	level := int32(0)
	for i := 1; i < len(lits); i++ {
		if at := s.vars[lits[i].variable()].level; at > level {
			level, lits[1], lits[i] = at, lits[i], lits[1]
		}
	}
	slices.SortFunc(s.analysed, func(a, b int32) int { return cmp.Compare(s.queue.links[a].stamp, s.queue.links[b].stamp) })
	for _, v := range s.analysed {
		s.vars[v].seen = false
		s.queue.moveToFront(v)
	}
	s.meter.Spend(10 + 6*len(s.analysed))
	s.backtrack(int(level))
	reason := noClause
	if len(lits) > 1 {
		reason = s.attach(lits)
	}
	s.assign(lits[0], reason)
}

// analyse resolves a conflict until one literal of the last level is left,
// which comes first in the learned clause.
func (s *Solver) analyse(c clause) {
	s.learned, s.analysed = append(s.learned[:0], False), s.analysed[:0]
	pending, next := 0, len(s.trail)
	for {
		for _, l := range s.literals(c) {
			v := &s.vars[l.variable()]
			if v.seen || v.level == 0 {
				continue
			}
			v.seen, s.analysed = true, append(s.analysed, l.variable())
			if int(v.level) == len(s.levels) {
				pending++
			} else {
				s.learned = append(s.learned, l)
			}
		}
		s.meter.Spend(1 + len(s.literals(c))/4)
		for next--; !s.vars[s.trail[next].variable()].seen; {
			next--
		}
		if pending--; pending == 0 {
			s.learned[0] = s.trail[next].Not()
			return
		}
		c = s.vars[s.trail[next].variable()].reason
	}
}

// implied reports whether the rest of the learned clause makes l needless.
func (s *Solver) implied(l Lit, depth int) bool {
	reason := s.vars[l.variable()].reason
	if reason == noClause || depth == 0 {
		return false
	}
	s.meter.Spend(1 + len(s.literals(reason))/8)
	for _, cause := range s.literals(reason)[1:] {
		if v := &s.vars[cause.variable()]; !v.seen && v.level != 0 && !s.implied(cause, depth-1) {
			return false
		}
	}
	return true
}
