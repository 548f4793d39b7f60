package fit

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
)

// resolution is the share of an axis's range to which a border is located.
const resolution = 1e-7

var errSpent = errors.New("too few runs")

// point is a place to run the component.
type point struct {
	at   []float64
	from component.State
}

// sample is a run.
type sample struct {
	point
	component.Result
	// values has a number for each channel: the output, the next state, and the seconds.
	values []float64
	// pin marks a sample beside a border, and lined one of many on a line.
	pin, lined bool
	// repeats counts the times that it was run again.
	repeats int
}

func (s *sample) next() []float64 { return s.values[1 : len(s.values)-1] }

func (s *sample) data() model.Sample {
	if s.Fault != "" {
		return model.Sample{At: s.at, Fault: s.Fault}
	}
	return model.Sample{At: s.at, Output: s.Output, Next: s.next(), Seconds: model.Rounded(s.values[len(s.values)-1], 4)}
}

// clock returns the channel of the run time, which is the last.
func (f *fitter) clock() int { return 1 + len(f.stateAxes) }

func (f *fitter) call(p point, repeat int) component.Call {
	return component.Call{Inputs: p.at[:len(f.Inputs)], State: p.from, Repeat: repeat}
}

func (f *fitter) newSample(p point, result component.Result) *sample {
	return &sample{point: p, Result: result, values: slices.Concat([]float64{result.Output}, result.State.Point(len(f.stateAxes)), []float64{result.Seconds})}
}

// task is one round's work on one cell.
type task struct {
	*fitter
	random    *rand.Rand
	allowance int
	borders   []model.Border
	flaky     int
}

func (f *fitter) newTask(c *cell, allowance int) *task {
	hash := fnv.New64a()
	fmt.Fprint(hash, c.box, len(c.samples))
	return &task{fitter: f, random: rand.New(rand.NewPCG(f.Seed, hash.Sum64())), allowance: allowance}
}

// runEach runs points side by side, as the given repeat of each.
func (t *task) runEach(points []point, repeat func(i int) int) ([]*sample, error) {
	if t.allowance -= len(points); t.allowance < 0 {
		return nil, errSpent
	}
	var group errgroup.Group
	samples := make([]*sample, len(points))
	for i, p := range points {
		group.Go(func() error {
			result, err := t.runner.Run(t.ctx, t.call(p, repeat(i)))
			samples[i] = t.newSample(p, result)
			return err
		})
	}
	return samples, group.Wait()
}

// again runs samples once more.
func (t *task) again(samples ...*sample) ([]*sample, error) {
	points := make([]point, len(samples))
	for i, s := range samples {
		points[i] = s.point
		s.repeats++
	}
	return t.runEach(points, func(i int) int { return samples[i].repeats })
}

func (t *task) run(points ...point) ([]*sample, error) {
	samples, err := t.runEach(points, func(int) int { return 0 })
	if err != nil {
		return nil, err
	}
	return samples, t.retry(samples)
}

// retry repeats the runs that failed, lest a chance failure be taken for a region.
func (t *task) retry(samples []*sample) error {
	const triesIfFlaky = 6
	for try := 0; try == 0 || try < triesIfFlaky && t.flaky+t.fitter.flaky > 0; try++ {
		failed := slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return s.Fault == "" || s.Hung })
		if len(failed) == 0 || t.allowance-len(failed) < usualCost/4 {
			return nil
		}
		results, err := t.again(failed...)
		if err != nil {
			return err
		}
		for i, s := range failed {
			if results[i].Fault == "" {
				s.Result, s.values = results[i].Result, results[i].values
				t.flaky++
			}
		}
	}
	return nil
}

// width returns the length of an axis that errors and distances are measured against.
func (f *fitter) width(axis int) float64 {
	if state := axis - len(f.Inputs); state >= 0 && f.Blind == nil {
		return f.stats[state].width()
	}
	return f.axes[axis].Width()
}

// isPooled reports whether an axis of a cell takes only the values of states that arose.
func (f *fitter) isPooled(c *cell, axis int) bool { return axis >= len(f.Inputs) && !c.blind }

// place returns the point of a cell that is some share of the way along each axis. It
// may stray by slack, also a share, to find round numbers.
func (f *fitter) place(c *cell, shares []float64, slack float64) point {
	at := make([]float64, len(f.axes))
	for i, axis := range f.axes {
		if shares[i] == 0 || shares[i] == 1 {
			at[i] = axis.Near(c.box[i], shares[i], min(0.01, resolution*f.width(i)/c.box[i].Width()))
		} else {
			at[i] = axis.Near(c.box[i], shares[i], slack)
		}
	}
	return f.nearest(c, at, c.states)
}

// nearest gives a point the nearest of some states, or in a blind cell the very one.
func (f *fitter) nearest(c *cell, at []float64, states []*state) point {
	inputs := len(f.Inputs)
	if c.blind {
		return point{at, c.states[0].text.With(at[inputs+1:])}
	}
	best, least := states[0], math.Inf(1)
	for _, st := range states {
		var distance float64
		for i, x := range st.at {
			distance += math.Abs(x-at[inputs+i]) / c.box[inputs+i].Width()
		}
		if distance < least {
			best, least = st, distance
		}
	}
	return point{slices.Concat(at[:inputs], best.at), best.text}
}

// along returns the point nearest to x on the line through another. There is always one,
// though among pooled states it may be the same point.
func (f *fitter) along(c *cell, base point, axis int, x float64) point {
	at, inputs := slices.Clone(base.at), len(f.Inputs)
	if at[axis] = x; axis < inputs {
		return point{at, base.from}
	} else if c.blind {
		return f.nearest(c, at, nil)
	}
	var inLine []*state
	for _, st := range c.states {
		moved := slices.Clone(st.at)
		if moved[axis-inputs] = base.at[axis]; slices.Equal(moved, base.at[inputs:]) {
			inLine = append(inLine, st)
		}
	}
	if len(inLine) == 0 {
		return base
	}
	return f.nearest(c, at, inLine)
}

// spread returns up to n points that a cell has no sample at, as a Latin hypercube.
func (t *task) spread(c *cell, n int) []point {
	orders := make([][]int, len(t.axes))
	for axis := range orders {
		orders[axis] = t.random.Perm(n)
	}
	points := make([]point, n)
	for i := range points {
		shares := make([]float64, len(t.axes))
		for axis := range shares {
			shares[axis] = (float64(orders[axis][i]) + t.random.Float64()) / float64(n)
		}
		points[i] = t.place(c, shares, 0.02/float64(n))
	}
	return unsampled(c.samples, points)
}

func unsampled(samples []*sample, points []point) (fresh []point) {
	for _, p := range points {
		if !slices.ContainsFunc(samples, func(s *sample) bool { return slices.Equal(s.at, p.at) }) &&
			!slices.ContainsFunc(fresh, func(other point) bool { return slices.Equal(other.at, p.at) }) {
			fresh = append(fresh, p)
		}
	}
	return fresh
}
