package gen

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/report"
)

// reportUntested lists the borders of the functions that got no test as unpinned,
// but for those that a caller reports.
func (p *plan) reportUntested() {
	p.reportRemainders()
	reported := map[[2]string]bool{}
	var all []*report.Generated
	for _, t := range p.targets {
		for i := range t.reports {
			all = append(all, &t.reports[i])
			for _, b := range t.reports[i].Comparisons {
				reported[[2]string{b.Position, b.Text}] = true
			}
		}
	}
	own := pin.SitesByFunc(p.pkg)
	for _, r := range all {
		if len(r.Comparisons) == 0 {
			r.SetBorders(slices.DeleteFunc(pin.Unexamined(p.Scope, own[r.Name]), func(b report.Border) bool {
				return reported[[2]string{b.Position, b.Text}]
			}))
		}
	}
}
