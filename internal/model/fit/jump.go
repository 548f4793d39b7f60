package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

const (
	// coarse is the resolution of a border with a hang, where each step costs seconds.
	coarse = 1e-3
	// maxTries bounds the suspects on one line that are bisected in a round.
	maxTries = 6
	// linePoints is how many points scan one axis of a cell that has several.
	linePoints = 7
)

// gap is two samples on a line, between which there may be a border.
type gap struct {
	low, high *sample
	axis      int
	kind      model.BorderKind
	// trend has each channel's slope nearby, which explains part of any difference.
	trend    []float64
	strength float64
}

func (g gap) width() float64 { return g.high.at[g.axis] - g.low.at[g.axis] }

// unexplained returns how many times the least jump two samples differ by, and in which channel.
func (f *fitter) unexplained(c *cell, g gap, a, b *sample) (times float64, channel int) {
	if a.Fault != "" || b.Fault != "" {
		if a.Fault != "" && b.Fault != "" {
			return 0, 0
		}
		return math.Inf(1), 0
	}
	for i, slope := range g.trend {
		explained := slope * (b.at[g.axis] - a.at[g.axis])
		least := f.allowed(i)/2 + 6*c.noiseOf(i)
		if f.axes[g.axis].Integer || f.isPooled(c, g.axis) {
			// Such an axis cannot be bisected until a curve looks straight.
			least += math.Abs(slope) * min(math.Abs(b.at[g.axis]-a.at[g.axis]), max(1, f.width(g.axis)/50))
		}
		if t := math.Abs(b.values[i]-a.values[i]-explained) / least; t > times {
			times, channel = t, i
		}
	}
	return times, channel
}

// suspects returns the gaps on a line that could hold a border, likeliest first.
func (f *fitter) suspects(c *cell, line []*sample, axis int) (found []gap) {
	sortAlong(line, axis)
	isZero := func(i int) bool { return i >= 0 && i < len(line) && line[i].Fault == "" && line[i].Output == 0 }
	for i := 0; i+1 < len(line); i++ {
		g := gap{low: line[i], high: line[i+1], axis: axis, kind: model.OutputJump, trend: f.trend(line, i, axis)}
		var channel int
		if g.strength, channel = f.unexplained(c, g, g.low, g.high); channel > 0 {
			g.kind = model.StateJump
		}
		switch {
		case g.width() == 0:
			continue
		case math.IsInf(g.strength, 1):
			g.kind = model.FaultEdge
		case f.isPooled(c, axis) && !f.axes[axis].Integer:
		case isZero(i) && isZero(i-1) && !isZero(i+1) || !isZero(i) && isZero(i+1) && isZero(i+2):
			g.kind, g.strength = model.ZeroEdge, max(g.strength, 1)
		}
		if g.strength >= 1 {
			found = append(found, g)
		}
	}
	slices.SortStableFunc(found, func(a, b gap) int { return cmp.Compare(b.strength, a.strength) })
	return found
}

