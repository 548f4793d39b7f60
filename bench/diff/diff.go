// Package diff measures fencepost diff on pairs of versions.
//
// It compares the two versions of each case in bench/cases, of some refactors that keep
// behaviour, and of some traps that only seem to. Then it times one change in modules of
// several sizes. It fails if a trap is called the same, or a refactor different.
package diff

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{
	Name: "diff", Summary: "Run diff on faults, refactors and look-alikes, and time it in large modules",
	Setup: func(flags *flag.FlagSet) harness.Func {
		examples := flags.String("errors", "", "also classify the examples in `folder`, each of which has a before and an after")
		only := flags.String("only", "", "measure only this `part`: cases, refactors, traps or scale")
		return func(ctx context.Context, env *harness.Env) error { return workspace{env}.run(ctx, *examples, *only) }
	},
}

type workspace struct{ *harness.Env }

func (w workspace) run(ctx context.Context, examples, only string) (err error) {
	if examples != "" {
		err = w.classify(ctx, examples)
	}
	for _, part := range []struct {
		name    string
		measure func() error
	}{
		{"cases", func() error { return w.classify(ctx, filepath.Join(w.Project, "bench", "cases", "testdata")) }},
		{"refactors", func() error { return w.tally(ctx, "refactors", "different") }},
		{"traps", func() error { return w.tally(ctx, "traps", "same") }},
		{"scale", func() error { return w.scale(ctx) }},
	} {
		if only == "" || only == part.name {
			err = errors.Join(err, part.measure())
		}
	}
	return err
}

// diff returns the verdicts on functions. Constants, variables and types have entries too, which
// are no part of these measures.
func (w workspace) diff(ctx context.Context, dir string, args ...string) ([]harness.Function, harness.Cost, error) {
	report, cost, err := w.Report(ctx, dir, "diff", args...)
	return slices.DeleteFunc(report.Functions, func(f harness.Function) bool { return f.Kind != "" }), cost, err
}

// classify prints the first difference in each pair of a folder, beside its label if it has one.
func (w workspace) classify(ctx context.Context, folder string) error {
	afters, err := filepath.Glob(filepath.Join(folder, "*", "after"))
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "case\tlabel\tkind\tpath testing\tCPU s")
	apart, accepted := 0, 0
	for _, after := range afters {
		var label struct{ Kind string }
		if content, err := os.ReadFile(filepath.Join(after, "..", "case.json")); err == nil {
			if err := json.Unmarshal(content, &label); err != nil {
				return err
			}
		}
		functions, cost, err := w.diff(ctx, after, "--base-dir", filepath.Join("..", "before"))
		if err != nil {
			return err
		}
		kind, testing := "not told apart", ""
		if at := slices.IndexFunc(functions, func(f harness.Function) bool { return f.Verdict == "different" }); at >= 0 {
			d := functions[at].Differences[0]
			kind, testing, apart = d.Kind, strings.TrimSuffix(d.PathTesting+", "+d.Basis, ", "), apart+1
		}
		if slices.Contains(strings.Split(label.Kind, "|"), kind) {
			accepted++
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.1f\n", filepath.Base(filepath.Dir(after)), label.Kind, kind, testing, cost.CPU)
	}
	err = table.Flush()
	fmt.Printf("%d of %d told apart, %d with the kind of their label\n\n", apart, len(afters), accepted)
	return err
}

// tally lists the verdicts on one pair of packages, none of which may be the wrong one.
func (w workspace) tally(ctx context.Context, name, wrong string) error {
	functions, cost, err := w.diff(ctx, filepath.Join(w.Project, "bench", "diff", "testdata", name, "after"), "--base-dir", filepath.Join("..", "before"))
	groups := map[string][]string{}
	for _, f := range functions {
		heading := strings.Join(append([]string{f.Verdict}, f.Bounds...), ", ")
		if groups[heading] = append(groups[heading], f.Name); f.Verdict == wrong {
			err = harness.ErrFailed
		}
	}
	fmt.Printf("%s, in %.0f CPU seconds\n", name, cost.CPU)
	for _, heading := range slices.Sorted(maps.Keys(groups)) {
		fmt.Printf("%4d %s: %s\n", len(groups[heading]), heading, strings.Join(groups[heading], " "))
	}
	fmt.Println()
	return err
}
