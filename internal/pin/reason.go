package pin

import (
	"cmp"
	"strings"

	"github.com/fencepost-go/fencepost/internal/interp"
)

const (
	endlessSequences = "has more sequences of calls than any search can try"
	staged           = "depends on more than its arguments, so nothing is proved"
	// fruitless is said where every story panics, or ends before the function's borders.
	fruitless = "has no sequence of calls that gets to a border and ends well"
)

// whyPartial says why the stories of a cast prove nothing.
func (j *Job) whyPartial() string {
	switch {
	case j.IsType():
		return endlessSequences
	case j.Signature.World != 0:
		return cmp.Or(j.Cast.Obstacle(), staged)
	}
	return cmp.Or(j.Cast.Obstacle(), endlessSequences)
}

// WhyUntested says why a job that was explored found no row.
func (j *Job) WhyUntested() string {
	switch reason := j.Entry.Reason; {
	case j.explored.Unset != "" && (reason == "" || reason == staged && len(j.Cast.Settings()) == 0):
		return interp.ReadsVariable + ", " + j.explored.Unset + ", that nothing has set"
	case (reason == staged || reason == endlessSequences) && strings.HasPrefix(j.explored.Stop, interp.ReadsVariable):
		return j.explored.Stop
	case reason == staged, reason == endlessSequences && (j.Signature.World != 0 || j.explored.Stop == ""):
		return cmp.Or(j.Cast.Obstacle(), fruitless)
	case reason == endlessSequences:
		return j.explored.Stop
	default:
		return cmp.Or(reason, "has no outcome that a row can assert")
	}
}
