package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/engine/config"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

const maxJobs = 1024

// sharedFlags are the flags of every command that analyses packages.
type sharedFlags struct {
	outputFlags
	debug                                      debugFlags
	function, tags, shard, solver, state, base string
	effort, jobs                               int
	timeout, budget                            time.Duration
	noCache, pictures, asUsed                  bool
	config                                     config.Config
	comparison                                 *load.Comparison
}

func (f *sharedFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	cmd.PreRunE = f.configure
	flags.StringVar(&f.function, "func", "", "only functions whose name, as Func or Type.Method, matches `REGEXP`")
	flags.StringVar(&f.tags, "tags", "", "build `TAGS`, separated by commas")
	flags.IntVar(&f.effort, "effort", 1, "multiply every budget by `N`")
	flags.DurationVar(&f.timeout, "timeout", 0, "give up on a function after this long (default 2m times the effort)")
	flags.DurationVar(&f.budget, "budget", 0, "end the whole run after this long, and say what was not reached")
	flags.IntVar(&f.jobs, "jobs", runtime.GOMAXPROCS(0), "work on `N` functions at once")
	flags.StringVar(&f.shard, "shard", "1/1", "do only part `I/N` of the packages")
	flags.StringVar(&f.solver, "solver", "builtin", "builtin, or z3 to hand it what stays undecided")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache of results")
	flags.BoolVar(&f.pictures, "pictures", false, "put maps and rows in the JSON, for a page from merge (--html implies it)")
	f.outputFlags.register(cmd)
	f.debug.register(cmd)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("solver", cobra.FixedCompletions([]string{"builtin", "z3"}, cobra.ShellCompDirectiveNoFileComp)))
}

// configure takes from the module's configuration what no flag says.
func (f *sharedFlags) configure(cmd *cobra.Command, _ []string) error {
	dir, err := os.Getwd()
	if err == nil {
		f.config, err = config.Load(dir)
	}
	if !cmd.Flags().Changed("effort") {
		f.effort = cmp.Or(f.config.Effort, f.effort)
	}
	if !cmd.Flags().Changed("tags") {
		f.tags = f.config.Tags
	}
	if f.html != "" {
		// As a flag that is set, it is part of the cache's key.
		err = cmp.Or(err, cmd.Flags().Set("pictures", "true"))
	}
	return cmp.Or(err, f.validate(cmd))
}

// registerSearch adds the flags of the commands that search functions for inputs.
func (f *sharedFlags) registerSearch(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.base, "base", "", "only the functions that a change since the git revision `REV` can reach")
	f.registerState(cmd)
}

func (f *sharedFlags) registerState(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.state, "state", "reached", "reached builds state by calls from reset; blind sets fields directly")
}

// options checks the flags.
func (f *sharedFlags) options(patterns []string) (s scope.Options, err error) {
	s = scope.Options{Patterns: patterns, Tags: f.tags, Jobs: f.jobs, Base: f.base, Config: f.config, Blind: f.state == "blind", Comparison: f.comparison, Pictures: f.pictures, AsUsed: f.asUsed}
	if len(patterns) == 0 {
		s.Patterns = []string{"."}
	}
	if s.Dir, err = os.Getwd(); err != nil {
		return s, err
	}
	switch err := cmp.Or(inRange("effort", f.effort, 1, config.MaxEffort), inRange("jobs", f.jobs, 1, maxJobs)); {
	case err != nil:
		return s, err
	case f.state != "" && f.state != "reached" && f.state != "blind":
		return s, fmt.Errorf("--state %s: must be reached or blind", f.state)
	case f.timeout < 0:
		return s, fmt.Errorf("--timeout %v: must not be negative", f.timeout)
	case f.budget < 0:
		return s, fmt.Errorf("--budget %v: must not be negative", f.budget)
	}
	if s.Timeout = f.timeout; s.Timeout == 0 {
		s.Timeout = 2 * time.Minute * time.Duration(f.effort)
	}
	if f.function != "" {
		if s.Func, err = regexp.Compile(f.function); err != nil {
			return s, fmt.Errorf("--func: %w", err)
		}
	}
	if s.Shard, s.Shards, err = parseShard(f.shard); err != nil {
		return s, err
	}
	s.Solver.Effort = f.effort
	s.Solver.Z3, err = findSolver(f.solver)
	return s, err
}

func parseShard(text string) (shard, shards int, err error) {
	first, second, _ := strings.Cut(text, "/")
	shard, errFirst := strconv.Atoi(first)
	shards, errSecond := strconv.Atoi(second)
	if errors.Join(errFirst, errSecond) != nil || shard < 1 || shard > shards {
		return 0, 0, fmt.Errorf("--shard %s: must be I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, shards, nil
}

func findSolver(name string) (z3 string, err error) {
	switch name {
	case "builtin":
		return "", nil
	case "z3":
		if z3, err = exec.LookPath("z3"); err != nil {
			return "", fmt.Errorf("--solver z3 needs Z3 installed: %w", err)
		}
		return z3, nil
	}
	return "", fmt.Errorf("--solver %s: must be builtin or z3", name)
}

func inRange(flag string, n, low, high int) error {
	if n < low || n > high {
		return fmt.Errorf("--%s %d: must be from %d to %d", flag, n, low, high)
	}
	return nil
}
