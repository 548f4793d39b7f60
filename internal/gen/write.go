package gen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/fencepost-go/fencepost/internal/hitch"
	"github.com/fencepost-go/fencepost/internal/pin"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/testfile"
)

// verify withdraws the new tests that do not pass. One with a fuzz target gets a second try without.
func (p *plan) verify(ctx context.Context) error {
	for suspects := p.targets; len(suspects) > 0; {
		var tests []*testfile.Test
		for _, t := range suspects {
			if t.test != nil {
				tests = append(tests, t.test)
			}
		}
		problems, err := pin.Verify(ctx, p.Scope, p.pkg, tests)
		if err != nil {
			return err
		}
		suspects = nil
		for _, t := range p.targets {
			if problem := problems[t.test]; problem == nil {
				continue
			} else if hitch.Note(ctx); t.dropFuzz(problem) {
				suspects = append(suspects, t)
			} else {
				t.withdraw(report.Error, "its new test was not written: "+problem.Error())
			}
		}
	}
	return nil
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
			if p.Fuzz == FuzzNone && p.NamesUnit(fn) {
				p.stored[fn.Name].DropFuzz()
			}
			spec.Tests = append(spec.Tests, p.stored[fn.Name])
		}
	}
	return spec
}

// render works out the edits that bring the package's generated files up to date.
func (p *plan) render() error {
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
	for _, path := range paths {
		switch old, err := os.ReadFile(path); {
		case err == nil:
			p.onDisk[path] = string(testfile.Clean(old))
		case !errors.Is(err, fs.ErrNotExist):
			return err
		case contents[path] == nil:
			continue
		}
		p.edits = append(p.edits, Edit{Path: path, Name: p.Short(path), Content: contents[path], BackUp: p.edited[path]})
	}
	return nil
}
