// Package linear decides queries by exact simplex with branch and bound.
//
// The tableau starts empty, at the near point. Each round evaluates the query
// at the tableau's values and adds only what they get wrong: a violated
// comparison, or a case split on a disjunction, a disequality, a choice or the
// sign of a dividend. So a long path condition costs little more than the part
// of it that is in the way.
//
// Integers are encoded exactly. An expression that intervals cannot keep from
// wrapping has a column that counts its wraparounds, and an operation that is
// not linear is a free column, which only allows more. Whatever allows less is a
// guess: that nothing overflows, that floats are reals, that a factor keeps its
// value. Every bound records the guesses and cases that it rests on, every
// contradiction is a checked Farkas certificate, and one that rests on a guess
// is no proof.
package linear

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// Guess looks for a solution without overflow, reading floats as reals. It
// answers Unsat where the contradiction needs none of its guesses.
func Guess(q *query.Query, box interval.Box) (query.Status, query.Point) { return run(q, box, true) }

// Exact guesses nothing: integers may wrap, and comparisons of floats are free.
func Exact(q *query.Query, box interval.Box) (query.Status, query.Point) { return run(q, box, false) }

type search struct {
	tableau
	q        *query.Query
	box      interval.Box
	guessing bool

	encodings []*encoding
	divisions map[divisionKey]*division

	point   query.Point
	goals   []goal
	refined []uint8 // by node, how often this case has refined it
	depth   int
}

// goal is a value that a boolean node must have.
type goal struct {
	node int32
	want uint64
	why  reasons
}

func run(q *query.Query, box interval.Box, guessing bool) (query.Status, query.Point) {
	s := &search{
		tableau: newTableau(q.Meter), q: q, box: box, guessing: guessing,
		encodings: make([]*encoding, len(q.Nodes)), divisions: map[divisionKey]*division{},
		point: q.Start(), refined: make([]uint8, len(q.Nodes)), goals: make([]goal, 0, len(q.Roots)),
	}
	s.Spend(40 + len(q.Nodes))
	for _, root := range q.Roots {
		g := goal{node: root, want: 1}
		if n := &q.Nodes[root]; n.Op == term.Not {
			g = goal{node: n.X}
		}
		s.goals = append(s.goals, g)
	}
	result := s.solve()
	if result.why&guess != 0 {
		return query.Unknown, nil
	}
	return result.status, s.point
}

func (s *search) solve() verdict {
	const patience = 3
	for {
		if relaxed := s.relax(); relaxed.status != query.Sat {
			return relaxed
		}
		if f := s.fractional(s.depth >= patience); f != nil {
			return s.branch(f)
		}
		if s.readPoint(); s.q.Check(s.point) {
			return verdict{status: query.Sat}
		}
		if s.enforceGoals() {
			continue
		}
		if premise, cases := s.chooseSplit(); cases != nil {
			return s.split(premise, cases)
		}
		if !s.widenMargins() {
			return verdict{}
		}
	}
}

func (s *search) readPoint() {
	s.box.Nearest(s.q, s.point)
	for _, v := range s.q.Vars {
		if e := s.encodings[v]; e != nil && e.column != nil {
			value := s.eval(e.column)
			s.point[v] = value.canonical(s.q.Nodes[v].Sort)
			s.Spend(value.cost())
		}
	}
	s.Spend(2 * len(s.q.Vars))
}

// branch tries the closest whole value first, which soon ends in a solution
// where there are many.
func (s *search) branch(f form) verdict {
	value := s.eval(f)
	closest := value.round()
	s.Spend(3 * value.cost())
	cases := []alternative{
		func(why reasons) { s.require(f, exactly, closest, why) },
		func(why reasons) { s.require(f, atLeast, closest.add(one), why) },
		func(why reasons) { s.require(f, atMost, closest.sub(one), why) },
	}
	return s.split(0, swapLast(value.compare(closest) < 0, cases...))
}

// alternative adds the facts of one case.
type alternative func(why reasons)

func swapLast(swap bool, cases ...alternative) []alternative {
	if swap {
		slices.Reverse(cases[len(cases)-2:])
	}
	return cases
}

// split tries cases of which one must hold, given the premise.
func (s *search) split(premise reasons, cases []alternative) verdict {
	const maxDepth = 63
	if s.depth == maxDepth {
		return verdict{}
	}
	s.depth++
	defer func() { s.depth-- }()
	choice := reasons(1) << s.depth
	saved, goals, refined := s.save(), len(s.goals), slices.Clone(s.refined)
	all := verdict{status: query.Unsat}
	for _, add := range cases {
		add(premise | choice)
		result := s.solve()
		switch {
		case result.status == query.Sat, result.status == query.Unsat && result.why&choice == 0:
			return result
		case s.Exhausted():
			return verdict{}
		case result.status == query.Unknown:
			all.status = query.Unknown
		}
		all.why |= result.why &^ choice
		s.restore(saved)
		s.goals = s.goals[:goals]
		copy(s.refined, refined)
	}
	return all
}
