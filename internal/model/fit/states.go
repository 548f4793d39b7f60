package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
)

const (
	// A state number with at most maxModes values, each seen again and again, is a mode.
	maxModes = 12
	// Any other falls into bands, parted by at least minGap of its range.
	minGap = 0.1
	// Past maxGroups, modes are treated as bands.
	maxGroups = 96
	// same is the share of a range within which two states differ only by rounding.
	same = 1e-11
)

// state is one that a run left, or reset.
type state struct {
	text component.State
	at   []float64
	// visits counts the calls that random sequences made from it, and seen all that left it.
	visits, seen int
}

// group is a set of states with no wide gap in it, and the box that just holds them.
type group struct {
	box    model.Box
	states []*state
}

// axisStats is what is known of one state axis.
type axisStats struct {
	low, high float64
	// size is what errors are percentages of.
	size float64
	// spacing is the step of a mode or a counter, which must be predicted exactly. It is 0 otherwise.
	spacing float64
	// slack is the error allowed, and so how far from a group a state may be and still count as in it.
	slack   float64
	growing [2]bool
}

func (t axisStats) width() float64 { return cmp.Or(t.high-t.low, math.Abs(t.high), 1) }

// stateSpace is the states that arose.
type stateSpace struct {
	stateAxes []model.Axis
	stats     []axisStats
	// groups begins with reset. A component with no state has just that, with no axes.
	groups []group
	visits int
}

func newStateSpace(w *walk) (*stateSpace, error) {
	numbers := len(w.extremes())
	if numbers == 0 {
		if w.Blind != nil {
			return nil, errors.New("--state blind needs a component with state, and this one stored none")
		}
		return &stateSpace{groups: []group{{states: []*state{{visits: 1}}}}, visits: 1}, nil
	}
	if w.Blind != nil && len(w.Blind) != numbers {
		return nil, fmt.Errorf("--state blind needs a --state-range for each state number: the component stores %d, and %d are given", numbers, len(w.Blind))
	}
	s := &stateSpace{visits: w.random}
	states := []*state{{at: make([]float64, 1+numbers)}}
	byText := map[component.State]*state{"": states[0]}
	for i, step := range w.steps {
		if text := step.Result.State; byText[text] == nil {
			byText[text] = &state{text: text, at: text.Point(1 + numbers)}
			states = append(states, byText[text])
		}
		if byText[step.Result.State].seen++; i < w.random {
			byText[step.Call.State].visits++
		}
	}
	s.stateAxes = []model.Axis{{Name: model.TallyName, Max: float64(numbers), Integer: true, Tally: true}}
	s.stats = []axisStats{{high: float64(numbers), size: 1, spacing: 1}}
	for number := range numbers {
		s.addAxis(w, states, number, numbers)
	}
	if s.groups = s.divide(states, maxModes, minGap); len(s.groups) > maxGroups {
		s.groups = s.divide(states, 2, 3*minGap)
	}
	return s, nil
}

func (s *stateSpace) addAxis(w *walk, states []*state, number, numbers int) {
	at := 1 + number
	holders := slices.DeleteFunc(slices.Clone(states), func(st *state) bool { return int(st.at[0]) < at })
	sortBy(holders, at)
	t := axisStats{low: holders[0].at[at], high: holders[len(holders)-1].at[at], growing: w.growing[number]}
	axis := model.Axis{Name: "state", Min: min(0, t.low), Max: max(0, t.high)}
	axis.Integer = !slices.ContainsFunc(holders, func(st *state) bool { return st.at[at] != math.Trunc(st.at[at]) || math.Abs(st.at[at]) >= 1<<52 })
	if numbers > 1 {
		axis.Name = fmt.Sprint("state", at)
	}
	if number < len(w.StateNames) {
		axis.Name = w.StateNames[number]
	}
	if w.Blind != nil {
		blind := w.Blind[number]
		axis.Name, axis.Min, axis.Max = cmp.Or(blind.Name, axis.Name), min(axis.Min, blind.Min), max(axis.Max, blind.Max)
		axis.Integer = axis.Integer && blind.Min == math.Trunc(blind.Min) && blind.Max == math.Trunc(blind.Max)
	}
	var sum float64
	var small int
	for _, step := range w.steps[:w.random] {
		next := step.Result.State.Point(1 + numbers)[at]
		if sum += math.Abs(next); math.Abs(next-step.Call.State.Point(1 + numbers)[at]) <= 2 {
			small++
		}
	}
	t.size = cmp.Or(min(sum/float64(w.random), t.width()), t.width())
	// An error in the state is carried into every later call, so it gets half the tolerance.
	t.slack = w.Tolerance / 200 * t.size
	s.stateAxes, s.stats = append(s.stateAxes, axis), append(s.stats, t)
	if modes := s.parts(holders, at, maxModes, math.Inf(1)); len(modes) > 1 {
		t.spacing = math.Inf(1)
		for i := 1; i < len(modes); i++ {
			t.spacing = min(t.spacing, modes[i][0].at[at]-modes[i-1][0].at[at])
		}
	} else if axis.Integer && 2*small > w.random {
		t.spacing = 1
	}
	s.stats[at] = t
}

