package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/fencepost-go/fencepost/bench/native"
)

const (
	funcsPerPackage = 50
	timings         = 3
)

// scale times a change to one function in modules of several sizes. Every package imports the
// changed one, and half of them import another that does, but none calls the changed function.
func (w workspace) scale(ctx context.Context) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "packages\tfunctions\texamined\twall s\tCPU s\t")
	for _, packages := range []int{1, 100, 1000} {
		dir := filepath.Join(w.dir, fmt.Sprint("module", packages))
		if err := layOut(ctx, dir, packages); err != nil {
			return err
		}
		var (
			examined    int
			walls, cpus []time.Duration
		)
		for i := range timings {
			// Each run has another change, so that none finds its build in the cache.
			changed := strings.Replace(packageSource(0), "n > 0 ", fmt.Sprintf("n > %d ", 1+i+timings*packages), 1)
			if err := os.WriteFile(filepath.Join(dir, "p0", "p.go"), []byte(changed), 0o644); err != nil {
				return err
			}
			start := time.Now()
			functions, cpu, err := w.diff(ctx, dir, "./...")
			if err != nil {
				return err
			}
			if examined = len(functions); examined == 0 || functions[0].Verdict != "different" {
				return fmt.Errorf("%d packages: %w", packages, errWrong)
			}
			walls, cpus = append(walls, time.Since(start)), append(cpus, cpu)
		}
		fmt.Fprintf(table, "%d\t%d\t%d\t%.1f\t%.1f\t\n", packages, packages*funcsPerPackage, examined, median(walls), median(cpus))
	}
	return table.Flush()
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

func packageSource(number int) string {
	var source strings.Builder
	fmt.Fprintf(&source, "package p%d\n\n", number)
	callee := "n"
	if number > 0 {
		source.WriteString("import \"large/p0\"\n")
		callee = "p0.F1(n)"
	}
	if number > 1 && number%2 == 0 {
		fmt.Fprintf(&source, "import \"large/p%d\"\n", number-1)
		callee += fmt.Sprintf(" + p%d.F2(n)", number-1)
	}
	for i := range funcsPerPackage {
		fmt.Fprintf(&source, "\nfunc F%d(n int) int {\n\tif n > %d {\n\t\treturn %s\n\t}\n\treturn -1\n}\n", i, i, callee)
	}
	return source.String()
}

// layOut writes a module and commits it.
func layOut(ctx context.Context, dir string, packages int) (err error) {
	for number := range packages {
		folder := filepath.Join(dir, fmt.Sprint("p", number))
		err = errors.Join(err, os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, "p.go"), []byte(packageSource(number)), 0o644))
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module large\n\ngo 1.24\n"), 0o644))
	for _, command := range []string{"init -q", "add .", "-c user.name=bench -c user.email=bench@example.com -c commit.gpgsign=false commit -qm first"} {
		if err == nil {
			_, err = native.Output(ctx, dir, "git", strings.Fields(command)...)
		}
	}
	return err
}
