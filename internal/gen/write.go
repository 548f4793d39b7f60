package gen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/testfile"
)

// verify withdraws the new tests that do not pass.
func (p *plan) verify(ctx context.Context) error {
	var tests []*testfile.Test
	for _, t := range p.targets {
		if t.test != nil {
			tests = append(tests, t.test)
		}
	}
	problems, err := pin.Verify(ctx, p.Scope, p.pkg, tests)
	for _, t := range p.targets {
		if problem := problems[t.test]; problem != nil {
			t.withdraw(report.Error, "its new test was not written: "+problem.Error())
		}
	}
	return err
}

// spec returns the tests of one source file: the settled ones, and the stored ones
// that stay.
func (p *plan) spec(file *program.File, taken map[string]bool) testfile.Spec {
	spec := testfile.Spec{Package: p.pkg, Source: file, Taken: taken}
	for _, fn := range p.units {
		if fn.File != file {
			continue
		}
		at := slices.IndexFunc(p.targets, func(t *target) bool { return t.Func == fn && t.settled })
		switch {
		case at >= 0 && p.targets[at].test != nil:
			spec.Tests = append(spec.Tests, p.targets[at].test)
		case at < 0 && p.stored[fn.Name] != nil:
			spec.Tests = append(spec.Tests, p.stored[fn.Name])
		}
	}
	return spec
}

// write brings the package's generated files up to date.
func (p *plan) write(ctx context.Context) error {
	taken := program.DeclaredNames(p.userTests)
	contents := map[string][]byte{}
	var paths []string
	for _, file := range p.pkg.Files {
		path := testfile.PathFor(file.Path)
		if !p.Owns(file) || p.blocked[path] != "" {
			continue
		}
		paths = append(paths, path)
		if spec := p.spec(file, taken); len(spec.Tests) > 0 {
			var err error
			if contents[path], err = testfile.Render(spec); err != nil {
				return fmt.Errorf("writing %s: %w", p.Short(path), err)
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
	p.Progress.Warn(fmt.Sprintf("%s was edited, so a copy is kept as %s", p.Short(path), p.Short(copied)))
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
	file := report.File{Path: p.Short(path), Action: report.Written}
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
