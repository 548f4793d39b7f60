package pin

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// WhyUntested says why a job that was explored found no row.
func (j *Job) WhyUntested() reason.Reason {
	return cmp.Or(j.portability.Latest, j.Unit.WhyUntested(&j.Signature, j.Entry.Reason, j.Explorer.result))
}

// noteRefusal gives a function that was explored in full a reason, if a border lacks only a row
// that no portable test could have, or that is past the limits on size.
func (c *Chooser) noteRefusal() {
	if c.isCut {
		c.Entry.Status, c.Entry.Reason = report.Partial, reason.TestTooLarge
	}
	for _, site := range c.Sites {
		if refusal := c.portability.Refusals[site.ID]; refusal != reason.None && c.Entry.Status == report.Complete && c.describe(site, c.rows).Verdict == report.Unpinned {
			c.Entry.Stop(report.Partial, refusal)
		}
	}
}

// WhyUnpinned returns the reason and the hint for a member whose borders are not all pinned.
func (t *Target) WhyUnpinned(member string) (why reason.Reason, hint string) {
	if t.Entry.IsUnfinished() {
		return t.Entry.Reason, ""
	}
	for _, site := range t.Sites {
		if refusal := t.portability.Refusals[site.ID]; refusal != reason.None && t.MemberFor(site) == member && t.Entry.Status == report.Partial && !t.Entry.Reason.Is(reason.Timeout) {
			return refusal, ""
		}
	}
	if why = t.Unit.WhyUnpinned(t.Entry.Reason, t.member(member)); why == t.Entry.Reason {
		return why, t.Entry.Hint
	}
	return why, t.hintFor(why)
}
