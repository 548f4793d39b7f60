package diff

import (
	"context"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// judgeStory settles the members of a story that were left open, through sequences of calls.
// Mismatches has those that were left open by one.
func (r *session) judgeStory(ctx context.Context, g *group, open []*subject, mismatches map[*subject]*result) {
	var keys []impact.Key
	for _, sub := range open {
		keys = append(keys, sub.key)
	}
	for _, fn := range packageIn(r.Scope, g.versions.dir).Funcs {
		if slices.ContainsFunc(g.story.Operations.Calls(), func(called *types.Func) bool { return called == fn.Object || called.Origin() == fn.Origin }) {
			keys = append(keys, impact.Key{Dir: g.versions.dir, Name: fn.Name})
		}
	}
	opts := compare.Options{KnownMismatch: len(mismatches) > 0}
	res := r.compare(ctx, g.versions, storyKey(g.story), keys, opts)
	if res.isSame() {
		res = r.judgeFieldUsers(ctx, g, res, keys, opts)
	}
	if len(res.differences) > 0 {
		g.differing = append(g.differing, res)
	}
	own := map[*subject][]report.Difference{}
	for i, d := range res.differences {
		for _, sub := range r.blame(open, res.Differences[i].Hunks, d.Witness) {
			own[sub] = append(own[sub], d)
		}
	}
	for _, sub := range open {
		if !g.hasState() && len(res.differences) == 0 && res.entry.Status == report.Skipped {
			continue
		}
		suspect, isElsewhere := sub.Suspect, res.Mismatch != nil && res.Mismatch.In != "" && res.Mismatch.In != sub.Name
		switch sub.adopt(res, own[sub]); {
		case sub.Verdict == report.Same:
			sub.Proof, sub.unconditional = "no sequence of calls has outcomes that differ", false
		case sub.Verdict == report.Unproved && len(res.differences) > 0:
			sub.Reason, sub.Tried, sub.Suspect = reason.SharesWithDifferent, nil, nil
		case sub.Verdict == report.Unproved && mismatches[sub] != nil && (res.Mismatch == nil || isElsewhere):
			if sub.Reason, sub.Suspect = mismatches[sub].Reason, suspect; res.Mismatch == nil && g.hasState() {
				r.judgeWithoutNil(ctx, g, sub)
			}
		case sub.Verdict == report.Unproved && isElsewhere:
			sub.Reason = reason.SharesWithUnknown.Of(res.Mismatch.In).Because(sub.Reason)
		case sub.Verdict == report.Unproved && suspect != nil && res.suspect == nil:
			sub.Reason = reason.DiffersUnreached.Because(sub.Reason)
		}
	}
}

// judgeWithoutNil serves where no sequence of calls shows a subject's mismatch, and none proves it
// wrong. A deferred Unlock differs from a plain one on a state with a nil field, which no
// constructor may make.
func (r *session) judgeWithoutNil(ctx context.Context, g *group, sub *subject) {
	if res := r.compare(ctx, g.versions, unitKey{name: sub.Name}, []impact.Key{sub.key}, compare.Options{Brief: true, IgnoresNilPanics: true}); res.isSame() && res.plain {
		sub.adopt(res, nil)
	}
}

// blame returns the members that a difference is reported under: those that reach its cause
// and that its witness calls, or that hold the cause.
func (r *session) blame(open []*subject, hunks []*impact.Hunk, w literal.Witness) []*subject {
	reaches := func(sub *subject) bool {
		return len(hunks) > 0 && slices.Contains(r.change.Hunks(sub.key), hunks[0])
	}
	isCalled := func(sub *subject) bool {
		return slices.Contains(words(w), sub.funcs[impact.New].Origin.Name())
	}
	for _, fits := range []func(*subject) bool{
		func(sub *subject) bool { return reaches(sub) && (isCalled(sub) || hunks[0].Key == sub.key) }, reaches, isCalled,
	} {
		if blamed := slices.DeleteFunc(slices.Clone(open), func(sub *subject) bool { return !fits(sub) }); len(blamed) > 0 {
			return blamed
		}
	}
	return open[:1]
}
