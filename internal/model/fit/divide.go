package fit

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// leastSlanted is the volume down to which boxes follow a slanted border. The error of a
// box that holds a jump does not fall with its size, so something else must end the division.
const leastSlanted = 1.0 / 1000

// leastWidth is the share of an axis down to which error divides a cell, as it would for
// ever beside a pole.
const leastWidth = 1e-4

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
	if !c.probed && c.formulas != nil && (c.first && t.volume(c) > 0.1 || suspicious || c.isNoisy() || !t.fits(c) && !t.isConverging(c)) {
		patchy, err := t.probeNoise(c, free)
		if c.probed = true; err != nil {
			return nil, err
		}
		if halves := t.halve(c, free); patchy && t.Refine && halves != nil {
			return halves, t.measureAll(halves)
		} else if c.isNoisy() != old.isNoisy() {
			// Noise changes how a cell is fitted, and on how many samples.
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
			for _, part := range parts {
				part.before = t.excess(c)
			}
		} else if t.isSlow(c, free) {
			parts = t.cutByTime(c, free)
		}
	}
	if parts == nil {
		return []*cell{c}, nil
	}
	return parts, t.measureAll(parts)
}

func (t *task) measureAll(cells []*cell) error {
	for _, c := range cells {
		if err := t.measure(c, 0); err != nil {
			return err
		}
	}
	return nil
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
	axes := slices.DeleteFunc(slices.Clone(free), func(axis int) bool {
		return !t.axes[axis].Integer && c.box[axis].Width() < leastWidth*t.width(axis)
	})
	best, _ := t.bestCut(c, axes, shares, func(side *cell) (loss float64) {
		for channel := range t.clock() {
			loss += t.loss(c, side, free, channel) / (t.allowed(channel) * t.allowed(channel))
		}
		return loss
	})
	if best != nil {
		return best
	}
	return t.halve(c, axes)
}

// halve cuts a cell across the widest of some axes that can be cut.
func (t *task) halve(c *cell, axes []int) []*cell {
	widest := slices.Clone(axes)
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
