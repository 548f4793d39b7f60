package text

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// isWhole reports whether a run has looked at all that it was asked to. No other may sound an all-clear.
func isWhole(made *report.Origin) bool { return len(made.NotDone) == 0 && made.Unfinished == nil }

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

// omissions says what a result leaves out. The compiler's messages are on standard error.
func (p *printer) omissions(result report.Analysis) {
	made := result.Made()
	reasons, packages := notDoneGroups(made)
	if len(reasons) > 0 {
		p.paragraph()
		p.line("%s", bad.Render("Not done: "+reason.Count(len(made.NotDone), "package")))
	}
	for _, why := range reasons {
		p.line("  %s: %s", why, p.list(packages[why]))
	}
	if made.Unfinished != nil {
		p.paragraph()
		p.line("%s", warning.Render(p.unfinished(result)))
	}
}

// unfinished says what a run that was cut short did not get to.
func (p *printer) unfinished(result report.Analysis) string {
	cut, text := result.Made().Unfinished, "--budget ran out"
	if cut.Is(reason.Interrupted) {
		text = "The run was interrupted"
	}
	if len(cut.Packages) == 0 {
		return text + " before it was done."
	}
	text += " before it had finished "
	if n := len(result.Entries()) - len(finished(result.Entries())); n > 0 {
		text += reason.Count(n, "function") + " in "
	}
	return text + reason.Count(len(cut.Packages), "package") + ": " + p.list(cut.Packages) + "."
}

func finished(entries []report.Entry) []report.Entry {
	return slices.DeleteFunc(slices.Clone(entries), report.Entry.IsUnfinished)
}
