package fit

import (
	"math"
	"slices"
)

const (
	// A glance of so many repeats decides whether a study is needed.
	glance, study = 3, 16
	// leastPatch is the volume down to which a cell is halved to part its noisy side from the rest.
	leastPatch = 1.0 / 20
)

// probeNoise measures a cell's noise by running some samples again. Patchy says that many
// of them came out the same nonetheless.
func (t *task) probeNoise(c *cell, free []int) (patchy bool, err error) {
	steady := slices.DeleteFunc(slices.Clone(c.samples), func(s *sample) bool { return s.Fault != "" || s.pin || s.lined })
	if len(steady) == 0 {
		return false, nil
	}
	t.random.Shuffle(len(steady), func(i, j int) { steady[i], steady[j] = steady[j], steady[i] })
	gaps, differing := make([][]float64, t.clock()), 0
	for _, count := range []int{glance, study} {
		originals, points := make([]*sample, count), make([]point, count)
		for i := range points {
			originals[i] = steady[(len(gaps[0])+i)%len(steady)]
			points[i] = t.beside(c, free, originals[i].point)
		}
		// These are numbered apart from the repeats of a failure or a slow run.
		repeats, err := t.runEach(points, func(i int) int { return 100 + count + i })
		if err != nil {
			return false, err
		}
		for i, repeat := range repeats {
			differs := false
			for channel := range gaps {
				gap := math.Abs(repeat.values[channel] - originals[i].values[channel])
				if repeat.Fault != "" || gap < t.allowed(channel)/20 {
					gap = 0
				}
				gaps[channel], differs = append(gaps[channel], gap), differs || gap > 0
			}
			if differs {
				differing++
			}
		}
		if c.noise = nil; differing == 0 {
			return false, nil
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
	return c.noise[0] > t.allowed(0)/2 && 4*differing < 3*(glance+study) && t.volume(c) > leastPatch, nil
}

// beside returns where to repeat a run. In a wide cell that is a hair's breadth away, so that
// output which is repeatable but as rough as a hash counts as noise too. A narrow cell may
// just be steep.
func (t *task) beside(c *cell, free []int, p point) point {
	for _, axis := range free {
		if axis < len(t.Inputs) && !t.axes[axis].Integer && c.box[axis].Width() > t.width(axis)/100 {
			hair := resolution * t.width(axis) / 10
			return t.along(c, p, axis, p.at[axis]+math.Copysign(hair, c.box.Centre()[axis]-p.at[axis]))
		}
	}
	return p
}
