package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fencepost-go/fencepost/internal/model"
)

// pinWeight makes a plane pass through the samples beside a border, as far as a plane can.
const pinWeight = 1e7

// regress gives a cell its formulas.
func (f *fitter) regress(c *cell, free []int) {
	all := f.weigh(c, free)
	if c.formulas = nil; len(all.samples) == 0 {
		return
	}
	// A line between 0 and another value, or between two groups of states, would be neither.
	outputs := all
	if values := classes(all, func(s *sample) float64 { return s.Output }); len(values) == 2 && len(values[0].samples) > 1 {
		outputs = commonest(values)
	}
	states := commonest(classes(all, func(s *sample) float64 { return float64(f.groupOf(s.next())) }))
	c.formulas = []model.Affine{f.formula(c, free, outputs, 0)}
	for channel := 1; channel < f.clock(); channel++ {
		formula, exact := f.exactState(c, free, all, channel)
		if !exact {
			formula = f.formula(c, free, states, channel)
		}
		c.formulas = append(c.formulas, formula)
	}
	c.formulas = append(c.formulas, f.timeFormula(c, free, all))
}

func classes(w weighted, class func(*sample) float64) map[float64]weighted {
	found := map[float64]weighted{}
	for i, s := range w.samples {
		key := class(s)
		found[key] = weighted{append(found[key].samples, s), append(found[key].weights, w.weights[i])}
	}
	return found
}

func commonest(classes map[float64]weighted) (best weighted) {
	var bestKey float64
	for key, class := range classes {
		if more := len(class.samples) - len(best.samples); more > 0 || more == 0 && key < bestKey {
			best, bestKey = class, key
		}
	}
	return best
}

// exactState finds a formula that has no error. Even among steps, a state that is kept or
// counted is held exactly, since rounding it at each call would make it drift.
func (f *fitter) exactState(c *cell, free []int, w weighted, channel int) (formula model.Affine, exact bool) {
	axis := len(f.Inputs) + channel - 1
	if kept := model.Coordinate(axis, len(f.axes)); !f.isPoint(channel-1, c.box[axis]) && misfit(w, kept, channel) == 0 {
		return kept, true
	}
	if first := (model.Affine{Constant: w.samples[0].values[channel]}); misfit(w, first, channel) == 0 {
		return first, true
	}
	return f.roundOff(c, w, f.plane(c, free, w, channel), channel)
}

func (f *fitter) formula(c *cell, free []int, w weighted, channel int) model.Affine {
	first, last := w.samples[0], w.samples[len(w.samples)-1]
	if constant := (model.Affine{Constant: first.values[channel]}); misfit(w, constant, channel) == 0 {
		return constant
	}
	var formula model.Affine
	switch {
	case f.Kind == model.Step || len(free) == 0:
		return f.plane(c, nil, w, channel)
	case c.noiseOf(channel) > 0:
		return f.plane(c, free, w, channel)
	case len(free) == 1 && last.at[free[0]] > first.at[free[0]]:
		// Joining the ends keeps the model continuous wherever the component is.
		formula.Slopes = make([]float64, len(f.axes))
		formula.Slopes[free[0]] = (last.values[channel] - first.values[channel]) / (last.at[free[0]] - first.at[free[0]])
		formula.Constant = first.values[channel] - formula.At(first.at)
	default:
		pinned := weighted{w.samples, slices.Clone(w.weights)}
		for i, s := range w.samples {
			if s.pin {
				pinned.weights[i] = pinWeight
			}
		}
		formula = f.plane(c, free, pinned, channel)
	}
	formula, _ = f.roundOff(c, w, formula, channel)
	return formula
}

func misfit(w weighted, formula model.Affine, channel int) (worst float64) {
	for _, s := range w.samples {
		worst = max(worst, math.Abs(s.values[channel]-formula.At(s.at)))
	}
	return worst
}

// roundOff rounds away the arithmetic's own error, where a formula is otherwise exact.
func (f *fitter) roundOff(c *cell, w weighted, formula model.Affine, channel int) (shrunk model.Affine, exact bool) {
	var size float64
	for _, s := range w.samples {
		size = max(size, math.Abs(s.values[channel]))
	}
	slack := 1e-7 * size
	shrunk.Slopes = make([]float64, len(formula.Slopes))
	for axis, slope := range formula.Slopes {
		shrunk.Slopes[axis] = model.Roundest(slope-slack/c.box[axis].Width(), slope+slack/c.box[axis].Width())
	}
	constant := w.samples[0].values[channel] - shrunk.At(w.samples[0].at)
	shrunk.Constant = model.Roundest(constant-slack*1e-5, constant+slack*1e-5)
	if misfit(w, shrunk, channel) <= slack*1e-4 {
		return shrunk, true
	}
	return formula, misfit(w, formula, channel) <= slack*10
}

// plane returns the least-squares fit over some axes, which with none is the mean.
func (f *fitter) plane(c *cell, axes []int, w weighted, channel int) model.Affine {
	mean := w.mean(func(s *sample) float64 { return s.values[channel] })
	if len(axes) == 0 {
		return model.Affine{Constant: mean}
	}
	n, centre := len(axes), make([]float64, len(axes))
	for i, axis := range axes {
		centre[i] = w.mean(func(s *sample) float64 { return s.at[axis] })
	}
	// Each normal equation has a moment for each axis, and then its product with the value.
	equations, row := make([][]float64, n), make([]float64, n+1)
	for i := range equations {
		equations[i] = make([]float64, n+1)
	}
	for k, s := range w.samples {
		for i, axis := range axes {
			row[i] = (s.at[axis] - centre[i]) / c.box[axis].Width()
		}
		row[n] = s.values[channel] - mean
		for i, equation := range equations {
			floats.AddScaled(equation, w.weights[k]*row[i], row)
		}
	}
	if !eliminate(equations) {
		return model.Affine{Constant: mean}
	}
	formula := model.Affine{Constant: mean, Slopes: make([]float64, len(f.axes))}
	for i, axis := range axes {
		formula.Slopes[axis] = equations[i][n] / c.box[axis].Width()
		formula.Constant -= formula.Slopes[axis] * centre[i]
	}
	return formula
}

// eliminate leaves the solution of normal equations in their last column, if they have one.
// They are positive definite, and so need no pivoting.
func eliminate(equations [][]float64) bool {
	trace := 0.0
	for i, equation := range equations {
		trace += equation[i]
	}
	for i, equation := range equations {
		// A little ridge settles the slopes where state numbers move together.
		if equation[i] += 1e-13*trace + 1e-300; !(equation[i] > 0) {
			return false
		}
		floats.Scale(1/equation[i], equation)
		for j, other := range equations {
			if j != i {
				floats.AddScaled(other, -other[i], equation)
			}
		}
	}
	return true
}
