package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/gocode"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/system"
	"github.com/fencepost-go/fencepost/internal/model/trial"
)

type modelTestFlags struct {
	modelOutput
	runFlags
	expect, profile  string
	validate, update bool
	validateRuns     int
}

func newModelTest() *cobra.Command {
	var f modelTestFlags
	cmd := &cobra.Command{
		Use:   "test SYSTEM",
		Short: "Test a system on its tables, and confirm failures on the real components",
		Long: `Test judges every subdomain of a system by its expect, or with state random
sequences. It runs the real components only where a failure is predicted or lies
within the tables' error, and exits 1 if one of those runs fails.

It also gives hit rates, the states that this system never reaches, and the mean
output, run time and failure probability in use.`,
		Example: `  fencepost model test system.yaml
  fencepost model test system.yaml --validate  # also measure how good the tables are
  fencepost model test shape.json --expect 'output < 90'`,
		Args: oneFile("system file"),
		RunE: f.run,
	}
	f.modelOutput.register(cmd)
	f.runFlags.register(cmd, 300, 400)
	flags := cmd.Flags()
	flags.StringVar(&f.expect, "expect", "", "judge by this `CONDITION`, in place of the file's")
	flags.StringVar(&f.profile, "profile", "", "take the usage profile from `FILE`, in place of the system's")
	flags.BoolVar(&f.validate, "validate", false, "run the real system beside the tables, and give the distance")
	flags.IntVar(&f.validateRuns, "validate-runs", 300, "make `N` real runs for --validate")
	flags.BoolVar(&f.update, "update", false, "write what the real runs showed into the model files")
	return cmd
}

func (f *modelTestFlags) load(path string) (*system.System, error) {
	if err := errors.Join(f.check(0), inRange("validate-runs", f.validateRuns, 1, mostSequences)); err != nil {
		return nil, err
	}
	s, err := system.Load(path)
	if err == nil && f.expect != "" {
		s.Expect, err = system.NewExpect(f.expect, s.Inputs)
	}
	if err == nil && f.profile != "" {
		s.Profile, err = system.LoadProfile(f.profile, s.Inputs)
	}
	return s, err
}

func (f *modelTestFlags) run(cmd *cobra.Command, args []string) error {
	s, err := f.load(args[0])
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "fencepost-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// Go code is built only if it comes to be run.
	opened := map[*system.Component]func() (component.Component, error){}
	for _, c := range s.Components {
		opened[c] = sync.OnceValues(func() (component.Component, error) { return f.open(cmd.Context(), c, scratch) })
	}
	opts := trial.Options{
		MaxRuns: f.maxRuns, Sequences: f.sequences, Length: f.length, Seed: f.seed, Jobs: f.jobs,
		Real: func(c *system.Component) (component.Component, error) { return opened[c]() },
	}
	if f.validate || cmd.Flags().Changed("validate-runs") {
		opts.Validate = f.validateRuns
	}
	progress := newRunProgress(os.Stderr, opts.MaxRuns+opts.Validate)
	opts.OnRun = progress.Done
	stale := staleComponents(s)
	result, corrected, err := trial.Run(cmd.Context(), s, opts)
	if progress.finish(); err != nil {
		// The change may be why a component no longer runs.
		for _, c := range stale {
			err = fmt.Errorf("%w\n%s", err, c)
		}
		return err
	}
	result.Stale = stale
	for _, c := range corrected {
		if f.update && !slices.Contains(result.Updated, c.Path) {
			if err := c.Save(c.Path); err != nil {
				return err
			}
			result.Updated = append(result.Updated, c.Path)
		}
	}
	if err = f.print(cmd, result); err == nil && len(result.Failures) > 0 {
		return errFound
	}
	return err
}

func staleComponents(s *system.System) (stale []modelreport.Stale) {
	for _, c := range s.Components {
		if files := c.Source.Changed(); files != nil {
			stale = append(stale, modelreport.Stale{Name: c.Name, Path: c.Path, Files: files})
		}
	}
	return stale
}

func (f *modelTestFlags) open(ctx context.Context, c *system.Component, scratch string) (component.Component, error) {
	if c.Source == nil {
		return nil, fmt.Errorf("%s was composed, so it has no real component to run: use the system that it came from", c.Path)
	}
	// Each component names its state files by its own count.
	scratch, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil, err
	}
	command := &component.Command{Args: c.Source.Command, Dir: c.Source.Dir, Inputs: c.Inputs, Scratch: scratch}
	if c.Source.Func != "" {
		code, err := gocode.Open(ctx, *c.Source, ".", c.Inputs, scratch)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Path, err)
		}
		command = code.Command
	}
	command.Timeout = cmp.Or(f.timeout, time.Duration(c.Source.Timeout*float64(time.Second)))
	command.Expect(c.Slowest())
	return command, nil
}
