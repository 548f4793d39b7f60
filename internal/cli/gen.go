package cli

import (
	"errors"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/gen"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/scope"
)

type genFlags struct {
	sharedFlags
	points                     strategyFlags
	eject                      string
	all, dryRun, check, accept bool
}

func newGen() *cobra.Command {
	var f genFlags
	cmd := &cobra.Command{
		Use:   "gen [packages]",
		Short: "Write boundary tests",
		Long: `Gen writes table tests whose rows sit on and just off every border of your
functions, as FILE_fencepost_test.go beside each FILE.go. Packages are go
patterns or .go files, and "." by default.

The rows record what the code does today: read them before you commit them.
Where an existing row no longer holds, gen shows the old outcome beside the
new, leaves that test alone and exits 1, until you pass --accept.`,
		Example: `  fencepost gen ./...               # every function that has a border
  fencepost gen --func '^Postage$'  # one function, and leave the other tests
  fencepost gen --dry-run price.go  # show what would be written
  fencepost gen --accept ./...      # approve a change of behaviour`,
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSearch(cmd)
	f.points.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "include the functions with no border of their own")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be written, and write nothing")
	flags.BoolVar(&f.check, "check", false, "write nothing, and exit 1 if a test file is out of date")
	flags.BoolVar(&f.accept, "accept", false, "rewrite the rows whose outcome has changed")
	flags.StringVar(&f.eject, "eject", "", "move the test of `FUNC` into a file that is yours to edit")
	return cmd
}

func (f *genFlags) run(cmd *cobra.Command, patterns []string) error {
	preview := f.dryRun || f.check
	switch err := f.points.validate(cmd, f.config); {
	case err != nil:
		return err
	case f.check && f.accept:
		return errors.New("--check writes nothing, so it cannot go with --accept")
	case f.eject != "" && (preview || f.function != "" || f.base != ""):
		return errors.New("--eject moves one test, so it cannot go with --check, --dry-run, --func or --base")
	case f.eject != "":
		f.function = "^" + regexp.QuoteMeta(f.eject) + "$"
	}
	return f.analyse(cmd, patterns, report.Style{Preview: preview, Accepted: f.accept}, func(s *scope.Scope) (report.Report, bool, error) {
		result, err := gen.Run(cmd.Context(), s, gen.Options{All: f.all, Preview: preview, Accept: f.accept, Eject: f.eject, Points: f.points.Options})
		if err != nil {
			return nil, false, err
		}
		stale := f.check && report.CountFiles(result.Files, report.Written, report.Removed) > 0
		return result, stale || !f.accept && result.Changed()+report.CountFiles(result.Files, report.Damaged) > 0, nil
	})
}
