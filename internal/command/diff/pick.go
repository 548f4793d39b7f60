package diff

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func (r *session) add(entry report.Entry, key impact.Key) *subject {
	sub := &subject{Compared: report.Compared{Entry: entry, Differences: []report.Difference{}}, key: key}
	r.subjects = append(r.subjects, sub)
	return sub
}

// pickByChange loads the old version, and lists the functions that the change can reach.
func (r *session) pickByChange(ctx context.Context) error {
	if err := r.loadOld(ctx); err != nil {
		return err
	}
	var before *load.Program
	if r.old != nil {
		before = r.old.Prog
	}
	if len(r.Plan.New) > 0 {
		r.change = r.Plan.Analyse(before, r.Prog)
		for _, pkg := range r.Prog.Packages {
			if r.Plan.Named[pkg.Dir] {
				r.pickIn(pkg, packageIn(r.old, pkg.Dir))
			}
		}
	}
	for _, pkg := range r.Plan.Restarted {
		entry := report.Entry{Package: pkg.PkgPath, Name: "init", Position: r.Short(pkg.GoFiles[0]) + ":1:1"}
		if !r.Names(entry.Name) {
			r.passOver(entry.Package)
		} else if !slices.ContainsFunc(r.subjects, func(sub *subject) bool { return sub.Package == entry.Package && sub.Name == entry.Name }) {
			r.add(entry, impact.Key{}).unknown(report.Skipped, reason.OtherStartup)
		}
	}
	for _, pkg := range r.Plan.Removed {
		for _, d := range r.Plan.DeclaredIn(pkg) {
			if d.Kind[impact.Old] == token.FUNC || ast.IsExported(d.Name) {
				r.admit(pkg.PkgPath, d, nil, nil)
			}
		}
	}
	r.pickBuild()
	return nil
}

func (r *session) passOver(pkgPath string) {
	if r.InShard(pkgPath) {
		r.unasked++
	}
}

// admit adds the entry of a declaration, and returns it if it is still to be judged. Fn is its
// latest version, where that can be called, and story the story that it is a member of.
func (r *session) admit(pkgPath string, d impact.Declared, fn *load.Func, story *load.Story) *subject {
	side := d.Latest()
	file := d.File[side]
	chosen, named := r.choice(d.Dir, file.Path)
	if !chosen || !r.Names(d.Name) && (story == nil || !r.Names(story.Name)) {
		r.passOver(pkgPath)
		return nil
	}
	sub := r.add(report.Entry{Package: pkgPath, Name: d.Name, Position: r.Short(d.Position[side].String())}, d.Key)
	sub.Kind, sub.Verdict = kinds[d.Kind[side]], report.Unproved
	switch {
	case side == impact.Old:
		sub.key, sub.Verdict = impact.Key{}, report.OnlyOld
		sub.Stop(report.Skipped, reason.Removed)
	case d.Kind[impact.Old] == token.ILLEGAL:
		sub.Verdict = report.OnlyNew
		sub.Stop(report.Skipped, reason.Added)
	}
	var left reason.Reason
	switch {
	case fn != nil && fn.Ignored:
		left = reason.Ignored
	case r.Func != nil:
	case ast.IsGenerated(file.Syntax):
		left = reason.Generated
	case !named && !r.Config.Includes(file.Path):
		left = reason.Excluded
	}
	if sub.LeftOut = left != reason.None; sub.LeftOut {
		sub.Stop(report.Skipped, left)
	}
	if sub.Status != "" {
		return nil
	}
	sub.Verdict = ""
	return sub
}

// choice reports whether the user's patterns take in a file, and whether they name it.
func (r *session) choice(dir, path string) (chosen, named bool) {
	pkg := packageIn(r.Scope, dir)
	named = slices.ContainsFunc(pkg.Files, func(file *load.File) bool { return file.Named && file.Path == path })
	return named || !slices.ContainsFunc(pkg.Files, func(file *load.File) bool { return file.Named }), named
}

func (r *session) pickIn(pkg, old *load.Package) {
	a, groups := newVersions(pkg.Dir, r.old, r.Scope), map[*load.Func]*group{}
	for _, d := range r.change.Declared(pkg.Dir) {
		if !r.isReported(d) {
			continue
		}
		funcs := [2]*load.Func{named(old.Funcs, d.Name), named(pkg.Funcs, d.Name)}
		story := storyOf(pkg, funcs[impact.New])
		sub := r.admit(pkg.Path, d, funcs[d.Latest()], story)
		if sub == nil {
			continue
		}
		switch sub.funcs = funcs; {
		case pkg.Cgo || old.Cgo:
			sub.unknown(report.Skipped, reason.Cgo)
		case d.Kind[impact.Old] != d.Kind[impact.New], sub.Kind == report.VariableEntry && !impact.Identical(d.Object[impact.Old].Type(), d.Object[impact.New].Type()):
			sub.otherSignature(d.Object)
		case sub.Kind == report.ConstantEntry:
			r.judgeConstant(sub, d)
		case sub.Kind == report.TypeEntry:
			r.judgeType(sub, d)
		case slices.Contains(funcs[:], nil):
			sub.unknown(report.Skipped, uncallable(d))
		case !compare.SameSignature(funcs[impact.Old].Origin, funcs[impact.New].Origin):
			sub.otherSignature(d.Object)
		default:
			key := funcs[impact.New]
			if story != nil {
				key = story.Func
			}
			if groups[key] == nil {
				groups[key] = &group{versions: a, story: story}
				r.groups = append(r.groups, groups[key])
			}
			groups[key].subjects = append(groups[key].subjects, sub)
			a.add(d.Name, story)
		}
	}
}

// uncallable says why a declaration has no function to compare: it is main, start-up code or
// assembly, or a variable without a reader.
func uncallable(d impact.Declared) reason.Reason {
	switch {
	case d.Kind[impact.New] == token.FUNC:
		return reason.Uncallable
	case ast.IsExported(d.Name):
		return reason.UnnameableType
	}
	return reason.CallsAtStart
}

func (sub *subject) otherSignature(objects [2]types.Object) {
	spell := func(obj types.Object) string {
		if c, ok := obj.(*types.Const); ok {
			return types.ObjectString(c, impact.Qualifier(c.Pkg())) + " = " + c.Val().String()
		}
		return types.ObjectString(obj, impact.Qualifier(obj.Pkg()))
	}
	if sub.unknown(report.Skipped, reason.OtherSignature); sub.Kind != "" {
		sub.Reason = reason.OtherType
	}
	sub.Signature = &report.Edit{Old: spell(objects[impact.Old]), New: spell(objects[impact.New])}
}
