package compare

import (
	"context"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// proverBudget is the solver's work for describing one difference.
const proverBudget = 12_000_000

// prover answers questions about conditions, until its budget is spent.
type prover struct {
	*term.Builder
	ctx    context.Context
	space  *input.Space
	solver *solve.Solver
	budget int64
	// given holds in every question, and near is where each search starts.
	given []*term.Term
	near  term.Model
}

func newProver(ctx context.Context, space *input.Space, options solve.Options) *prover {
	return &prover{Builder: space.Terms, ctx: ctx, space: space, solver: solve.New(space.Terms, options), budget: proverBudget * int64(options.Effort)}
}

func (p *prover) solve(conds ...*term.Term) (solve.Status, term.Model) {
	if p.solver.Steps() > p.budget {
		return solve.Unknown, nil
	}
	conds = slices.Concat(p.given, conds)
	return p.solver.Solve(p.ctx, append(p.space.Limits(conds), conds...), p.space.Complete(p.near))
}

// implies says so only with proof.
func (p *prover) implies(conds []*term.Term, cond *term.Term) bool {
	if slices.Contains(conds, cond) {
		return true
	}
	status, _ := p.solve(append(slices.Clip(conds), p.Not(cond))...)
	return status == solve.Unsat
}

func (p *prover) all(conds []*term.Term) *term.Term {
	all := p.Bool(true)
	for _, cond := range conds {
		all = p.And(all, cond)
	}
	return all
}

// extreme returns the least or the greatest value of an integer variable under some
// conditions, which near meets.
func (p *prover) extreme(conds []*term.Term, v *term.Term, greatest bool) (*big.Int, bool) {
	number := func(bits uint64) *big.Int { return formula.Number(v.Sort, bits).Num() }
	known, limit := number(p.space.Complete(p.near)[v.Value]), number(v.Sort.Min())
	step := big.NewInt(-1)
	if greatest {
		limit, step = number(v.Sort.Max()), big.NewInt(1)
	}
	for probe := new(big.Int).Add(known, step); known.Cmp(limit) != 0; {
		x, y := v, p.Const(v.Sort, v.Sort.Wrap(bitsOf(probe)))
		if greatest {
			x, y = y, x
		}
		switch status, model := p.solve(append(slices.Clip(conds), p.Binary(term.Le, x, y))...); status {
		case solve.Sat:
			known = number(model[v.Value])
		case solve.Unsat:
			limit = new(big.Int).Sub(probe, step)
		default:
			return nil, false
		}
		half := new(big.Int).Sub(limit, known)
		probe = half.Add(known, half.Quo(half.Add(half, step), big.NewInt(2)))
	}
	return known, true
}

func bitsOf(n *big.Int) uint64 {
	if n.Sign() < 0 {
		return uint64(n.Int64())
	}
	return n.Uint64()
}
