package fit

import (
	"cmp"
	"math"
	"slices"
)

// The fewest samples on which a cell with one free axis is fitted, and checked.
const (
	leastFitted  = 5
	leastChecked = 8
)

// measure fits a cell to at least so many samples, and then finds its error on fresh ones.
func (t *task) measure(c *cell, wanted int) error {
	free := t.free(c)
	extra := 3 * max(0, len(free)-1)
	if c.isNoisy() {
		extra += 8
	}
	fitted, checked := max(wanted, leastFitted+extra), max(wanted/2, leastChecked+extra)
	var points []point
	if len(c.samples) > 0 && c.faults() == len(c.samples) {
		// There is nothing to fit, and each failure may cost a wait.
		fitted, checked = wanted, max(wanted/2, leastChecked/2)
	} else {
		points = t.corners(c, free)
	}
	// A cell with few runs to spend gets a smaller sample rather than none.
	if c.first {
		checked = min(checked, t.allowance/2)
		points = points[:min(len(points), t.allowance-checked)]
		fitted = min(fitted, t.allowance-checked+len(c.samples))
	}
	if missing := fitted - len(c.samples) - len(points); missing > 0 {
		points = unsampled(c.samples, append(points, t.spread(c, missing)...))
	}
	t.allowance -= checked
	samples, err := t.run(points...)
	if t.allowance += checked; err != nil {
		return err
	}
	c.samples = append(c.samples, samples...)
	t.regress(c, free)
	fresh, err := t.run(t.spread(c, checked)...)
	if err != nil {
		return err
	}
	if c.samples = append(c.samples, fresh...); c.formulas == nil {
		t.regress(c, free)
	}
	t.judge(c, free, fresh)
	return nil
}

// corners returns the ends of a cell with one free axis, unless a pin is there already, and
// the corners of a first cell with more.
func (t *task) corners(c *cell, free []int) (points []point) {
	const most = 16
	if len(free) > 1 && !c.first {
		return nil
	}
	if len(free) == 1 {
		sortAlong(c.samples, free[0])
	}
	for i := range min(1<<len(free), most) {
		bits := i
		if 1<<len(free) > most {
			bits = t.random.Int()
		}
		shares := slices.Repeat([]float64{0.5}, len(t.axes))
		for bit, axis := range free {
			shares[axis] = float64(bits >> bit & 1)
		}
		p := t.place(c, shares, 0.25)
		if len(free) == 1 && len(c.samples) > 0 {
			// A pin at one end of a cell that has no other sample is not also at the other.
			end := c.samples[i*(len(c.samples)-1)]
			if end.pin && math.Abs(end.at[free[0]]-p.at[free[0]]) < min(c.box[free[0]].Width()/2, 2*coarse*t.width(free[0])) && !t.axes[free[0]].Integer {
				continue
			}
		}
		points = append(points, p)
	}
	return unsampled(c.samples, points)
}

func sortAlong(samples []*sample, axis int) {
	slices.SortStableFunc(samples, func(a, b *sample) int { return cmp.Compare(a.at[axis], b.at[axis]) })
}

// weighted is the samples of a cell that have outputs, and how much of it each stands for.
type weighted struct {
	samples []*sample
	weights []float64
}

func (f *fitter) weigh(c *cell, free []int) (w weighted) {
	w.samples = slices.DeleteFunc(slices.Clone(c.samples), func(s *sample) bool { return s.Fault != "" })
	if len(free) == 1 {
		sortAlong(w.samples, free[0])
	}
	for i, s := range w.samples {
		weight := 1.0
		if len(free) == 1 && len(w.samples) > 2 {
			// Bisection crowds samples together, so each counts for the stretch around it.
			weight = 1e-9 + (w.samples[min(i+1, len(w.samples)-1)].at[free[0]]-w.samples[max(i-1, 0)].at[free[0]])/c.box[free[0]].Width()
		} else if s.lined {
			weight = 0.3
		}
		w.weights = append(w.weights, weight)
	}
	return w
}

func (w weighted) keep(wanted func(*sample) bool) (kept weighted) {
	for i, s := range w.samples {
		if wanted(s) {
			kept.samples, kept.weights = append(kept.samples, s), append(kept.weights, w.weights[i])
		}
	}
	return kept
}

func (w weighted) mean(of func(*sample) float64) float64 {
	var sum, weight float64
	for i, s := range w.samples {
		sum, weight = sum+w.weights[i]*of(s), weight+w.weights[i]
	}
	return sum / weight
}

func (c *cell) residual(s *sample, channel int) float64 {
	return s.values[channel] - c.formulas[channel].At(s.at)
}

// judge finds a cell's errors. With no fresh sample, it has been run at every point that it holds.
func (f *fitter) judge(c *cell, free []int, fresh []*sample) {
	if c.formulas == nil {
		return
	}
	all := f.weigh(c, free)
	unseen := all.keep(func(s *sample) bool { return slices.Contains(fresh, s) })
	unseen.weights = slices.Repeat([]float64{1}, len(unseen.samples))
	if len(unseen.samples) == 0 {
		unseen = all
	}
	c.size = all.mean(func(s *sample) float64 { return math.Abs(s.Output) })
	c.fresh, c.pooled, c.worst = nil, nil, make([]float64, len(c.formulas))
	for channel := range c.formulas {
		square := func(s *sample) float64 { return c.residual(s, channel) * c.residual(s, channel) }
		c.fresh, c.pooled = append(c.fresh, math.Sqrt(unseen.mean(square))), append(c.pooled, math.Sqrt(all.mean(square)))
		for _, s := range all.samples {
			c.worst[channel] = max(c.worst[channel], math.Abs(c.residual(s, channel)))
		}
	}
}
