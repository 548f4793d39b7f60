package diff

import (
	"cmp"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// subject is a function, or another thing that has changed, to report on.
type subject struct {
	report.Compared
	key impact.Key
	// funcs are by impact.Side.
	funcs [2]*load.Func
	// unconditional says that it is the same for every input and state, so that callers may rely on that.
	unconditional bool
	// unprovable says that no proof is enough for it.
	unprovable bool
}

func (sub *subject) same(proof string, bounds []string) {
	sub.Verdict, sub.Proof, sub.Bounds, sub.Tried, sub.Suspect = report.Same, proof, bounds, nil, nil
	sub.Status, sub.Reason, sub.Hint = report.Complete, reason.None, ""
}

func (sub *subject) unknown(status report.Status, why reason.Reason) {
	sub.Verdict = report.Unproved
	sub.Stop(status, why)
}

// giveUp marks a subject whose comparison was cut off. A difference that was confirmed stands.
func (sub *subject) giveUp(why reason.Reason) {
	if sub.Verdict != report.Different {
		sub.Verdict, sub.Proof, sub.Bounds, sub.Tried, sub.Suspect = report.Unproved, "", nil, nil, nil
	}
	sub.Status, sub.Reason, sub.Hint, sub.unconditional = report.Partial, why, "", false
}

// withdraw takes back a verdict of same for good.
func (sub *subject) withdraw(why reason.Reason) {
	sub.unknown(report.Partial, why)
	sub.Proof, sub.Bounds, sub.unconditional, sub.unprovable = "", nil, false, true
}

// adopt gives a subject the verdict of a result, with those of its differences that are its own.
func (sub *subject) adopt(res *result, differences []report.Difference) {
	sub.unconditional, sub.Proof, sub.Bounds = false, "", nil
	switch {
	case len(differences) > 0:
		sub.Verdict, sub.Differences, sub.Tried, sub.Suspect, sub.Hint = report.Different, differences, nil, nil, ""
		sub.Picture = res.picture
		if sub.Stop(report.Complete, reason.None); res.Partial != reason.None {
			sub.Stop(report.Partial, res.Partial)
		}
	case res.entry.Status != "":
		sub.unknown(res.entry.Status, res.entry.Reason)
		sub.Hint = res.entry.Hint
	case res.Same:
		sub.same("no path has an input on which the outcomes differ", slices.Concat(sub.assumptions(), res.Bounds))
		sub.unconditional = len(sub.Bounds) == 0 && res.plain && !res.Overlooks
	default:
		sub.unknown(report.Partial, res.Reason)
		sub.Tried, sub.Suspect = res.Tried, cmp.Or(res.suspect, sub.Suspect)
	}
}
