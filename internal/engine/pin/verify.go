package pin

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Test returns the test that has some rows.
func (t *Target) Test(rows []*Row) *testfile.Test {
	var cases []*unit.Case
	for _, r := range rows {
		cases = append(cases, t.caseAt(r, r.site, rows))
	}
	return t.Unit.Test(&t.Signature, cases)
}

// among returns the row's case without the rivals that it can leave to another row. A story leaves all that
// it is not the Catcher of, and a table's row those that only a message tells and another catches more plainly.
func (r *Row) among(rows []*Row, isStory bool) *unit.Case {
	c := *r.Case
	c.Rivals = nil
	for _, n := range sortedRequirements(r.catches) {
		caught := r.catches[n]
		catcher := Catcher(rows, caught.Mutant)
		if catcher == r || !isStory && (caught.How != value.ByText || catcher.Catch(caught.Mutant).How == caught.How) {
			c.Rivals = append(c.Rivals, caught.Outcome)
		}
	}
	return &c
}

// Verify runs new tests, with no other, against the package as it really is. It
// returns what is wrong with those that do not pass.
func Verify(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) (map[*testfile.Test]error, error) {
	problems := map[*testfile.Test]error{}
	// Halving finds the tests that are to blame, and spares the rest.
	var blame func(suspects []*testfile.Test, problem error)
	blame = func(suspects []*testfile.Test, problem error) {
		switch {
		case problem == nil || ctx.Err() != nil:
		case len(suspects) == 1:
			problems[suspects[0]] = problem
		default:
			for _, half := range [][]*testfile.Test{suspects[:len(suspects)/2], suspects[len(suspects)/2:]} {
				blame(half, runTests(ctx, s, pkg, half))
			}
		}
	}
	if len(tests) > 0 {
		blame(tests, settleAndRun(ctx, s, pkg, tests))
	}
	findRaces(ctx, s, pkg, tests, problems)
	return problems, ctx.Err()
}

// settleAndRun settles the widths in some tests, and runs them. A package that has the machine
// to itself does both at once, and runs them again only if a width has changed them.
func settleAndRun(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) error {
	doubtful := slices.DeleteFunc(slices.Clone(tests), func(test *testfile.Test) bool { return !hasRow(test, testfile.Unsure, testfile.Wide) })
	// A guess that a row is Wide may well be wrong, and the run would then be wasted.
	isWide := func(test *testfile.Test) bool { return hasRow(test, testfile.Wide) }
	var early map[string][]byte
	if len(doubtful) > 0 && s.Jobs > 1 && !runner.InGroup(ctx) && !slices.ContainsFunc(doubtful, isWide) {
		early, _ = render(pkg, tests) // The error comes again below.
	}
	var problem error
	var running sync.WaitGroup
	if early != nil {
		running.Go(func() { problem = runFiles(ctx, s, pkg, early) })
	}
	settleWidths(ctx, s, pkg, doubtful)
	running.Wait()
	switch files, err := render(pkg, tests); {
	case err != nil:
		return err
	case early != nil && maps.EqualFunc(early, files, bytes.Equal):
		return problem
	default:
		return runFiles(ctx, s, pkg, files)
	}
}

// Spec describes a file with those of the tests whose functions are in a source file.
func Spec(pkg *load.Package, source *load.File, tests []*testfile.Test) testfile.Spec {
	spec := testfile.Spec{Package: pkg, Source: source}
	for _, test := range tests {
		if test.Source == source {
			spec.Tests = append(spec.Tests, test)
		}
	}
	return spec
}

func testSpec(s *scope.Scope, pkg *load.Package, files map[string][]byte) runner.TestSpec {
	hidden := slices.DeleteFunc(pkg.Hidden(), func(path string) bool { return files[path] != nil })
	return runner.TestSpec{Dir: pkg.Dir, Tags: s.Tags, Files: files, Hide: hidden, Run: "^(Test|Fuzz)Fencepost"}
}

// render returns the files that hold some tests, by path.
func render(pkg *load.Package, tests []*testfile.Test) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, file := range pkg.Files {
		if spec := Spec(pkg, file, tests); len(spec.Tests) > 0 {
			content, err := testfile.Render(spec)
			if err != nil {
				return nil, err
			}
			files[testfile.PathFor(file.Path)] = content
		}
	}
	return testfile.WithShared(pkg, files)
}

func runTests(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) error {
	files, err := render(pkg, tests)
	if err != nil {
		return err
	}
	return runFiles(ctx, s, pkg, files)
}

// runFiles runs some test files in place of all that the package has.
func runFiles(ctx context.Context, s *scope.Scope, pkg *load.Package, files map[string][]byte) error {
	failures, err := runner.RunTests(ctx, s.Scratch, testSpec(s, pkg, files))
	if err == nil && len(failures) > 0 {
		err = fmt.Errorf("%s/%s fails: %s", failures[0].Test, failures[0].Subtest, strings.TrimSpace(failures[0].Output))
	}
	return err
}
