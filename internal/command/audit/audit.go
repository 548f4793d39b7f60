// Package audit says how tightly a package's own tests pin each border.
//
// Package measure runs the tests under each shift, which needs no symbolic engine
// and so works on any code. Only what they miss goes to package pin, which either
// proves the shift equivalent or looks for the call that would catch it. The engine
// can therefore turn a miss into "equivalent", or add a witness, but it has no say
// in what is caught.
package audit

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/native/suite"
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
}

// inspection is the audit of one package.
type inspection struct {
	*scope.Scope
	Options
	pkg *load.Package
	// subjects are the declarations with borders to judge.
	subjects []*subject
	measured *suite.Result
	files    []report.File
}

// subject is a declaration and its borders.
type subject struct {
	entry   report.Entry
	borders []*border.Site
	// fn is nil for code that no test can call: an init function or an initialiser.
	fn *load.Func

	equivalent map[border.Mutant]bool
	missing    map[border.Mutant]*report.Call
	unentered  []report.Path
	errors     map[border.ID]*partition.ShiftError
}

// Run audits the packages. An error means that some tests do not build or pass,
// that git or a write failed, or that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Audit, error) {
	var inspections []*inspection
	var selection *impact.Selection
	if opts.Base != "" {
		var err error
		if selection, err = s.Since(ctx, opts.Base); err != nil {
			return nil, err
		}
	}
	subjects := 0
	for _, pkg := range s.Packages {
		in := &inspection{Scope: s, Options: opts, pkg: pkg}
		in.pickSubjects(selection)
		inspections, subjects = append(inspections, in), subjects+len(in.subjects)
	}
	s.Progress.Start(subjects)
	tests := make([][]*testfile.Test, len(inspections))
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) (err error) {
		tests[i], err = inspections[i].carryOut(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	result := report.NewAudit()
	result.Quick = opts.Quick
	for i, in := range inspections {
		// Nothing is written until every package's tests are known to pass.
		if err := in.write(ctx, tests[i]); err != nil {
			return nil, err
		}
		in.addTo(result)
	}
	return result, nil
}

func (in *inspection) pickSubjects(selection *impact.Selection) {
	byName := map[string]*subject{}
	for i := range in.pkg.Sites.Sites {
		site := &in.pkg.Sites.Sites[i]
		name := site.Func
		if name == "" {
			name = "init"
		}
		file := slices.IndexFunc(in.pkg.Files, func(f *load.File) bool { return f.Path == site.File })
		if !site.IsBorder() || !in.Covers(name, in.pkg.Files[file]) || selection != nil && !selection.Touches(in.pkg.Dir, site) {
			continue
		}
		if byName[name] == nil {
			byName[name] = in.newSubject(name, site)
			in.subjects = append(in.subjects, byName[name])
		}
		byName[name].borders = append(byName[name].borders, site)
	}
}

func (in *inspection) newSubject(name string, first *border.Site) *subject {
	s := &subject{
		entry:      report.Entry{Package: in.pkg.Path, Name: name, Position: in.SitePosition(first)},
		equivalent: map[border.Mutant]bool{}, missing: map[border.Mutant]*report.Call{}, unentered: []report.Path{},
	}
	if at := slices.IndexFunc(in.pkg.Funcs, func(fn *load.Func) bool { return fn.Name == name }); at >= 0 {
		s.fn, s.entry = in.pkg.Funcs[at], in.Entry(in.pkg, in.pkg.Funcs[at])
	}
	return s
}

// carryOut measures and searches, and returns the tests that would close the gaps.
func (in *inspection) carryOut(ctx context.Context) (tests []*testfile.Test, err error) {
	if len(in.subjects) == 0 {
		return nil, nil
	}
	request := suite.Request{
		Package: in.pkg, Tags: in.Tags, TestFlags: in.TestFlags, Network: in.Network, Slack: true,
		Scratch: in.Scratch, Cores: in.Cores, Warn: in.Progress.Warn,
	}
	for _, s := range in.subjects {
		request.Mutants = append(request.Mutants, pin.ShiftsOf(s.borders)...)
	}
	if in.measured, err = suite.Run(ctx, request); err != nil {
		return nil, err
	}
	if in.measured.Tests == 0 && len(in.TestFlags) > 0 && len(in.pkg.TestFiles) > 0 {
		in.Progress.Warn(in.pkg.Path + ": no test ran with the flags after --")
	}
	return in.search(ctx)
}

func (in *inspection) write(ctx context.Context, tests []*testfile.Test) error {
	if !in.Write {
		return nil
	}
	problems, err := pin.Verify(ctx, in.Scope, in.pkg, tests)
	if err != nil {
		return err
	}
	tests = slices.DeleteFunc(tests, func(test *testfile.Test) bool {
		if problems[test] != nil {
			in.Progress.Warn("the rows for " + test.Name + " were not written: " + problems[test].Error())
		}
		return problems[test] != nil
	})
	testFiles := slices.Clone(in.pkg.TestFiles)
	for _, file := range in.pkg.Files {
		path, err := testfile.WriteOwned(pin.Spec(in.pkg, file, tests), testFiles)
		if err != nil {
			return err
		}
		if path != "" {
			testFiles, in.files = append(testFiles, path), append(in.files, report.File{Path: in.Short(path), Action: report.Written})
		}
	}
	return nil
}
