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

// analysis is the work of a command.
type analysis func(ctx context.Context, opts batch.Options) (report.Analysis, error)

// together is work that needs all its packages at once. Blank is its result for none.
func together(blank report.Analysis, work func(context.Context, *scope.Scope) (report.Analysis, error)) analysis {
	return func(ctx context.Context, opts batch.Options) (report.Analysis, error) {
		return batch.Together(ctx, opts, blank, work)
	}
}

// byPackage is work that only reports, and whose result for each package is cached.
func byPackage[T any, R interface {
	*T
	report.Analysis
}](blank R, work func(context.Context, *scope.Scope) (*T, error)) analysis {
	return func(ctx context.Context, opts batch.Options) (report.Analysis, error) {
		return batch.Each(ctx, opts, batch.Task[T]{
			Blank: blank, Work: work,
			Deliver: func(findings *T, _ func(string)) (report.Analysis, error) { return R(findings), nil },
		})
	}
}

// analyse does the work, and prints its result.
func (f *sharedFlags) analyse(cmd *cobra.Command, patterns []string, style report.Style, work analysis) (err error) {
	opts := batch.Options{Flags: flagsKey(cmd), Verbose: f.verbose}
	if opts.Options, err = f.options(patterns); err != nil {
		return err
	}
	if !f.noCache && !f.debug.needsSearch() {
		if opts.Cache, err = cache.UserSettings(); err != nil {
			return err
		}
	}
	progress := newProgress(os.Stderr)
	opts.Progress = progress
	ctx, end, err := f.debug.start(cmd.Context(), progress.println)
	if err != nil {
		return err
	}
	result, err := work(ctx, opts)
	err = cmp.Or(err, end())
	if progress.finish(); err != nil {
		return err
	}
	style.Blind = opts.Blind
	*result.Made() = report.Origin{Command: cmd.Name(), Style: style}
	if opts.Shards > 1 {
		result.Made().Shard = report.Shard{Index: opts.Shard, Count: opts.Shards}
	}
	return f.print(cmd, result)
}

// unkeyedFlags have no bearing on what is found in a package. Every other
// one is part of the cache's key.
var unkeyedFlags = []string{"json", "verbose", "sarif", "html", "jobs", "shard", "dry-run", "check", "debug", "cpuprofile"}

func flagsKey(cmd *cobra.Command) string {
	words := cmd.Name()
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(unkeyedFlags, flag.Name) {
			words += fmt.Sprintf(" %s=%q", flag.Name, flag.Value)
		}
	})
	return words
}
