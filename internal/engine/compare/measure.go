package compare

import (
	"cmp"
	"encoding/json"
	"math"
	"math/big"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/polytope"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
)

// maxEnumerated bounds the box whose points are counted one by one.
const maxEnumerated = 1 << 20

// measure counts the inputs in some cells, or finds their volume. It goes by the numbers that
// the cells constrain, leaving out those that are tied to a length, a flag or an element.
func (p *prover) measure(cells []cell, printer *formula.Printer, region *report.Region) {
	var all []*term.Term
	for _, cell := range cells {
		all = append(all, cell.conds...)
	}
	vars := slices.DeleteFunc(term.Vars(all...), func(v *term.Term) bool {
		return slices.ContainsFunc(term.Vars(append(formula.Coupled(slices.Concat(p.given, all), v), v)...), func(tied *term.Term) bool {
			return input.IsLength(tied) || tied.Sort == term.Bool || printer.IsElement(tied)
		})
	})
	for _, v := range vars {
		vars = term.Vars(append(formula.Coupled(p.given, v), vars...)...)
	}
	slices.SortFunc(vars, func(a, b *term.Term) int { return cmp.Compare(a.Value, b.Value) })
	count, volume, before := new(big.Int), new(big.Rat), p.Bool(false)
	hasVolume := true
	for _, cell := range cells {
		conds := slices.DeleteFunc(slices.Concat(p.given, cell.conds), func(cond *term.Term) bool { return !slices.Contains(vars, term.Vars(cond)[0]) })
		if p.near = cell.model; len(vars) == 0 || !p.implies(conds, p.Not(before)) {
			return
		}
		before = p.Or(before, p.all(conds))
		if n := p.count(conds, vars); n != nil && count != nil {
			count.Add(count, n)
		} else {
			count = nil
		}
		switch v, ok := p.volume(conds, vars); {
		case !ok:
			hasVolume = false
		case v == nil || volume == nil:
			volume = nil
		default:
			volume.Add(volume, v)
		}
	}
	switch {
	case count != nil:
		region.Count = json.Number(count.String())
	case !hasVolume:
		return
	case volume == nil:
		region.Volume = new(report.Size(math.Inf(1)))
	default:
		size, _ := volume.Float64()
		region.Volume = new(report.Size(size))
	}
	for _, v := range vars {
		region.Over = append(region.Over, printer.Expr(v))
	}
}

// count returns how many values of some integers meet the conditions, or nil.
func (p *prover) count(conds, vars []*term.Term) *big.Int {
	total := big.NewInt(1)
	for len(vars) > 0 {
		coupled := formula.Coupled(conds, vars[0])
		group := term.Vars(append(slices.Clip(coupled), vars[0])...)
		n := p.countCoupled(coupled, group)
		if n == nil {
			return nil
		}
		total.Mul(total, n)
		vars = slices.DeleteFunc(slices.Clone(vars), func(v *term.Term) bool { return slices.Contains(group, v) })
	}
	return total
}

func (p *prover) countCoupled(conds, vars []*term.Term) *big.Int {
	size, lows, widths, box := big.NewInt(1), []*big.Int{}, []*big.Int{}, []*term.Term{}
	for _, v := range vars {
		if !v.Sort.IsInteger() {
			return nil
		}
		low, foundLow := p.extreme(conds, v, false)
		high, foundHigh := p.extreme(conds, v, true)
		if !foundLow || !foundHigh {
			return nil
		}
		width := new(big.Int).Sub(high, low)
		lows, widths = append(lows, low), append(widths, width.Add(width, big.NewInt(1)))
		box = append(box, p.Binary(term.Le, p.Const(v.Sort, bitsOf(low)), v), p.Binary(term.Le, v, p.Const(v.Sort, bitsOf(high))))
		size.Mul(size, width)
	}
	if size.Cmp(big.NewInt(maxEnumerated)) <= 0 {
		return big.NewInt(p.enumerate(p.all(conds), vars, lows, widths, size.Int64()))
	}
	// A large box must be full, but for a few single values.
	for range maxCases + 1 {
		status, hole := p.solve(append(slices.Clip(box), p.Not(p.all(conds)))...)
		if status == solve.Unsat {
			return size
		}
		if status != solve.Sat || len(vars) > 1 {
			break
		}
		box = append(box, p.Not(p.Eq(vars[0], p.Const(vars[0].Sort, hole[vars[0].Value]))))
		size.Sub(size, big.NewInt(1))
	}
	return nil
}

func (p *prover) enumerate(cond *term.Term, vars []*term.Term, lows, widths []*big.Int, size int64) (count int64) {
	var evaluator term.Evaluator
	model := slices.Clone(p.space.Complete(p.near))
	for point := range size {
		for i, v := range vars {
			model[v.Value], point = bitsOf(lows[i])+uint64(point%widths[i].Int64()), point/widths[i].Int64()
		}
		evaluator.Reset(model)
		count += int64(evaluator.Eval(cond))
	}
	return count
}

// volume returns that of linear conditions over the reals, and nil if it is infinite.
func (p *prover) volume(conds, vars []*term.Term) (volume *big.Rat, ok bool) {
	shape, ok := polytopeOf(p.readable(conds), vars)
	if !ok {
		return nil, false
	}
	volume, err := shape.Volume()
	// Integers on a plane are not few for having no volume.
	return volume, err == nil && (vars[0].Sort.Kind == term.KindFloat || volume != nil && volume.Sign() > 0)
}

// polytopeOf returns the closure of what some linear conditions allow.
func polytopeOf(conds, vars []*term.Term) (*polytope.Polytope, bool) {
	var sides []polytope.Halfspace
	for _, cond := range conds {
		comparison, ok := formula.Compares(cond)
		// Where a polynomial is 0 has no volume, so leaving that out takes none away.
		if !ok || !comparison.Gap().IsLinear() && (comparison.Op != border.Ne || !comparison.Gap().IsPlain() || len(comparison.Gap()) == 0) {
			return nil, false
		}
		if comparison.Op == border.Ne {
			continue
		}
		side := comparison.Gap().Halfspace(vars)
		if sides = append(sides, side); comparison.Op == border.Eq {
			sides = append(sides, side.Flip())
		}
	}
	shape, err := polytope.New(len(vars), sides)
	return shape, err == nil && !shape.IsEmpty()
}
