package solve

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/solve/blast"
	"github.com/fencepost-go/fencepost/internal/math/solve/domain"
	"github.com/fencepost-go/fencepost/internal/math/solve/interval"
	"github.com/fencepost-go/fencepost/internal/math/solve/linear"
	"github.com/fencepost-go/fencepost/internal/math/solve/local"
	"github.com/fencepost-go/fencepost/internal/math/solve/order"
	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/math/term/termtest"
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

// Few values make ties common, and so -0 against 0 and NaN against itself.
func TestMethodsMindZerosAndNaN(t *testing.T) {
	counts, all := tally{}, methods()
	for seed := range 400 * *rounds {
		m := termtest.New(seed, term.Float64, term.Float64, term.Float32)
		p := problem{seed: seed, terms: m.Terms, near: m.Model()}
		var solution term.Model
		for range p.near {
			solution = append(solution, termtest.Pick(m.Rand, 0, 0, 1<<63, 1<<63, query.NaN, math.Float64bits(1)))
		}
		vars := m.Terms.Vars()
		for _, c := range []*term.Term{
			m.Terms.Binary(termtest.Pick(m.Rand, term.Eq, term.Le, term.Lt), vars[0], vars[1]),
			m.Terms.Identical(vars[m.IntN(2)], m.Term(term.Float64, m.IntN(3))),
			m.Term(term.Bool, 1), m.Term(term.Bool, 1), m.Term(term.Bool, 2),
		} {
			if c = holdingAt(m.Terms, c, solution); !c.IsConst() {
				p.constraints = append(p.constraints, c)
			}
		}
		for _, method := range all {
			counts.check(t, method, p, 100_000, Sat)
		}
	}
	counts.expect(t, Sat, 0.99, "solver")
	counts.expect(t, Sat, 0.6, "blast")
}
