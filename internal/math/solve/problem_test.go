package solve

import (
	"flag"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/math/term/termtest"
)

var rounds = flag.Uint64("rounds", 1, "multiplies the number of random queries")

func signed(bits uint8) term.Sort   { return term.Sort{Kind: term.KindInt, Bits: bits} }
func unsigned(bits uint8) term.Sort { return term.Sort{Kind: term.KindUint, Bits: bits} }

var (
	narrowMixes = [][]term.Sort{
		{signed(4), signed(4), term.Bool},
		{unsigned(3), unsigned(3), unsigned(3)},
		{signed(3), signed(3), signed(3)},
		{signed(5), unsigned(3), signed(1)},
		{unsigned(9)},
		{term.Uint8, term.Bool},
	}
	wideMixes = [][]term.Sort{
		{term.Int64, term.Int64, term.Int64},
		{term.Int64, unsigned(48), term.Uint8, term.Uint64},
		{term.Int32, term.Int32, term.Uint32, term.Bool},
		{term.Float64, term.Float64, term.Float64},
		{term.Float32, term.Float32, term.Float64},
		{term.Float64, term.Int64, term.Uint8, term.Float32},
	}
)

type problem struct {
	seed        uint64
	terms       *term.Builder
	constraints []*term.Term
	near        term.Model
}

func newMaker(seed uint64, mixes [][]term.Sort) *termtest.Maker {
	count := uint64(len(mixes))
	m := termtest.New(seed, mixes[seed%count]...)
	m.Linear = seed/count%2 == 0
	return m
}

func randomProblem(seed uint64, mixes [][]term.Sort) problem {
	m := newMaker(seed, mixes)
	p := problem{seed: seed, terms: m.Terms, near: m.Model()}
	for count := 1 + m.IntN(5); len(p.constraints) < count; {
		if c := m.Term(term.Bool, 1+m.IntN(4)); !c.IsConst() {
			p.constraints = append(p.constraints, c)
		}
	}
	return p
}

// plantedProblem has a solution, and often little else: some constraints pin a
// term to its value there.
func plantedProblem(seed uint64, mixes [][]term.Sort) problem {
	m := newMaker(seed, mixes)
	p, solution := problem{seed: seed, terms: m.Terms, near: m.Model()}, m.Model()
	for count := 1 + m.IntN(8); len(p.constraints) < count; {
		c := m.Term(term.Bool, 1+m.IntN(4))
		if m.IntN(3) == 0 {
			pinned := m.Term(termtest.Pick(m.Rand, m.Terms.Vars()...).Sort, m.IntN(3))
			c = m.Terms.Eq(pinned, m.Terms.Const(pinned.Sort, term.Eval(pinned, solution)))
		}
		if c = holdingAt(m.Terms, c, solution); !c.IsConst() {
			p.constraints = append(p.constraints, c)
		}
	}
	return p
}

// holdingAt returns a condition or its negation, whichever a model satisfies.
func holdingAt(b *term.Builder, c *term.Term, model term.Model) *term.Term {
	if term.Eval(c, model) == 0 {
		return b.Not(c)
	}
	return c
}

func (p problem) load(steps int64) *query.Query {
	q := &query.Query{Meter: &query.Meter{}}
	q.Load(p.constraints, p.near)
	q.Allow(steps, nil)
	return q
}

func (p problem) holds(model term.Model) bool {
	inSort := func(v *term.Term) bool {
		if v.Sort.Kind == term.KindFloat {
			return v.Sort.Round(v.Sort.Number(model[v.Value])) == model[v.Value]
		}
		return v.Sort.Wrap(model[v.Value]) == model[v.Value]
	}
	return !slices.ContainsFunc(p.terms.Vars(), func(v *term.Term) bool { return !inSort(v) }) &&
		!slices.ContainsFunc(p.constraints, func(c *term.Term) bool { return term.Eval(c, model) == 0 })
}

func (p problem) bruteForce() Status {
	q, bits := p.load(0), uint8(0)
	for _, v := range q.Vars {
		bits += q.Nodes[v].Sort.Bits
	}
	point := q.Start()
	for all := range uint64(1) << bits {
		for _, v := range q.Vars {
			s := q.Nodes[v].Sort
			point[v], all = s.Wrap(all), all>>s.Bits
		}
		if q.Check(point) {
			return Sat
		}
	}
	return Unsat
}
