package solve

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// An explorer asks one solver about each branch of each run, so this covers
// the caches and the memory that the methods reuse.
func TestOneSolverAnswersManyQueries(t *testing.T) {
	for seed := range 40 * *rounds {
		m := newMaker(seed, narrowMixes)
		s := New(m.Terms, Options{})
		var branches terms
		for range 12 {
			branches = append(branches, m.Term(term.Bool, 1+m.IntN(3)))
		}
		for range 6 {
			p, path := problem{terms: m.Terms, near: m.Model()}, terms{}
			for _, c := range branches {
				c = holdingAt(m.Terms, c, p.near)
				p.constraints, path = append(slices.Clone(path), m.Terms.Not(c)), append(path, c)
				status, model := s.Solve(t.Context(), p.constraints, p.near)
				if want := p.bruteForce(); status != want || status == Sat && !p.holds(model) {
					t.Fatalf("seed %d: %v at %d, want %v, for %v", seed, status, model, want, p.constraints)
				}
			}
		}
	}
}

func TestOnlyWhatIsInTheWayMoves(t *testing.T) {
	s := &scene{Builder: term.NewBuilder()}
	x, y, z := s.integer(5), s.integer(50), s.integer(7)
	constraints := terms{s.lt(x, y), s.lt(z, y), s.lt(s.i(20), s.add(x, x))}
	status, model := New(s.Builder, Options{}).Solve(t.Context(), constraints, s.near)
	if want := (term.Model{11, 50, 7}); status != Sat || !slices.Equal(model, want) || s.near[0] != 5 {
		t.Errorf("got %v at %d from %d, want %d", status, model, s.near, want)
	}
}

func typicalNamed(name string) problem {
	return typicals[slices.IndexFunc(typicals, func(c typical) bool { return c.name == name })].problem()
}

func TestACancelledQueryIsNotRemembered(t *testing.T) {
	p := typicalNamed("carry")
	s := New(p.terms, Options{})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if status, _ := s.Solve(cancelled, p.constraints, p.near); status != Unknown {
		t.Errorf("got %v when cancelled", status)
	}
	if status, _ := s.Solve(t.Context(), p.constraints, p.near); status != Unsat {
		t.Errorf("got %v afterwards", status)
	}
}

func TestZ3TakesWhatStaysUnknown(t *testing.T) {
	s := &scene{Builder: term.NewBuilder()}
	x := s.variable(term.Float32, 0)
	constraints := terms{s.lt(s.add(x, s.Float(term.Float32, 1)), x)}
	for path, want := range map[string]Status{"": Unknown, findZ3(t): Unsat} {
		solver := New(s.Builder, Options{Z3: path})
		status, _ := solver.Solve(t.Context(), constraints, s.near)
		if err := solver.Close(); status != want || err != nil {
			t.Errorf("with %q got %v and error %v, want %v", path, status, err, want)
		}
	}
}

func TestCloseReportsAMissingZ3(t *testing.T) {
	p := typicalNamed("float identity")
	s := New(p.terms, Options{Z3: filepath.Join(t.TempDir(), "z3.exe")})
	status, _ := s.Solve(t.Context(), p.constraints, p.near)
	if err := s.Close(); status != Unknown || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v and error %v", status, err)
	}
}
