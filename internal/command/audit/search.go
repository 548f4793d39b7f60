package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/story"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// search is the engine's work on one unit.
type search struct {
	*pin.Target
	// subjects are those among its members.
	subjects []*subject
	// offers is false for a table that only proves, since it would set the fields of a type with state.
	offers bool
	// isHelper says that it keeps to what its callers pass, and hasCaller that an exported unit gets to it.
	isHelper, hasCaller bool
	// after are the searches that get its gaps first, and helpers those whose calls it is to observe.
	after   []*search
	helpers []*pin.Target

	// wanted are the gaps that were left to it, and calls the arguments that the tests give it.
	wanted []border.Mutant
	calls  [][]value.Value
	// premises are set if the cache may keep what is found, and isRecalled if that is where it came from.
	premises   string
	isRecalled bool
	// found is nil if it had no job, or that did not end well.
	found *findings
	test  *testfile.Test
}

// findings are what one search shows. They go by names that outlast an edit to another function.
type findings struct {
	Entry report.Entry
	// Unpinned has the reason for each member whose gaps stay open.
	Unpinned map[string]report.Entry
	// Equivalent and Missing go by shift, and Errors by site.
	Equivalent map[string]bool
	Missing    map[string]*report.Call
	Errors     map[string]*report.ShiftError
	Routes     []route
	Seen       pin.Seen
}

// route is a way through a function, with a call if no test enters it.
type route struct {
	// Sites and Holds are its decisions.
	Sites     []string
	Holds     []bool
	Unentered *report.Path
}

func (a *packageAudit) nameOf(shift border.Mutant) string {
	return fmt.Sprint(a.siteNames[shift.Site], " ", shift.By)
}

// search asks the engine about the gaps, and returns the tests that close them.
func (a *packageAudit) search(ctx context.Context) (tests []*testfile.Test, err error) {
	searches := a.plan()
	open := pin.Schedule(searches, func(t *search) []*search { return t.after }, func(t *search) bool { return a.prepare(ctx, t) })
	counted, progress := *a.Scope, &countdown{Progress: a.Progress}
	counted.Progress = progress
	progress.left.Store(int64(len(a.subjects)))
	if err := pin.Each(ctx, &counted, a.pkg, pin.Targets(open), func(i int, j *pin.Job) {
		if found := a.examine(open[i], j); j.Err() == nil {
			open[i].found = found
		}
	}); err != nil {
		return nil, err
	}
	for progress.left.Load() > 0 && scope.CutoffOf(ctx).Why() == reason.None {
		progress.Done()
	}
	for _, t := range open {
		if t.Entry.IsUnfinished() || t.Entry.Status == report.Error {
			t.found = nil
		}
		if err := a.conclude(ctx, t); err != nil {
			return nil, err
		}
		if t.found != nil && t.test != nil {
			tests = append(tests, t.test)
		}
	}
	for _, t := range searches {
		a.learn(t)
	}
	return tests, nil
}

// countdown counts no more jobs than there are subjects, which is what was announced.
type countdown struct {
	scope.Progress
	left atomic.Int64
}

func (c *countdown) Done() {
	if c.left.Add(-1) >= 0 {
		c.Progress.Done()
	}
}

// prepare gives a search the gaps that the earlier ones have left, and reports whether it needs a job.
func (a *packageAudit) prepare(ctx context.Context, t *search) bool {
	t.wanted = slices.DeleteFunc(pin.ShiftsOf(t.Sites), func(shift border.Mutant) bool {
		return !a.isGap(shift) || slices.ContainsFunc(t.after, func(first *search) bool { return first.closes(a.nameOf(shift)) })
	})
	if t.isHelper {
		var seen [][]value.Value
		for _, first := range t.after {
			if first.found != nil {
				seen = append(seen, first.found.Seen[t.Name]...)
			}
		}
		t.CallAsCallersDo(seen)
	}
	if t.Unit.Geometric() {
		t.calls = a.calls(t.Target)
		t.StartFromTests(t.calls)
	}
	isNeeded := len(t.wanted) > 0 || t.listsPaths() || t.isDrawn() && (a.Pictures || len(t.calls) > 0)
	return isNeeded && !a.recall(ctx, t)
}

func (t *search) closes(shift string) bool {
	return t.found != nil && (t.found.Missing[shift] != nil || t.found.Equivalent[shift])
}

// isDrawn reports whether the search is the table of a subject, whose paths the tests' calls can be laid on.
func (t *search) isDrawn() bool { return t.Unit.Geometric() && len(t.subjects) > 0 }

// listsPaths is false where a path may be one that no caller can take.
func (t *search) listsPaths() bool { return t.isDrawn() && t.offers && !t.hasCaller && t.HasRoutes() }

