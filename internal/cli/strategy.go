package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/engine/config"
	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
)

// strategyFlags say how gen and paths choose points.
type strategyFlags struct{ partition.Options }

func (f *strategyFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.Strategy), "strategy", string(strategy.Lean), "how to choose points: lean, path, nx1, nxn or vxv")
	flags.Float64Var(&f.Distance, "distance", 0, "put OFF points `D` from their border (default the smallest safe step)")
	flags.Float64Var(&f.Window, "window", 0, "cut an unbounded border at -`W` and W (default a power of ten that suits it)")
	flags.BoolVar(&f.Computations, "computations", false, "add the points that determine each polynomial computation")
	var names []string
	for _, name := range strategy.Names {
		names = append(names, string(name))
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("strategy", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
}

// validate also takes the strategy from the configuration, if no flag gives one.
func (f *strategyFlags) validate(cmd *cobra.Command, c config.Config) error {
	if !cmd.Flags().Changed("strategy") {
		f.Strategy = cmp.Or(c.Strategy, f.Strategy)
	}
	if !slices.Contains(strategy.Names, f.Strategy) {
		return fmt.Errorf("--strategy %s: must be lean, path, nx1, nxn or vxv", f.Strategy)
	}
	for i, name := range []string{"distance", "window"} {
		if size := []float64{f.Distance, f.Window}[i]; cmd.Flags().Changed(name) && (size <= 0 || size > 1e18 || math.IsNaN(size)) {
			return fmt.Errorf("--%s %v: must be above 0, and at most 1e18", name, size)
		}
	}
	return nil
}
