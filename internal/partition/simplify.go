package partition

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/formula"
	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/polytope"
	"github.com/fencepost-go/fencepost/internal/solve"
	"github.com/fencepost-go/fencepost/internal/term"
)

// maxReduced is the most conditions from which the redundant ones are removed.
const maxReduced = 80

// simplify sets a path's bounds and its domain, and makes its example plain.
func (p *Partition) simplify(path *Path) {
	b, numbers := p.space.Terms, slices.Clone(path.steps)
	for i, s := range numbers {
		if c, ok := formula.Compares(s.cond); ok && s.cond.Op == term.Not && c.Op.Orders() && c.X.Sort.Kind == term.KindFloat && has(s.cond, makesNaN) {
			p.printer.Call(s.cond, p.printer.Strictly([]*term.Term{s.cond}))
		} else if ok {
			numbers[i].cond = c.Term(b)
		}
	}
	// With no NaN, the negation of x < y is x >= y.
	point, status := path.Example, solve.Sat
	if !p.satisfies(point, conditions(numbers)) {
		status, point, _ = p.probe.Solve(conditions(numbers), p.space.Complete(nil))
	}
	if status != solve.Sat {
		path.OnlyNaN, path.bounds = true, path.steps
		path.Domain = p.printer.Strictly(conditions(path.steps))
		return
	}
	kept := conditions(numbers)
	if len(kept) <= maxReduced {
		kept = formula.Reduce(kept, func(given []*term.Term, cond *term.Term) bool { return p.implies(given, cond, point) })
	}
	// An element can be read only once its length is known.
	readsElement := func(cond *term.Term) int {
		vars := term.Vars(cond)
		return int(term.Truth(slices.ContainsFunc(vars, p.printer.IsElement) && !slices.ContainsFunc(vars, input.IsLength)))
	}
	slices.SortStableFunc(kept, func(x, y *term.Term) int { return readsElement(x) - readsElement(y) })
	path.Domain = p.printer.All(kept)
	for _, s := range numbers {
		if at := slices.Index(kept, s.cond); at >= 0 {
			path.bounds, kept = append(path.bounds, s), slices.Delete(kept, at, at+1)
		}
	}
	path.Example = p.tidy(point, conditions(numbers))
	if told, bound := path.trace.Explanation, term.Vars(conditions(numbers)...); told != nil {
		for _, result := range told.Results {
			// At 0 a factor would hide the rest of the computation.
			for _, v := range term.Vars(result.Term) {
				if p.space.IsNumber(v) && !slices.Contains(bound, v) {
					path.Example = p.with(path.Example, v, fromFloat(v.Sort, 1))
				}
			}
		}
	}
}

// has reports whether any part of a term passes a test.
func has(t *term.Term, test func(*term.Term) bool) bool {
	seen := map[*term.Term]bool{nil: true}
	var search func(t *term.Term) bool
	search = func(t *term.Term) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		return test(t) || search(t.A) || search(t.B) || search(t.C)
	}
	return search(t)
}

// makesNaN reports whether an operation can give NaN for finite operands.
func makesNaN(t *term.Term) bool {
	return t.Op == term.Div && t.Sort.Kind == term.KindFloat && !t.B.IsConst() ||
		t.Op == term.Apply && slices.Contains(strings.Fields("Sqrt Log Log2 Log10 Log1p Pow Acos Asin Acosh Atanh Gamma Mod Remainder"), term.Func(t.Value).String())
}

// dividesBy finds the divisions that a condition guards, which must stay for the domain to be evaluated.
func dividesBy(divisor *term.Term) func(*term.Term) bool {
	return func(t *term.Term) bool { return (t.Op == term.Div || t.Op == term.Rem) && t.B == divisor }
}

