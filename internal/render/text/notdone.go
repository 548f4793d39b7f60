package text

import (
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// isWhole reports whether a run has looked at all that it was asked to. No other may sound an all-clear.
func isWhole(made *report.Origin) bool { return len(made.NotDone) == 0 }

// notDoneGroups returns the packages that were not done, under their reasons.
func notDoneGroups(made *report.Origin) (reasons []string, packages map[string][]string) {
	packages = map[string][]string{}
	// Those at fault come first.
	for _, isAtFault := range []bool{true, false} {
		for _, pkg := range made.NotDone {
			if why := pkg.Reason.Text(); isAtFault == (pkg.Cause == "") {
				if packages[why] == nil {
					reasons = append(reasons, why)
				}
				packages[why] = append(packages[why], pkg.Package)
			}
		}
	}
	return reasons, packages
}

// notDone leaves the compiler's messages to standard error.
func (p *printer) notDone(made *report.Origin) {
	reasons, packages := notDoneGroups(made)
	if len(reasons) > 0 {
		p.paragraph()
		p.line("%s", bad.Render("Not done: "+reason.Count(len(made.NotDone), "package")))
	}
	for _, why := range reasons {
		p.line("  %s: %s", why, p.list(packages[why]))
	}
}
