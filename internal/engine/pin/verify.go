package pin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Test returns the test that has some rows.
func (t *Target) Test(rows []*Row) *testfile.Test {
	var cases []*unit.Case
	for _, r := range rows {
		cases = append(cases, r.Case)
	}
	return t.Unit.Test(&t.Signature, cases)
}

// Verify runs new tests, with no other, against the package as it really is. It
// returns what is wrong with those that do not pass.
func Verify(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) (map[*testfile.Test]error, error) {
	settleWidths(ctx, s, pkg, tests)
	problems := map[*testfile.Test]error{}
	// Halving finds the tests that are to blame, and spares the rest.
	var try func(suspects []*testfile.Test)
	try = func(suspects []*testfile.Test) {
		switch problem := runTests(ctx, s, pkg, suspects); {
		case problem == nil || ctx.Err() != nil:
		case len(suspects) == 1:
			problems[suspects[0]] = problem
		default:
			try(suspects[:len(suspects)/2])
			try(suspects[len(suspects)/2:])
		}
	}
	if len(tests) > 0 {
		try(tests)
	}
	return problems, ctx.Err()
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

// RunTests runs some test files, by path, in place of all that the package has.
func RunTests(ctx context.Context, s *scope.Scope, pkg *load.Package, files map[string][]byte) ([]runner.Failure, error) {
	return runner.RunTests(ctx, s.Scratch, testSpec(s, pkg, files))
}

func testSpec(s *scope.Scope, pkg *load.Package, files map[string][]byte) runner.TestSpec {
	hidden := slices.DeleteFunc(pkg.Hidden(), func(path string) bool { return files[path] != nil })
	return runner.TestSpec{Dir: pkg.Dir, Tags: s.Tags, Files: files, Hide: hidden, Run: "^(Test|Fuzz)Fencepost"}
}

func runTests(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) error {
	files := map[string][]byte{}
	for _, file := range pkg.Files {
		if spec := Spec(pkg, file, tests); len(spec.Tests) > 0 {
			content, err := testfile.Render(spec)
			if err != nil {
				return err
			}
			files[testfile.PathFor(file.Path)] = content
		}
	}
	failures, err := RunTests(ctx, s, pkg, files)
	if err == nil && len(failures) > 0 {
		err = fmt.Errorf("%s/%s fails: %s", failures[0].Test, failures[0].Subtest, strings.TrimSpace(failures[0].Output))
	}
	return err
}
