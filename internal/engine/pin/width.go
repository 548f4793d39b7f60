package pin

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// A row that would fail where an int has 32 bits is skipped there. The interpreter clears most
// rows. The rest are run as a 386 binary where the machine can do that, and elsewhere the
// interpreter's guess stands.

// guessWidth makes that guess for an input.
func (e *Executor) guessWidth(args []value.Value) testfile.Width {
	switch seen := e.subject.Width(args); {
	case seen.Exceeded || slices.ContainsFunc(e.helpers(), e.namesIntSize):
		return testfile.Wide
	case seen.Unsure:
		return testfile.Unsure
	}
	return testfile.Narrow
}

// namesIntSize reports whether a function names a constant, such as math.MaxInt, that goes by the processor.
func (t *Target) namesIntSize(fn *load.Func) bool {
	return slices.Contains(t.scope.Prog.BoundsBeyond(t.Decl.Name.Pos(), fn.Origin), t.scope.Prog.WordBound())
}

func hasRow(test *testfile.Test, widths ...testfile.Width) bool {
	return slices.ContainsFunc(test.Rows, func(row testfile.Row) bool { return slices.Contains(widths, row.Width) })
}

// maxWidthRounds bounds the runs. One that hangs hides the rows after it.
const maxWidthRounds = 4

// tableLimit is how long to wait for tables, in which a row may well never end with a 32-bit int.
// Fuel has kept each of them to milliseconds.
const tableLimit = 4 * time.Second

// settleWidths replaces the guesses in some tests by what a 32-bit build does, if one can be run.
func settleWidths(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) {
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
		for at, row := range trials[i].Rows {
			test.Rows[at].Width = row.Width
		}
	}
}

// markFailures runs numbered tests as a 386 binary, and makes each row that fails Wide. It
// reports whether some rows may not have run.
func markFailures(ctx context.Context, s *scope.Scope, pkg *load.Package, tests []*testfile.Test) (again bool, err error) {
	files, rows := map[string][]byte{}, map[string][]testfile.Row{}
	for _, file := range pkg.Files {
		spec := Spec(pkg, file, tests)
		if len(spec.Tests) == 0 {
			continue
		}
		if files[testfile.PathFor(file.Path)], err = testfile.Render(spec); err != nil {
			return false, err
		}
		for i, name := range spec.TestNames() {
			rows[name] = spec.Tests[i].(*testfile.Test).Rows
		}
	}
	if files, err = testfile.WithShared(pkg, files); err != nil {
		return false, err
	}
	spec := testSpec(s, pkg, files)
	spec.Env, spec.NoVet = []string{"GOARCH=386", "CGO_ENABLED=0"}, true
	if !slices.ContainsFunc(tests, func(test *testfile.Test) bool { return test.Layout != testfile.Table{} }) {
		spec.Limit = tableLimit
	}
	// The sandbox cannot observe a 32-bit process. These rows also run where it can.
	failures, err := runner.RunTests(reads.Unwatched(ctx), s.Scratch, spec)
	for _, failure := range failures {
		if strings.Contains(failure.Output, "CGO_ENABLED") {
			// A provider's database needs cgo, which this build does without.
			return false, errors.ErrUnsupported
		}
		if at, err := strconv.Atoi(failure.Subtest); err == nil && at < len(rows[failure.Test]) {
			rows[failure.Test][at].Width, again = testfile.Wide, again || failure.TimedOut()
		}
	}
	return again, err
}
