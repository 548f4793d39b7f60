package solve

import (
	"os"
	"os/exec"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/solve/z3"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/math/term/termtest"
)

func findZ3(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("z3")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must check the solver against z3:", err)
	}
	if err != nil {
		t.Skip("install z3 to check the solver against it")
	}
	return path
}

func z3Method(t *testing.T) method {
	path := findZ3(t)
	return boxed("z3", false, func(q *query.Query, _ *interval.Propagator) (Status, query.Point) {
		status, point, err := z3.Solve(t.Context(), path, q)
		if err != nil {
			t.Fatal(err)
		}
		return status, point
	})
}

func TestZ3AgreesWithEvaluation(t *testing.T) {
	counts, m := tally{}, z3Method(t)
	for seed := range 12 * *rounds {
		p := randomProblem(seed, narrowMixes)
		counts.check(t, m, p, 3_000_000, p.bruteForce())
		counts.check(t, m, plantedProblem(seed, wideMixes), 3_000_000, Sat)
	}
	counts.expect(t, Unknown, 0.3, "z3")
}

func TestMethodsAgreeWithZ3(t *testing.T) {
	counts, all, reference := tally{}, methods(), z3Method(t)
	for seed := range 40 * *rounds {
		p := randomProblem(seed, wideMixes)
		want, _ := reference.solve(p, 3_000_000)
		for _, m := range all {
			counts.check(t, m, p, 100_000, want)
		}
	}
	counts.expect(t, Unknown, 0.1, "solver")
	counts.expect(t, Unsat, 0.15, "solver")
}

// The terms are made by hand, since a builder would fold their constant operands.
func TestZ3ComputesEachOperationAsGoDoes(t *testing.T) {
	reference := z3Method(t)
	for seed := range uint64(len(wideMixes)) * *rounds {
		m := termtest.New(seed, wideMixes[seed%uint64(len(wideMixes))]...)
		p, id := problem{seed: seed, terms: m.Terms, near: m.Model()}, uint32(0)
		raw := func(t term.Term) *term.Term {
			id++
			t.ID = id
			return &t
		}
		constant := func(s term.Sort, v uint64) *term.Term { return raw(term.Term{Sort: s, Value: v}) }
		m.Made = func(asked term.Term, _ *term.Term) {
			for _, operand := range []**term.Term{&asked.A, &asked.B, &asked.C} {
				if *operand != nil {
					*operand = constant((*operand).Sort, termtest.Value(m.Rand, (*operand).Sort))
				}
			}
			result := raw(asked)
			want := term.Eval(result, nil)
			c := raw(term.Term{Op: term.Eq, Sort: term.Bool, A: result, B: constant(result.Sort, want)})
			if query.IsNaN(result.Sort, want) {
				c.B = result
				c = raw(term.Term{Op: term.Not, Sort: term.Bool, A: c})
			}
			p.constraints = append(p.constraints, c)
		}
		for len(p.constraints) < 1000 {
			m.Term(term.Bool, 4)
		}
		if status, _ := reference.solve(p, 1e9); status != Sat {
			t.Errorf("seed %d: %v", seed, status)
		}
	}
}
