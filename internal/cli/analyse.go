package cli

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/scope"
)

// analysis is the work of a command. Found says that it should exit 1.
type analysis func(s *scope.Scope) (result report.Report, found bool, err error)

// analyse loads the packages, does the work, and prints its result.
func (f *sharedFlags) analyse(cmd *cobra.Command, patterns []string, style report.Style, work analysis) error {
	opts, err := f.options(patterns)
	if err != nil {
		return err
	}
	progress := newProgress(os.Stderr)
	opts.Progress = progress
	s, err := scope.Open(cmd.Context(), opts)
	if err != nil {
		return err
	}
	defer s.Close()
	if s.Func != nil && s.Base == "" && s.Comparison == nil && cmd.Flags().Changed("func") && !slices.ContainsFunc(s.Prog.Packages, func(pkg *program.Package) bool {
		return slices.ContainsFunc(slices.Concat(pkg.Funcs, pkg.Stories), s.NamesUnit)
	}) {
		progress.Warn("no function matches --func " + f.function)
	}
	result, found, err := work(s)
	progress.finish()
	switch style.Verbose, style.Blind = f.verbose, opts.Blind; {
	case err != nil:
		return err
	case f.json:
		err = report.WriteJSON(cmd.OutOrStdout(), result)
	default:
		err = report.WriteText(cmd.OutOrStdout(), result, style)
	}
	if err == nil && found {
		return errFound
	}
	return err
}
