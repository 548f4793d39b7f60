// Package audit says how tightly a package's own tests pin each border.
//
// Package suite runs the tests under each shift, which needs no symbolic engine
// and so works on any code. Only what they miss goes to package pin, which either
// proves the shift equivalent or looks for the call that would catch it. The engine
// can therefore turn a miss into "equivalent", or add a witness, but it has no say
// in what is caught.
//
// The calls come from the units that gen would choose, so that it counts the rows that are
// written: stories for a type with state, and an exported caller before a helper. A proof
// must hold for every state, so it comes from the function's own table.
//
// The cache keeps single runs of the tests, and each search by its premises and what it ran.
package audit

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/suite"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Options says what to audit.
type Options struct {
	// TestFlags are flags of go test.
	TestFlags []string
	// Base, where set, is a git revision: only what has changed since then counts.
	Base string
	// Network lets shifted code reach more than loopback.
	Network bool
	// Quick leaves out the search for missing inputs and for proofs.
	Quick bool
	// Write adds the missing rows, in new files.
	Write bool
	// Changes, which goes with Base, is shared by the calls of one run.
	Changes *Changes
}

// Changes is what has changed since a base, found once. Its zero value is ready.
type Changes struct {
	once      sync.Once
	selection *impact.Selection
	err       error
}

// packageAudit is the audit of one package.
type packageAudit struct {
	*scope.Scope
	Options
	pkg *load.Package
	// subjects are the declarations with borders to judge.
	subjects []*subject
	measured *suite.Result
	// siteNames outlast an edit to another function.
	siteNames []string
	// byForm are the shifts that are equivalent by their form, and proved those that a search shows to be.
	byForm, proved map[border.Mutant]bool
	missing        map[border.Mutant]*report.Call
	premisesOf     func(*pin.Target) string
	files          []report.File
	// notDone is set if its tests cannot be measured.
	notDone []report.NotDone
}

// subject is a declaration and its borders.
type subject struct {
	entry   report.Entry
	borders []*border.Site
	// fn is nil for code that no test can call: an init function or an initialiser.
	fn *load.Func

	unentered []report.Path
	// errors go by the name of a site.
	errors map[string]*report.ShiftError
}

// Run audits the packages. One whose tests do not build or pass is listed as not done. An error
// means that git or a write failed, or that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Audit, error) {
	var audits []*packageAudit
	var selection *impact.Selection
	if opts.Base != "" && len(s.Packages) > 0 {
		c := opts.Changes
		c.once.Do(func() { c.selection, c.err = s.Since(ctx, opts.Base) })
		if selection = c.selection; c.err != nil {
			return nil, c.err
		}
	}
	subjects := 0
	for _, pkg := range s.Packages {
		a := &packageAudit{
			Scope: s, Options: opts, pkg: pkg, siteNames: suite.SiteNames(pkg.Sites.Sites),
			byForm: map[border.Mutant]bool{}, proved: map[border.Mutant]bool{}, missing: map[border.Mutant]*report.Call{},
		}
		a.pickSubjects(selection)
		audits, subjects = append(audits, a), subjects+len(a.subjects)
	}
	s.Progress.Start(subjects)
	tests := make([][]*testfile.Test, len(audits))
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) (err error) {
		tests[i], err = audits[i].run(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	result := report.NewAudit()
	result.Quick = opts.Quick
	for i, a := range audits {
		if result.NotDone = append(result.NotDone, a.notDone...); a.notDone != nil {
			continue
		}
		if err := a.write(ctx, tests[i]); err != nil {
			return nil, err
		}
		a.addTo(result)
	}
	return result, nil
}

func (a *packageAudit) pickSubjects(selection *impact.Selection) {
	byName := map[string]*subject{}
	for i := range a.pkg.Sites.Sites {
		site := &a.pkg.Sites.Sites[i]
		name := site.Func
		if name == "" {
			name = "init"
		}
		file := slices.IndexFunc(a.pkg.Files, func(f *load.File) bool { return f.Path == site.File })
		if !site.IsBorder() || !a.Covers(name, a.pkg.Files[file]) || selection != nil && !selection.Touches(a.pkg.Dir, site) {
			continue
		}
		if byName[name] == nil {
			byName[name] = a.newSubject(name, site)
			a.subjects = append(a.subjects, byName[name])
		}
		byName[name].borders = append(byName[name].borders, site)
	}
}

func (a *packageAudit) newSubject(name string, first *border.Site) *subject {
	s := &subject{entry: report.Entry{Package: a.pkg.Path, Name: name, Position: a.SitePosition(first)}, unentered: []report.Path{}}
	if at := slices.IndexFunc(a.pkg.Funcs, func(fn *load.Func) bool { return fn.Name == name }); at >= 0 {
		s.fn, s.entry = a.pkg.Funcs[at], a.Entry(a.pkg, a.pkg.Funcs[at])
	}
	return s
}

// run measures and searches, and returns the tests that would close the gaps.
func (a *packageAudit) run(ctx context.Context) (tests []*testfile.Test, err error) {
	if len(a.subjects) == 0 {
		return nil, nil
	}
	if err := a.measure(ctx); err != nil {
		if ctx.Err() != nil {
			return nil, err
		}
		transient.Note(ctx)
		a.giveUp(err)
		return nil, nil
	}
	if a.measured.Tests == 0 && len(a.TestFlags) > 0 && len(a.pkg.TestFiles) > 0 {
		a.Progress.Warn(a.pkg.Path + ": no test ran with the flags after --")
	}
	return a.search(ctx)
}

// giveUp reports at once that the tests cannot be measured.
func (a *packageAudit) giveUp(err error) {
	why := reason.TestsUnmeasured
	if _, fails := errors.AsType[*suite.FailingError](err); fails {
		why = reason.TestsFail
	}
	a.notDone = []report.NotDone{{Package: a.pkg.Path, Folder: a.Folder(a.pkg.Dir), Reason: why, Message: err.Error()}}
	a.Progress.Warn(err.Error())
}

func (a *packageAudit) write(ctx context.Context, tests []*testfile.Test) error {
	if !a.Write {
		return nil
	}
	problems, err := pin.Verify(ctx, a.Scope, a.pkg, tests)
	if err != nil {
		return err
	}
	tests = slices.DeleteFunc(tests, func(test *testfile.Test) bool {
		if problems[test] != nil {
			a.Progress.Warn("the rows for " + test.Name + " were not written: " + problems[test].Error())
		}
		return problems[test] != nil
	})
	testFiles := slices.Clone(a.pkg.TestFiles)
	for _, file := range a.pkg.Files {
		paths, err := testfile.WriteOwned(pin.Spec(a.pkg, file, tests), testFiles)
		if err != nil {
			return err
		}
		for _, path := range paths {
			testFiles, a.files = append(testFiles, path), append(a.files, report.File{Path: a.Short(path), Action: report.Written})
		}
	}
	return nil
}
