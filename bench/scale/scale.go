// Package scale times gen beside go test on small packages, and then on code and on modules of growing size.
package scale

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// timings is how many runs a median is taken of.
const timings = 5

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{Name: "scale", Summary: "Time gen beside go test, and on code and modules of growing size", Setup: setup}

func setup(flags *flag.FlagSet) harness.Func {
	only := flags.String("only", "", "run one `part`: edits, code or module")
	packages := flags.Int("packages", 30, "give the smaller module this `number` of packages")
	return func(ctx context.Context, env *harness.Env) error {
		if !slices.Contains([]string{"", "edits", "code", "module"}, *only) || *packages < 1 {
			return errors.New("-only takes edits, code or module, and -packages a number from 1")
		}
		module := filepath.Join(env.Work, "scale")
		err := errors.Join(os.RemoveAll(module), harness.NewModule(module, "scale"))
		wants := func(part string) bool { return err == nil && cmp.Or(*only, part) == part }
		fmt.Println(harness.Machine())
		if wants("edits") {
			err = afterEdits(ctx, env, module)
		}
		if wants("code") {
			err = grow(ctx, env, module)
		}
		if wants("module") {
			err = growModule(ctx, env, *packages)
		}
		return err
	}
}

// afterEdits times gen and go test, each after its own edit, so that neither finds the other's build.
func afterEdits(ctx context.Context, env *harness.Env, module string) error {
	table := harness.Table(os.Stdout, "package\tgo test s\tgen s\tratio\t")
	for _, name := range []string{"calendar", "pump", "shipping", "username"} {
		dir := filepath.Join(module, name)
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(env.Project, "examples", name))); err != nil {
			return err
		}
		var tests, gens []harness.Cost
		for range timings {
			test, testErr := afterEdit(ctx, dir, "go", "test")
			gen, genErr := afterEdit(ctx, dir, env.Fencepost, "gen", "--no-cache")
			if err := errors.Join(testErr, genErr); err != nil {
				return err
			}
			tests, gens = append(tests, test), append(gens, gen)
		}
		test, gen := harness.Median(tests).Wall, harness.Median(gens).Wall
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.1f\t\n", name, test, gen, gen/test)
	}
	return table.Flush()
}

func afterEdit(ctx context.Context, dir, name string, args ...string) (harness.Cost, error) {
	if err := edit(dir); err != nil {
		return harness.Cost{}, err
	}
	run, err := harness.Measure(harness.Command(ctx, dir, name, args...))
	return run.Cost, err
}

// edit changes the package in a way that Go's build cache has not seen.
func edit(dir string) error {
	source := fmt.Sprintf("package %s\n\nvar Edit = %q\n", filepath.Base(dir), rand.Text())
	return os.WriteFile(filepath.Join(dir, "edit.go"), []byte(source), 0o644)
}

// grow runs gen once on each size of each kind of code.
func grow(ctx context.Context, env *harness.Env, module string) error {
	table := harness.Table(os.Stdout, "\ncode\tsize\tborders\tpinned\trows\twall s\tCPU s\tpeak MiB\t  first reason")
	for _, kind := range growths {
		for _, size := range kind.sizes {
			name := fmt.Sprint(kind.name, size)
			dir, source := filepath.Join(module, name), "package "+name+"\n"+kind.source(size)
			err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "code.go"), []byte(source), 0o644), edit(dir))
			if err != nil {
				return err
			}
			start := time.Now()
			report, cost, err := env.Report(ctx, module, "gen", "--func", ".", "./"+name)
			if err != nil {
				return err
			}
			var sum harness.Function
			for _, fn := range report.Functions {
				sum.Rows, sum.Borders, sum.Reason = sum.Rows+fn.Rows, sum.Borders.Plus(fn.Borders), cmp.Or(sum.Reason, fn.Reason)
			}
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%.1f\t%.1f\t%s\t  %s\n", kind.name, size, sum.Borders.Total, sum.Borders.Pinned, sum.Rows,
				cost.Wall, cost.CPU, harness.MiB(cost.Peak), sum.Reason)
			harness.Progress(name, "generated", start)
		}
	}
	return table.Flush()
}
