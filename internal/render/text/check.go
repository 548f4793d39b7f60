package text

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

type check struct{ *report.Check }

// A fault is a place and a kind of finding. One in a helper is shown once, though each caller may reach it.
type fault struct{ position, kind string }

func (c check) packages() []string { return packagesOf(c.Entries()) }

// news is never brief, since the findings are what check is run for.
func (c check) news(p *printer, pkg string) {
	shown, owners := map[fault]bool{}, p.stream.faults
	for _, f := range c.Functions {
		if f.Package != pkg {
			continue
		}
		p.findings(f.Name, slices.DeleteFunc(slices.Clone(f.Findings), func(finding report.Finding) bool {
			key := fault{finding.Position, finding.Kind}
			if owner, known := owners[key]; shown[key] || known && owner != pkg {
				return true
			}
			shown[key], owners[key] = true, pkg
			return false
		}), true)
	}
}

func (c check) details(p *printer) { p.groups(c.Entries()) }

func (c check) summary(p *printer) {
	if len(c.Functions) == 0 && !isWhole(c.Made()) {
		return
	}
	statuses := map[report.Status]int{}
	entries := finished(c.Entries())
	for _, e := range entries {
		statuses[e.Status]++
	}
	p.paragraph()
	verdict := good.Render("No finding")
	if found := len(p.stream.faults); found > 0 {
		verdict = bad.Render(reason.Count(found, "finding"))
	} else if !isWhole(c.Made()) {
		verdict = warning.Render("Nothing found so far")
	}
	p.line("%s in %s: %d explored in full, %d in part, %d not at all.", verdict, reason.Count(len(entries), "function"),
		statuses[report.Complete], statuses[report.Partial], statuses[report.Skipped]+statuses[report.Error])
	if c.Accepted > 0 {
		p.line("Left out %s that the configuration accepts.", reason.Count(c.Accepted, "finding"))
	}
	if p.brief {
		p.line("To see every reason, add -v.")
	}
}
