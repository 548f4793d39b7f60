package partition

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
	"github.com/fencepost-go/fencepost/internal/symbolic/way"
)

const (
	// surveyFuel bounds one run, and trialFuel one of the many that a search makes, for each unit of effort.
	surveyFuel, trialFuel = interp.MaxFuel, interp.MaxFuel / 10
	// walkShare is the part of a function's budget that the solver gets to look for ways.
	walkShare = 0.25
	// maxAttempts bounds the searches by trial, and maxShrunk the examples that are made plain.
	maxAttempts, maxShrunk = 4, 64
	// The fuzzer keeps an input for each site, so up to maxMarked ways are given one of their own.
	maxMarked = 256
)

// survey collects the ways through a function's own conditions, each with the plainest input that took it.
type survey struct {
	*Partition
	chart *way.Chart
	ways  []*way.Way
	found map[way.Key]*sighting
	// ofPaths has the way of each path, or nil.
	ofPaths []*sighting
}

type sighting struct {
	*way.Way
	args   []value.Value
	cost   int
	shrunk bool
	// number is its place among the ways, and row that of its row, or -1.
	number, row int
}

func (s *sighting) rowOrNone() int {
	if s == nil {
		return -1
	}
	return s.row
}

// newSurvey starts with the ways that the paths take. If the paths hold every input, those are all.
func (p *Partition) newSurvey() *survey {
	s := &survey{Partition: p, chart: way.NewChart(p.Machine.Program(), p.Body), found: map[way.Key]*sighting{}}
	for _, path := range p.Paths {
		_, found := s.see(interp.Call{Args: p.Args(path.Example), Fuel: surveyFuel})
		s.ofPaths = append(s.ofPaths, found)
	}
	for _, point := range p.absorbed {
		s.see(interp.Call{Args: p.Args(point), Fuel: surveyFuel})
	}
	return s
}

// see makes a call, and notes its way, which is nil if it has none.
func (s *survey) see(call interp.Call) (*interp.Trace, *sighting) {
	trace, w := s.follow(call)
	if w == nil || trace.Outcome.End == value.Hung && call.Fuel < surveyFuel {
		return trace, nil
	}
	found := s.found[w.Key]
	if found == nil {
		found = &sighting{Way: w, number: len(s.ways), row: -1}
		s.found[w.Key], s.ways = found, append(s.ways, w)
	}
	if found.Join(w); !found.shrunk {
		if cost := fuzz.Cost(s.Signature.Params, call.Args); found.args == nil || cost < found.cost {
			found.args, found.cost = cloned(input.Canonical(s.Signature.Params, call.Args)), cost
		}
	}
	return trace, found
}

func (s *survey) follow(call interp.Call) (*interp.Trace, *way.Way) {
	return s.chart.Follow(func(watcher interp.Watcher) *interp.Trace {
		call.Func, call.Signature, call.Fuel, call.Watcher = s.Func, s.Signature, call.Fuel*s.Solver.Effort, watcher
		return s.Machine.Run(call)
	})
}

// cloned returns values that share nothing with those of a search, which may use them again.
func cloned(values []value.Value) []value.Value {
	values = slices.Clone(values)
	for i := range values {
		values[i].Elems = cloned(values[i].Elems)
	}
	return values
}

func (s *survey) inputs() (all [][]value.Value) {
	for _, w := range s.ways {
		all = append(all, s.found[w.Key].args)
	}
	return all
}

// search looks for the ways that the listed paths miss, by the solver and then by trial.
func (s *survey) search(leads Leads) {
	for _, args := range leads.Inputs {
		s.see(interp.Call{Args: args, Fuel: surveyFuel})
	}
	if s.Partial == reason.None {
		return
	}
	s.solve()
	for attempt, known := 0, -1; attempt < maxAttempts && known < len(s.ways) && s.ctx.Err() == nil; attempt++ {
		known = len(s.ways)
		s.target(nil).Fuzz(fuzz.Request{Faults: true, Insists: true, Size: 3, Seeds: s.inputs(), Hints: leads.Hints, Effort: s.Solver.Effort, Attempt: uint64(attempt)})
	}
}

