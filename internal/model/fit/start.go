package fit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/model"
)

const (
	// survey is how many points go on the whole of one free axis at first.
	survey = 64
	// maxBandParts bounds the uniform parts of a band of states.
	maxBandParts = 8
	// maxFromSource bounds the cells that are cut at the source's borders before any run.
	maxFromSource = 256
	// leastRuns is the fewest with which a cell can be fitted and checked.
	leastRuns = 4
)

// start makes and measures the first cells.
func (f *fitter) start(w *walk) error {
	cells := f.roots(w)
	if f.Source != nil && f.Uniform == 0 {
		f.source = f.Source(f.ctx, f.seenAxes())
	}
	if err := f.runSource(cells); err != nil {
		return err
	}
	cells, err := f.cutAsGiven(cells)
	if err != nil {
		return err
	}
	for _, b := range f.source.Borders {
		if len(cells) < maxFromSource {
			cells = f.cutAll(cells, b.Axis, cutOf(b))
		}
	}
	allowance := f.left() / len(cells)
	if allowance < leastRuns {
		return f.tooFewRuns(leastRuns * len(cells))
	}
	if f.Refine {
		allowance = max(allowance/2, min(allowance, 4*leastRuns))
	}
	f.leaves = cells
	_, err = f.each(cells, allowance, func(t *task, i int) error {
		cells[i].first = true
		share := t.volume(cells[i]) / math.Sqrt(float64(max(1, len(f.groups)-3)))
		return t.measure(cells[i], int(survey*share*float64(len(t.free(cells[i])))))
	})
	return err
}

// roots returns a cell for each group of states, with the runs of the walk that fall in it.
func (f *fitter) roots(w *walk) (cells []*cell) {
	inputs := model.Spans(f.Inputs)
	if f.Blind != nil {
		pattern := &state{text: w.extremes()[len(f.Blind)-1][0].Result.State}
		return []*cell{
			{box: slices.Concat(inputs, f.groups[0].box), states: f.groups[0].states},
			{box: slices.Concat(inputs, f.blindBox()), states: []*state{pattern}, blind: true},
		}
	}
	for _, g := range f.groups {
		cells = append(cells, &cell{box: slices.Concat(inputs, g.box), states: g.states})
	}
	seen := map[string]bool{}
	for _, s := range w.steps {
		p := point{slices.Concat(s.Inputs, s.Call.State.Point(len(f.stateAxes))), s.Call.State}
		// A failure is left to be found again, by runs that retry it.
		if key := fmt.Sprint(p.at); !seen[key] && (s.Fault == "" || s.Hung) {
			seen[key] = true
			if at := slices.IndexFunc(cells, func(c *cell) bool { return c.box.Holds(p.at) }); at >= 0 {
				cells[at].samples = append(cells[at].samples, f.newSample(p, s.Result))
			}
		}
	}
	return cells
}

// blindBox returns the states that a blind fit covers.
func (f *fitter) blindBox() model.Box {
	tally := f.stateAxes[0]
	box := model.Box{tally.Around(tally.Max, tally.Max)}
	for i, given := range f.Blind {
		box = append(box, f.stateAxes[1+i].Around(given.Min, given.Max))
	}
	return box
}

func (f *fitter) cutAll(cells []*cell, axis int, at float64) (parts []*cell) {
	for _, c := range cells {
		if sides := f.cut(c, axis, at); sides != nil {
			parts = append(parts, sides...)
		} else {
			parts = append(parts, c)
		}
	}
	return parts
}

