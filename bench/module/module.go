// Package module measures fencepost on any module, as its maintainer would run it: on ./... with
// default flags, beside the module's own go test.
//
// The user's folder is only read. Each cold command gets a copy of its own and an empty cache of
// fencepost's, and Go's build cache is prepared in one way for all of them, go test included.
// A command that fails is a problem of that module, and the rest is still measured.
package module

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{
	Name: "module", Args: "DIR...", Summary: "Measure any modules, and their commits, beside their own go test", Setup: setup,
}

type options struct {
	measures, commits, fixes []string
	goCache                  goCache
	edit                     *regexp.Regexp
	edits                    int
	limit                    time.Duration
	json                     bool
}

var measures = []string{"gen", "edit", "check", "audit", "none"}

func setup(flags *flag.FlagSet) harness.Func {
	opts := options{measures: []string{"gen"}, goCache: warm, edit: regexp.MustCompile("")}
	split := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
	flags.Func("measure", "a `list` of gen (the default), edit (gen again after an edit), check and audit; or none", func(text string) error {
		if opts.measures = split(text); slices.ContainsFunc(opts.measures, func(name string) bool { return !slices.Contains(measures, name) }) {
			return fmt.Errorf("want some of %v", measures)
		}
		return nil
	})
	flags.Func("commits", "run diff on each of a `list` of commits, in each folder that has it", func(text string) error {
		opts.commits = append(opts.commits, split(text)...)
		return nil
	})
	flags.Func("fixes", "like -commits, and see whether tests made at each of this `list` fail on its parent", func(text string) error {
		opts.fixes = append(opts.fixes, split(text)...)
		return nil
	})
	flags.Func("go-cache", "the `state` of Go's build cache before each cold command: warm (the default), deps, empty or as-is", func(text string) error {
		if opts.goCache = goCache(text); !slices.Contains(goCaches, opts.goCache) {
			return fmt.Errorf("want one of %v", goCaches)
		}
		return nil
	})
	flags.Func("edit", "edit only functions whose IMPORTPATH.NAME matches `regexp`", func(text string) (err error) {
		opts.edit, err = regexp.Compile(text)
		return err
	})
	flags.IntVar(&opts.edits, "edits", 7, "edit this `number` of functions, spread evenly over those with a test")
	flags.DurationVar(&opts.limit, "limit", 30*time.Minute, "interrupt a command after this long")
	flags.BoolVar(&opts.json, "json", false, "print the figures as JSON, with each finding and verdict")
	return func(ctx context.Context, env *harness.Env) error { return run(ctx, env, opts) }
}

func run(ctx context.Context, env *harness.Env, opts options) error {
	s, err := measureAll(ctx, env, opts)
	if err != nil {
		return err
	}
	if opts.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(s)
	} else {
		err = s.write(os.Stdout)
	}
	if err == nil && len(s.Total.Problems) > 0 {
		return harness.ErrFailed
	}
	return err
}

func measureAll(ctx context.Context, env *harness.Env, opts options) (*summary, error) {
	if opts.edits < 1 && slices.Contains(opts.measures, "edit") {
		return nil, errors.New("-edits must be at least 1")
	}
	// All that the user named is checked first, since measuring takes long.
	var modules []*module
	missing := slices.Concat(opts.commits, opts.fixes)
	for _, dir := range env.Args {
		m, err := open(ctx, env, opts, dir)
		if err != nil {
			return nil, err
		}
		modules = append(modules, m)
		missing = slices.DeleteFunc(missing, func(name string) bool {
			return slices.ContainsFunc(m.Commits, func(c *commit) bool { return c.Name == name })
		})
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("no folder has, with a parent, the commit %s", strings.Join(missing, " or "))
	}
	s := &summary{Machine: harness.Machine(), GoCache: opts.goCache, Total: &result{Name: "total"}}
	for _, m := range modules {
		if err := m.measure(ctx); err != nil {
			return nil, err
		}
		s.Modules = append(s.Modules, m.result)
		s.Total.add(m.result)
	}
	return s, nil
}

// A module is one of the user's folders, and what has been measured of it so far.
type module struct {
	*result
	env  *harness.Env
	opts options
	// source is the user's folder, and work holds its copies.
	source, work string
	// repository is the root of the git repository, if commits are measured, and prefix the way
	// from there to the module.
	repository, prefix string
}

func open(ctx context.Context, env *harness.Env, opts options, dir string) (*module, error) {
	source, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	m := &module{result: &result{Name: filepath.Base(source)}, env: env, opts: opts}
	if m.source, err = filepath.EvalSymlinks(source); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(m.source, "go.mod")); err != nil {
		return nil, fmt.Errorf("%s is not the root of a module: %w", dir, err)
	}
	if len(opts.commits)+len(opts.fixes) > 0 {
		m.findCommits(ctx)
	}
	// Go's build cache goes by path, so under a new one it holds nothing of the module.
	m.work, err = os.MkdirTemp(env.Work, m.Name+"-")
	return m, err
}

func (m *module) measure(ctx context.Context) error {
	step := func(name string, wanted bool, measure func(context.Context) error) {
		if start := time.Now(); wanted && ctx.Err() == nil {
			if err := measure(ctx); err != nil {
				m.Problems = append(m.Problems, fmt.Sprintf("%s: %s: %.2000s", m.Name, name, strings.TrimSpace(err.Error())))
			}
			harness.Progress(m.Name, "measured "+name, start)
		}
	}
	wants := func(name string) bool { return slices.Contains(m.opts.measures, name) }
	step("go test", true, m.ownTests)
	step("gen", wants("gen") || wants("edit"), m.gen)
	step("check", wants("check"), m.check)
	step("audit", wants("audit"), m.audit)
	for _, c := range m.Commits {
		step("diff of "+c.Name, true, func(ctx context.Context) error { return m.diff(ctx, c) })
		step("revert of "+c.Name, c.isFix, func(ctx context.Context) error { return m.revert(ctx, c) })
		if m.Verdicts.add(c.Verdicts); c.isFix {
			m.Reverts.add(counts{string(c.Revert): 1})
		}
	}
	return ctx.Err()
}
