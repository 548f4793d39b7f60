package pin

import (
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// Border says how some rows hold a site, and whether it counts. A border that the
// function adopted does not if it never gets there.
func (c *Chooser) Border(site *border.Site, rows []*Row) (report.Border, bool) {
	return c.describe(site, rows), site.IsBorder() && (c.Owns(site) || c.explorer.reaches(site, rows))
}

func (c *Chooser) describe(site *border.Site, rows []*Row) report.Border {
	b := report.Border{Position: c.scope.SitePosition(site), Text: site.Text, Verdict: report.Pinned, UnreachedState: c.isOnlyBlind(site, rows)}
	for _, shift := range site.Shifts() {
		result := report.Unknown
		switch {
		case Catcher(rows, shift) != nil:
			result = report.Caught
		case c.explorer.equivalent[shift]:
			result = report.Equivalent
		default:
			b.Verdict = report.Unpinned
		}
		b.Shifts = append(b.Shifts, report.Shift{To: instrument.Describe(site, shift), Result: result})
		if result == report.Caught && c.scope.Pictures {
			b.Shifts[len(b.Shifts)-1].Call = c.executor.Call(Catcher(rows, shift).Case)
		}
	}
	if c.explorer.unreachable(site, c.rows) {
		b.Verdict = report.Unreachable
	} else if !c.explorer.reaches(site, rows) {
		b.Verdict = report.Unpinned
	}
	return b
}

// Unexamined describes the borders among the sites of a function that was not run.
func Unexamined(s *scope.Scope, sites []*border.Site) []report.Border {
	borders := []report.Border{}
	for _, site := range sites {
		b := report.Border{Position: s.SitePosition(site), Text: site.Text, Verdict: report.Unpinned}
		for _, shift := range site.Shifts() {
			b.Shifts = append(b.Shifts, report.Shift{To: instrument.Describe(site, shift), Result: report.Unknown})
		}
		if site.IsBorder() {
			borders = append(borders, b)
		}
	}
	return borders
}

// Catcher returns the first of the rows that catch a shift most plainly, or nil.
func Catcher(rows []*Row, shift border.Mutant) (best *Row) {
	for _, r := range rows {
		if caught := r.Catch(shift); caught != nil && (best == nil || caught.How > best.Catch(shift).How) {
			best = r
		}
	}
	return best
}