func (f *fitter) cutAsGiven(cells []*cell) ([]*cell, error) {
	for _, name := range slices.Sorted(maps.Keys(f.Cuts)) {
		axis := slices.IndexFunc(f.axes, func(a model.Axis) bool { return a.Name == name && !a.Tally })
		if axis < 0 {
			var names []string
			for _, a := range f.axes {
				if !a.Tally {
					names = append(names, a.Name)
				}
			}
			return nil, fmt.Errorf("--cut %s: use one of %s", name, strings.Join(names, ", "))
		}
		for _, at := range f.Cuts[name] {
			if cells = f.cutAll(cells, axis, at); len(cells) > f.MaxRuns {
				return nil, f.tooFewRuns(leastRuns * len(cells))
			}
		}
	}
	for axis := 0; axis < len(f.axes) && f.Uniform > 1; axis++ {
		var parts []*cell
		for _, c := range cells {
			in, n := f.axes[axis].Span(), f.Uniform
			if axis >= len(f.Inputs) {
				in, n = c.box[axis], min(n, maxBandParts)
			}
			for i := 1; i < n; i++ {
				if sides := f.cut(c, axis, model.Rounded(in.From+in.Width()*float64(i)/float64(n), 14)); sides != nil {
					parts, c = append(parts, sides[0]), sides[1]
				}
			}
			if parts = append(parts, c); len(parts) > f.MaxRuns {
				return nil, fmt.Errorf("%w: --uniform %d makes more subdomains than --max-runs %d", errSpent, f.Uniform, f.MaxRuns)
			}
		}
		cells = parts
	}
	return cells, nil
}

// runSource runs each path of the source, and both sides of each of its borders.
func (f *fitter) runSource(cells []*cell) error {
	if need := len(cells) * (2*len(f.source.Borders) + len(f.source.Points)); need == 0 || need > f.left()/2 {
		return nil
	}
	tasks, err := f.each(cells, f.left()/len(cells), func(t *task, i int) error { return t.runSource(cells[i]) })
	for _, t := range tasks {
		f.borders = append(f.borders, t.borders...)
	}
	return err
}

func (t *task) runSource(c *cell) error {
	within := func(at []float64) point {
		at = slices.Clone(at)
		for i, axis := range t.axes {
			low, high := axis.Ends(c.box[i])
			at[i] = min(max(at[i], low), high)
		}
		return t.nearest(c, at, c.states)
	}
	var points []point
	for _, at := range t.source.Points {
		points = append(points, within(at))
	}
	for _, b := range t.source.Borders {
		base, at := within(b.On.At), cutOf(b)
		if t.cut(c, b.Axis, at) == nil {
			continue
		}
		on, off := t.along(c, base, b.Axis, b.At()), t.along(c, base, b.Axis, b.Off.At[b.Axis])
		if on.at[b.Axis] < at == (off.at[b.Axis] < at) {
			continue
		}
		pair, err := t.run(on, off)
		if err != nil {
			return err
		}
		pair[0].pin, pair[1].pin = true, true
		b.On, b.Off, b.Kind = pair[0].data(), pair[1].data(), kindOfChange(pair[0], pair[1], t.axes[b.Axis].Integer)
		c.samples, t.borders = append(c.samples, pair...), append(t.borders, b)
	}
	samples, err := t.run(unsampled(c.samples, points)...)
	c.samples = append(c.samples, samples...)
	return err
}

// kindOfChange says what differs between the two sides of a border in the source. A
// whole step along the axis changes the output anyway, so there it takes a large change.
func kindOfChange(a, b *sample, whole bool) model.BorderKind {
	least := 1e-4
	if whole {
		least = 0.05
	}
	differ := func(x, y float64) bool { return math.Abs(x-y) > least*max(math.Abs(x), math.Abs(y), 1) }
	switch {
	case a.Fault == "" != (b.Fault == ""):
		return model.FaultEdge
	case differ(a.Output, b.Output):
		return model.OutputJump
	case !slices.EqualFunc(a.next(), b.next(), func(x, y float64) bool { return !differ(x, y) }):
		return model.StateJump
	}
	return model.Branch
}

// cutOf returns where the side above a border begins.
func cutOf(b model.Border) float64 {
	if b.Off.At[b.Axis] > b.At() {
		return model.Above(b.At())
	}
	return b.At()
}

// seenAxes returns the axes with each state number's range as it will be sampled.
func (f *fitter) seenAxes() []model.Axis {
	axes := slices.Clone(f.axes)
	for i := 0; i < len(f.stats) && f.Blind == nil; i++ {
		axes[len(f.Inputs)+i].Min, axes[len(f.Inputs)+i].Max = f.stats[i].low, f.stats[i].high
	}
	return axes
}
