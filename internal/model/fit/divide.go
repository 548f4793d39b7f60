package fit

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// leastSlanted is the volume down to which boxes follow a slanted border. The error of a
// box that holds a jump does not fall with its size, so something else must end the division.
const leastSlanted = 1.0 / 1000

// divide examines a cell, and returns what takes its place: its parts, or itself.
func (t *task) divide(old *cell) ([]*cell, error) {
	// The old cell must stand if the runs run out.
	c := new(*old)
	c.samples, c.examined = slices.Clone(old.samples), true
	free := t.free(c)
	if err := t.retime(c, free); err != nil {
		return nil, err
	}
	suspicious := t.Refine && len(free) == 1 && len(t.suspects(c, c.samples, free[0])) > 0
	if c.formulas != nil && (c.first && t.volume(c) > 0.1 || suspicious || !t.fits(c)) {
		if err := t.probeNoise(c, free); err != nil {
			return nil, err
		}
		if c.isNoisy() && !old.isNoisy() {
			c.examined, c.first = false, false
			return []*cell{c}, t.measure(c, 0)
		}
	}
	if !t.Refine || c.slanted && t.volume(c) < leastSlanted {
		c.final = true
		return []*cell{c}, nil
	}
	parts, err := t.cutAtJump(c, free)
	if err != nil {
		return nil, err
	}
	if parts == nil {
		// The search has added samples, which may tell against the formulas.
		fresh := c.fresh
		t.judge(c, free, nil)
		if c.fresh = fresh; !t.fits(c) {
			parts = t.cutByError(c, free)
			c.final = parts == nil
		} else if t.isSlow(c, free) {
			parts = t.cutByTime(c, free)
		}
	}
	for _, part := range parts {
		if err := t.measure(part, 0); err != nil {
			return nil, err
		}
	}
	if parts == nil {
		return []*cell{c}, nil
	}
	return parts, nil
}

// cutByError cuts a cell where the two sides would fit best.
func (t *task) cutByError(c *cell, free []int) []*cell {
	shares := []float64{0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8}
	switch parts := math.Ceil(t.excess(c) * 1.1); {
	case c.slanted || c.faults() > 0:
		shares = nil
	case t.Kind == model.Step && len(free) == 1 && parts == 3:
		// A step's error goes with its width, so halving would make four where three will do.
		shares = []float64{1.0 / 3, 2.0 / 3}
	}
	best, _ := t.bestCut(c, free, shares, func(side *cell) (loss float64) {
		for channel := range t.clock() {
			loss += t.loss(c, side, free, channel) / (t.allowed(channel) * t.allowed(channel))
		}
		return loss
	})
	if best != nil {
		return best
	}
	widest := slices.Clone(free)
	slices.SortStableFunc(widest, func(a, b int) int {
		return int(math.Round(math.Log2(c.box[b].Width() / t.width(b) / (c.box[a].Width() / t.width(a)))))
	})
	for _, axis := range widest {
		in := c.box[axis]
		if t.isPooled(c, axis) {
			in = t.axes[axis].Around(extent(c.states, axis-len(t.Inputs)))
		}
		at := in.From + in.Width()/2
		if !t.axes[axis].Integer {
			at = t.axes[axis].Near(in, 0.5, 0.05)
		}
		if parts := t.cut(c, axis, at); parts != nil {
			return parts
		}
	}
	return nil
}

// bestCut tries some shares of each free axis, where both sides keep enough samples to judge by.
func (t *task) bestCut(c *cell, free []int, shares []float64, loss func(side *cell) float64) (best []*cell, least float64) {
	least = math.Inf(1)
	for _, axis := range free {
		for _, share := range shares {
			sides := t.cut(c, axis, t.axes[axis].Near(c.box[axis], share, 0.025))
			if sides == nil || min(len(sides[0].samples), len(sides[1].samples)) < len(free)+2 {
				continue
			}
			// An uneven cut must earn its place.
			if total := (loss(sides[0]) + loss(sides[1])) * (1 + math.Abs(share-0.5)); total < least {
				best, least = sides, total
			}
		}
	}
	return best, least
}

// loss returns the squared error that a fit to one side of a cell would leave.
func (t *task) loss(whole, side *cell, free []int, channel int) float64 {
	w := t.weigh(whole, free).keep(func(s *sample) bool { return side.box.Holds(s.at) })
	if len(w.samples) == 0 {
		return 0
	}
	if channel > 0 && channel < t.clock() && whole.worst[channel] < t.allowed(channel)/100 {
		return 0
	}
	if t.Kind == model.Step {
		free = nil
	}
	formula := t.plane(side, free, w, channel)
	var sum float64
	for i, s := range w.samples {
		sum += w.weights[i] * math.Pow(s.values[channel]-formula.At(s.at), 2)
	}
	return sum
}

// probeNoise runs some samples again, a hair's breadth away, so that output which is
// repeatable but as rough as a hash counts as noise too.
func (t *task) probeNoise(c *cell, free []int) error {
	const glance, study = 2, 16
	steady := slices.DeleteFunc(slices.Clone(c.samples), func(s *sample) bool { return s.Fault != "" || s.pin })
	if len(steady) == 0 {
		return nil
	}
	t.random.Shuffle(len(steady), func(i, j int) { steady[i], steady[j] = steady[j], steady[i] })
	gaps := make([][]float64, t.clock())
	for _, count := range []int{glance, study} {
		originals, points := make([]*sample, count), make([]point, count)
		for i := range points {
			originals[i] = steady[(len(gaps[0])+i)%len(steady)]
			points[i] = t.beside(c, free, originals[i].point)
		}
		repeats, err := t.runEach(points, func(i int) int { return 100 + count + i })
		if err != nil {
			return err
		}
		differs := false
		for i, repeat := range repeats {
			for channel := range gaps {
				gap := math.Abs(repeat.values[channel] - originals[i].values[channel])
				if repeat.Fault != "" || gap < t.allowed(channel)/20 {
					gap = 0
				}
				gaps[channel], differs = append(gaps[channel], gap), differs || gap > 0
			}
		}
		if !differs && count == glance {
			return nil
		}
	}
	c.noise = make([]float64, t.clock()+1)
	for channel, list := range gaps {
		// The largest gap is dropped, since it may span a jump.
		slices.Sort(list)
		for _, gap := range list[:len(list)-1] {
			c.noise[channel] += gap * gap
		}
		// Two runs differ by √2 deviations, and a fifth of the variance went with the largest.
		c.noise[channel] = math.Sqrt(c.noise[channel] / float64(len(list)-1) / 2 / 0.8)
	}
	return nil
}

func (t *task) beside(c *cell, free []int, p point) point {
	for _, axis := range free {
		if axis < len(t.Inputs) && !t.axes[axis].Integer {
			hair := min(resolution*t.width(axis)/10, c.box[axis].Width()*1e-5)
			return t.along(c, p, axis, p.at[axis]+math.Copysign(hair, c.box.Centre()[axis]-p.at[axis]))
		}
	}
	return p
}
