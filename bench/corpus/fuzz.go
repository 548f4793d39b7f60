package corpus

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/judge"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// fuzzTime is how long each function is fuzzed.
const fuzzTime = 2 * time.Second

//go:embed fuzz_harness.go.txt
var fuzzHarness string

// A fuzzing is what Go's own fuzzer makes of a package, once its kept inputs are tests that
// assert the whole outcome.
type fuzzing struct {
	wall     time.Duration
	kept     int
	verdicts []judge.Verdict
}

// fuzz fuzzes each function in turn, on all cores. The time covers one build and the fuzzing.
func (r *result) fuzz(ctx context.Context, module string) error {
	dir := filepath.Join(module, r.name)
	funcs, err := mutant.Load(dir, r.match)
	if err != nil {
		return err
	}
	source := []byte("package " + r.name + "\n\n" + fuzzHarness)
	var shifts []*mutant.Shift
	for i, fn := range funcs {
		expression := fn.Name
		if receiver, method, ok := strings.Cut(fn.Name, "."); ok {
			expression = "(*" + receiver + ")." + method
		}
		source = fmt.Appendf(source, "\nfunc Fuzz%d(f *fuzztesting.F) { fuzzTarget(f, %s) }\n", i, expression)
		shifts = append(shifts, fn.Shifts...)
	}
	binary, kept := filepath.Join(module, r.name+".fuzz"), filepath.Join(module, r.name+".kept")
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "fuzz_test.go"), source, 0o600), os.MkdirAll(kept, 0o755)); err != nil {
		return err
	}
	start := time.Now()
	if _, err := harness.Output(ctx, dir, "go", "test", "-c", "-fuzz=.", "-o", binary); err != nil {
		return err
	}
	for i := range funcs {
		limited, cancel := context.WithTimeout(ctx, fuzzTime+time.Second)
		cmd := harness.Command(limited, dir, "sh", "-c", `ulimit -d 2000000 && ulimit -t 5 && exec "$@"`, "sh",
			binary, "-test.run=^$", fmt.Sprintf("-test.fuzz=^Fuzz%d$", i), "-test.fuzztime="+fuzzTime.String(), "-test.fuzzcachedir="+kept)
		cmd.Env = append(cmd.Env, "BENCH_FUZZ=fuzz")
		// An input that hangs or exhausts memory ends the fuzzing, and what was kept still counts.
		// The limit on processor time stops a worker that outlives its parent.
		_ = cmd.Run()
		cancel()
	}
	r.fuzzing = &fuzzing{wall: time.Since(start)}
	inputs, err := fs.Glob(os.DirFS(kept), "*/*")
	data := filepath.Join(dir, "testdata")
	if r.fuzzing.kept = len(inputs); err == nil {
		err = errors.Join(os.RemoveAll(data), os.CopyFS(filepath.Join(data, "fuzz"), os.DirFS(kept)))
	}
	record := harness.Command(ctx, dir, binary, "-test.timeout=30s")
	record.Env = append(record.Env, "BENCH_FUZZ=record")
	if out, failure := record.CombinedOutput(); err != nil || failure != nil {
		return errors.Join(err, fmt.Errorf("recording the outcomes in %s: %w\n%s", r.name, failure, out))
	}
	r.fuzzing.verdicts, err = judge.Run(ctx, dir, shifts, false)
	harness.Progress(r.name, "fuzzed and judged", start)
	return err
}
