package diff

import (
	"cmp"
	"context"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// group is subjects that are judged together: one function, or members of a story.
type group struct {
	versions *versions
	subjects []*subject
	// story is the one that they are members of, if any.
	story *load.Story
	// differing holds the results that show a difference.
	differing []*result
}

// hasState reports whether its functions, if called alone, are given a state that no calls have made.
func (g *group) hasState() bool { return g.story != nil && len(g.story.Operations.Holds()) > 0 }

// result is what a comparison found, in a form that outlasts its jobs.
type result struct {
	// entry has a status only if the comparison went wrong or could not start.
	entry report.Entry
	*compare.Result
	differences []report.Difference
	// suspect is the input of a mismatch or of a stall, and hidden the witness of that name.
	suspect, hidden *report.Contrast
	// plain says that the versions' structs match field for field.
	plain   bool
	test    *witnessTest
	picture *report.Picture
}

func (res *result) isSame() bool { return res.entry.Status == "" && res.Same }

// compare judges one unit of a group. Keys are the declarations that it runs.
func (r *session) compare(ctx context.Context, v *versions, u unitKey, keys []impact.Key, opts compare.Options) *result {
	res := &result{Result: &compare.Result{}}
	opts.Brief = opts.Brief || v.hunks != nil
	res.entry = v.use(ctx, u, func(ctx context.Context, run *comparison) (err error) {
		if run.Options = opts; r.change != nil {
			r.focus(v, run, keys)
		}
		res.Result, err = run.Compare(ctx)
		res.plain = run.mapping.IsPlain()
		for _, d := range res.Differences {
			res.differences = append(res.differences, r.describe(run, d))
		}
		if r.Pictures && !opts.Brief && err == nil && len(res.Differences) > 0 {
			res.picture, err = run.picture(ctx, res.Differences)
		}
		if res.hidden, res.test = run.contrast(res.Hidden), run.test(res.Differences); len(res.Differences) == 0 {
			res.suspect = cmp.Or(run.mismatch(res.Mismatch), run.contrast(res.Stalled))
		}
		return err
	})
	// A difference that was confirmed stands, whatever went wrong after it.
	if len(res.differences) > 0 {
		res.Partial, res.entry = cmp.Or(res.entry.Reason, res.Partial), report.Entry{}
	}
	return res
}

// focus tells a comparison what the change can reach in some declarations.
func (r *session) focus(v *versions, run *comparison, keys []impact.Key) {
	reach := r.change.Reach(keys...)
	run.Hunks = r.change.Hunks(keys...)
	if v.hunks != nil {
		run.Hunks, run.AllHunks = v.hunks, run.Hunks
	}
	for side, version := range []*compare.Version{run.Old, run.New} {
		for _, pkg := range v.scopes[side].Prog.Packages {
			for _, fn := range pkg.Funcs {
				if reach[impact.Key{Dir: pkg.Dir, Name: fn.Name}] && !pkg.Cgo {
					pkg.Build()
					version.Reached = append(version.Reached, pkg.SSA.Prog.FuncValue(fn.Origin))
				}
			}
		}
	}
	revalued := r.change.Revalued(v.dir)
	run.Rejects = func(w *compare.Witness) bool { return len(revalued) > 0 && run.restsOn(w, revalued) }
}

// judge gives a verdict on each subject of a group that has none.
func (r *session) judge(ctx context.Context, g *group) {
	// A state that is made up field by field can prove two versions the same, but not different.
	madeUp := g.hasState()
	var open []*subject
	mismatches := map[*subject]*result{}
	for _, sub := range g.subjects {
		if sub.Verdict != "" {
			continue
		}
		res := r.compare(ctx, g.versions, unitKey{name: sub.Name}, []impact.Key{sub.key}, compare.Options{Brief: madeUp})
		switch sub.adopt(res, res.differences); {
		case !madeUp && len(res.differences) > 0:
			g.differing = append(g.differing, res)
		case res.isSame() && (res.plain || !madeUp):
			r.judgeInstances(ctx, g, sub)
		case g.story == nil:
		default:
			if open = append(open, sub); len(res.differences) > 0 {
				sub.Suspect, sub.Differences = &res.differences[0].Contrast, []report.Difference{}
			} else if res.Mismatch != nil {
				mismatches[sub] = res
			}
		}
	}
	if len(open) > 0 {
		r.judgeStory(ctx, g, open, mismatches)
	}
}
