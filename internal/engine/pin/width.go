package pin

import (
	"context"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// A row that would fail where an int has 32 bits is skipped there. The interpreter clears most
// rows. The rest are run as a 386 binary where the machine can do that, and elsewhere the
// interpreter's guess stands.

// measureWidth notes that guess for an input.
func (j *Job) measureWidth(args []value.Value) {
	seen, width := j.executor.subject.Width(args), testfile.Narrow
	if seen.Exceeded || slices.ContainsFunc(j.helpers(), j.namesIntSize) {
		width = testfile.Wide
	} else if seen.Unsure {
		width = testfile.Unsure
	}
	j.widths[value.Key(args...)] = width
}

// namesIntSize reports whether a function names a constant, such as math.MaxInt, that goes by the processor.
func (j *Job) namesIntSize(fn *load.Func) bool {
	return slices.Contains(j.shared.Prog.BoundsBeyond(j.Decl.Name.Pos(), fn.Origin), j.shared.Prog.WordBound())
}

// maxWidthRounds bounds the runs. One that hangs hides the rows after it.
const maxWidthRounds = 4

// settleWidths replaces the guesses in some tests by what a 32-bit build does, if one can be run.
func settleWidths(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) {
	tests = slices.DeleteFunc(slices.Clone(tests), func(test *testfile.Test) bool {
		return !slices.ContainsFunc(test.Widths(), func(w *testfile.Width) bool { return *w != testfile.Narrow })
	})
	env, err := goenv.Read(ctx, pkg.Dir)
	if len(tests) == 0 || err != nil || env.Arch != "amd64" || env.OS != "linux" && env.OS != "windows" {
		return
	}
	var trials []*testfile.Test
	for _, test := range tests {
		trials = append(trials, test.Numbered())
	}
	for range maxWidthRounds {
		again, err := markFailures(ctx, s, pkg, trials)
		if err != nil {
			// The package may not build there at all.
			return
		} else if !again {
			break
		}
	}
	for i, test := range tests {
		found := trials[i].Widths()
		for at, width := range test.Widths() {
			*width = *found[at]
		}
	}
}

// markFailures runs numbered tests as a 386 binary, and makes each row that fails Wide. It
// reports whether some rows may not have run.
func markFailures(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) (again bool, err error) {
	files, widths := map[string][]byte{}, map[string][]*testfile.Width{}
	for _, file := range pkg.Files {
		spec := Spec(pkg, file, tests)
		if len(spec.Tests) == 0 {
			continue
		}
		if files[testfile.PathFor(file.Path)], err = testfile.Render(spec); err != nil {
			return false, err
		}
		for i, name := range spec.TestNames() {
			widths[name] = spec.Tests[i].(*testfile.Test).Widths()
		}
	}
	spec := testSpec(s, pkg, files)
	spec.Env = []string{"GOARCH=386", "CGO_ENABLED=0"}
	failures, err := runner.RunTests(ctx, s.Scratch, spec)
	for _, failure := range failures {
		if at, err := strconv.Atoi(failure.Subtest); err == nil && at < len(widths[failure.Test]) {
			*widths[failure.Test][at], again = testfile.Wide, again || failure.TimedOut()
		}
	}
	return again, err
}
