package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/render/html"
	"github.com/fencepost-go/fencepost/internal/render/text"
	"github.com/fencepost-go/fencepost/internal/report"
)

func newModel() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Measure any component, and predict the system built from it",
		Long: `Model is for components that are slow or not written in Go. It finds where each
one's behaviour jumps, captures it in a small table, and tests the whole system
on the tables, running the real thing only to confirm a failure.`,
		Example: `  fencepost model fit --input x=0:100 --out shape.json -- ./shape {x}
  fencepost model show shape.json
  fencepost model eval shape.json < inputs.txt
  fencepost model compose system.yaml --out system.json
  fencepost model test system.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newModelFit(), newModelShow(), newModelEval(), newModelCompose(), newModelTest())
	return cmd
}

// modelOutput is how every model command gives its result.
type modelOutput struct {
	json, verbose bool
	html          htmlFlag
}

func (o *modelOutput) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print the result as JSON")
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "say more")
	o.html.register(cmd)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return o.html.validate(cmd) }
}

// wantsData reports whether a result is needed whole, and not only as lines of text.
func (o *modelOutput) wantsData() bool { return o.json || o.html != "" }

func (o *modelOutput) print(cmd *cobra.Command, result modelreport.Result) error {
	page := func(w io.Writer) error { return html.WriteModel(w, result) }
	if o.json {
		return errors.Join(report.WriteJSON(cmd.OutOrStdout(), result), o.html.write(page))
	}
	return errors.Join(text.WriteModel(cmd.OutOrStdout(), result, o.verbose), o.html.write(page))
}

// runFlags are those of the commands that run real components.
type runFlags struct {
	jobs, maxRuns, sequences, length int
	timeout                          time.Duration
	seed                             uint64
}

// The limits on the flags.
const (
	mostRuns      = 10_000_000
	mostSequences = 100_000
	longest       = 10_000
)

func (f *runFlags) register(cmd *cobra.Command, maxRuns, sequences int) {
	flags := cmd.Flags()
	flags.IntVar(&f.jobs, "jobs", runtime.GOMAXPROCS(0), "make `N` runs at once")
	flags.IntVar(&f.maxRuns, "max-runs", maxRuns, "make at most `N` runs")
	flags.DurationVar(&f.timeout, "timeout", 0, "take a run that lasts this long to have hung (default: by the other runs' times)")
	flags.IntVar(&f.sequences, "sequences", sequences, "with state, try `N` random sequences from reset")
	flags.IntVar(&f.length, "length", 30, "with state, make `N` calls in a sequence")
	flags.Uint64Var(&f.seed, "seed", 1, "choose other random inputs, by the number `N`")
}

func (f *runFlags) check(leastRuns int) error {
	if f.timeout < 0 {
		return fmt.Errorf("--timeout %v: must not be negative", f.timeout)
	}
	return errors.Join(inRange("jobs", f.jobs, 1, maxJobs), inRange("max-runs", f.maxRuns, leastRuns, mostRuns),
		inRange("sequences", f.sequences, 1, mostSequences), inRange("length", f.length, 1, longest))
}

// oneFile checks that a command was given one file.
func oneFile(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("give one %s\nSee '%s --help'", what, cmd.CommandPath())
		}
		return nil
	}
}

// checkOut refuses, before any work is done, a path that cannot or should not be written.
func checkOut(path string) error {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--out %s: there is no folder %s", path, filepath.Dir(path))
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("--out %s: that is a folder", path)
	}
	return checkReplaceable("out", path, "a model", func(content []byte) bool {
		_, err := model.Parse(path, content)
		return err == nil
	})
}