// solve turns round the function's own decisions before those of what it calls.
func (s *survey) solve() {
	space := input.NewSpace(s.Signature.Params)
	_, s.err = explore.Walk{Space: space, Solver: s.Solver, Seeds: s.inputs(), Share: walkShare, Follow: func(args []value.Value, _ term.Model) explore.Path {
		known := len(s.ways)
		trace, _ := s.see(interp.Call{Args: args, Space: space, Fuel: trialFuel})
		urgent := map[interp.Edge]bool{}
		for _, d := range trace.Decisions {
			urgent[d.Edge] = !d.IsForeign()
		}
		return explore.Path{Decisions: trace.Decisions, Urgent: urgent, Traces: []*interp.Trace{trace}, Found: len(s.ways) > known}
	}}.Run(s.ctx)
}

func (s *survey) target(only *sighting) *fuzz.Target {
	sites := slices.Clip(s.Sites)
	for range maxMarked {
		sites = append(sites, border.Site{ID: border.ID(len(sites)), Form: border.Plain})
	}
	return &fuzz.Target{Subject: &trial{survey: s, only: only}, Signature: s.Signature, Sites: sites}
}

// trial is a fuzz.Subject whose runs are all surveyed.
type trial struct {
	*survey
	// only, where set, is the way that a run must take to count as returning.
	only    *sighting
	outcome value.Outcome
}

func (t *trial) Run(args []value.Value, _ border.Mutant, _ int) fuzz.Run {
	trace, found := t.see(interp.Call{Args: args, Fuel: trialFuel})
	switch t.outcome = trace.Outcome; {
	case t.only != nil && found != t.only, t.only == nil && t.outcome.End > value.Faulted:
		t.outcome = value.Outcome{End: value.Stopped}
	case t.only != nil && !t.outcome.Assertable():
		t.outcome = value.Outcome{End: value.Panicked, Message: "fault"}
	}
	if found != nil && t.only == nil {
		trace.Reached = append(trace.Reached, border.Reach{Site: border.ID(len(t.Sites) + found.number%maxMarked), True: 1})
	}
	// An instruction here costs about what a step does natively.
	return fuzz.Run{End: t.outcome.End, Steps: trace.Steps, Reached: trace.Reached}
}

func (t *trial) Outcome() value.Outcome { return t.outcome }

func (s *survey) rows() []way.Row { return s.chart.Rows(s.ways) }

// plainest returns the way that has a row's example.
func (s *survey) plainest(r way.Row) *sighting {
	var all []*sighting
	for _, w := range r.Ways {
		all = append(all, s.found[w.Key])
	}
	return slices.MinFunc(all, func(a, b *sighting) int {
		return cmp.Or(cmp.Compare(term.Truth(b.shrunk), term.Truth(a.shrunk)), cmp.Compare(a.cost, b.cost))
	})
}

// plainRows returns the rows once their examples are shrunk, which can come upon further ways.
func (s *survey) plainRows() []way.Row {
	for left := maxShrunk; ; {
		rows, before := s.rows(), left
		for _, r := range rows {
			if found := s.plainest(r); !found.shrunk && left > 0 && s.ctx.Err() == nil {
				found.shrunk, left = true, left-1
				found.args = input.Canonical(s.Signature.Params, s.target(found).Shrink(fuzz.ShrinkRequest{Args: found.args}))
				s.seeBeside(found.args)
			}
		}
		if left == before {
			return rows
		}
	}
}

