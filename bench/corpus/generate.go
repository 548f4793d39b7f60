package corpus

import (
	"context"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// A generation is the cost and the outcome of running fencepost gen.
type generation struct {
	harness.Cost
	functions []harness.Function
}

// generateAll writes and checks each package's tests, and returns the module
// that holds them.
func generateAll(ctx context.Context, w workspace, opts options, results []*result) (string, error) {
	module, err := w.freshCopy("generated")
	if err != nil {
		return "", err
	}
	serial, err := w.freshCopy("serial")
	if err != nil {
		return "", err
	}
	for _, dir := range []string{module, serial} {
		if err := os.WriteFile(filepath.Join(dir, ".fencepost.yaml"), []byte("strategy: "+opts.strategy+"\n"), 0o600); err != nil {
			return "", err
		}
	}
	for _, r := range results {
		start := time.Now()
		if r.generation, err = w.generate(ctx, module, r.target); err != nil {
			r.problems = append(r.problems, err)
		} else {
			r.problems = checkTests(ctx, filepath.Join(module, r.name))
			if !opts.noDeterminism {
				r.problems = append(r.problems, w.checkRepeats(ctx, module, serial, r.target)...)
			}
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		harness.Progress(r.name, "generated and checked", start)
	}
	return module, nil
}

func (w workspace) generate(ctx context.Context, module string, t target, flags ...string) (generation, error) {
	report, cost, err := w.Report(ctx, module, "gen", slices.Concat([]string{"--func", t.match.String()}, flags, []string{"./" + t.name})...)
	return generation{cost, report.Functions}, err
}

// checkTests checks that the tests in dir are formatted, vetted and passing.
func checkTests(ctx context.Context, dir string) (problems []error) {
	tests, err := readTests(dir)
	if err != nil {
		return []error{err}
	}
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		if formatted, err := format.Source([]byte(tests[name])); err != nil || string(formatted) != tests[name] {
			problems = append(problems, fmt.Errorf("%s is not gofmt-clean", name))
		}
	}
	for _, args := range [][]string{{"vet", "."}, {"test", "-count=2", "-shuffle=on", "-timeout=2m", "."}} {
		if _, err := harness.Output(ctx, dir, "go", args...); err != nil {
			problems = append(problems, err)
		}
	}
	return problems
}

// checkRepeats checks that the tests in module come out the same in the
// untouched module serial with one job, and there again over those files.
func (w workspace) checkRepeats(ctx context.Context, module, serial string, t target) (problems []error) {
	want, err := readTests(filepath.Join(module, t.name))
	if err != nil {
		return []error{err}
	}
	for _, repeat := range []struct {
		name  string
		flags []string
	}{
		{"afresh with --jobs 1", []string{"--jobs", "1"}},
		{"over the existing files", nil},
	} {
		if _, err := w.generate(ctx, serial, t, repeat.flags...); err != nil {
			return append(problems, fmt.Errorf("generating %s: %w", repeat.name, err))
		}
		got, err := readTests(filepath.Join(serial, t.name))
		if err != nil {
			return append(problems, err)
		}
		if !maps.Equal(got, want) {
			problems = append(problems, fmt.Errorf("generating %s gives other bytes", repeat.name))
		}
		want = got
	}
	return problems
}