func (a *packageAudit) examine(t *search, j *pin.Job) *findings {
	f := &findings{Equivalent: map[string]bool{}, Missing: map[string]*report.Call{}}
	j.Explore(t.wanted)
	var rows []*pin.Row
	if t.offers && len(t.wanted) > 0 {
		rows = j.Chooser.Catchers()
	}
	// A row is written only if it is offered.
	var offered []*pin.Row
	for _, r := range rows {
		closed := slices.DeleteFunc(slices.Clone(t.wanted), func(shift border.Mutant) bool { return pin.Catcher(rows, shift) != r })
		if len(closed) == 0 {
			continue
		}
		if call := a.offer(j, r); call != nil {
			offered = append(offered, r)
			for _, shift := range closed {
				f.Missing[a.nameOf(shift)] = call
			}
		}
	}
	for _, shift := range t.wanted {
		if pin.Catcher(rows, shift) == nil && j.Explorer.Equivalent(shift) {
			f.Equivalent[a.nameOf(shift)] = true
		}
	}
	if len(offered) > 0 {
		t.test = j.Test(offered)
		t.test.Remainder = t.hasCaller
	}
	if f.Seen = j.Observe(rows, t.helpers); t.isDrawn() {
		f.Errors = a.shiftErrors(j, t.calls)
	}
	if t.listsPaths() {
		f.Routes = a.routes(j)
	}
	return f
}

// offer returns a row as a call, or as a story with its checks. It is nil if no test could have that.
func (a *packageAudit) offer(j *pin.Job, r *pin.Row) *report.Call {
	excerpt, checked, err := testfile.ExcerptOf(pin.Spec(a.pkg, j.File, []*testfile.Test{j.Test([]*pin.Row{r})}))
	if err != nil {
		return nil
	}
	call := j.Executor.Call(r.Case)
	// The bare calls may name the type of a stub that the story does without.
	calls := strings.Join(call.Witness.Setup, "\n") + call.Witness.Call
	if call.Story = excerpt; excerpt.Body != "" && slices.ContainsFunc(a.pkg.Stubs, func(stub *story.Stub) bool {
		return strings.Contains(calls, stub.Name) || stub.IsShared() && strings.Contains(calls, stub.Constructor())
	}) {
		call.Witness = checked
	}
	return call
}

func (a *packageAudit) routes(j *pin.Job) (routes []route) {
	for _, found := range j.Explorer.Routes() {
		var r route
		var conditions []string
		for _, side := range found.Sides {
			r.Sites, r.Holds = append(r.Sites, a.siteNames[side.Site]), append(r.Holds, side.Holds)
			conditions = append(conditions, a.pkg.Sites.Sites[side.Site].Holding(side.Holds))
		}
		if a.isUnentered(j.Name, r) {
			r.Unentered = &report.Path{Domain: strings.Join(conditions, " && "), Call: *j.Executor.Call(j.Explorer.Example(found))}
		}
		routes = append(routes, r)
	}
	return routes
}

func (a *packageAudit) isUnentered(fn string, r route) bool {
	var sides []border.Side
	for i, name := range r.Sites {
		sides = append(sides, border.Side{Site: border.ID(slices.Index(a.siteNames, name)), Holds: r.Holds[i]})
	}
	entered, known := a.measured.Entered(fn, sides)
	return known && !entered
}

// conclude adds what is known only once a job is over, and lets the cache keep the findings.
func (a *packageAudit) conclude(ctx context.Context, t *search) error {
	if t.found == nil || t.isRecalled {
		return nil
	}
	t.found.Entry, t.found.Unpinned = t.Entry, map[string]report.Entry{}
	for _, s := range t.subjects {
		why, hint := t.WhyUnpinned(s.entry.Name)
		t.found.Unpinned[s.entry.Name] = report.Entry{Reason: why, Hint: hint}
	}
	return a.remember(ctx, t)
}

// learn takes in what a search has shown. Those that only prove come last.
func (a *packageAudit) learn(t *search) {
	for _, s := range t.subjects {
		t.explain(s)
	}
	if t.found == nil {
		return
	}
	for _, shift := range t.wanted {
		if call := t.found.Missing[a.nameOf(shift)]; call != nil {
			a.missing[shift] = call
		}
		a.proved[shift] = a.proved[shift] || t.found.Equivalent[a.nameOf(shift)]
	}
	for _, r := range t.found.Routes {
		if r.Unentered != nil {
			t.subjects[0].unentered = append(t.subjects[0].unentered, *r.Unentered)
		}
	}
	if t.isDrawn() {
		t.subjects[0].errors, t.subjects[0].entry.Picture = t.found.Errors, t.found.Entry.Picture
	}
}

// explain gives a subject the status of the search for its calls.
func (t *search) explain(s *subject) {
	switch {
	// A job that was cut short has a status, and one that was never needed has none.
	case t.found == nil && t.Entry.Status != "":
		s.entry.Stop(t.Entry.Status, t.Entry.Reason)
	case !t.offers:
	case t.found != nil && t.Unit.Geometric():
		s.entry.Status, s.entry.Reason, s.entry.Hint = t.found.Entry.Status, t.found.Entry.Reason, t.found.Entry.Hint
	case t.found != nil:
		why := t.found.Unpinned[s.entry.Name]
		s.entry.Status, s.entry.Reason, s.entry.Hint = t.found.Entry.Status, why.Reason, why.Hint
	case len(t.after) > 0:
		s.entry.Stop(report.Partial, reason.ThroughCaller.Of(t.after[0].Name))
	}
}
