package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"text/tabwriter"
	"time"
)

// timings is how many runs a median is taken of.
const timings = 5

// runScale measures gen beside go test on small packages, and then on code of growing size.
func runScale(ctx context.Context, w workspace, opts options) error {
	g, err := findGenerator(ctx, w, opts.binary)
	if err != nil {
		return err
	}
	module, err := w.freshCopy("scale")
	if err != nil {
		return err
	}
	fmt.Println(machine())
	if err := g.afterEdits(ctx, w, module); err != nil {
		return err
	}
	return g.grow(ctx, module)
}

// afterEdits times gen and go test, each after its own edit, so that neither finds the other's build.
func (g generator) afterEdits(ctx context.Context, w workspace, module string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "package\tgo test s\tgen s\tratio\t")
	for _, name := range []string{"calendar", "pump", "shipping", "username"} {
		dir := filepath.Join(module, name)
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(w.project, "examples", name))); err != nil {
			return err
		}
		var tests, gens []cost
		for range timings {
			test, testErr := afterEdit(ctx, dir, "go", "test")
			gen, genErr := afterEdit(ctx, dir, string(g), "gen", "--no-cache")
			if err := errors.Join(testErr, genErr); err != nil {
				return err
			}
			tests, gens = append(tests, test), append(gens, gen)
		}
		test, gen := median(tests).wall.Seconds(), median(gens).wall.Seconds()
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.1f\t\n", name, test, gen, gen/test)
	}
	return table.Flush()
}

func afterEdit(ctx context.Context, dir, name string, args ...string) (cost, error) {
	if err := edit(dir); err != nil {
		return cost{}, err
	}
	_, spent, err := timed(ctx, dir, name, args...)
	return spent, err
}

// edit changes the package in a way that Go's build cache has not seen.
func edit(dir string) error {
	source := fmt.Sprintf("package %s\n\nvar Edit = %q\n", filepath.Base(dir), rand.Text())
	return os.WriteFile(filepath.Join(dir, "edit.go"), []byte(source), 0o644)
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

// grow runs gen once on each size of each kind of code.
func (g generator) grow(ctx context.Context, module string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\ncode\tsize\tborders\tpinned\trows\twall s\tCPU s\tpeak MiB\t  first reason")
	for _, kind := range growths {
		for _, size := range kind.sizes {
			name := fmt.Sprint(kind.name, size)
			dir, source := filepath.Join(module, name), "package "+name+"\n"+kind.source(size)
			err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "code.go"), []byte(source), 0o644), edit(dir))
			if err != nil {
				return err
			}
			made, err := g.generate(ctx, module, target{name, regexp.MustCompile(".")})
			if err != nil {
				return err
			}
			var sum function
			for _, fn := range made.functions {
				sum.Rows, sum.Reason = sum.Rows+fn.Rows, cmp.Or(sum.Reason, fn.Reason)
				sum.Borders.Total += fn.Borders.Total
				sum.Borders.Pinned += fn.Borders.Pinned
			}
			fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%.1f\t%.1f\t%d\t  %s\n", kind.name, size, sum.Borders.Total, sum.Borders.Pinned, sum.Rows,
				made.wall.Seconds(), made.cpu.Seconds(), made.peakKiB>>10, sum.Reason)
			progress(name, "generated", time.Now().Add(-made.wall))
		}
	}
	return table.Flush()
}
