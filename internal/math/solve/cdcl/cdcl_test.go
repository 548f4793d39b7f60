package cdcl

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
)

func start(s *Solver, steps int64) {
	meter := &query.Meter{}
	meter.Allow(steps, nil)
	s.Reset(meter)
}

func TestGrowingFormulasAgreeWithBruteForce(t *testing.T) {
	const count = 11
	var s Solver
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		start(&s, 1<<40)
		var vars []Lit
		for range count {
			vars = append(vars, s.NewVar(r.IntN(2) == 0))
		}
		solutions := make([]int, 1<<count)
		for i := range solutions {
			solutions[i] = i
		}
		for len(solutions) > 0 {
			lits := make([]Lit, 3+r.IntN(2))
			for i := range lits {
				lits[i] = vars[r.IntN(count)] ^ Lit(r.IntN(2))
			}
			s.Add(lits...)
			solutions = slices.DeleteFunc(solutions, func(bits int) bool {
				return !slices.ContainsFunc(lits, func(l Lit) bool { return (bits>>(l.variable()-1)&1 == 0) == l.Negated() })
			})
			status, found := s.Solve(vars, r.IntN(3)), 0
			for i, v := range vars {
				if s.Value(v) {
					found |= 1 << i
				}
			}
			if (status == query.Unsat) != (len(solutions) == 0) || status != query.Unsat && !slices.Contains(solutions, found) {
				t.Fatalf("seed %d: %v at %b, with %d solutions", seed, status, found, len(solutions))
			}
		}
	}
}

func TestPigeonholes(t *testing.T) {
	for _, c := range []struct {
		pigeons, holes int
		steps          int64
		want           query.Status
	}{{7, 7, 1e8, query.Sat}, {8, 7, 1e8, query.Unsat}, {8, 7, 1e4, query.Unknown}} {
		var s Solver
		start(&s, c.steps)
		taken := make([][]Lit, c.holes)
		for range c.pigeons {
			var somewhere []Lit
			for hole, others := range taken {
				here := s.NewVar(false)
				for _, other := range others {
					s.Add(here.Not(), other.Not())
				}
				somewhere, taken[hole] = append(somewhere, here), append(others, here)
			}
			s.Add(somewhere...)
		}
		if got := s.Solve(nil, 0); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