// trend returns for each channel the median slope of the gaps around one.
func (f *fitter) trend(line []*sample, at, axis int) []float64 {
	trend := make([]float64, f.clock())
	for channel := range trend {
		var slopes []float64
		for reach := 1; reach < len(line) && len(slopes) < 4; reach++ {
			for _, i := range []int{at - reach, at + reach} {
				if i >= 0 && i+1 < len(line) && line[i].Fault+line[i+1].Fault == "" && line[i+1].at[axis] > line[i].at[axis] {
					slopes = append(slopes, (line[i+1].values[channel]-line[i].values[channel])/(line[i+1].at[axis]-line[i].at[axis]))
				}
			}
		}
		if slices.Sort(slopes); len(slopes) > 0 {
			// Of two middle slopes the gentler is taken, since the other may be a jump itself.
			trend[channel] = slices.MinFunc(slopes[(len(slopes)-1)/2:len(slopes)/2+1], func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
		}
	}
	return trend
}

// cutAtJump looks for a border that runs straight across a cell, and cuts there.
func (t *task) cutAtJump(c *cell, free []int) ([]*cell, error) {
	if len(free) > 1 && (c.formulas == nil || !c.first && (t.fits(c) || t.isConverging(c))) {
		return nil, nil
	}
	var gaps []gap
	base := t.oddest(c)
	for _, axis := range free {
		line, err := t.scan(c, free, base, axis)
		if err != nil {
			return nil, err
		}
		gaps = append(gaps, t.suspects(c, line, axis)...)
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(b.strength, a.strength) })
	slanted := 0
	for _, g := range gaps[:min(len(gaps), maxTries)] {
		found, straight, err := t.locate(c, free, &g)
		if err != nil {
			return nil, err
		} else if !found {
			continue
		}
		b := g.border()
		if !straight {
			if b.Slanted = true; !c.slanted {
				t.borders = append(t.borders, b)
			}
			if c.slanted, slanted = true, slanted+1; slanted == len(free) {
				break
			}
			continue
		}
		g.low.pin, g.high.pin, c.slanted = true, true, false
		for _, s := range []*sample{g.low, g.high} {
			if !slices.Contains(c.samples, s) {
				c.samples = append(c.samples, s)
			}
		}
		at := cutOf(b)
		if t.isPooled(c, g.axis) || t.axes[g.axis].Integer {
			at = g.low.at[g.axis] + g.width()/2
		}
		if parts := t.cut(c, g.axis, at); parts != nil {
			t.borders = append(t.borders, b)
			return parts, nil
		}
	}
	return nil, nil
}

// oddest returns the sample that a cell's formulas explain least.
func (t *task) oddest(c *cell) *sample {
	oddness := func(s *sample) (times float64) {
		if s.Fault != "" || c.formulas == nil {
			return math.Inf(1)
		}
		for channel := range t.clock() {
			times = max(times, math.Abs(c.residual(s, channel))/t.allowed(channel))
		}
		return times
	}
	return slices.MaxFunc(c.samples, func(a, b *sample) int { return cmp.Compare(oddness(a), oddness(b)) })
}

// scan returns samples on a line through a cell. It tries the borders found elsewhere, since
// one that holds in some states or at some inputs often holds in others.
func (t *task) scan(c *cell, free []int, base *sample, axis int) ([]*sample, error) {
	var points []point
	for _, b := range slices.Concat(t.source.Borders, t.fitter.borders) {
		if on, off := b.At(), b.Off.At[b.Axis]; b.Axis == axis && !b.Slanted && c.box[axis].Holds(on) && c.box[axis].Holds(off) && len(points) < survey {
			points = unsampled(nil, append(points, t.along(c, base.point, axis, on), t.along(c, base.point, axis, off)))
		}
	}
	line := slices.Clone(c.samples)
	if len(free) > 1 {
		count := linePoints
		if c.first {
			count = max(count, int(survey/2*min(1, c.box[axis].Width()/t.width(axis))))
		}
		for i := range count {
			share, slack := float64(i)/float64(count-1), 0.1/float64(count)
			if i == 0 || i == count-1 {
				slack = 1e-4
			}
			points = append(points, t.along(c, base.point, axis, t.axes[axis].Near(c.box[axis], share, slack)))
		}
		line = []*sample{base}
	}
	samples, err := t.run(unsampled(line, points)...)
	for _, s := range samples {
		if s.lined = true; len(unsampled(c.samples, []point{s.point})) > 0 {
			c.samples = append(c.samples, s)
		}
	}
	return append(line, samples...), err
}

func (g gap) border() model.Border {
	b := model.Border{Axis: g.axis, Kind: g.kind, On: g.high.data(), Off: g.low.data()}
	low, high := g.low.at[g.axis], g.high.at[g.axis]
	onLow := model.Digits(low) < model.Digits(high)
	if g.low.Hung || g.high.Hung {
		// The wide bracket of a hang goes with the hang, so that no later run falls in it.
		onLow = g.high.Hung
	}
	if onLow {
		b.On, b.Off = b.Off, b.On
	}
	return b
}
