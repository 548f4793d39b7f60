package solve

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// slicer splits a conjunction into groups of constraints that share no
// variables. It reuses its memory, since most queries are otherwise trivial.
type slicer struct {
	builder *term.Builder
	meter   *query.Meter

	model     term.Model // what the evaluator's results are for
	evaluator term.Evaluator

	conjuncts []*term.Term
	violated  []*term.Term
	group     []*term.Term
	parents   []int32 // a union-find forest over the variables

	varsByID [][]int32
	seen     []uint64 // by term ID, the last walk that met the term
	walk     uint64
}

// load takes a query, and finds the conjuncts that near violates.
func (s *slicer) load(constraints []*term.Term, near term.Model) {
	// Queries from one run share near, and so the values of their constraints.
	if s.model == nil || !slices.Equal(s.model, near) {
		s.model = append(s.model[:0], near...)
		s.evaluator.Reset(s.model)
	}
	s.conjuncts, s.violated = s.conjuncts[:0], s.violated[:0]
	s.walk++
	for _, c := range constraints {
		s.addConjuncts(c)
	}
	before := s.evaluator.Computed()
	for _, c := range s.conjuncts {
		if s.evaluator.Eval(c) == 0 {
			s.violated = append(s.violated, c)
		}
	}
	s.meter.Spend(5 + len(near)/8 + len(s.conjuncts) + s.evaluator.Computed() - before)
	if len(s.violated) > 0 {
		s.link()
	}
}

// firstVisit reports whether this walk has not met t before.
func (s *slicer) firstVisit(t *term.Term) bool {
	s.seen = query.Extend(s.seen, int(t.ID)+1)
	first := s.seen[t.ID] != s.walk
	s.seen[t.ID] = s.walk
	return first
}

func (s *slicer) addConjuncts(t *term.Term) {
	switch {
	case t.IsTrue() || !s.firstVisit(t):
	case t.Op == term.And:
		s.addConjuncts(t.A)
		s.addConjuncts(t.B)
	case t.Op == term.Not && t.A.Op == term.Or:
		s.addConjuncts(s.builder.Not(t.A.A))
		s.addConjuncts(s.builder.Not(t.A.B))
	default:
		s.conjuncts = append(s.conjuncts, t)
	}
}

// vars returns the indices of a constraint's variables.
func (s *slicer) vars(c *term.Term) []int32 {
	s.varsByID = query.Extend(s.varsByID, int(c.ID)+1)
	if s.varsByID[c.ID] == nil {
		s.walk++
		s.varsByID[c.ID] = s.collect(nil, c)
	}
	return s.varsByID[c.ID]
}

func (s *slicer) collect(vars []int32, t *term.Term) []int32 {
	if t == nil || !s.firstVisit(t) {
		return vars
	}
	s.meter.Spend(1)
	if t.Op == term.Var {
		return append(vars, int32(t.Value))
	}
	return s.collect(s.collect(s.collect(vars, t.A), t.B), t.C)
}

func (s *slicer) link() {
	s.parents = s.parents[:0]
	for v := range int32(len(s.model)) {
		s.parents = append(s.parents, v)
	}
	for _, c := range s.conjuncts {
		vars := s.vars(c)
		for i := 1; i < len(vars); i++ {
			s.parents[s.find(vars[i])] = s.find(vars[0])
		}
		s.meter.Spend(len(vars) / 2)
	}
}

func (s *slicer) find(v int32) int32 {
	for s.parents[v] != v {
		s.parents[v] = s.parents[s.parents[v]]
		v = s.parents[v]
	}
	return v
}

// next returns a group with a violated constraint that it has not returned
// before, or nil. The constant false must not be among the constraints.
func (s *slicer) next() []*term.Term {
	if len(s.violated) == 0 {
		return nil
	}
	leader := s.find(s.vars(s.violated[len(s.violated)-1])[0])
	inGroup := func(c *term.Term) bool { return s.find(s.varsByID[c.ID][0]) == leader }
	s.violated = slices.DeleteFunc(s.violated, inGroup)
	s.group = s.group[:0]
	for _, c := range s.conjuncts {
		if inGroup(c) {
			s.group = append(s.group, c)
		}
	}
	s.meter.Spend(len(s.conjuncts) / 2)
	return s.group
}