// implies holds integers to Go's arithmetic, so a condition that only overflow can break
// stays. Linear conditions on floats are read over the reals.
func (p *Partition) implies(given []*term.Term, cond *term.Term, near term.Model) bool {
	ids := []uint32{cond.ID}
	for _, g := range given {
		ids = append(ids, g.ID)
	}
	key := fmt.Sprint(ids)
	implied, ok := p.implied[key]
	if c, compares := formula.Compares(cond); !ok && compares && c.X.Sort.Kind == term.KindFloat && c.Op.Orders() && c.Gap().IsLinear() {
		// Rounding can give an input to a path that is empty over the reals.
		broken := append(slices.Clip(given), c.Opposite().Term(p.space.Terms))
		implied = impliesOverReals(given, c) && !slices.ContainsFunc(p.Paths, func(other *Path) bool { return p.satisfies(other.Example, broken) })
	} else if compares && c.Op == border.Ne && slices.ContainsFunc(given, func(g *term.Term) bool { return has(g, dividesBy(c.X)) }) {
		return false
	} else if !ok && p.probe.Used() < 2 {
		_, _, implied = p.probe.Solve(append(slices.Clip(given), p.space.Terms.Not(cond)), near)
	}
	p.implied[key] = implied
	return implied
}

// impliesOverReals gives the strict conditions a common margin, as a further coordinate. The
// opposite of the comparison is possible just where that margin can be positive.
func impliesOverReals(given []*term.Term, c formula.Comparison) bool {
	linear := []formula.Comparison{c.Opposite()}
	for _, cond := range given {
		if g, ok := formula.Compares(cond); ok && g.Op != border.Ne && g.Gap().IsLinear() {
			linear = append(linear, g)
		}
	}
	axes := append(term.Vars(append(slices.Clip(given), c.X, c.Y)...), nil)
	margin := len(axes) - 1
	sides := polytope.Box(len(axes), margin, new(big.Rat), big.NewRat(1, 1))
	for _, l := range linear {
		side := halfspace(l.Gap(), axes)
		if l.Op == border.Eq {
			sides = append(sides, side.Flip())
		} else if !l.IsClosed() {
			side.Normal[margin] = big.NewRat(1, 1)
		}
		sides = append(sides, side)
	}
	if margin > maxAxes {
		return false
	}
	region, err := polytope.New(len(axes), sides)
	return err == nil && !slices.ContainsFunc(region.Vertices, func(v polytope.Vector) bool { return v[margin].Sign() > 0 })
}

// halfspace returns gap <= 0, for a linear gap in the axes.
func halfspace(gap formula.Polynomial, axes []*term.Term) polytope.Halfspace {
	h := polytope.Halfspace{Offset: new(big.Rat).Neg(gap.Coefficient())}
	for _, axis := range axes {
		h.Normal = append(h.Normal, gap.Coefficient(axis))
	}
	return h
}

// tidy moves each number of a point to the plainest that the conditions allow.
func (p *Partition) tidy(point term.Model, conds []*term.Term) term.Model {
	conds, plain := append(p.space.Limits(conds), conds...), p.space.Complete(nil)
	used := term.Vars(conds...)
	for range 2 {
		for _, v := range p.space.Terms.Vars() {
			candidates := []uint64{plain[v.Value]}
			if slices.Contains(used, v) && (p.space.IsNumber(v) || input.IsLength(v)) {
				candidates = append(candidates, plainer(v.Sort, p.space.Complete(point)[v.Value])...)
			}
			for _, bits := range candidates {
				if moved := p.with(point, v, bits); p.satisfies(moved, conds) && p.canBuild(v, bits) {
					point = moved
					break
				}
			}
		}
	}
	return point
}

func (p *Partition) canBuild(v *term.Term, bits uint64) bool {
	return !input.IsLength(v) || bits <= p.space.LongestLength(v)
}

// plainer returns small numbers, and then for a float those near it with ever more digits.
func plainer(sort term.Sort, bits uint64) (all []uint64) {
	x := toFloat(sort, bits)
	for _, small := range []float64{1, -1, 2, -2} {
		if math.Abs(small) < math.Abs(x) || !sort.IsInteger() {
			all = append(all, fromFloat(sort, small))
		}
	}
	for scale := 1.0; scale < 1e9 && !sort.IsInteger(); scale *= 10 {
		for _, by := range []float64{0, 1, -1} {
			all = append(all, sort.Round((math.Round(x*scale)+by)/scale+0))
		}
	}
	return all
}
