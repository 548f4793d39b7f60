package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

const (
	// maxUnited bounds the pieces that a condition is made from, and maxCases its alternatives.
	maxUnited, maxCases = 200, 3
	// maxConditions and maxConditionText bound what is worth reading.
	maxConditions, maxConditionText = 80, 240
)

// cell is a conjunction, with an input that meets it.
type cell struct {
	conds []*term.Term
	model term.Model
}

// describeRegion says which inputs a difference affects. Whole says that every piece of the
// search was traced to some cause.
func (c *comparison) describeRegion(s *search, d *Difference, whole bool) {
	if !c.New.Unit.Geometric() {
		return
	}
	p := newProver(c.ctx, s.space, c.New.Solver)
	p.given = s.assumed
	pieces := slices.DeleteFunc(slices.Clone(d.pieces), func(p *piece) bool { return p.conds == nil || !p.seen || p.inexact })
	// Conditions are written as if floats were numbers, and a zero had no sign.
	if slices.ContainsFunc(pieces, func(p *piece) bool { return !p.isNumeric() }) {
		pieces, whole = slices.DeleteFunc(pieces, func(p *piece) bool { return !p.isNumeric() }), false
	}
	printer := formula.NewPrinter(c.New.Object, c.New.Func, s.spaces[impact.New])
	if d.Kind == report.DomainError {
		d.Region.Distance = p.distance(c.align(c.watchBoth(d.shared)), pieces, printer)
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int { return len(a.conds) - len(b.conds) })
	exact := whole && s.isExact() && !s.Bounded && !s.overflowed && len(pieces) <= maxUnited && !c.nilReceiver &&
		!slices.ContainsFunc(d.pieces, func(p *piece) bool { return !p.sure })
	pieces = slices.DeleteFunc(pieces[:min(len(pieces), maxUnited)], func(p *piece) bool { return !p.sure })
	cells, covered := p.cover(pieces)
	var texts []string
	for i, cell := range cells {
		text := printer.All(p.readable(cell.conds))
		if !isLegible(text) || hasTime(printer, cell.conds) || len(strings.Join(append(texts, text), " || ")) > maxConditionText {
			cells, covered = cells[:i], false
			break
		}
		texts = append(texts, text)
	}
	// Part of the truth is worth less room than all of it.
	for exact = exact && covered; !exact && len(strings.Join(texts, " || ")) > maxConditionText/2; {
		texts = texts[:len(texts)-1]
	}
	if len(texts) == 0 {
		return
	}
	d.Region.Condition, d.Region.Exact = strings.Join(texts, " || "), exact
	if d.Region.Exact {
		p.measure(cells, printer, &d.Region)
	}
}

// isLegible reports whether a condition's text is whole, and has nothing from inside a library's types.
func isLegible(text string) bool {
	return !strings.Contains(text, "…") && !strings.Contains(text, "part(")
}

// hasTime reports whether some conditions look at more of a time than whether it is zero.
func hasTime(printer *formula.Printer, conds []*term.Term) bool {
	return slices.ContainsFunc(term.Vars(conds...), func(v *term.Term) bool { return v.Sort != term.Bool && printer.IsTime(v) })
}

// isNumeric is false for a piece whose input has a NaN, or whose outcomes differ in the sign of a zero.
func (p *piece) isNumeric() bool {
	return !slices.ContainsFunc(term.Vars(p.conds...), func(v *term.Term) bool {
		return v.Sort.Kind == term.KindFloat && math.IsNaN(math.Float64frombits(term.Eval(v, p.model)))
	}) && !slices.ContainsFunc(p.pairs, func(pair [2]*term.Term) bool {
		x, y := term.Eval(pair[0], p.model), term.Eval(pair[1], p.model)
		return x != y && term.Binary(term.Eq, pair[0].Sort, x, y) != 0
	})
}

// cover returns a few wide cells that lie within the union of some pieces, and whether they
// fill it.
func (p *prover) cover(pieces []*piece) (cells []cell, covered bool) {
	union, done := p.Bool(false), p.Bool(false)
	for _, piece := range pieces {
		union = p.Or(union, p.all(piece.conds))
	}
	for _, piece := range pieces {
		if p.near = piece.model; len(cells) > 0 && p.implies(piece.conds, done) {
			continue
		}
		conds := slices.DeleteFunc(formula.Conjuncts(p.Builder, piece.conds...), func(cond *term.Term) bool { return slices.Contains(p.given, cond) })
		if len(cells) == maxCases || len(conds) > maxConditions {
			return cells, false
		}
		conds = p.widen(conds, union)
		cells, done = append(cells, cell{conds, piece.model}), p.Or(done, p.all(conds))
	}
	return cells, true
}

// widen drops the conditions that are not needed to stay within a union, and then writes an
// equality for each number that has only one value left.
func (p *prover) widen(conds []*term.Term, union *term.Term) []*term.Term {
	whole := p.all(conds)
	drop := func(keep int) {
		for i := len(conds) - 1; i >= keep; i-- {
			rest := slices.Delete(slices.Clone(conds), i, i+1)
			if p.implies(formula.Coupled(rest, conds[i]), conds[i]) || union != whole && p.implies(rest, union) {
				conds = rest
			}
		}
	}
	drop(0)
	var fixed []*term.Term
	for _, v := range term.Vars(conds...) {
		is := p.Eq(v, p.Const(v.Sort, p.space.Complete(p.near)[v.Value]))
		if input.IsLength(v) {
			is = p.Eq(p.Convert(term.Int64, v), p.Const(term.Int64, p.space.Complete(p.near)[v.Value]))
		}
		if v.Sort != term.Bool && term.Eval(is, p.space.Complete(p.near)) != 0 && !slices.Contains(conds, is) && p.implies(conds, is) {
			fixed = append(fixed, is)
		}
	}
	if len(fixed) > 0 {
		conds = append(fixed, conds...)
		drop(len(fixed))
		slices.SortStableFunc(conds, func(a, b *term.Term) int { return cmp.Compare(term.Vars(a)[0].Value, term.Vars(b)[0].Value) })
	}
	return conds
}

// readable writes "these floats are not identical" as people would, with !=.
func (p *prover) readable(conds []*term.Term) (plain []*term.Term) {
	for _, cond := range conds {
		switch inner := cond.A; {
		case cond.Op != term.Not:
		case inner.Op == term.Eq && inner.A.Op == term.Bitcast && inner.A.A.Sort.Kind == term.KindFloat && (inner.B.Op == term.Bitcast || inner.B.IsConst()):
			cond = p.Not(p.Eq(inner.A.A, p.Bitcast(inner.B)))
		case inner.Op == term.And && isNaNTest(inner.A) && isNaNTest(inner.B):
			continue
		}
		plain = append(plain, cond)
	}
	return plain
}

func isNaNTest(t *term.Term) bool { return t.Op == term.Not && t.A.Op == term.Eq && t.A.A == t.A.B }
