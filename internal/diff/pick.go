package diff

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/change"
	"github.com/fencepost-go/fencepost/internal/compare"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/scope"
)

func (r *session) add(entry report.Entry, key change.Key) *subject {
	sub := &subject{Compared: report.Compared{Entry: entry, Differences: []report.Difference{}}, key: key}
	r.subjects = append(r.subjects, sub)
	return sub
}

func packageIn(s *scope.Scope, dir string) *program.Package {
	for i := 0; s != nil && i < len(s.Prog.Packages); i++ {
		if s.Prog.Packages[i].Dir == dir {
			return s.Prog.Packages[i]
		}
	}
	return nil
}

func named(funcs []*program.Func, name string) *program.Func {
	if at := slices.IndexFunc(funcs, func(fn *program.Func) bool { return fn.Name == name }); at >= 0 {
		return funcs[at]
	}
	return nil
}

// pickByChange loads the old version, and lists the functions that the change can reach.
func (r *session) pickByChange(ctx context.Context) (err error) {
	var before *program.Program
	if len(r.Plan.Old) > 0 {
		if r.old, err = r.load(ctx, r.Plan.Overlay); err != nil {
			return fmt.Errorf("%s: the base does not compile:\n%w", r.Base, err)
		}
		before = r.old.Prog
	}
	if len(r.Plan.New) > 0 {
		r.change = r.Plan.Analyse(before, r.Prog)
		for _, pkg := range r.Prog.Packages {
			if r.Plan.Named[pkg.Dir] {
				r.pickIn(pkg, cmp.Or(packageIn(r.old, pkg.Dir), &program.Package{}))
			}
		}
	}
	for _, pkg := range r.Plan.Restarted {
		entry := report.Entry{Package: pkg.PkgPath, Name: "init", Position: r.Short(pkg.GoFiles[0]) + ":1:1"}
		if r.Names(entry.Name) && !slices.ContainsFunc(r.subjects, func(sub *subject) bool { return sub.Package == entry.Package && sub.Name == entry.Name }) {
			r.add(entry, change.Key{}).unknown(report.Skipped, "follows other start-up code than before, in a package that is imported")
		}
	}
	for _, pkg := range r.Plan.Removed {
		for _, fn := range r.Plan.FunctionsOf(pkg) {
			r.addRemoved(report.Entry{Package: pkg.PkgPath, Name: fn.Name, Position: r.Short(fn.Position.String())}, fn.Position.Filename)
		}
	}
	return nil
}

func (r *session) addRemoved(entry report.Entry, path string) {
	if r.Names(entry.Name) && (r.Func != nil || r.Config.Includes(path)) {
		entry.Stop(report.Skipped, "is only in the old version")
		r.add(entry, change.Key{}).Verdict = report.Gone
	}
}

func (r *session) pickIn(pkg, old *program.Package) {
	a, groups := newArena(pkg.Dir, r.old, r.Scope), map[*program.Func]*group{}
	for _, fn := range pkg.Funcs {
		key, told := change.Key{Dir: pkg.Dir, Name: fn.Name}, storyOf(pkg, fn)
		if !r.change.Affects(key) || !r.Covers(fn.Name, fn.File) && (told == nil || r.Func == nil || !r.Covers(told.Name, fn.File)) {
			continue
		}
		sub := r.add(r.Entry(pkg, fn), key)
		switch sub.funcs = [2]*program.Func{named(old.Funcs, fn.Name), fn}; {
		case sub.funcs[change.Old] == nil:
			sub.Verdict = report.Arrived
			sub.Stop(report.Skipped, "is only in the new version")
		case pkg.Cgo || old.Cgo:
			sub.unknown(report.Skipped, "is in a package that uses cgo")
		case !compare.SameSignature(sub.funcs[change.Old].Origin, fn.Origin):
			sub.otherSignature()
		default:
			unit := cmp.Or(told, fn)
			if groups[unit] == nil {
				groups[unit] = &group{arena: a, told: told}
				r.groups = append(r.groups, groups[unit])
			}
			groups[unit].subjects = append(groups[unit].subjects, sub)
			a.enter(fn.Name, told)
		}
	}
	r.pickUncallable(pkg, old)
	for _, fn := range old.Funcs {
		chosen := slices.ContainsFunc(pkg.Files, func(file *program.File) bool { return file.Named && file.Path == fn.File.Path }) ||
			!slices.ContainsFunc(pkg.Files, func(file *program.File) bool { return file.Named })
		if named(pkg.Funcs, fn.Name) == nil && chosen && !fn.Ignored && (r.Func != nil || !ast.IsGenerated(fn.File.Syntax)) {
			r.addRemoved(r.old.Entry(old, fn), fn.File.Path)
		}
	}
}

// pickUncallable reports on main and the init functions, so that a change there does not pass in silence.
func (r *session) pickUncallable(pkg, old *program.Package) {
	seen := map[string]bool{}
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || old.Dir == "" || fn.Name.Name == "_" {
				continue
			}
			key := change.Key{Dir: pkg.Dir, Name: program.DeclaredName(fn)}
			if !seen[key.Name] && r.change.Affects(key) && named(pkg.Funcs, key.Name) == nil && r.Covers(key.Name, file) {
				seen[key.Name] = true
				r.add(report.Entry{Package: pkg.Path, Name: key.Name, Position: r.Position(fn.Name.Pos())}, key).unknown(report.Skipped, "cannot be run by a test")
			}
		}
	}
}

func storyOf(pkg *program.Package, fn *program.Func) *program.Func {
	if at := slices.IndexFunc(pkg.Stories, func(told *program.Func) bool { return slices.Contains(told.Members, fn) }); at >= 0 {
		return pkg.Stories[at]
	}
	return nil
}

func (sub *subject) otherSignature() {
	spell := func(fn *program.Func) string {
		return types.ObjectString(fn.Origin, func(pkg *types.Package) string {
			if pkg == fn.Origin.Pkg() {
				return ""
			}
			return pkg.Name()
		})
	}
	sub.unknown(report.Skipped, compare.ErrSignature.Error())
	sub.Signature = &report.Edit{Old: spell(sub.funcs[change.Old]), New: spell(sub.funcs[change.New])}
}

// pickByReference lists the functions that a reference could stand for.
func (r *session) pickByReference() error {
	found, fits := false, false
	for _, pkg := range r.Prog.Packages {
		if pkg.Reference == nil || pkg.Cgo {
			continue
		}
		a := newArena(pkg.Dir, r.Scope, r.Scope)
		a.reference, found = pkg.Reference, true
		for _, fn := range pkg.Funcs {
			alike := compare.SameSignature(cmp.Or(pkg.Reference.Object, pkg.Reference.Origin), cmp.Or(fn.Object, fn.Origin))
			if fn == pkg.Reference || !r.Names(fn.Name) || !alike && r.Func == nil {
				continue
			}
			if fits = true; !r.Covers(fn.Name, fn.File) {
				continue
			}
			sub := r.add(r.Entry(pkg, fn), change.Key{Dir: pkg.Dir, Name: fn.Name})
			if sub.funcs = [2]*program.Func{pkg.Reference, fn}; !alike {
				sub.otherSignature()
				continue
			}
			r.groups = append(r.groups, &group{arena: a, subjects: []*subject{sub}})
			a.enter(fn.Name, nil)
		}
	}
	switch {
	case !found:
		return fmt.Errorf("--reference %s: no such function in the package, or in its tests; one in a package that ends in _test cannot be used", r.Reference)
	case !fits && r.Func == nil:
		return fmt.Errorf("--reference %s: no other function has its signature", r.Reference)
	}
	return nil
}
