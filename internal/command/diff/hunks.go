package diff

import (
	"context"
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// maxHunks bounds the hunks that are judged alone, for each unit of effort. Each costs a build.
const maxHunks = 40

// judgeHunks compares the old version with each that has one hunk of the change (Howden's
// theorems 13 and 14).
func (r *session) judgeHunks(ctx context.Context) ([]report.HunkVerdict, error) {
	if r.change == nil {
		return nil, nil
	}
	var keys []impact.Key
	for _, g := range r.groups {
		for _, sub := range g.subjects {
			keys = append(keys, sub.key)
		}
	}
	hunks := slices.DeleteFunc(r.change.Hunks(keys...), func(h *impact.Hunk) bool { return h.Whole })
	verdicts := make([]report.HunkVerdict, len(hunks))
	search, stop := scope.UntilCutoff(ctx)
	defer stop()
	var running errgroup.Group
	running.SetLimit(r.Jobs)
	for i, h := range hunks {
		verdicts[i] = report.HunkVerdict{Package: packageIn(r.Scope, h.Key.Dir).Path, Hunk: r.hunk(h), Verdict: report.Unproved}
		if i >= maxHunks*r.Solver.Effort {
			verdicts[i].Reason = reason.TooManyHunks.Of(strconv.Itoa(maxHunks * r.Solver.Effort))
			continue
		}
		running.Go(func() error {
			v := &verdicts[i]
			if search.Err() == nil {
				r.judgeHunk(search, h, v)
			}
			if why, yes := scope.GivesUp(ctx, v.Package); yes {
				*v = report.HunkVerdict{Package: v.Package, Hunk: v.Hunk, Verdict: report.Unproved, Reason: why}
				return nil
			}
			return ctx.Err()
		})
	}
	return verdicts, running.Wait()
}

func (r *session) judgeHunk(ctx context.Context, h *impact.Hunk, verdict *report.HunkVerdict) {
	overlay, err := r.change.Isolate(h)
	var alone *scope.Scope
	if err == nil {
		alone, err = r.load(ctx, overlay)
	}
	if err != nil {
		verdict.Reason = reason.HunkBroken
		return
	}
	verdict.Verdict = report.Same
	for _, g := range r.groupsFor(h, alone) {
		r.judge(ctx, g)
		g.versions.close()
		for _, sub := range g.subjects {
			// What the whole change does to a type can be laid at a hunk only if that is in one.
			if sub.showVariable(); sub.Verdict == report.Same && r.change.Lookup(h.Key).Kind[impact.New] == token.TYPE {
				r.qualify(sub)
			} else if sub.Verdict == report.Same {
				sub.bound(r.change.Bounds(sub.key))
			}
			switch {
			case sub.Verdict == report.Different:
				r.recordAlteration(h, sub, g.differing[0], verdict)
				return
			case sub.Verdict == report.Same:
				verdict.Bounds = union(verdict.Bounds, sub.Bounds...)
			case verdict.Reason == reason.None:
				verdict.Verdict, verdict.Reason = report.Unproved, reason.HunkReaches.Of(sub.Name).Because(sub.Reason)
			}
		}
	}
	if why := r.change.UnseenUsers(h.Key); verdict.Verdict == report.Same && why != reason.None {
		verdict.Verdict, verdict.Reason = report.Unproved, why
	}
	if verdict.Verdict != report.Same {
		verdict.Bounds = nil
	}
}

// groupsFor returns new groups in which to judge a hunk: that of the function it is in, or
// else all those that reach it.
func (r *session) groupsFor(h *impact.Hunk, alone *scope.Scope) (groups []*group) {
	inSubject := slices.ContainsFunc(r.groups, func(g *group) bool {
		return slices.ContainsFunc(g.subjects, func(sub *subject) bool { return sub.key == h.Key })
	})
	for _, original := range r.groups {
		g := &group{versions: newVersions(original.versions.dir, r.old, alone, r.Scope), story: original.story}
		g.versions.hunks = []*impact.Hunk{h.Applied()}
		for _, sub := range original.subjects {
			if inSubject && sub.key == h.Key || !inSubject && slices.Contains(r.change.Hunks(sub.key), h) {
				g.subjects = append(g.subjects, &subject{Compared: report.Compared{Entry: report.Entry{Name: sub.Name}, Kind: sub.Kind}, key: sub.key, funcs: sub.funcs})
				g.versions.add(sub.Name, g.story)
			}
		}
		if len(g.subjects) > 0 {
			groups = append(groups, g)
		}
	}
	return groups
}

func (r *session) recordAlteration(h *impact.Hunk, sub *subject, res *result, verdict *report.HunkVerdict) {
	verdict.Verdict, verdict.Reason, verdict.Bounds = report.Different, reason.None, nil
	verdict.Function, verdict.Alone, verdict.Hidden = sub.Name, &res.differences[0].Contrast, res.hidden
	if res.hidden != nil || res.Independent {
		verdict.Independent = &res.Independent
	}
	for _, other := range res.HiddenBy {
		if other != h && !other.Whole {
			verdict.HiddenBy = append(verdict.HiddenBy, r.hunk(other).Position)
		}
	}
}
