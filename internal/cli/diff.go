package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/command/batch"
	"github.com/fencepost-go/fencepost/internal/command/diff"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

type diffFlags struct {
	sharedFlags
	diff.Options
}

func newDiff() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff [packages]",
		Short: "Say whether a change alters behaviour, and for which inputs",
		Long: `Diff compares each function that a change can reach with its old version. It
proves the two the same, or gives a call on which they differ, or says that it
does not know. It exits 1 if any function differs.

It leaves your files, and git's index and refs, as they are.`,
		Example: `  fencepost diff ./...                          # uncommitted work
  fencepost diff --base main --markdown ./...   # a comment for a pull request
  fencepost diff --base-dir ../before           # against another folder
  fencepost diff --reference slowSum            # against a simpler function
  fencepost diff --by-hunk                      # which lines matter`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.Base.Revision, "base", "HEAD", "compare with the git revision `REV`")
	flags.StringVar(&f.Base.Dir, "base-dir", "", "compare with the same packages in the folder `DIR`")
	flags.StringVar(&f.Reference, "reference", "", "compare with the function `NAME`, in the package or its tests")
	flags.BoolVar(&f.ByHunk, "by-hunk", false, "also judge each changed hunk alone")
	flags.BoolVar(&f.Write, "write", false, "save the witnesses as tests, in new files that are yours to edit")
	flags.BoolVar(&f.markdown, "markdown", false, "print the result as a comment for a pull request")
	cobra.CheckErr(cmd.MarkFlagDirname("base-dir"))
	return cmd
}

func (f *diffFlags) check(cmd *cobra.Command) error {
	given := slices.DeleteFunc([]string{"base", "base-dir", "reference"}, func(name string) bool { return !cmd.Flags().Changed(name) })
	switch {
	case len(given) > 1:
		return fmt.Errorf("--%s and --%s each say what to compare with: give one", given[0], given[1])
	case len(given) == 1 && cmd.Flags().Lookup(given[0]).Value.String() == "":
		return fmt.Errorf("--%s is empty", given[0])
	case f.ByHunk && f.Reference != "":
		return errors.New("--reference has no hunks, so it cannot go with --by-hunk")
	}
	return nil
}

func (f *diffFlags) run(cmd *cobra.Command, patterns []string) error {
	if err := f.check(cmd); err != nil {
		return err
	}
	f.comparison = &load.Comparison{Reference: f.Reference}
	return f.analyse(cmd, patterns, report.Style{}, f.Blank(), func(ctx context.Context, opts batch.Options) (err error) {
		if f.Reference == "" {
			if opts.Patterns, err = f.narrow(ctx, opts.Options); err != nil {
				return err
			}
		}
		return batch.Together(ctx, opts, func(ctx context.Context, s *scope.Scope) (report.Analysis, error) {
			return diff.Run(ctx, s, f.Options, opts.Results)
		})
	})
}

// narrow makes the plan, and returns patterns for only the packages that the change may reach or has broken.
func (f *diffFlags) narrow(ctx context.Context, opts scope.Options) (narrowed []string, err error) {
	scratch, err := goenv.MakeScratch(ctx, "")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	cfg := load.Config{Dir: opts.Dir, Patterns: opts.Patterns, Tags: opts.Tags, StandIns: interp.StandIns, Scratch: scratch}
	if f.Plan, err = impact.NewPlan(ctx, cfg, f.Base); err != nil {
		return nil, err
	}
	broken, err := f.Plan.BrokenBesides(ctx, cfg)
	if err != nil {
		return nil, err
	}
	f.comparison.Unshared = f.Plan.Unshared
	if narrowed = slices.Concat(f.Plan.New, broken); len(narrowed) == 0 {
		return []string{f.Plan.Smallest}, nil
	}
	for _, pattern := range opts.Patterns {
		if path, err := filepath.Abs(pattern); err == nil && filepath.Ext(path) == ".go" && slices.Contains(narrowed, filepath.Dir(path)) {
			narrowed = append(narrowed, path)
		}
	}
	return narrowed, nil
}
