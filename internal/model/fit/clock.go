package fit

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// A busy machine only ever adds to a run's time. So a slow run is repeated and the least
// time kept, and time divides a cell only when it has been seen to depend on the input.
const (
	// timeTolerance is the root-mean-square share by which a cell's time may be out.
	timeTolerance = 0.04
	maxRetimes    = 3
	// leastTimed is the volume down to which time alone divides a cell.
	leastTimed = 1.0 / 200
)

// probeTime finds whether the slowest runs stay slower than the fastest when both are repeated.
func (f *fitter) probeTime() error {
	const each = 3
	var samples []*sample
	for _, c := range f.leaves {
		samples = append(samples, f.weigh(c, nil).samples...)
	}
	if len(samples) < 2*each || f.left() < 4*each*maxRetimes {
		return nil
	}
	slices.SortStableFunc(samples, func(a, b *sample) int { return cmp.Compare(a.Seconds, b.Seconds) })
	t, clock := f.newTask(f.leaves[0], f.left()/2), f.clock()
	isSlower := func(slow, fast float64) bool { return slow > 1.15*fast+f.Jitter }
	// The very slowest may all be accidents, so the last is from further down.
	n := len(samples)
	chosen := []*sample{samples[0], samples[n-1], samples[1], samples[n-2], samples[2], samples[min(n-3, n*85/100)]}
	if !isSlower(chosen[1].Seconds, chosen[0].Seconds) {
		return nil
	}
	least := slices.Repeat([]float64{math.Inf(1)}, len(chosen))
	for range maxRetimes {
		repeats, err := t.again(chosen...)
		if err != nil {
			return err
		}
		for i, s := range repeats {
			least[i] = min(least[i], s.Seconds)
			chosen[i].values[clock] = min(chosen[i].values[clock], s.Seconds)
		}
	}
	f.timed = isSlower(max(chosen[1].values[clock], chosen[3].values[clock], chosen[5].values[clock]), max(least[0], least[2], least[4]))
	return nil
}

func (f *fitter) timeFormula(c *cell, free []int, w weighted) model.Affine {
	if f.timed && f.Kind == model.Linear {
		return f.plane(c, free, w, f.clock())
	} else if f.timed {
		return f.plane(c, nil, w, f.clock())
	}
	return model.Affine{Constant: medianTime(w.samples)}
}

func medianTime(samples []*sample) float64 {
	times := make([]float64, len(samples))
	for i, s := range samples {
		times[i] = s.Seconds
	}
	slices.Sort(times)
	return model.Rounded(times[len(times)/2], 4)
}

// retime repeats the runs that were slower than a cell's formula says, and fits it again.
func (t *task) retime(c *cell, free []int) error {
	if !t.timed || c.formulas == nil {
		return nil
	}
	clock, w := t.clock(), t.weigh(c, free)
	c.formulas, c.worst = slices.Clone(c.formulas), slices.Clone(c.worst)
	for {
		c.formulas[clock] = t.timeFormula(c, free, w)
		slow := w.keep(func(s *sample) bool {
			// A repeat that took as long has settled the matter.
			settled := s.repeats >= maxRetimes-1 || s.repeats > 0 && s.values[clock] > 0.97*s.Seconds
			return !settled && c.residual(s, clock) > timeTolerance*s.values[clock]+t.Jitter/4
		}).samples
		if len(slow) == 0 || len(slow) > t.allowance-usualCost/2 {
			break
		}
		repeats, err := t.again(slow...)
		if err != nil && !errors.Is(err, errSpent) {
			return err
		}
		for i, s := range repeats {
			slow[i].values[clock] = min(slow[i].values[clock], s.Seconds)
		}
	}
	c.worst[clock] = misfit(w, c.formulas[clock], clock)
	return nil
}

func (t *task) isSlow(c *cell, free []int) bool {
	if !t.timed || c.formulas == nil || t.volume(c) < leastTimed {
		return false
	}
	clock := t.clock()
	return math.Sqrt(t.weigh(c, free).mean(func(s *sample) float64 {
		return math.Pow(max(0, math.Abs(c.residual(s, clock))-t.Jitter/8)/max(s.values[clock], t.Jitter), 2)
	})) > timeTolerance
}

// cutByTime cuts a cell only where that explains much of its error, as it would not for noise.
func (t *task) cutByTime(c *cell, free []int) []*cell {
	loss := func(side *cell) float64 { return t.loss(c, side, free, t.clock()) }
	if best, left := t.bestCut(c, free, []float64{0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8}, loss); left < 0.75*loss(c) {
		return best
	}
	return nil
}
