package fit

import (
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

const (
	// aim is the share of the tolerance that a cell must be within, since its error is
	// known only from a sample.
	aim = 0.85
	// A line between two points of a curve errs all to one side, which shifts the jumps of a
	// system. With one axis it costs few runs to hold lines to chordShare of the tolerance.
	chordShare = 0.5
	// No sample may be out by more than outlier times the tolerance.
	outlier = 3
)

// cell is a subdomain in the making.
type cell struct {
	box model.Box
	// states are those that arose within it. A blind cell has one, as a pattern for its file.
	states  []*state
	blind   bool
	samples []*sample

	// formulas has one for each channel, and is nil where every run failed.
	formulas []model.Affine
	// By channel: fresh is the root-mean-square error on fresh samples, pooled that on all of
	// them, worst the largest error, and noise the standard deviation of a repeated run.
	fresh, pooled, worst, noise []float64
	// size is the mean absolute output.
	size float64
	// before is the excess of the cell that it was cut from for error alone, or 0.
	before float64

	// first marks a cell that a fit starts from, and slanted one that a slanted border crosses.
	first, slanted bool
	// probed says that it was tested for noise, examined that it was searched for jumps, and
	// final that it cannot be divided.
	probed, examined, final bool
}

// faults counts the samples with no output.
func (c *cell) faults() (count int) {
	for _, s := range c.samples {
		if s.Fault != "" {
			count++
		}
	}
	return count
}

func (c *cell) isNoisy() bool {
	return slices.ContainsFunc(c.noise, func(n float64) bool { return n > 0 })
}

func (c *cell) noiseOf(channel int) float64 {
	if c.noise == nil {
		return 0
	}
	return c.noise[channel]
}

// part returns a box within the cell as a cell. It is nil if no state arose there.
func (f *fitter) part(c *cell, box model.Box) *cell {
	part := &cell{box: box, states: c.states, blind: c.blind, noise: c.noise, slanted: c.slanted}
	if !c.blind {
		part.states = slices.DeleteFunc(slices.Clone(c.states), func(st *state) bool { return !box[len(f.Inputs):].Holds(st.at) })
	}
	if len(part.states) == 0 {
		return nil
	}
	part.samples = slices.DeleteFunc(slices.Clone(c.samples), func(s *sample) bool { return !box.Holds(s.at) })
	return part
}

// cut returns the two sides of a cell, or nil unless both can be sampled.
func (f *fitter) cut(c *cell, axis int, at float64) []*cell {
	if f.axes[axis].Integer {
		at = math.Ceil(at) - 0.5
	}
	if at <= c.box[axis].From || at >= c.box[axis].To {
		return nil
	}
	below, above := c.box.Split(axis, at)
	if sides := []*cell{f.part(c, below), f.part(c, above)}; !slices.Contains(sides, nil) {
		return sides
	}
	return nil
}

// free returns the axes along which a cell has more than one value to tell apart.
func (f *fitter) free(c *cell) (axes []int) {
	for i, axis := range f.axes {
		low, high := axis.Ends(c.box[i])
		if f.isPooled(c, i) {
			low, high = extent(c.states, i-len(f.Inputs))
		}
		if axis.Integer && high > low || high-low > 2*resolution*f.width(i) {
			axes = append(axes, i)
		}
	}
	return axes
}

// volume returns the share of the free axes' ranges that a cell takes up.
func (f *fitter) volume(c *cell) float64 {
	share := 1.0
	for _, axis := range f.free(c) {
		share *= min(1, c.box[axis].Width()/f.width(axis))
	}
	return share
}

// weight returns the share of the calls in random sequences that fall in a cell.
func (f *fitter) weight(c *cell) float64 {
	inputs := len(f.Inputs)
	share := model.Spans(f.Inputs).Share(c.box[:inputs])
	if c.blind {
		return share * f.blindBox().Share(c.box[inputs:])
	} else if f.Blind != nil {
		return share / float64(f.Length)
	}
	visits := 0
	for _, st := range c.states {
		visits += st.visits
	}
	return share * float64(visits) / float64(f.visits)
}

// allowed returns the tolerance of a channel other than the time, in its own units.
func (f *fitter) allowed(channel int) float64 {
	if channel == 0 {
		return f.Tolerance / 100 * f.scale
	}
	if t := f.stats[channel-1]; t.spacing > 0 {
		return t.spacing / 50
	}
	return f.stats[channel-1].slack
}

// excess returns how many times its tolerance a cell's error is.
func (f *fitter) excess(c *cell) (times float64) {
	if faults := c.faults(); faults == len(c.samples) {
		return 0
	} else if faults > 0 {
		return 1000
	}
	for channel := range f.clock() {
		allowed, noise := f.allowed(channel), c.noiseOf(channel)
		if f.Kind == model.Linear && len(f.axes) == 1 {
			allowed *= chordShare
		}
		times = max(times, max(c.fresh[channel], c.pooled[channel])/math.Hypot(aim*allowed, 1.4*noise), c.worst[channel]/(outlier*allowed+5*noise))
	}
	return times
}

func (f *fitter) fits(c *cell) bool { return f.excess(c) <= 1 }

// isConverging reports whether a small error is falling with a cell's size, as it would not
// for noise or a jump. It is then not worth runs to look for those.
func (f *fitter) isConverging(c *cell) bool { return f.excess(c) < min(outlier, 0.85*c.before) }

// urgency orders cells by how much dividing them could gain.
func (f *fitter) urgency(c *cell) float64 { return min(f.excess(c), 30) * math.Sqrt(f.volume(c)) }
