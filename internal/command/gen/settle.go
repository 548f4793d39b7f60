package gen

import (
	"go/parser"
	"go/token"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// settle decides a target's test.
func (p *plan) settle(t *target, j *pin.Job) {
	var findings []pin.Finding
	searches := !t.isLeftOut || p.Accept
	if searches {
		j.Explore(pin.ShiftsOf(t.Sites))
		if !p.callsDirectly(t.Unit) {
			j.Chooser.SeekBorders()
		}
		j.Chooser.Gather()
		findings = j.Faults.Unaccepted(j.Faults.Findings())
	} else {
		j.Explore(nil)
	}
	old := p.replay(t, j)
	rows, settled := old.rows, searches && (len(old.changes)+len(old.lost) == 0 || p.Accept)
	hasCalls := j.Chooser.HasCalls()
	if settled {
		rows = p.choose(t, j, old)
	}
	if len(t.helpers) > 0 {
		t.seen = j.Observe(rows, pin.Targets(t.helpers))
	}
	if j.Err() != nil {
		return
	}
	if t.replayed = old; settled && len(rows)+len(findings) == 0 && (!hasCalls || p.mustTest(t)) {
		t.Entry.Stop(report.Skipped, j.WhyUntested())
	} else if !settled && len(old.lost) > 0 {
		t.Entry.Stop(report.Partial, reason.WouldLoseRows.Because(old.lost[0].why))
	}
	if t.old != nil {
		if t.oldReports = t.filled(j, old.asWritten(j), findings); old.checksRead {
			t.oldReports[0].Rows = len(old.labels)
		}
	}
	if t.settled = settled; settled {
		t.reports = t.filled(j, rows, findings)
	} else {
		t.reports = t.oldReports
	}
	t.addChanges(old.changes)
	if rows = slices.DeleteFunc(slices.Clone(rows), func(r *pin.Row) bool { return r.Ejected }); settled && len(rows) > 0 {
		t.test = t.Test(rows)
		t.test.Remainder = t.remainder != nil
		t.trace(rows, p.Points.Strategy)
		p.addFuzz(t)
	}
}

// mustTest reports whether a target is to have a test even if that holds no border.
func (p *plan) mustTest(t *target) bool { return t.old != nil || p.callsDirectly(t.Unit) }

// choose adds to the old rows what they lack. It drops none that the user has had a hand in.
func (p *plan) choose(t *target, j *pin.Job, old *replayed) []*pin.Row {
	ejected := p.ejectedRows(t, j)
	old.catches.add(ejected...)
	for _, r := range old.rows {
		r.Ejected = old.labels[old.places[value.Key(r.Args...)]].Author != testfile.Fencepost
	}
	var rows []*pin.Row
	start, mustTest := slices.Concat(ejected, old.rows), p.mustTest(t) || len(ejected) > 0
	if t.remainder != nil {
		j.Chooser.Complete(t.remainder.closed)
		rows = j.Chooser.Choose(start)
	} else if mustTest || j.Chooser.CanHold() {
		if !p.callsDirectly(t.Unit) {
			j.Chooser.Trim()
		}
		if rows = j.Chooser.ChooseBy(p.Points, start); !mustTest && !j.Chooser.Holds(slices.Concat(rows, j.Chooser.Echoes())) {
			rows = nil
		}
	}
	if !mustTest && j.Chooser.IsVacuous(rows) {
		rows = nil
	}
	for _, r := range old.rows {
		r.Ejected = false
	}
	p.findGaps(t, old, rows)
	return rows
}

// trace finds each old row in the new test.
func (t *target) trace(rows []*pin.Row, by strategy.Name) {
	old := t.replayed
	t.lineage = testfile.Lineage{New: map[int]int{}, Verbatim: map[int]bool{}, Outdated: map[int]bool{}}
	for at, r := range rows {
		if place, isOld := old.places[value.Key(r.Args...)]; isOld {
			t.test.Rows[at].KeepsText = old.byText[place]
			if t.lineage.New[place] = at; old.labels[place].Author == testfile.User || t.test.Rows[at].Name == "" {
				t.test.Rows[at].Name = old.labels[place].Name
			}
		}
	}
	// A row that does nothing in code that has not changed is not one that fencepost chose,
	// whatever its name.
	isSame := len(old.changes)+len(old.lost) == 0 && (by == "" || by == strategy.Lean)
	for _, r := range old.rows {
		place := old.places[value.Key(r.Args...)]
		label := old.labels[place]
		t.lineage.Outdated[place] = old.isOutdated(place, r, rows)
		mayFailElsewhere := t.Unit.Geometric() && r.IsRestricted() || old.reviews[place].Oversteps
		// A story stays even where new ones do its work, since an older release chose by other rules.
		isIdle := !t.Unit.Geometric() || len(t.lineage.New) == len(rows) || len(r.Caught) == 0 && label.IsAtBorder()
		if _, isKept := t.lineage.New[place]; !isKept && label.Author == testfile.Fencepost && !mayFailElsewhere && (label.IsMisnamed || isSame && isIdle && !t.namesGoneCode(label)) {
			t.lineage.Verbatim[place] = true
		}
	}
}

// namesGoneCode reports whether a row is there for a condition that the function no longer has.
// Where there is geometry fencepost writes rows on both sides, so one that alone names a border was never its own.
func (t *target) namesGoneCode(label testfile.Label) bool {
	if label.IsAtBorder() && t.Unit.Geometric() && len(t.lineage.New) == len(t.test.Rows) && !slices.ContainsFunc(t.replayed.labels, func(other testfile.Label) bool {
		return other.Name != label.Name && slices.ContainsFunc(other.Texts(), func(text string) bool { return slices.Contains(label.Texts(), text) })
	}) {
		return false
	}
	return len(label.Texts()) == 0 || slices.ContainsFunc(label.Texts(), func(text string) bool {
		_, err := parser.ParseExpr(text)
		return err == nil && !token.IsIdentifier(text) && !slices.ContainsFunc(t.Sites, func(s *border.Site) bool { return s.Text == text })
	})
}

// reportOf returns the report of a function, or else the first.
func reportOf(reports []report.Generated, name string) *report.Generated {
	return &reports[max(slices.IndexFunc(reports, func(r report.Generated) bool { return r.Name == name }), 0)]
}

// filled returns the reports, each with the rows, borders and findings that are about it.
func (t *target) filled(j *pin.Job, rows []*pin.Row, findings []pin.Finding) []report.Generated {
	reports := slices.Clone(t.reports)
	of := func(name string) *report.Generated { return reportOf(reports, name) }
	reports[0].Dropped = j.Executor.Dropped()
	for _, r := range rows {
		if !r.Ejected {
			of(j.MemberOf(r)).Rows++
		}
	}
	for name, picture := range j.TestPicture(rows) {
		if r := of(name); r.Name == name {
			r.Picture = picture
		}
	}
	for _, finding := range findings {
		of(finding.Member).Findings = append(of(finding.Member).Findings, finding.Finding)
	}
	for _, site := range t.Sites {
		if b, counts := j.Chooser.Border(site, rows); counts {
			member := of(t.MemberFor(site))
			member.SetBorders(append(member.Comparisons, b))
		}
	}
	return reports
}
