package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/native/reads"
)

// raceRounds is how often each test is run. The detector sees a race in any schedule that has both accesses.
const raceRounds = 10

// testFailed matches what a test binary prints where a test is to blame, and not the detector or the machine.
var testFailed = regexp.MustCompile(`(?m)^(\s*--- FAIL|panic: |fatal error: |WARNING: DATA RACE)`)

// RaceTests runs some tests again and again under Go's own scheduler, and returns the output of each
// that fails. They run under the race detector, unless this machine cannot build or start that.
func RaceTests(ctx context.Context, scratchDir string, spec TestSpec, names []string) (failed map[string]string, err error) {
	defer debuglog.Phase(ctx, "race")()
	// The same tests have just run where their reads are seen.
	ctx = reads.Unwatched(ctx)
	build := testBuild{dir: spec.Dir, tags: spec.Tags, hide: spec.Hide, files: spec.Files, flags: []string{"-race"}, env: []string{"CGO_ENABLED=1"}, noVet: true}
	if failed, err = build.repeat(ctx, scratchDir, names); err == nil || ctx.Err() != nil {
		return failed, err
	}
	debuglog.Printf(ctx, debuglog.Time, "no race detector: %v", err)
	build.flags, build.env = []string{noRace}, nil
	return build.repeat(ctx, scratchDir, names)
}

// repeat gives each test a process, since the detector tells of one race only once.
func (b *testBuild) repeat(ctx context.Context, scratchDir string, names []string) (map[string]string, error) {
	tests, err := b.compile(ctx, scratchDir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(tests.scratch) }()
	failed := map[string]string{}
	for _, name := range names {
		temp, err := os.MkdirTemp(tests.scratch, "tmp")
		if err != nil {
			return nil, err
		}
		cmd := tests.command("-test.run=^"+regexp.QuoteMeta(name)+"$", fmt.Sprint("-test.count=", raceRounds), fmt.Sprint("-test.timeout=", raceRounds*testLimit))
		cmd.Env = append(cmd.Env, "GOMAXPROCS=4", "GORACE=atexit_sleep_ms=0")
		// The detector needs more address space than a capped process has.
		output, err := Run(ctx, cmd, Confinement{Temp: temp})
		if _, exited := errors.AsType[*exec.ExitError](err); exited && testFailed.Match(output) {
			failed[name] = string(output)
		} else if err != nil {
			return nil, err
		}
	}
	return failed, nil
}