func sortBy(states []*state, axis int) {
	slices.SortStableFunc(states, func(a, b *state) int { return cmp.Compare(a.at[axis], b.at[axis]) })
}

// divide parts states until no axis has modes or a gap.
func (s *stateSpace) divide(states []*state, modes int, gap float64) (groups []group) {
	for axis := range s.stateAxes {
		if parts := s.parts(states, axis, modes, gap); len(parts) > 1 {
			for _, part := range parts {
				groups = append(groups, s.divide(part, modes, gap)...)
			}
			return groups
		}
	}
	g := group{states: states}
	for i, axis := range s.stateAxes {
		low, high := extent(states, i)
		// Arithmetic on a mode may miss it by a rounding error.
		if margin := same / 10 * s.stats[i].width(); !axis.Integer && high-low <= 10*margin {
			low, high = max(axis.Min, low-margin), min(axis.Max, high+margin)
		}
		g.box = append(g.box, axis.Around(low, high))
	}
	return []group{g}
}

func (s *stateSpace) parts(states []*state, axis, modes int, gap float64) [][]*state {
	states = slices.Clone(states)
	sortBy(states, axis)
	apart := func(least float64) (parts [][]*state) {
		from := 0
		for i := 1; i <= len(states); i++ {
			if i == len(states) || states[i].at[axis]-states[i-1].at[axis] > least {
				parts, from = append(parts, states[from:i:i]), i
			}
		}
		return parts
	}
	seen := 0
	for _, st := range states {
		seen += st.seen
	}
	width := s.stats[axis].width()
	if values := apart(same * width); s.stateAxes[axis].Tally || len(values) <= modes && seen >= 3*len(values) {
		return values
	}
	if s.stateAxes[axis].Integer {
		return apart(max(1, gap*width))
	}
	return apart(gap * width)
}

func extent(states []*state, axis int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, st := range states {
		low, high = min(low, st.at[axis]), max(high, st.at[axis])
	}
	return low, high
}

// groupOf returns the group that holds a state or all but does, or -1.
func (s *stateSpace) groupOf(at []float64) int {
	if found := slices.IndexFunc(s.groups, func(g group) bool { return g.box.Holds(at) }); found >= 0 {
		return found
	}
	return slices.IndexFunc(s.groups, func(g group) bool {
		for i, in := range g.box {
			slack := s.stats[i].slack
			if s.stats[i].spacing > 0 || s.isPoint(i, in) {
				slack = 0
			}
			if at[i] < in.From-slack || at[i] >= in.To+slack {
				return false
			}
		}
		return true
	})
}

func (s *stateSpace) isPoint(axis int, in model.Interval) bool {
	low, high := s.stateAxes[axis].Ends(in)
	return high-low <= 2*same*s.stats[axis].width()
}

// outgrows reports whether a state is past the end of a number that has no known end.
func (s *stateSpace) outgrows(at []float64) bool {
	for i, t := range s.stats {
		if t.growing[0] && at[i] < t.low || t.growing[1] && at[i] > t.high {
			return true
		}
	}
	return false
}

// strays returns the runs that left a state which is in no group.
func (f *fitter) strays() (found []step) {
	if !f.Stateful || f.Blind != nil {
		return nil
	}
	seen := map[component.State]bool{}
	for _, c := range f.leaves {
		for _, s := range c.samples {
			if s.Fault != "" || seen[s.State] {
				continue
			}
			seen[s.State] = true
			if len(f.stateAxes) == 0 && s.State != "" || f.groupOf(s.next()) < 0 && !f.outgrows(s.next()) {
				found = append(found, step{f.call(s.point, 0), s.Result})
			}
		}
	}
	return found
}
