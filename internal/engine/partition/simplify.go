package partition

import (
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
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
		status, point, _ = p.session.Solve(conditions(numbers), p.space.Complete(nil), explore.Long)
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
	path.Example = p.shrink(point, conditions(numbers))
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
