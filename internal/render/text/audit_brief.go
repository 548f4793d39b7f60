package text

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// maxGaps is how many gaps a brief audit gives in full.
const maxGaps = 4

// tally counts the borders of some functions by verdict.
type tally struct {
	verdicts map[report.Verdict]int
	total    int
}

func tallyOf(functions []report.Audited) tally {
	t := tally{verdicts: map[report.Verdict]int{}}
	for _, f := range functions {
		for _, b := range f.Comparisons {
			t.verdicts[b.Verdict]++
			t.total++
		}
	}
	return t
}

func (t tally) isUnreached() bool { return t.verdicts[report.Unreached] == t.total }

func (t tally) String() string {
	var parts []string
	for _, v := range []report.Verdict{report.Pinned, report.Loose, report.Unasserted, report.OneSided, report.Unreached, report.Undecided} {
		if t.verdicts[v] > 0 {
			parts = append(parts, fmt.Sprint(t.verdicts[v], " ", v))
		}
	}
	return reason.Count(t.total, "border") + ": " + strings.Join(parts, ", ")
}

// briefNews gives a package a line, unless all is well or no test reaches a border of it.
func (a audit) briefNews(p *printer, pkg string) {
	if t := tallyOf(a.in(pkg)); !t.isUnreached() && t.verdicts[report.Pinned] < t.total {
		p.briefParagraph()
		p.line("%s has %v", bold.Render(pkg), t)
	}
}

// briefDetails makes up for the news that was brief. It names the packages that no test reaches,
// and gives the gaps that are the least work to close, one to a function.
func (a audit) briefDetails(p *printer) {
	type gap struct {
		report.Audited
		border report.Border
	}
	var gaps []gap
	var untested []string
	totals := map[string]int{}
	for _, pkg := range slices.Sorted(maps.Keys(p.stream.briefly)) {
		if t := tallyOf(a.in(pkg)); t.isUnreached() && t.total > 0 {
			untested, totals[pkg] = append(untested, pkg), t.total
		}
		for _, f := range a.in(pkg) {
			for _, b := range f.Comparisons {
				if b.Verdict != report.Pinned && b.Verdict != report.Undecided {
					gaps = append(gaps, gap{f, b})
				}
			}
		}
	}
	// A gap with a call comes first, and then one that a test already comes near.
	work := func(g gap) int {
		distance := slices.Index([]report.Verdict{report.Unasserted, report.Loose, report.OneSided, report.Unreached}, g.border.Verdict)
		if !hasCall(g.border) {
			distance += 4
		}
		return distance
	}
	slices.SortStableFunc(gaps, func(x, y gap) int { return work(x) - work(y) })
	isTaken := map[string]bool{}
	gaps = slices.DeleteFunc(gaps, func(g gap) bool {
		isRepeat := isTaken[g.Position]
		isTaken[g.Position] = true
		return isRepeat
	})
	if len(untested) > 0 {
		slices.SortStableFunc(untested, func(x, y string) int { return totals[y] - totals[x] })
		for i, pkg := range untested {
			untested[i] = fmt.Sprintf("%s (%d)", shortPackage(pkg), totals[pkg])
		}
		p.paragraph()
		p.line("%s %s", warning.Render("No test reaches any border of "+reason.Count(len(untested), "package")+":"), p.list(untested))
	}
	for i, g := range gaps[:min(len(gaps), maxGaps)] {
		if p.paragraph(); i == 0 {
			p.line("%s", bold.Render("Gaps to start with"))
		}
		p.gap(g.Audited, g.border, a.Quick)
	}
}

func hasCall(b report.Border) bool {
	return slices.ContainsFunc(b.Shifts, func(s report.Shift) bool { return s.Call != nil })
}
