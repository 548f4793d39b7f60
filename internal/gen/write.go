package gen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/replay"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/testfile"
)

func (t *target) test() *testfile.Test {
	test := &testfile.Test{Name: t.Name, Func: t.Object, Signature: &t.signature}
	for _, r := range t.rows {
		written := testfile.Row{Name: r.name, Args: r.Args, Want: r.Outcome}
		for _, n := range sortedNeeds(r.catches) {
			written.Rivals = append(written.Rivals, r.catches[n].Outcome)
		}
		test.Rows = append(test.Rows, written)
	}
	return test
}

// spec returns the tests of one source file: the settled ones, and where all is
// set the stored ones that stay.
func (p *plan) spec(file *program.File, taken map[string]bool, all bool) testfile.Spec {
	spec := testfile.Spec{Package: p.pkg, Source: file, Taken: taken}
	for _, fn := range p.pkg.Funcs {
		if fn.File != file {
			continue
		}
		at := slices.IndexFunc(p.targets, func(t *target) bool { return t.Func == fn && t.settled })
		switch {
		case at >= 0 && len(p.targets[at].rows) > 0:
			spec.Tests = append(spec.Tests, p.targets[at].test())
		case at < 0 && all && p.stored[fn.Name] != nil:
			spec.Tests = append(spec.Tests, p.stored[fn.Name])
		}
	}
	return spec
}

// verify runs the new tests, with no other, against the package as it really is.
// A test that does not pass is not written.
func (p *plan) verify(ctx context.Context) error {
	settled := slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool { return !t.settled || len(t.rows) == 0 })
	problem := p.tryTests(ctx, settled)
	if problem == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	// Halving finds the tests that are to blame, and spares the rest.
	var blame func(suspects []*target, problem error)
	blame = func(suspects []*target, problem error) {
		if len(suspects) == 1 {
			suspects[0].discard(problem)
			return
		}
		for half := range slices.Chunk(suspects, (len(suspects)+1)/2) {
			if problem := p.tryTests(ctx, half); problem != nil && ctx.Err() == nil {
				blame(half, problem)
			}
		}
	}
	blame(settled, problem)
	return ctx.Err()
}

func (t *target) discard(problem error) {
	t.stop(report.Error, "its new test was not written: "+problem.Error())
	t.report.Rows, t.report.Borders, t.report.Details = 0, report.Borders{}, []report.Border{}
}

func (p *plan) tryTests(ctx context.Context, targets []*target) error {
	subset := *p
	subset.targets = targets
	run, taken := replay.TestSpec{Dir: p.pkg.Dir, Tags: p.Tags, Files: map[string][]byte{}}, testfile.DeclaredNames(p.userTests)
	for _, file := range p.pkg.Files {
		if spec := subset.spec(file, taken, false); len(spec.Tests) > 0 {
			content, err := testfile.Render(spec)
			if err != nil {
				return err
			}
			run.Files[testfile.PathFor(file.Path)] = content
		}
	}
	if len(run.Files) == 0 {
		return nil
	}
	run.Hide = slices.DeleteFunc(slices.Clone(p.pkg.TestFiles), func(path string) bool { return run.Files[path] != nil })
	failures, err := replay.RunTests(ctx, p.scratch, run)
	if err == nil && len(failures) > 0 {
		err = fmt.Errorf("%s/%s fails: %s", failures[0].Test, failures[0].Subtest, strings.TrimSpace(failures[0].Output))
	}
	return err
}

// write brings the package's generated files up to date.
func (p *plan) write(ctx context.Context) error {
	taken := testfile.DeclaredNames(p.userTests)
	contents := map[string][]byte{}
	var paths []string
	for _, file := range p.pkg.Files {
		path := testfile.PathFor(file.Path)
		if !p.mine[file] || p.blocked[path] != "" {
			continue
		}
		paths = append(paths, path)
		if spec := p.spec(file, taken, true); len(spec.Tests) > 0 {
			var err error
			if contents[path], err = testfile.Render(spec); err != nil {
				return fmt.Errorf("writing %s: %w", p.short(path), err)
			}
		}
	}
	// The tests in an orphan may have moved to a file that is not this run's to write.
	if len(paths) == len(p.pkg.Files) {
		paths = append(paths, p.orphans...)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, path := range paths {
		if err := p.update(path, contents[path]); err != nil {
			return err
		}
	}
	return nil
}

// backUp saves a file under the first name that is free.
func (p *plan) backUp(path string, content []byte) error {
	copied := literal.Unused(path+".bak", func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	})
	p.Progress.Warn(fmt.Sprintf("%s was edited, so a copy is kept as %s", p.short(path), p.short(copied)))
	return os.WriteFile(copied, content, 0o600)
}

// update gives a file its content, or with none removes it.
func (p *plan) update(path string, content []byte) error {
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && content == nil:
		return nil
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	file := report.File{Path: p.short(path), Action: report.Written}
	if content == nil {
		file.Action = report.Removed
	}
	if p.edited[path] && !p.Preview {
		if err := p.backUp(path, old); err != nil {
			return err
		}
	}
	switch old = testfile.Clean(old); {
	case string(old) == string(content):
		file.Action, err = report.Unchanged, nil
	case p.Preview:
		file.Diff, err = string(diff.Diff(file.Path, old, file.Path, content)), nil
	case content == nil:
		err = os.Remove(path)
	default:
		err = testfile.Write(path, content)
	}
	p.files = append(p.files, file)
	return err
}
