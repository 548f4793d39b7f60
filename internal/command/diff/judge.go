package diff

import (
	"cmp"
	"context"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// finding is a comparison's result, as plain data.
type finding struct {
	// entry has a status only if the comparison went wrong or could not start.
	entry report.Entry
	*compare.Result
	differences []report.Difference
	// suspect is the input of a remark or of a stall, and hidden the witness of that name.
	suspect, hidden *report.Contrast
	// plain says that the versions' structs match field for field.
	plain   bool
	test    *witnessTest
	picture *report.Picture
}

func (f *finding) isSame() bool { return f.entry.Status == "" && f.Same }

// compare judges one unit of a group. Keys are the declarations that it runs.
func (r *session) compare(ctx context.Context, a *arena, u unitKey, keys []impact.Key, opts compare.Options) *finding {
	f := &finding{Result: &compare.Result{}}
	opts.Brief = opts.Brief || a.hunks != nil
	f.entry = a.fight(ctx, u, func(ctx context.Context, b *bout) (err error) {
		if b.Options = opts; r.change != nil {
			r.aim(a, b, r.change.Reach(keys...))
		}
		f.Result, err = b.Compare(ctx)
		f.plain = b.fit.IsPlain()
		for _, d := range f.Differences {
			f.differences = append(f.differences, r.describe(b, d))
		}
		if r.Pictures && !opts.Brief && err == nil && len(f.Differences) > 0 {
			f.picture, err = b.picture(ctx, f.Differences)
		}
		if f.hidden, f.test = b.contrast(f.Hidden), b.test(f.Differences); len(f.Differences) == 0 {
			f.suspect = cmp.Or(b.remark(f.Remark), b.contrast(f.Stalled))
		}
		return err
	})
	// A difference that was confirmed stands, whatever went wrong after it.
	if len(f.differences) > 0 {
		f.Partial, f.entry = cmp.Or(f.entry.Reason, f.Partial), report.Entry{}
	}
	return f
}

// aim tells a bout what the change can reach in it.
func (r *session) aim(a *arena, b *bout, reach map[impact.Key]bool) {
	b.Hunks = r.change.Hunks(reach)
	if a.hunks != nil {
		b.Hunks, b.AllHunks = a.hunks, b.Hunks
	}
	for side, v := range []*compare.Version{b.Old, b.New} {
		for _, pkg := range a.scopes[side].Prog.Packages {
			for _, fn := range pkg.Funcs {
				if reach[impact.Key{Dir: pkg.Dir, Name: fn.Name}] && !pkg.Cgo {
					pkg.SSA.Build()
					v.Reached = append(v.Reached, pkg.SSA.Prog.FuncValue(fn.Origin))
				}
			}
		}
	}
	revalued := r.change.Revalued(a.dir)
	b.Rejects = func(w *compare.Witness) bool { return len(revalued) > 0 && b.restsOn(w, revalued) }
}

// judge gives a verdict on each subject of a group that has none.
func (r *session) judge(ctx context.Context, g *group) {
	// A state that is made up field by field can prove two versions the same, but not different.
	madeUp := g.told != nil && len(g.told.Operations.Holds()) > 0
	var open []*subject
	remarks := map[*subject]*finding{}
	for _, sub := range g.subjects {
		if sub.Verdict != "" {
			continue
		}
		f := r.compare(ctx, g.arena, unitKey{name: sub.Name}, []impact.Key{sub.key}, compare.Options{Brief: madeUp})
		switch sub.adopt(f, f.differences); {
		case !madeUp && len(f.differences) > 0:
			g.findings = append(g.findings, f)
		case f.isSame() && (f.plain || !madeUp):
			r.judgeInstances(ctx, g, sub, madeUp)
		case g.told == nil:
		default:
			if open = append(open, sub); len(f.differences) > 0 {
				sub.Suspect, sub.Differences = &f.differences[0].Contrast, []report.Difference{}
			} else if f.Remark != nil {
				remarks[sub] = f
			}
		}
	}
	if len(open) > 0 {
		r.judgeStory(ctx, g, open, remarks, madeUp)
	}
}

// adopt gives a subject the verdict of a finding, with those of its differences that are its own.
func (sub *subject) adopt(f *finding, differences []report.Difference) {
	sub.absolute, sub.Proof, sub.Bounds = false, "", nil
	switch {
	case len(differences) > 0:
		sub.Verdict, sub.Differences, sub.Tried, sub.Suspect, sub.Hint = report.Different, differences, nil, nil, ""
		sub.Picture = f.picture
		if sub.Stop(report.Complete, reason.None); f.Partial != reason.None {
			sub.Stop(report.Partial, f.Partial)
		}
	case f.entry.Status != "":
		sub.unknown(f.entry.Status, f.entry.Reason)
		sub.Hint = f.entry.Hint
	case f.Same:
		sub.same("no path has an input on which the outcomes differ", slices.Concat(sub.assumptions(), f.Bounds))
		sub.absolute = len(sub.Bounds) == 0 && f.plain && !f.Overlooks
	default:
		sub.unknown(report.Partial, f.Reason)
		sub.Tried, sub.Suspect = f.Tried, cmp.Or(f.suspect, sub.Suspect)
	}
}

// assumptions returns what limits a proof for the subject, besides lengths.
func (sub *subject) assumptions() (bounds []string) {
	for _, fn := range sub.funcs {
		for _, cond := range fn.Assumes {
			if !slices.Contains(bounds, cond.Text) {
				bounds = append(bounds, cond.Text)
			}
		}
	}
	if fn := sub.funcs[impact.New]; fn.Object != fn.Origin {
		bounds = append(bounds, instanceBound([]string{fn.Instance()}))
	}
	return bounds
}

// judgeStory settles the members of a story that were left open, through sequences of calls.
// Remarks has those that were left open by one.
func (r *session) judgeStory(ctx context.Context, g *group, open []*subject, remarks map[*subject]*finding, madeUp bool) {
	var keys []impact.Key
	for _, sub := range open {
		keys = append(keys, sub.key)
	}
	for _, fn := range packageIn(r.Scope, g.arena.dir).Funcs {
		if slices.ContainsFunc(g.told.Operations.Calls(), func(called *types.Func) bool { return called == fn.Object || called.Origin() == fn.Origin }) {
			keys = append(keys, impact.Key{Dir: g.arena.dir, Name: fn.Name})
		}
	}
	opts := compare.Options{Wary: len(remarks) > 0}
	f := r.compare(ctx, g.arena, storyKey(g.told), keys, opts)
	if f.isSame() {
		f = r.judgeOutsiders(ctx, g, f, keys, opts)
	}
	if len(f.differences) > 0 {
		g.findings = append(g.findings, f)
	}
	own := map[*subject][]report.Difference{}
	for i, d := range f.differences {
		for _, sub := range r.blame(open, f.Differences[i].Hunks, d.Witness) {
			own[sub] = append(own[sub], d)
		}
	}
	for _, sub := range open {
		if !madeUp && len(f.differences) == 0 && f.entry.Status == report.Skipped {
			continue
		}
		suspect, isElsewhere := sub.Suspect, f.Remark != nil && f.Remark.In != "" && f.Remark.In != sub.Name
		switch sub.adopt(f, own[sub]); {
		case sub.Verdict == report.Same:
			sub.Proof, sub.absolute = "no sequence of calls has outcomes that differ", false
		case sub.Verdict == report.Unproved && len(f.differences) > 0:
			sub.Reason, sub.Tried, sub.Suspect = reason.SharesWithDifferent, nil, nil
		case sub.Verdict == report.Unproved && remarks[sub] != nil && (f.Remark == nil || isElsewhere):
			if sub.Reason, sub.Suspect = remarks[sub].Reason, suspect; f.Remark == nil && madeUp {
				r.judgeWithoutNil(ctx, g, sub)
			}
		case sub.Verdict == report.Unproved && isElsewhere:
			sub.Reason = reason.SharesWithUnknown.Of(f.Remark.In).Because(sub.Reason)
		case sub.Verdict == report.Unproved && suspect != nil && f.suspect == nil:
			sub.Reason = reason.DiffersUnreached.Because(sub.Reason)
		}
	}
}

// judgeWithoutNil serves where no sequence of calls shows a subject's remark, and none proves it
// wrong. A deferred Unlock differs from a plain one on a state with a nil field, which no
// constructor may make.
func (r *session) judgeWithoutNil(ctx context.Context, g *group, sub *subject) {
	if f := r.compare(ctx, g.arena, unitKey{name: sub.Name}, []impact.Key{sub.key}, compare.Options{Brief: true, SparesNil: true}); f.isSame() && f.plain {
		sub.adopt(f, nil)
	}
}

// blame returns the members that a difference is reported under: those that reach its cause
// and that its witness calls, or that hold the cause.
func (r *session) blame(open []*subject, hunks []*impact.Hunk, w literal.Witness) []*subject {
	reaches := func(sub *subject) bool {
		return len(hunks) > 0 && slices.Contains(r.change.Hunks(r.change.Reach(sub.key)), hunks[0])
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
