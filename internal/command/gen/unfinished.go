package gen

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
)

// abandon drops all that was found for a target whose search was cut off, so that its old test stays.
func (p *plan) abandon(t *target) {
	t.withdraw(t.Entry.Status, t.Entry.Reason)
	t.reports, t.replayed, t.stale = p.blankReports(t.Unit), nil, nil
}

// unverified is what is known of some plans after an error, if that came of the run being cut
// short. It changes no file.
func unverified(ctx context.Context, plans []*plan, err error) (*Proposal, error) {
	result := report.NewGen()
	for _, p := range plans {
		if ctx.Err() == nil {
			return nil, err
		}
		why, isCut := scope.GivesUp(ctx, p.pkg.Path)
		if !isCut {
			return nil, err
		}
		for _, t := range p.targets {
			if t.Entry.Status != report.Skipped {
				t.withdraw(report.Partial, why)
			}
			// The findings and the rows that fail stand, but none of those has been accepted.
			for i := range t.reports {
				if t.reports[i].Fuzzed = false; p.Accept {
					t.reports[i].Changes = []report.Change{}
				}
			}
		}
		p.reportUntested()
		for _, t := range p.targets {
			result.Functions = append(result.Functions, p.shown(t)...)
		}
		result.Files, result.Passed = append(result.Files, p.files...), result.Passed+p.passed
	}
	return &Proposal{Report: result}, nil
}
