package text

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

func (p *printer) check(c *report.Check) {
	statuses := map[report.Status]int{}
	for _, f := range c.Functions {
		statuses[f.Status]++
	}
	p.groups(c.Entries())
	// A fault in a helper is shown once, though each caller may reach it.
	shown := map[[2]string]bool{}
	for _, f := range c.Functions {
		p.findings(f.Name, slices.DeleteFunc(slices.Clone(f.Findings), func(finding report.Finding) bool {
			key := [2]string{finding.Position, finding.Kind}
			known := shown[key]
			shown[key] = true
			return known
		}))
	}
	p.paragraph()
	verdict := good.Render("No finding")
	if len(shown) > 0 {
		verdict = bad.Render(reason.Count(len(shown), "finding"))
	}
	p.line("%s in %s: %d explored in full, %d in part, %d not at all.", verdict, reason.Count(len(c.Functions), "function"),
		statuses[report.Complete], statuses[report.Partial], statuses[report.Skipped]+statuses[report.Error])
	if c.Accepted > 0 {
		p.line("Left out %s that the configuration accepts.", reason.Count(c.Accepted, "finding"))
	}
}
