package solve

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/solve/blast"
	"github.com/fencepost-go/fencepost/internal/solve/domain"
	"github.com/fencepost-go/fencepost/internal/solve/interval"
	"github.com/fencepost-go/fencepost/internal/solve/linear"
	"github.com/fencepost-go/fencepost/internal/solve/local"
	"github.com/fencepost-go/fencepost/internal/solve/order"
	"github.com/fencepost-go/fencepost/internal/solve/query"
	"github.com/fencepost-go/fencepost/internal/solve/z3"
	"github.com/fencepost-go/fencepost/internal/term"
)

type method struct {
	name  string
	solve func(p problem, steps int64) (Status, term.Model)
}

// boxed runs a method by itself. Without narrowing, intervals cannot answer first.
func boxed(name string, narrow bool, solve func(*query.Query, *interval.Propagator) (Status, query.Point)) method {
	return method{name, func(p problem, steps int64) (Status, term.Model) {
		q := p.load(steps)
		var propagator interval.Propagator
		if propagator.Reset(q); narrow && !propagator.Narrow() {
			return Unsat, nil
		}
		status, point := solve(q, &propagator)
		model := slices.Clone(p.near)
		for _, v := range q.Vars {
			if status == Sat {
				model[q.Nodes[v].Value] = point[v]
			}
		}
		return status, model
	}}
}

func methods() []method {
	all := []method{
		{"solver", func(p problem, _ int64) (Status, term.Model) {
			return New(p.terms, Options{}).Solve(context.Background(), p.constraints, p.near)
		}},
		boxed("split", true, func(_ *query.Query, p *interval.Propagator) (Status, query.Point) { return p.Split() }),
		boxed("split near", true, func(_ *query.Query, p *interval.Propagator) (Status, query.Point) { return p.SplitNear() }),
		boxed("local", true, func(q *query.Query, p *interval.Propagator) (Status, query.Point) {
			space := local.Space{Query: q, Box: p.Box, Sets: make([]domain.Set, len(q.Nodes))}
			q.Limit(3000)
			return local.New(space).Run()
		}),
	}
	var (
		blaster blast.Blaster
		closure order.Closure
	)
	for _, m := range []struct {
		name  string
		solve func(*query.Query, interval.Box) (Status, query.Point)
	}{
		{"guess", linear.Guess}, {"exact", linear.Exact}, {"blast", blaster.Solve},
		{"order", func(q *query.Query, box interval.Box) (Status, query.Point) {
			if closure.Refutes(q, box) || closure.RefutesByCases() {
				return Unsat, nil
			}
			return Unknown, nil
		}},
	} {
		solve := func(q *query.Query, p *interval.Propagator) (Status, query.Point) { return m.solve(q, p.Box) }
		all = append(all, boxed(m.name, false, solve), boxed(m.name+" after intervals", true, solve))
	}
	return all
}

// tally counts answers by method and status.
type tally map[string]*[3]int

func (counts tally) check(t *testing.T, m method, p problem, steps int64, want Status) {
	t.Helper()
	status, model := m.solve(p, steps)
	if status == Sat && !p.holds(model) || status != Unknown && want != Unknown && status != want {
		t.Fatalf("%s, seed %d: %v at %#x, want %v, for %v near %#x", m.name, p.seed, status, model, want, p.constraints, p.near)
	}
	if counts[m.name] == nil {
		counts[m.name] = &[3]int{}
	}
	counts[m.name][status]++
}

// expect guards against a method that is sound because it never answers.
func (counts tally) expect(t *testing.T, status Status, share float64, names ...string) {
	t.Helper()
	for _, name := range names {
		c := counts[name]
		t.Logf("%s: %d unknown, %d sat, %d unsat", name, c[Unknown], c[Sat], c[Unsat])
		if got := float64(c[status]) / float64(c[Unknown]+c[Sat]+c[Unsat]); status == Unknown && got > share || status != Unknown && got < share {
			t.Errorf("%s answered %v to a share of %.3f, past the limit of %.3f", name, status, got, share)
		}
	}
}

func TestMethodsAgreeWithBruteForce(t *testing.T) {
	counts, starved, all := tally{}, tally{}, methods()
	for seed := range 2500 * *rounds {
		p := randomProblem(seed, narrowMixes)
		want := p.bruteForce()
		for _, m := range all {
			counts.check(t, m, p, 200_000, want)
			starved.check(t, m, p, int64(seed%700), want)
		}
	}
	counts.expect(t, Unknown, 0, "solver")
	counts.expect(t, Unknown, 0.01, "blast", "split")
	counts.expect(t, Unknown, 0.25, "guess", "exact")
	counts.expect(t, Unsat, 0.02, "order")
}

func TestMethodsNeverRefuteAPlantedSolution(t *testing.T) {
	counts, all := tally{}, methods()
	for seed := range 900 * *rounds {
		p := plantedProblem(seed, wideMixes)
		for _, m := range all {
			counts.check(t, m, p, 60_000, Sat)
		}
	}
	counts.expect(t, Sat, 0.95, "solver")
	counts.expect(t, Sat, 0.3, "guess", "exact", "blast", "split", "local")
}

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
	for seed := range 24 * *rounds {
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
