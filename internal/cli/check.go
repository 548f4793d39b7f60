package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/command/check"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
)

type checkFlags struct {
	sharedFlags
	check.Options
}

func newCheck() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [packages]",
		Short: "Find inputs that make the code panic or break an ensure",
		Long: `Check solves for an input that fails at each index, slice, division, dereference,
map write, type assertion, shift and make that an exported function can reach.
Each finding comes with a call that shows it. Check writes nothing, and exits 1
if it finds anything.

Directives in a function's doc comment say more:

  //fencepost:assume n >= 0       callers see to this
  //fencepost:ensure result <= n  this must hold of the results
  //fencepost:ignore              leave the function out`,
		Example: `  fencepost check ./...             # every exported function
  fencepost check --func '^parse$'  # one function, exported or not
  fencepost check --overflow ./...  # integer overflow too`,
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSearch(cmd)
	cmd.Flags().BoolVar(&f.Overflow, "overflow", false, "also report integer arithmetic that overflows")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, patterns []string) error {
	f.asUsed = true
	return f.analyse(cmd, patterns, report.Style{}, report.NewCheck(), byPackage(func(ctx context.Context, s *scope.Scope) (*report.Check, error) {
		return check.Run(ctx, s, f.Options)
	}))
}