// seeBeside negates each number of a plain input, and moves it by one. A rare way often has a twin
// there, which a search by trial misses where large numbers make its runs dear.
func (s *survey) seeBeside(args []value.Value) {
	point := s.Point(args)
	for _, v := range s.space.Terms.Vars() {
		if v.Sort == term.Bool || input.IsLength(v) || s.printer.IsElement(v) || s.Partial == reason.None {
			continue
		}
		x := v.Sort.Number(s.valueAt(v, point))
		for _, to := range []float64{-x, x - 1, x + 1} {
			if moved := s.with(point, v, fromFloat(v.Sort, to)); s.satisfies(moved, s.space.Limits([]*term.Term{v})) {
				s.see(interp.Call{Args: s.Args(moved), Fuel: trialFuel})
			}
		}
	}
}

// confirm runs each row's example natively. It must end as it did in the interpreter.
func (s *survey) confirm(t *Table) {
	for i := range t.Rows {
		row := &t.Rows[i]
		trace, found := s.see(interp.Call{Args: row.Args, Fuel: surveyFuel})
		if found.rowOrNone() != i || trace.Unsteady || trace.Outcome.End == value.Hung {
			continue
		}
		if native := s.Native(row.Args); native.End != value.Stopped && s.bearsOut(&native, trace) {
			row.Outcome = literal.Outcome(s.Object, s.Signature, row.Args, &native)
		}
	}
}

// bearsOut passes over what the interpreter only guesses: formatted text, the runtime's own
// messages, and all that follows a call which it cannot make.
func (s *survey) bearsOut(native *value.Outcome, trace *interp.Trace) bool {
	return trace.Stop != reason.None || native.End == trace.Outcome.End &&
		(trace.Guessed || native.End > value.Panicked || s.Signature.Compare(native, &trace.Outcome) == value.Same)
}

// addBorders gives each row the function's own comparisons that one of its points lies on or
// nearest to. The points across a border may be in any row.
func (s *survey) addBorders(t *Table, points [][]value.Value) {
	rows, reached := make([]int, len(points)), make([][]border.Reach, len(points))
	for i, args := range points {
		trace, found := s.see(interp.Call{Args: args, Fuel: surveyFuel})
		rows[i], reached[i] = found.rowOrNone(), trace.Reached
	}
	name := load.NameOf(s.Body)
	for id := range s.Sites {
		site := &s.Sites[id]
		if site.Func != name || !site.IsBorder() || !site.HasTwoSides() {
			continue
		}
		on, off := nearestPoints(site, reached)
		b := Border{Site: site}
		for _, i := range on {
			b.On = append(b.On, s.Point(points[i]))
		}
		for _, i := range off {
			b.Off = append(b.Off, s.Point(points[i]))
		}
		for at, i := range slices.Concat(on, off) {
			b.Closed = at < len(on)
			b.Text = site.Holding(b.Closed == site.Op.Holds(0))
			if rows[i] >= 0 && !slices.ContainsFunc(t.Rows[rows[i]].Borders, func(known *Border) bool { return known.Site == site }) {
				t.Rows[rows[i]].Borders = append(t.Rows[rows[i]].Borders, new(b))
			}
		}
	}
}

// nearestPoints returns the runs that came nearest to a border from its closed side, and from the other.
func nearestPoints(site *border.Site, runs [][]border.Reach) (on, off []int) {
	var nearest [2][]int
	var least [2]float64
	offer := func(run int, sign, distance float64) {
		side := term.Truth(site.Op.Holds(sign) == site.Op.Holds(0))
		if len(nearest[side]) == 0 || distance < least[side] {
			nearest[side], least[side] = nil, distance
		}
		if distance == least[side] && !slices.Contains(nearest[side], run) {
			nearest[side] = append(nearest[side], run)
		}
	}
	for run, reached := range runs {
		at := slices.IndexFunc(reached, func(r border.Reach) bool { return r.Site == site.ID })
		if at < 0 {
			continue
		}
		if reached[at].On {
			offer(run, 0, 0)
			continue
		}
		if below := reached[at].Below; below > 0 {
			offer(run, -1, below)
		}
		if above := reached[at].Above; above > 0 {
			offer(run, 1, above)
		}
	}
	return nearest[1], slices.DeleteFunc(nearest[0], func(run int) bool { return slices.Contains(nearest[1], run) })
}
