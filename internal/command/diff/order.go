package diff

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// judgeAll takes first the groups that have a change of their own, and then their callers.
func (r *session) judgeAll(ctx context.Context) error {
	var edited, callers []*group
	for _, g := range r.groups {
		defer g.versions.close()
		if r.change != nil && !slices.ContainsFunc(g.subjects, r.needsRun) {
			callers = append(callers, g)
		} else {
			edited = append(edited, g)
		}
	}
	for _, wave := range [][]*group{edited, callers} {
		r.inherit()
		var running sync.WaitGroup
		for _, g := range wave {
			r.Cores <- struct{}{}
			running.Go(func() {
				defer func() { <-r.Cores }()
				if ctx.Err() == nil {
					r.judge(ctx, g)
					for _, sub := range g.subjects {
						r.qualify(sub)
					}
				}
				r.Progress.Done()
			})
		}
		running.Wait()
	}
	r.inherit()
	return ctx.Err()
}

// needsRun reports whether a subject could differ even if every other function were the same.
func (r *session) needsRun(sub *subject) bool {
	_, only := r.change.RestsOn(sub.key, func(key impact.Key) bool {
		return r.change.Edits(key) && r.subjectOf(key) != nil
	})
	return !only
}

// inherit settles the subjects that the change reaches only through functions that are the same.
func (r *session) inherit() {
	unconditional := map[impact.Key]bool{}
	for _, sub := range r.subjects {
		unconditional[sub.key] = sub.unconditional
	}
	for _, sub := range r.subjects {
		if r.change == nil || !sub.mayInherit() {
			continue
		}
		on, only := r.change.RestsOn(sub.key, func(key impact.Key) bool { return unconditional[key] })
		if !only {
			continue
		}
		proof := "only local names have changed"
		if len(on) > 0 {
			var names []string
			for _, key := range on {
				names = append(names, key.Name)
			}
			proof = "the change reaches it only through " + strings.Join(names, ", ")
		}
		sub.same(proof, nil)
		sub.unconditional, sub.LeftOut = true, false
		r.qualify(sub)
	}
}

// mayInherit reports whether the verdicts of what a subject calls could settle it.
func (sub *subject) mayInherit() bool {
	isSettled := sub.unconditional || sub.unprovable || !slices.Contains([]report.DiffVerdict{"", report.Unproved, report.Same}, sub.Verdict)
	return !isSettled && sub.key != impact.Key{} && sub.Signature == nil && sub.Kind != report.ConstantEntry && sub.Kind != report.TypeEntry
}
