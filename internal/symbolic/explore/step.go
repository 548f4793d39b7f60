package explore

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxNudge is how far an integer is moved to bring a float near a step. A rate in
// whole percents comes round within it.
const maxNudge = 100

// Step offers a point on a step of a site that rounds, and then the points next to
// that. It starts from a row that is on a step. A negative step is left for a positive
// one. So is the step beside an input of zeros, which says little of how wide a stair
// is. Take says whether a point was good.
func (t Target) Step(ctx context.Context, site *border.Site, row []value.Value, take func(args []value.Value, on bool) bool) error {
	s := t.NewSession(ctx)
	trace, from := s.run(row, interp.Call{Space: s.Space}), s.Space.Model(row)
	at := slices.IndexFunc(trace.Visits, func(v interp.Visit) bool {
		return v.Site == site.ID && v.Y.IsConst() && term.Eval(v.HasGap(s.Space.Terms, 0), from) != 0
	})
	if at < 0 {
		return s.Close()
	}
	visit := trace.Visits[at]
	starts := s.steps(visit, trace.Decisions[:visit.After], from)
	if i := slices.IndexFunc(starts, func(model term.Model) bool { return take(s.row(model), true) }); i >= 0 {
		_ = slices.ContainsFunc(s.neighbours(site, visit.X, starts[i]), func(model term.Model) bool { return take(s.row(model), false) })
	}
	return s.Close()
}

func (s Session) isBesideZeros(visit interp.Visit, at term.Model) bool {
	x, origin := term.Eval(visit.X, at), term.Eval(visit.X, s.Space.Complete(nil))
	if visit.X.Sort.IsInteger() {
		return x == origin || x == origin+1
	}
	return math.Float64frombits(x) == math.Float64frombits(origin)
}

// steps returns the inputs to try on a step, best first and ending with the one given.
func (s Session) steps(visit interp.Visit, path []interp.Decision, from term.Model) []term.Model {
	b, sort, models := s.Space.Terms, visit.X.Sort, []term.Model{from}
	now := func() *term.Term { return b.Const(sort, term.Eval(visit.X, models[0])) }
	moveTo := func(x *term.Term) bool {
		model, found := s.solveAfter(path, from, b.Eq(visit.X, x))
		if found {
			models = slices.Insert(models, 0, s.Space.Complete(model))
		}
		return found
	}
	if negative := b.Binary(term.Lt, now(), b.Const(sort, 0)).IsTrue(); negative && sort.IsInteger() {
		moveTo(visit.Y)
	} else if negative {
		moveTo(b.Unary(term.Neg, now()))
	}
	if s.isBesideZeros(visit, models[0]) && !moveTo(b.Binary(term.Add, now(), visit.Y)) {
		moveTo(b.Binary(term.Sub, now(), visit.Y))
	}
	return models
}

// neighbours returns the inputs in which one number of an operand has moved a little,
// nearest first. Zeros are moved last, since a row is plainer with them.
func (s Session) neighbours(site *border.Site, operand *term.Term, from term.Model) (models []term.Model) {
	vars := slices.DeleteFunc(term.Vars(operand), func(v *term.Term) bool { return !s.Space.IsNumber(v) })
	slices.SortStableFunc(vars, func(a, b *term.Term) int { return cmp.Compare(min(from[b.Value], 1), min(from[a.Value], 1)) })
	for _, v := range vars {
		for _, by := range nudges(v.Sort, operand.Sort) {
			model := slices.Clone(from)
			model[v.Value] = nudged(v.Sort, from[v.Value], by)
			if operand.Sort.IsInteger() || isBesideStep(site, term.Eval(operand, model)) {
				models = append(models, model)
			}
		}
	}
	return models
}

func nudges(variable, operand term.Sort) (all []int64) {
	switch {
	case operand.IsInteger():
		return []int64{-1, 1}
	case !variable.IsInteger():
		return []int64{-10, 10, -1, 1}
	}
	for by := range int64(maxNudge) {
		all = append(all, -by-1, by+1)
	}
	return all
}

// isBesideStep reports whether some shift would take a float on to a step's own stair.
func isBesideStep(site *border.Site, bits uint64) bool {
	gap := border.NearestStep(site.Form, site.Operands, math.Float64frombits(bits)).Gap(site.Operands)
	return slices.ContainsFunc(site.Wider(-1), func(shift border.Mutant) bool { return site.Flips(gap, shift) })
}

// nudged moves a number, counting in Units where it is a float.
func nudged(sort term.Sort, bits uint64, by int64) uint64 {
	if sort.IsInteger() {
		return sort.Wrap(bits + uint64(by))
	}
	operands, f := border.Float64, math.Float64frombits(bits)
	if sort == term.Float32 {
		operands = border.Float32
	}
	// Printing drops the error of the sum.
	moved, _ := strconv.ParseFloat(strconv.FormatFloat(f+float64(float64(by)*border.Unit(operands, f)), 'g', 12, 64), 64)
	return sort.Round(moved)
}
