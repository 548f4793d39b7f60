package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fencepost-go/fencepost/internal/command/batch"
	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
)

// analysis is the work of a command, which adds what it finds to the Results of its options.
type analysis func(ctx context.Context, opts batch.Options) error

// byPackage is work that only reports, and whose result for each package is cached.
func byPackage[T any, R interface {
	*T
	report.Analysis
}](work func(context.Context, *scope.Scope) (R, error)) analysis {
	return func(ctx context.Context, opts batch.Options) error {
		return batch.Each(ctx, opts, batch.Task[T]{
			Work:    func(ctx context.Context, s *scope.Scope) (*T, error) { return work(ctx, s) },
			Deliver: func(findings *T, _ func(string)) (report.Analysis, error) { return R(findings), nil },
		})
	}
}

// analyse does the work, and prints its result as it comes. Blank is the result for no package.
func (f *sharedFlags) analyse(cmd *cobra.Command, patterns []string, style report.Style, blank report.Analysis, work analysis) (err error) {
	opts := batch.Options{Flags: flagsKey(cmd), Verbose: f.verbose}
	if opts.Options, err = f.options(patterns); err != nil {
		return err
	}
	opts.Hurried = f.budget > 0
	if !f.noCache && !f.debug.needsSearch() {
		if opts.Cache, err = cache.UserSettings(); err != nil {
			return err
		}
	}
	period, err := progressPeriod()
	if err != nil {
		return err
	}
	made := blank.Made()
	made.Command, made.Style = cmd.Name(), style
	if made.Style.Blind = opts.Blind; opts.Shards > 1 {
		made.Shard = report.Shard{Index: opts.Shard, Count: opts.Shards}
	}
	f.isNarrow = f.isNarrow || opts.Func != nil
	progress, stream := newProgress(os.Stderr), f.stream(cmd, made.Style)
	ctx, end, err := f.debug.start(cmd.Context(), progress.println)
	if err != nil {
		return err
	}
	ctx, cutoff := scope.WithCutoff(ctx)
	opts.Progress, opts.Results = progress, batch.NewResults(blank, cutoff, func(part report.Analysis) {
		if !f.json && !f.markdown {
			// If nobody reads any more, the work is still done, and the last write says so.
			progress.without(func() { _ = stream.Part(part) })
		}
	})
	opts.Omit = opts.Results.Omit
	restorePipes, stopLines := survivePipes(), progress.printEvery(period, opts.Results)
	returned, err := limit{cmd.Context(), f.budget, reserve(f.budget, blank)}.run(ctx, func(ctx context.Context) error { return work(ctx, opts) })
	result, errJoin := opts.Results.Close(returned)
	stopLines()
	end()
	err = cmp.Or(err, errJoin)
	progress.finish()
	if restorePipes(); err != nil {
		return err
	}
	return f.print(cmd, stream, result)
}

// unkeyedFlags have no bearing on what is found in a package, or none but what batch.Task.Suits
// sees. Every other one is part of the cache's key.
var unkeyedFlags = []string{"json", "verbose", "sarif", "html", "jobs", "budget", "min", "shard", "dry-run", "check", "accept", "debug"}

func flagsKey(cmd *cobra.Command) string {
	words := cmd.Name()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(unkeyedFlags, flag.Name) {
			words += fmt.Sprintf(" %s=%q", flag.Name, flag.Value)
		}
	})
	return words
}
