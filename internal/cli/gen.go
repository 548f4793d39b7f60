package cli

import (
	"context"
	"errors"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/command/batch"
	"github.com/fencepost-go/fencepost/internal/command/gen"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/report"
)

type genFlags struct {
	sharedFlags
	points                           strategyFlags
	eject                            string
	all, dryRun, check, accept, fuzz bool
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
new, leaves that test alone and exits 1, until you pass --accept. It follows a
function that was renamed or moved, and keeps what you add to a generated file.`,
		Example: `  fencepost gen ./...               # every function that has a border
  fencepost gen --func '^Postage$'  # one function, and leave the other tests
  fencepost gen --dry-run price.go  # show what would be written
  fencepost gen --accept ./...      # approve a change of behaviour
  fencepost gen --check ./...       # in CI: fail if the tests are stale`,
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSearch(cmd)
	f.points.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "include the functions with no border of their own")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show what would be written, and write nothing")
	flags.BoolVar(&f.check, "check", false, "write nothing, and exit 1 if a test fails, is disabled or cannot be judged, or a border could be pinned")
	flags.BoolVar(&f.fuzz, "fuzz", false, "also write fuzz targets seeded with the rows; they stay until --fuzz=false")
	flags.BoolVar(&f.accept, "accept", false, "rewrite the rows whose outcome has changed, and drop those that cannot be carried over")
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
	case f.eject != "" && (preview || f.function != "" || f.base != "" || f.fuzz):
		return errors.New("--eject moves one test, so it cannot go with --check, --dry-run, --func, --base or --fuzz")
	case f.eject != "":
		f.function = "^" + regexp.QuoteMeta(f.eject) + "$"
	}
	opts := gen.Options{All: f.all, Accept: f.accept, Eject: f.eject, Points: f.points.Options, Thorough: f.check && f.base != "", FileStates: new(gen.FileStates)}
	if f.fuzz {
		opts.Fuzz = gen.FuzzAll
	} else if cmd.Flags().Changed("fuzz") {
		opts.Fuzz = gen.FuzzNone
	}
	style := report.Style{Preview: preview, Check: f.check, Accepted: f.accept}
	return f.analyse(cmd, patterns, style, report.NewGen(), generate(opts, style))
}

func generate(opts gen.Options, style report.Style) analysis {
	task := batch.Task[gen.Proposal]{
		Work:     func(ctx context.Context, s *scope.Scope) (*gen.Proposal, error) { return gen.Run(ctx, s, opts) },
		Deliver:  func(p *gen.Proposal, warn func(string)) (report.Analysis, error) { return p.Apply(style, warn) },
		Next:     (*gen.Proposal).Next,
		Suits:    func(p *gen.Proposal) bool { return p.Suits(opts) },
		RanMore:  func(p *gen.Proposal) bool { return p.RanStored },
		IsLinked: opts.IsLinked,
	}
	return func(ctx context.Context, shared batch.Options) error {
		if opts.Eject != "" {
			// The name has to be that of one function among all the packages.
			return batch.Together(ctx, shared, func(ctx context.Context, s *scope.Scope) (report.Analysis, error) {
				proposal, err := task.Work(ctx, s)
				if err != nil {
					return nil, err
				}
				return task.Deliver(proposal, s.Progress.Warn)
			})
		}
		// This reads the whole module, which it can do while the packages are listed.
		go opts.Orphans.Around(shared.Dir)
		// A test that seems left over may belong to a package that was not reached.
		if err := batch.Each(ctx, shared, task); err != nil || shared.Shard > 1 || !shared.Results.IsWhole() {
			return err
		}
		rest := gen.Leftovers(shared.Dir, shared.Patterns, shared.Results.Omitted(), opts)
		return shared.Results.Add(func() (report.Analysis, error) { return task.Deliver(rest, shared.Progress.Warn) })
	}
}
