package pin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	endlessSequences = "has more sequences of calls than any search can try"
	staged           = "depends on more than its arguments, so nothing is proved"
	// fruitless is said where every story panics, or ends before the function's borders.
	fruitless = "has no sequence of calls that gets to a border and ends well"
)

// whyPartial says why stories prove nothing.
func (j *Job) whyPartial() string {
	switch {
	case j.IsType():
		return endlessSequences
	case j.Signature.World != 0:
		return cmp.Or(j.Operations.Obstacle(), staged)
	}
	return cmp.Or(j.Operations.Obstacle(), endlessSequences)
}

// WhyUntested says why a job that was explored found no row.
func (j *Job) WhyUntested() string {
	switch reason := j.Entry.Reason; {
	case j.refusals[anySite] != "":
		return j.refusals[anySite]
	case j.explored.Unset != "" && (reason == "" || reason == staged && len(j.Operations.Settings()) == 0):
		return interp.ReadsVariable + ", " + j.explored.Unset + ", that nothing has set"
	case (reason == staged || reason == endlessSequences) && strings.HasPrefix(j.explored.Stop, interp.ReadsVariable):
		return j.explored.Stop
	case reason == staged, reason == endlessSequences && (j.Signature.World != 0 || j.explored.Stop == ""):
		return cmp.Or(j.Operations.Obstacle(), fruitless)
	case reason == endlessSequences:
		return j.explored.Stop
	default:
		return cmp.Or(reason, "has no outcome that a row can assert")
	}
}

// noteRefusal gives a function that was explored in full a reason, if a border lacks only a row
// that no portable test could have.
func (j *Job) noteRefusal() {
	for _, site := range j.Sites {
		if refusal := j.refusals[site.ID]; refusal != "" && j.Entry.Status == report.Complete && j.describe(site, j.rows).Verdict == report.Unpinned {
			j.Entry.Stop(report.Partial, refusal)
		}
	}
}

// WhyUnpinned returns the reason and the hint for a member whose borders are not all pinned.
// One method of a type may be held back by something that the others never meet.
func (t *Target) WhyUnpinned(prog *load.Program, pkg *load.Package, member string) (reason, hint string) {
	for _, site := range t.Sites {
		if refusal := t.refusals[site.ID]; refusal != "" && t.MemberFor(site) == member && t.Entry.Status == report.Partial && t.Entry.Reason != report.CutOff {
			return refusal, ""
		}
	}
	at := slices.IndexFunc(t.Members, func(fn *load.Func) bool { return fn.Name == member })
	if t.Entry.Reason != endlessSequences || at < 0 {
		return t.Entry.Reason, t.Entry.Hint
	}
	reason = cmp.Or(t.Operations.ObstacleIn(t.Members[at].Is), endlessSequences)
	return reason, hintFor(reason, prog, pkg)
}
