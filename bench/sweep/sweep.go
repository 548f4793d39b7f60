// Package sweep runs gen over copies of the standard library and of this project's dependencies,
// one run of the binary to a package.
//
// A crash, a hang, a stray file, 2 GB of memory, a dropped input and the status "error" are
// faults. Beside those it reports the statuses, their commonest reasons and the borders pinned.
package sweep

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

type options struct {
	packages, skip  string
	sample, reasons int
	seed            uint64
	budget, limit   time.Duration
	resume, apps    bool
}

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{Name: "sweep", Summary: "Look for faults of gen over the standard library and our dependencies", Setup: setup}

func setup(flags *flag.FlagSet) harness.Func {
	var opts options
	flags.StringVar(&opts.packages, "packages", "", "only the packages that match `regexp`, such as ^std/encoding/ or ^dep/")
	flags.StringVar(&opts.skip, "skip", "^$", "leave out the packages that match `regexp`")
	flags.IntVar(&opts.sample, "sample", 0, "only `N` of those packages, picked at random")
	flags.Uint64Var(&opts.seed, "seed", 1, "the `number` that fixes the order of the packages, and so the sample")
	flags.DurationVar(&opts.budget, "budget", 0, "start no more packages after this long")
	flags.DurationVar(&opts.limit, "limit", time.Hour, "call a package hung after this long")
	flags.BoolVar(&opts.resume, "resume", false, "reuse the results that are in the work folder")
	flags.BoolVar(&opts.apps, "apps", false, "sweep the application code in apps.txt instead")
	flags.IntVar(&opts.reasons, "reasons", 20, "list the `N` commonest reasons")
	return func(ctx context.Context, env *harness.Env) error { return run(ctx, env, opts) }
}

func run(ctx context.Context, env *harness.Env, opts options) error {
	wanted, err := regexp.Compile(opts.packages)
	if err != nil {
		return fmt.Errorf("-packages: %w", err)
	}
	skipped, err := regexp.Compile(opts.skip)
	if err != nil {
		return fmt.Errorf("-skip: %w", err)
	}
	w, err := openWorkspace(ctx, env, opts.apps)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(w.packages, func(name string) bool { return !wanted.MatchString(name) || skipped.MatchString(name) })
	if len(names) == 0 {
		return fmt.Errorf("no package matches %s", opts.packages)
	}
	// In a random order, a sweep that is cut short is a fair sample too.
	rand.New(rand.NewPCG(opts.seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	if opts.sample > 0 {
		names = names[:min(opts.sample, len(names))]
	}
	results, err := w.sweep(ctx, opts, names)
	if err != nil {
		return err
	}
	code, err := readCode(ctx, w.module(), names[:len(results)])
	if err != nil {
		return err
	}
	s := summarise(results, code)
	if err := s.write(os.Stdout, opts.reasons); err != nil || len(s.faults) == 0 {
		return err
	}
	return harness.ErrFailed
}

func (w *workspace) sweep(ctx context.Context, opts options, names []string) (results []*result, err error) {
	start := time.Now()
	for i, name := range names {
		if i > 0 && opts.budget > 0 && time.Since(start) > opts.budget {
			break
		}
		r, err := w.measure(ctx, opts, name)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
		fmt.Fprintf(os.Stderr, "%d/%d %s: %d functions, %.0f s, %d MiB\n", i+1, len(names), name, len(r.Gen.Functions), r.Wall, r.Peak)
	}
	return results, nil
}
