package partition

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// maxCoefficients is the most unknowns in a polynomial that points are added to determine.
const maxCoefficients = 64

// numbers returns the variables that a path's inside is measured in.
func (p *Partition) numbers(path *Path) (vars []*term.Term) {
	used := term.Vars(append(conditions(path.steps), path.Computation.leaves...)...)
	for _, v := range p.space.Terms.Vars() {
		if isUsed := slices.Contains(used, v); v.Sort != term.Bool && isUsed || p.space.IsNumber(v) && !p.printer.IsElement(v) {
			vars = append(vars, v)
		}
	}
	return vars
}

// draws returns a source of random inputs of a path, which is the same on every run. It walks
// from the example, one variable at a time, and halves any move that leaves the domain.
func (p *Partition) draws(path *Path, window float64) func() term.Model {
	r, vars, point := rand.New(rand.NewPCG(1, 1)), p.numbers(path), path.Example
	conds := conditions(path.steps)
	conds = slices.Concat(conds, conditions(path.bounds), p.space.Limits(vars))
	return func() term.Model {
		for range 8 {
			for _, v := range vars {
				from := v.Sort.Number(p.valueAt(v, point))
				low, high := p.window(v, min(math.Abs(v.Sort.Number(p.valueAt(v, path.Example))), 1e15), window)
				by := float(low) + float64(r.Float64()*(float(high)-float(low))) - from
				for ; math.Abs(by) > 1e-3 && !math.IsInf(by, 0); by /= 2 {
					to := p.with(point, v, fromFloat(v.Sort, math.Round((from+by)*100)/100))
					if p.canBuild(v, to[v.Value]) && p.satisfies(to, conds) {
						point = to
						break
					}
				}
			}
		}
		return point
	}
}

// determine returns the further points after which only one polynomial of a computation's degree
// fits a path's outcomes. A constant counts as linear, since a lost term is a likely fault.
// There are fewer where the domain is too thin to hold them.
func (p *Partition) determine(path *Path, have []term.Model, window float64) (more []term.Model) {
	used, degree, ok := path.Computation.polynomials()
	vars := slices.DeleteFunc(p.numbers(path), func(v *term.Term) bool {
		return !slices.Contains(used, v) && (input.IsLength(v) || !p.space.IsNumber(v) || p.printer.IsElement(v))
	})
	degree = max(degree, 1)
	if !ok || path.OnlyNaN || combin.GeneralizedBinomial(float64(len(vars)+degree), float64(degree)) > maxCoefficients+0.5 {
		return nil
	}
	var span polytope.Span
	for _, point := range have {
		span.Add(monomials(vars, p.space.Complete(point), degree))
	}
	draw, unknowns := p.draws(path, window), combin.Binomial(len(vars)+degree, degree)
	for tries := 0; span.Rank() < unknowns && tries < 4*unknowns; tries++ {
		if point := p.space.Complete(draw()); p.isSteady(point) && span.Add(monomials(vars, point, degree)) {
			more = append(more, point)
		}
	}
	return more
}

// monomials returns every product of up to degree of the variables, at a point.
func monomials(vars []*term.Term, point term.Model, degree int) polytope.Vector {
	if len(vars) == 0 || degree == 0 {
		return polytope.Vector{big.NewRat(1, 1)}
	}
	return append(monomials(vars[1:], point, degree), monomials(vars, point, degree-1).Scale(exactly(vars[0], point))...)
}
