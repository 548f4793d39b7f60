package diff

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
)

// The waves in which groups are judged: those with a change of their own, and then their callers.
const (
	edited = iota
	callers
	waves
)

// part is the subjects of one package. It waits only for the parts that its verdicts rest on, and
// sees each as it was after the same wave, so no verdict depends on timing.
type part struct {
	path     string
	subjects []*subject
	waves    [waves]wave
	// settled is done once no function of it can get another verdict.
	settled sync.WaitGroup
}

type wave struct {
	groups  []*group
	running sync.WaitGroup
	// unconditional waits for the groups, and returns the subjects that callers may then rely on.
	unconditional func() map[impact.Key]bool
}

// divide returns the parts by import path.
func (r *session) divide() map[string]*part {
	parts := map[string]*part{}
	for _, sub := range r.subjects {
		if parts[sub.Package] == nil {
			parts[sub.Package] = &part{path: sub.Package}
		}
		parts[sub.Package].subjects = append(parts[sub.Package].subjects, sub)
	}
	for _, g := range r.groups {
		w := &parts[g.subjects[0].Package].waves[edited]
		if r.change != nil && !slices.ContainsFunc(g.subjects, r.needsRun) {
			w = &parts[g.subjects[0].Package].waves[callers]
		}
		w.groups = append(w.groups, g)
	}
	for _, p := range parts {
		p.settled.Add(1)
		for i := range p.waves {
			w := &p.waves[i]
			// The one more is for the part to start the wave.
			w.running.Add(len(w.groups) + 1)
			w.unconditional = sync.OnceValue(func() map[impact.Key]bool {
				w.running.Wait()
				return unconditional(p.subjects)
			})
		}
	}
	return parts
}

func unconditional(subjects []*subject) map[impact.Key]bool {
	keys := map[impact.Key]bool{}
	for _, sub := range subjects {
		keys[sub.key] = sub.unconditional
	}
	return keys
}

// judgeAll gives every subject its verdict, and calls done with each part as it is finished.
func (r *session) judgeAll(ctx context.Context, parts map[string]*part, done func(*part) error) error {
	search, stop := scope.UntilCutoff(ctx)
	defer stop()
	start := func(w *wave) {
		for _, g := range w.groups {
			r.Cores <- struct{}{}
			go func() {
				defer w.running.Done()
				r.settle(search, g)
				<-r.Cores
			}()
		}
		w.running.Done()
	}
	owners, known := map[impact.Key]*part{}, unconditional(r.subjects)
	for _, sub := range r.subjects {
		owners[sub.key] = parts[sub.Package]
	}
	r.inherit(r.subjects, func(key impact.Key) bool { return known[key] })
	var running errgroup.Group
	for _, path := range slices.Sorted(maps.Keys(parts)) {
		p := parts[path]
		start(&p.waves[edited])
		running.Go(func() error {
			for i := range p.waves {
				if i != edited {
					start(&p.waves[i])
				}
				p.waves[i].unconditional()
				r.inherit(p.subjects, func(key impact.Key) bool { return owners[key] != nil && owners[key].waves[i].unconditional()[key] })
			}
			p.settled.Done()
			for _, sub := range p.subjects {
				sub.showVariable()
				r.followMethods(sub, func(method *subject) { parts[method.Package].settled.Wait() })
			}
			for _, g := range slices.Concat(p.waves[edited].groups, p.waves[callers].groups) {
				g.versions.close()
			}
			// Verdicts that the cutoff left open say so, but nothing marks those of a context that ended.
			if ctx.Err() != nil && scope.CutoffOf(ctx).Why() == reason.None {
				return ctx.Err()
			}
			return done(p)
		})
	}
	return running.Wait()
}

// settle judges a group. If the run is cut off meanwhile, only a difference stands.
func (r *session) settle(search context.Context, g *group) {
	open := slices.DeleteFunc(slices.Clone(g.subjects), func(sub *subject) bool { return sub.Verdict != "" })
	if search.Err() == nil {
		r.judge(search, g)
	}
	for _, sub := range g.subjects {
		r.qualify(sub)
	}
	for _, sub := range open {
		if why, yes := scope.GivesUp(search, sub.Package); yes {
			sub.giveUp(why)
		}
	}
	if search.Err() == nil {
		r.Progress.Done()
	}
}

// needsRun reports whether a subject could differ even if every other function were the same.
func (r *session) needsRun(sub *subject) bool {
	_, only := r.change.RestsOn(sub.key, func(key impact.Key) bool {
		return r.change.Edits(key) && r.subjectOf(key) != nil
	})
	return !only
}

// inherit settles the subjects that the change reaches only through functions that are the same.
func (r *session) inherit(subjects []*subject, isUnconditional func(impact.Key) bool) {
	for _, sub := range subjects {
		if r.change == nil || !sub.mayInherit() {
			continue
		}
		on, only := r.change.RestsOn(sub.key, isUnconditional)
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
