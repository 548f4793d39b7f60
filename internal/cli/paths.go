package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/command/paths"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
)

const maxRounds = 100

type pathsFlags struct {
	sharedFlags
	points  strategyFlags
	rounds  int
	compare bool
}

func newPaths() *cobra.Command {
	var f pathsFlags
	cmd := &cobra.Command{
		Use:   "paths [packages]",
		Short: "Explain each path: its domain, computation, borders and points",
		Long: `Paths prints a function as a decision table: for each path, the inputs that take
it and what it computes from them. It then lists each border with the points on
and off it, and how far it could shift before one of them noticed.

Without --func it prints a line for each function. It writes nothing.`,
		Example: `  fencepost paths ./...                           # a line for each function
  fencepost paths --func '^Tax$'                  # one decision table
  fencepost paths --func '^Tax$' --strategy vxv   # with a point at every vertex
  fencepost paths --func '^Tax$' --compare        # the strategies side by side`,
		RunE: f.run,
	}
	f.register(cmd)
	f.points.register(cmd)
	cmd.Flags().IntVar(&f.rounds, "rounds", pin.DefaultRounds, "follow a loop that has no closed form for `N` rounds")
	cmd.Flags().BoolVar(&f.compare, "compare", false, "set the strategies side by side")
	return cmd
}

func (f *pathsFlags) run(cmd *cobra.Command, patterns []string) error {
	if err := f.points.validate(cmd, f.config); err != nil {
		return err
	}
	if err := inRange("rounds", f.rounds, 1, maxRounds); err != nil {
		return err
	}
	// A comparison of strategies has their times in it.
	f.noCache = f.noCache || f.compare
	blank := report.NewPaths(string(f.points.Strategy))
	return f.analyse(cmd, patterns, report.Style{Detailed: f.function != ""}, blank, byPackage(func(ctx context.Context, s *scope.Scope) (*report.Paths, error) {
		return paths.Run(ctx, s, paths.Options{Options: f.points.Options, Rounds: f.rounds, Compare: f.compare})
	}))
}
