package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/command/audit"
	"github.com/fencepost-go/fencepost/internal/command/batch"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/native/suite"
	"github.com/fencepost-go/fencepost/internal/report"
)

type auditFlags struct {
	sharedFlags
	audit.Options
	min string
}

func newAudit() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit [packages] [-- go test flags]",
		Short: "Say how tightly the existing tests pin each border",
		Long: `Audit moves each border by one step, and runs the tests that could notice.
Where they pass, it says how far the border could move, and gives the call
that is missing. Moves that are proved to change nothing do not count.`,
		Example: `  fencepost audit ./...                        # every border
  fencepost audit --base main --min 100 ./...  # in CI: the changed lines must be pinned
  fencepost audit --write ./...                # add the missing rows
  fencepost audit ./... -- -short              # pass flags to the tests`,
		RunE: f.run,
	}
	f.register(cmd)
	f.registerState(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.min, "min", "0", "exit 1 if the tests catch less than this `PERCENT` of the shifts")
	flags.StringVar(&f.Base, "base", "", "audit only what has changed since the git revision `REV`")
	flags.BoolVar(&f.Write, "write", false, "add the missing rows, in new files that are yours to edit")
	flags.BoolVar(&f.Network, "network", false, "let shifted code reach the network, and not only loopback")
	flags.BoolVar(&f.Quick, "quick", false, "only run the tests: search for no missing call, and no proof")
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command, args []string) error {
	least, err := parseMin(f.min)
	if err != nil {
		return err
	}
	if f.Quick && f.Write {
		return errors.New("--quick finds no rows, so it cannot go with --write")
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.TestFlags = args[:dash], args[dash:]
	}
	// The code must be loaded as the tests will build it.
	if f.tags, err = suite.Tags(f.tags, f.TestFlags); err != nil {
		return err
	}
	f.isNarrow = f.Base != ""
	blank := report.NewAudit()
	blank.Min, blank.Quick = least, f.Quick
	return f.analyse(cmd, args, report.Style{}, blank, func(ctx context.Context, opts batch.Options) error {
		// One result depends on git's history, and the other has written files.
		if f.Changes = new(audit.Changes); f.Base != "" || f.Write {
			opts.Cache.Dir = ""
		}
		opts.Flags += fmt.Sprintf(" -- %q", f.TestFlags)
		return batch.Each(ctx, opts, batch.Task[report.Audit]{
			Work:    func(ctx context.Context, s *scope.Scope) (*report.Audit, error) { return audit.Run(ctx, s, f.Options) },
			Deliver: func(findings *report.Audit, _ func(string)) (report.Analysis, error) { return findings, nil },
			Tests:   &batch.Tests{BuildFlags: suite.BuildFlags(f.tags, f.TestFlags)},
		})
	})
}

func parseMin(text string) (float64, error) {
	least, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if isPercentage := least >= 0 && least <= 100; err != nil || !isPercentage {
		return 0, fmt.Errorf("--min %s: must be a percentage from 0 to 100", text)
	}
	return least, nil
}
