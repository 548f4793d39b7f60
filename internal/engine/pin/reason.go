package pin

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/report"
)

// WhyUntested says why a job that was explored found no row.
func (j *Job) WhyUntested() string {
	return cmp.Or(j.portability.Latest, j.Unit.WhyUntested(&j.Signature, j.Entry.Reason, j.Explorer.result))
}

// noteRefusal gives a function that was explored in full a reason, if a border lacks only a row
// that no portable test could have.
func (c *Chooser) noteRefusal() {
	for _, site := range c.Sites {
		if refusal := c.portability.Refusals[site.ID]; refusal != "" && c.Entry.Status == report.Complete && c.describe(site, c.rows).Verdict == report.Unpinned {
			c.Entry.Stop(report.Partial, refusal)
		}
	}
}

// WhyUnpinned returns the reason and the hint for a member whose borders are not all pinned.
func (t *Target) WhyUnpinned(member string) (reason, hint string) {
	for _, site := range t.Sites {
		if refusal := t.portability.Refusals[site.ID]; refusal != "" && t.MemberFor(site) == member && t.Entry.Status == report.Partial && t.Entry.Reason != report.CutOff {
			return refusal, ""
		}
	}
	if reason = t.Unit.WhyUnpinned(t.Entry.Reason, t.member(member)); reason == t.Entry.Reason {
		return reason, t.Entry.Hint
	}
	return reason, t.hintFor(reason)
}
