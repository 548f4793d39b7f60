package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/native/reads"
	"github.com/fencepost-go/fencepost/internal/native/transient"
)

// testLimit is the safety net for one run of a package's tests.
const testLimit = 30 * time.Second

// TestSpec describes tests to run against a package as it really is.
type TestSpec struct {
	// Dir is the package's folder, and Tags the go command's -tags.
	Dir, Tags string
	// Hide are the absolute names of files to leave out.
	Hide []string
	// Files are added or replaced, by absolute name.
	Files map[string][]byte
	// Run is go test's -run, and empty for every test.
	Run string
	// Env is added to the go command's environment.
	Env []string
	// NoVet spares vet, which would read all that the package imports once more for another GOARCH.
	NoVet bool
	// Limit, if set, replaces the usual time limit of a run.
	Limit time.Duration
}

// Failure is a test or subtest that did not pass.
type Failure struct {
	// Subtest is as package testing rewrites it, with underscores for spaces. It
	// is empty where the test itself failed.
	Test, Subtest string
	// Output is what was logged or printed meanwhile, a panic's trace included.
	Output string
}

// TimedOut reports whether it passed the time limit, so that the rest of its test was left out.
func (f Failure) TimedOut() bool { return strings.HasSuffix(f.Output, errTimeLimit.Error()) }

// RunTests builds a package's tests, with go test's vet checks, and runs them
// confined. What the compiler or vet refuses is a [*BuildError].
//
// A subtest that kills the process is a failure, and the rest still run. One that
// passes the time limit is too, and the rest of its own test is left out.
func RunTests(ctx context.Context, scratchDir string, spec TestSpec) ([]Failure, error) {
	build := testBuild{
		dir: spec.Dir, tags: spec.Tags, hide: spec.Hide, files: spec.Files, flags: []string{noRace}, env: spec.Env,
		noVet: spec.NoVet, recorded: reads.NeedsFloor(ctx), grouped: true,
	}
	tests, err := build.compile(ctx, scratchDir)
	if refused, ok := errors.AsType[*BuildError](err); ok && !spec.NoVet && !refused.names(slices.Collect(maps.Keys(spec.Files))) {
		// What vet finds in the package's own source is no fault of the tests.
		build.noVet, build.grouped = true, false
		tests, err = build.compile(ctx, scratchDir)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(tests.scratch) }()
	if _, err := os.Stat(tests.path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil // There are no test files.
	}
	return tests.runAll(ctx, spec.Run, cmp.Or(spec.Limit, testLimit))
}

// BuildTests compiles a package's tests, and neither vets nor runs them.
func BuildTests(ctx context.Context, scratchDir string, spec TestSpec) error {
	build := testBuild{dir: spec.Dir, tags: spec.Tags, hide: spec.Hide, files: spec.Files, flags: []string{noRace}, noVet: true}
	tests, err := build.compile(ctx, scratchDir)
	return errors.Join(err, os.RemoveAll(tests.scratch))
}

func (p *program) runAll(ctx context.Context, run string, limit time.Duration) ([]Failure, error) {
	defer debuglog.Phase(ctx, "run tests")()
	var failures []Failure
	var skip []string
	for {
		log, err := p.runOnce(ctx, run, skip, limit)
		if err != nil {
			return nil, err
		}
		failures = append(failures, log.failures()...)
		if log.complete {
			return failures, nil
		}
		for _, name := range log.settled() {
			skip = append(skip, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
		}
	}
}

// runOnce runs the tests until they end or one of them kills the process.
func (p *program) runOnce(ctx context.Context, run string, skip []string, limit time.Duration) (*transcript, error) {
	log := &transcript{}
	cmd := p.command("-test.v=test2json", "-test.run="+run, "-test.skip="+strings.Join(skip, "|"))
	cmd.Stdout, cmd.Stderr = log, log
	child, err := p.startConfined(ctx, cmd, nil)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, limit, errTimeLimit)
	defer cancel()
	ended := child.wait(limited)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case log.complete:
	case len(log.tests) == 0:
		return nil, fmt.Errorf("the tests in %s did not start: %s", p.dir, whyEnded(ended, log.outside.text))
	default:
		transient.Note(ctx)
		log.blameLast(ended)
	}
	return log, nil
}
