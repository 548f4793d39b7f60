package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/compare"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// witnessTest is the test of one function's witnesses.
type witnessTest struct {
	*testfile.Test
	// fails says that it expects what the old version, or the reference, does.
	fails bool
	// passesBoth says that a row would pass on both versions.
	passesBoth bool
	// unportable says why it has no Test, where a row might fail on another machine.
	unportable reason.Reason
}

// test returns the test of some differences. A row expects what the new version does,
// unless that is to crash or the old one is a reference.
func (run *comparison) test(differences []*compare.Difference) *witnessTest {
	j := run.jobs[impact.New]
	t := &witnessTest{}
	var rows []*unit.Case
	for _, d := range differences {
		side := 1 - run.Judged
		if !d.Outcomes[side].Assertable() {
			side = 1 - side
		}
		want, args, name := d.Outcomes[side], d.Args[impact.New], cmp.Or(d.Region.Condition, string(d.Kind)+" difference")
		if !want.Assertable() || side == impact.Old && !run.mapping.IsPlain() {
			continue
		}
		var rivals []value.Outcome
		if t.fails = t.fails || side == impact.Old; run.mapping.IsPlain() {
			rivals = []value.Outcome{d.Outcomes[1-side]}
			t.passesBoth = t.passesBoth || j.Signature.Compare(&want, &rivals[0]) == value.Same
		}
		if !j.Unit.Geometric() {
			// There is no region to name it by.
			name = fmt.Sprint(name, " ", len(rows)+1)
		}
		if row, unportable := j.Executor.Expect(args, want, rivals); row != nil {
			row.Name, rows = name, append(rows, row)
		} else {
			t.unportable = unportable
		}
	}
	if len(rows) > 0 {
		t.Test = j.Unit.Test(&j.Signature, rows)
	}
	return t
}

// write saves the witnesses in new files, once each test is seen to do as it should.
func (r *session) write(ctx context.Context) (files []report.File, err error) {
	for _, pkg := range r.Packages {
		tests, err := r.verified(ctx, pkg)
		if err != nil {
			return files, err
		}
		testFiles := slices.Clone(pkg.TestFiles)
		for _, file := range pkg.Files {
			paths, err := testfile.WriteOwned(pin.Spec(pkg, file, tests), testFiles)
			if err != nil {
				return files, err
			}
			for _, path := range paths {
				files, testFiles = append(files, report.File{Path: r.Short(path), Action: report.Written}), append(testFiles, path)
			}
		}
	}
	return files, nil
}

func (r *session) verified(ctx context.Context, pkg *load.Package) (tests []*testfile.Test, err error) {
	fails := map[*testfile.Test]bool{}
	for _, g := range r.groups {
		for i := 0; g.versions.dir == pkg.Dir && !isReader(g.subjects[0].funcs[impact.New]) && i < len(g.differing); i++ {
			if t := g.differing[i].test; t != nil && t.Test != nil {
				if tests, fails[t.Test] = append(tests, t.Test), t.fails; t.passesBoth {
					r.Progress.Warn("the test for " + t.Name + " has the call, but its checks cannot tell the versions apart: add one that does")
				}
			} else if t != nil && t.unportable != reason.None {
				r.Progress.Warn("the witness for " + g.subjects[0].Name + " was not written: it " + t.unportable.Text())
			} else {
				r.Progress.Warn("the witness for " + g.subjects[0].Name + " was not written: neither version has an outcome that a test can expect")
			}
		}
	}
	problems, err := pin.Verify(ctx, r.Scope, pkg, tests)
	return slices.DeleteFunc(tests, func(test *testfile.Test) bool {
		_, unbuilt := errors.AsType[*runner.BuildError](problems[test])
		switch {
		case problems[test] == nil:
			return false
		case fails[test] && !unbuilt:
			r.Progress.Warn("the test for " + test.Name + " fails until it behaves as " + cmp.Or(r.Reference, "the old version") + " does")
			return false
		}
		r.Progress.Warn("the witness for " + test.Name + " was not written: " + problems[test].Error())
		return true
	}), err
}
