package gen

import (
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/report"
)

// reportUntested lists the borders of the functions that got no test as unpinned,
// but for those that a caller reports.
func (p *plan) reportUntested() {
	reported := map[[2]string]bool{}
	for _, t := range p.targets {
		for _, b := range t.report.Comparisons {
			reported[[2]string{b.Position, b.Text}] = true
		}
	}
	own := pin.SitesByFunc(p.pkg)
	for _, t := range p.targets {
		if len(t.report.Comparisons) > 0 {
			continue
		}
		borders := []report.Border{}
		for _, site := range own[t.Name] {
			b := report.Border{Position: p.SitePosition(site), Text: site.Text, Verdict: report.Unpinned}
			for _, shift := range site.Shifts {
				b.Shifts = append(b.Shifts, report.Shift{To: site.Moved(shift.By), Result: report.Unknown})
			}
			if site.IsBorder() && !reported[[2]string{b.Position, b.Text}] {
				borders = append(borders, b)
			}
		}
		t.report.SetBorders(borders)
	}
}
