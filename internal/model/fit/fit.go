// Package fit measures a component, and makes its model.
//
// A fit first walks random sequences from reset, to learn which states arise. Those fall
// into groups, and each group with the inputs' ranges is a first cell. A cell is fitted to
// its samples and judged on fresh ones. Then it is searched for a jump, which bisection
// locates, and is cut there; with no jump and too much error it is cut where that helps most.
// A run only ever starts from a state that some run left, unless the user asks otherwise.
//
// Cells are worked on in rounds, all at once. Each has its own seed and its own allowance
// of runs, so the calls that a fit makes do not depend on the order in which they end.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

const (
	// maxPasses bounds how often a fit starts again on finding new states.
	maxPasses = 4
	// usualCost is enough runs to divide most cells.
	usualCost = 200
	// maxTasks bounds the cells in hand. The runner bounds the runs.
	maxTasks = 1024
)

// Options says how to measure.
type Options struct {
	Inputs []model.Axis
	Kind   model.Kind
	// Tolerance is the error allowed in a subdomain, in percent.
	Tolerance float64
	// Uniform and Cuts give the first subdomains, and Refine divides those further.
	Uniform int
	Cuts    map[string][]float64
	Refine  bool

	// Stateful says that the component has a state file, and StateNames names its numbers.
	Stateful   bool
	StateNames []string
	// Sequences of Length calls are walked from reset.
	Sequences, Length int
	// Blind, where set, has the ranges over which to set the state numbers directly.
	Blind []model.Axis

	MaxRuns int
	Seed    uint64
	// Jitter is the least difference in run time, in seconds, that means anything.
	Jitter float64
	// Source, where set, reads borders from the component's code.
	Source func(ctx context.Context, axes []model.Axis) Knowledge
}

// Knowledge is what a component's code says of it.
type Knowledge struct {
	// Borders have no outputs yet.
	Borders []model.Border
	// Points lie on each path.
	Points [][]float64
}

// Result is a model, and what else its measurement showed.
type Result struct {
	Model *model.Model
	modelreport.Fit
}

// fitter is one pass over a component, with the states known so far.
type fitter struct {
	Options
	*stateSpace
	ctx    context.Context
	runner *component.Runner
	axes   []model.Axis

	// These change only between rounds.
	leaves  []*cell
	borders []model.Border
	source  Knowledge
	scale   float64
	timed   bool
	flaky   int
	capped  bool
}

// Run measures a component.
func Run(ctx context.Context, runner *component.Runner, opts Options) (*Result, error) {
	w := &walk{Options: opts, ctx: ctx, runner: runner}
	if err := w.fromReset(); err != nil {
		return nil, err
	}
	var best *fitter
	for pass := 1; ; pass++ {
		f, err := newFitter(w)
		if err == nil {
			err = f.fit(w)
		}
		if best != nil && errors.Is(err, errSpent) {
			best.capped = true
			break
		} else if err != nil {
			return nil, err
		}
		best = f
		strays := f.strays()
		if len(strays) == 0 || pass == maxPasses || f.capped {
			break
		}
		if err := w.from(strays); err != nil {
			return nil, err
		}
	}
	return best.result()
}

func newFitter(w *walk) (*fitter, error) {
	space, err := newStateSpace(w)
	if err != nil {
		return nil, err
	}
	return &fitter{Options: w.Options, stateSpace: space, ctx: w.ctx, runner: w.runner, axes: slices.Concat(w.Inputs, space.stateAxes), scale: 1}, nil
}

func (f *fitter) left() int {
	runs, _ := f.runner.Runs()
	return f.MaxRuns - runs
}

func (f *fitter) fit(w *walk) error {
	if err := f.start(w); err != nil {
		return err
	}
	f.rescale()
	if err := f.probeTime(); err != nil {
		return err
	}
	for {
		f.rescale()
		var open []*cell
		for _, c := range f.leaves {
			if f.isOpen(c) {
				open = append(open, c)
			}
		}
		if len(open) == 0 {
			return nil
		}
		advanced, err := f.round(open)
		if err != nil || !advanced {
			f.capped = true
			return err
		}
	}
}

// isOpen reports whether a cell needs more work. Of the subdomains that the user chose, there
// may be very many, and only those with something to explain do.
func (f *fitter) isOpen(c *cell) bool {
	if f.Refine {
		return !c.examined || !c.final && !f.fits(c)
	}
	return !c.examined && (f.timed || f.volume(c) > 0.1 || !f.fits(c))
}

// round works on as many cells as the runs allow, worst first.
func (f *fitter) round(open []*cell) (advanced bool, err error) {
	slices.SortStableFunc(open, func(a, b *cell) int { return cmp.Compare(f.urgency(b), f.urgency(a)) })
	open = open[:min(len(open), max(1, f.left()/usualCost))]
	for {
		parts := make([][]*cell, len(open))
		tasks, err := f.each(open, f.left()/len(open), func(t *task, i int) (err error) {
			if parts[i], err = t.divide(open[i]); errors.Is(err, errSpent) {
				parts[i], t.borders = nil, nil
				return nil
			}
			return err
		})
		if err != nil {
			return false, err
		}
		done := map[*cell][]*cell{}
		for i, c := range open {
			if parts[i] != nil {
				done[c], f.borders = parts[i], append(f.borders, tasks[i].borders...)
			}
		}
		var leaves []*cell
		for _, c := range f.leaves {
			if done[c] == nil {
				leaves = append(leaves, c)
			}
			leaves = append(leaves, done[c]...)
		}
		if f.leaves = leaves; len(done) > 0 || len(open) == 1 {
			return len(done) > 0, nil
		}
		open = open[:1]
	}
}

// each gives every cell a task, with the same allowance of runs.
func (f *fitter) each(cells []*cell, allowance int, work func(t *task, i int) error) ([]*task, error) {
	var group errgroup.Group
	group.SetLimit(maxTasks)
	tasks := make([]*task, len(cells))
	for i, c := range cells {
		tasks[i] = f.newTask(c, allowance)
		group.Go(func() error { return work(tasks[i], i) })
	}
	err := group.Wait()
	for _, t := range tasks {
		f.flaky += t.flaky
	}
	return tasks, err
}

// rescale estimates the mean absolute output from the cells as they now are.
func (f *fitter) rescale() {
	var sum, weight float64
	for _, c := range f.leaves {
		if c.formulas != nil {
			sum, weight = sum+f.weight(c)*c.size, weight+f.weight(c)
		}
	}
	if f.scale = 1; sum > 0 {
		f.scale = sum / weight
	}
}

func (f *fitter) tooFewRuns(needed int) error {
	return fmt.Errorf("%w: the first subdomains need --max-runs %d or more", errSpent, f.MaxRuns-f.left()+needed)
}
