package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fencepost-go/fencepost/internal/report"
)

type mergeFlags struct {
	outputFlags
	min     string
	partial bool
}

func newMerge() *cobra.Command {
	var f mergeFlags
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the JSON of shards into one report",
		Long: `Merge reads what gen, check, paths, diff or audit printed with --json, and shows
it as one run of that command would have, with the same exit code. A file
named - is standard input. It refuses shards that are missing or repeated.

For a report that shows source, run it in the folder where the shards ran.`,
		Example: `  fencepost check --shard 1/2 --json ./... > shard1.json
  fencepost check --shard 2/2 --json ./... > shard2.json
  fencepost merge --sarif check.sarif shard*.json`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.markdown, "markdown", false, "print the result of diff as a comment for a pull request")
	flags.StringVar(&f.min, "min", "", "exit 1 if audit's score is below this `PERCENT` (default that of the shards)")
	flags.BoolVar(&f.partial, "partial", false, "go on although some shards are missing")
	return cmd
}

func (f *mergeFlags) run(cmd *cobra.Command, names []string) error {
	if len(names) == 0 {
		return errors.New("merge needs the files that --json wrote, as in: fencepost merge shard*.json")
	}
	if err := f.validate(cmd); err != nil {
		return err
	}
	var saved []report.Saved
	for _, name := range names {
		result, err := readResult(cmd, name)
		if err != nil {
			return fmt.Errorf("cannot merge %s: %w", name, err)
		}
		saved = append(saved, report.Saved{Name: name, Analysis: result})
	}
	result, err := report.Merge(saved, f.partial)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("min") {
		audit, ok := result.(*report.Audit)
		if !ok {
			return errors.New("--min is only for the results of audit")
		}
		if audit.Min, err = parseMin(f.min); err != nil {
			return err
		}
	}
	for _, warning := range report.Warnings(result.Made().NotDone) {
		newProgress(os.Stderr).Warn(warning)
	}
	return f.print(cmd, f.stream(cmd, result.Made().Style), result)
}

func readResult(cmd *cobra.Command, name string) (_ report.Analysis, err error) {
	var content []byte
	if name == "-" {
		content, err = io.ReadAll(cmd.InOrStdin())
	} else {
		content, err = os.ReadFile(name)
	}
	if err != nil {
		return nil, err
	}
	// Windows PowerShell saves a command's output as UTF-16.
	if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err != nil {
		return nil, err
	}
	return report.Decode(content)
}
