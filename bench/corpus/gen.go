package corpus

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/judge"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// Gen counts the mutants that the generated tests catch.
var Gen = harness.Benchmark{
	Name: "gen", Summary: "Count the mutants of a corpus that the generated tests catch",
	Setup: func(flags *flag.FlagSet) harness.Func {
		opts := genFlags(flags)
		flags.BoolVar(&opts.survivors, "survivors", false, "list the shifts that no test catches")
		flags.BoolVar(&opts.fuzz, "fuzz", false, "also measure go test -fuzz, at 2 s a function")
		return onCorpus(flags, func(ctx context.Context, w workspace, targets []target) error { return runGen(ctx, w, *opts, targets) })
	},
}

// options say how tests are made and judged.
type options struct {
	tests, strategy                          string
	fuzz, survivors, noDeterminism, separate bool
}

func genFlags(flags *flag.FlagSet) *options {
	var opts options
	flags.StringVar(&opts.tests, "tests", "", "judge the tests in `folder`/PACKAGE instead of generating; \"upstream\" means the packages' own")
	flags.StringVar(&opts.strategy, "strategy", "lean", "generate with the strategy of this `name`")
	flags.BoolVar(&opts.noDeterminism, "no-determinism", false, "skip the checks that generating again gives the same bytes")
	flags.BoolVar(&opts.separate, "separate", false, "build each mutant on its own: slower, and a check on the bundled builds")
	return &opts
}

// A result is all that was measured for one package.
type result struct {
	target
	generation generation
	problems   []error // the checks that failed
	funcs      int
	shifts     []*mutant.Shift
	verdicts   []judge.Verdict
	fuzzing    *fuzzing
}

// judgeAll finds which mutants of each package its tests catch.
func judgeAll(ctx context.Context, w workspace, opts options, targets []target) (results []*result, err error) {
	for _, t := range targets {
		results = append(results, &result{target: t})
	}
	var module string
	if opts.tests != "" {
		module, err = w.withTests("given", opts.tests, targets)
	} else {
		module, err = generateAll(ctx, w, opts, results)
	}
	if err != nil {
		return nil, err
	}
	for _, r := range results {
		if err := r.judgeShifts(ctx, module, opts.separate); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func runGen(ctx context.Context, w workspace, opts options, targets []target) error {
	results, err := judgeAll(ctx, w, opts, targets)
	if err != nil {
		return err
	}
	if opts.fuzz {
		module, err := w.freshCopy("fuzzed")
		if err != nil {
			return err
		}
		for _, r := range results {
			if err := r.fuzz(ctx, module); err != nil {
				return err
			}
		}
	}
	if w.name == "types" || w.name == "more" {
		if err := compareWithOwn(ctx, os.Stdout, w, results, opts.survivors); err != nil {
			return err
		}
	} else if opts.survivors {
		listSurvivors(os.Stdout, results)
	}
	if err := report(os.Stdout, results, opts); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r *result) bool { return len(r.problems) > 0 }) {
		return harness.ErrFailed
	}
	return nil
}

// judgeShifts finds the package's shifts and their verdicts. Tests that do not pass
// unshifted are a problem of that package, and catch nothing.
func (r *result) judgeShifts(ctx context.Context, module string, separate bool) error {
	start := time.Now()
	dir := filepath.Join(module, r.name)
	funcs, err := mutant.Load(dir, r.match)
	if err != nil {
		return err
	}
	r.funcs = len(funcs)
	for _, fn := range funcs {
		r.shifts = append(r.shifts, fn.Shifts...)
	}
	if r.verdicts, err = judge.Run(ctx, dir, r.shifts, separate); err != nil {
		r.problems = append(r.problems, fmt.Errorf("shifts not judged: %w", err))
		r.verdicts = nil
	}
	harness.Progress(r.name, fmt.Sprintf("judged %d shifts", len(r.verdicts)), start)
	return ctx.Err()
}
