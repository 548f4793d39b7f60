package gen

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/value"
)

// settle decides a target's test.
func (p *plan) settle(t *target, j *pin.Job) {
	j.Explore(pin.ShiftsOf(t.Sites))
	j.Gather()
	findings := j.Unaccepted(j.Findings())
	old := replayed{catches: catches{}}
	switch {
	case p.stored[t.Name] == nil:
	case t.Cast != nil:
		old.rows, old.obstacle = p.replayStories(t, j)
		old.catches.add(old.rows...)
	default:
		old = p.replayRows(t, j)
	}
	rows, settled := old.rows, len(old.changes) == 0 && old.obstacle == "" || p.Accept
	if settled {
		ejected := p.ejectedRows(t, j)
		old.catches.add(ejected...)
		rows = j.ChooseBy(p.Points, slices.Concat(ejected, rows))
		t.stale = append(t.stale, p.gaps(t, old.catches, catches{}.add(rows...))...)
	}
	if j.Err() != nil {
		return
	}
	if !settled && old.obstacle != "" {
		t.Entry.Stop(report.Partial, "keeps its old test, since a row now "+old.obstacle+" (--accept replaces it)")
		t.oldStories = nil
	}
	if settled && len(rows)+len(findings) == 0 {
		t.Entry.Stop(report.Skipped, j.WhyUntested())
	}
	if t.oldStories != nil {
		t.oldReports = t.filled(j, old.rows, findings)
	}
	t.reports = t.filled(j, rows, findings)
	if first := &t.reports[0]; t.Cast == nil {
		first.Changes = append(first.Changes, old.changes...)
		if !settled {
			first.Rows = old.count
		}
	}
	if t.settled, rows = settled, slices.DeleteFunc(rows, func(r *pin.Row) bool { return r.Ejected }); settled && len(rows) > 0 {
		t.test = t.Test(rows)
		p.addFuzz(t)
	}
}

// reportOf returns the report of a function, or else the first.
func reportOf(reports []report.Generated, name string) *report.Generated {
	return &reports[max(slices.IndexFunc(reports, func(r report.Generated) bool { return r.Name == name }), 0)]
}

// filled returns the reports, each with the rows, borders and findings that are about it.
func (t *target) filled(j *pin.Job, rows []*pin.Row, findings []pin.Finding) []report.Generated {
	reports := slices.Clone(t.reports)
	of := func(name string) *report.Generated { return reportOf(reports, name) }
	reports[0].Dropped = j.Dropped()
	for _, r := range rows {
		if !r.Ejected {
			of(j.Member(r)).Rows++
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
		if b, counts := j.Border(site, rows); counts {
			member := of(t.MemberFor(site))
			member.SetBorders(append(member.Comparisons, b))
		}
	}
	return reports
}

// replayed is what became of the rows of a stored test.
type replayed struct {
	count int
	// rows are those that can stay.
	rows    []*pin.Row
	changes []report.Change
	// catches holds the shifts under which a row would fail.
	catches catches
	// obstacle is what keeps some row from being run, if anything does.
	obstacle string
}

func (p *plan) replayRows(t *target, j *pin.Job) (old replayed) {
	old.catches = catches{}
	stored, err := p.stored[t.Name].Rows(j.Object, &j.Signature)
	if err != nil {
		p.warnAfresh(t, err)
		return old
	}
	old.count = len(stored)
	seen := map[string]bool{}
	for _, row := range stored {
		r := j.Judge(row.Args)
		if r.Outcome.Message == program.Excluded {
			continue
		}
		if r.Outcome.End == value.Stopped {
			old.obstacle = j.Outcome(r)
			continue
		}
		holds := row.Holds(&r.Outcome)
		if !holds {
			old.changes = append(old.changes, report.Change{Row: row.Name, Witness: j.Witness(row.Args), Old: row.Expected(), New: j.Outcome(r)})
		}
		for _, caught := range r.Caught {
			old.catches[caught.Shift] = old.catches[caught.Shift] || !row.Holds(&caught.Outcome)
		}
		if key := value.Key(row.Args...); (holds || p.Accept) && !seen[key] && j.Trusts(r) {
			old.rows, seen[key] = append(old.rows, r), true
		}
	}
	return old
}
