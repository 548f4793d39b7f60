package diff

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
)

const (
	funcsPerPackage = 50
	timings         = 3
)

// scale times a change to one function in modules of several sizes. Every package imports the
// changed one, and half of them import another that does, but none calls the changed function.
func (w workspace) scale(ctx context.Context) error {
	table := harness.Table(os.Stdout, "packages\tfunctions\texamined\twall s\tCPU s\t")
	for _, packages := range []int{1, 100, 1000} {
		dir := filepath.Join(w.Work, fmt.Sprint("module", packages))
		if err := layOut(ctx, dir, packages); err != nil {
			return err
		}
		var (
			examined int
			costs    []harness.Cost
		)
		for i := range timings {
			// Each run has another change, so that none finds its build in the cache.
			changed := strings.Replace(packageSource(0), "n > 0 ", fmt.Sprintf("n > %d ", 1+i+timings*packages), 1)
			if err := os.WriteFile(filepath.Join(dir, "p0", "p.go"), []byte(changed), 0o644); err != nil {
				return err
			}
			functions, cost, err := w.diff(ctx, dir, "./...")
			if err != nil {
				return err
			}
			if examined = len(functions); examined == 0 || functions[0].Verdict != "different" {
				return fmt.Errorf("%d packages: %w", packages, harness.ErrFailed)
			}
			costs = append(costs, cost)
		}
		median := harness.Median(costs)
		fmt.Fprintf(table, "%d\t%d\t%d\t%.1f\t%.1f\t\n", packages, packages*funcsPerPackage, examined, median.Wall, median.CPU)
	}
	return table.Flush()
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
func layOut(ctx context.Context, dir string, packages int) error {
	err := os.RemoveAll(dir)
	for number := range packages {
		err = errors.Join(err, harness.WriteFile(filepath.Join(dir, fmt.Sprint("p", number), "p.go"), []byte(packageSource(number))))
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module large\n\ngo 1.24\n"), 0o644))
	if err == nil {
		_, err = harness.Git(ctx, dir, "init", "--quiet")
	}
	if err != nil {
		return err
	}
	return harness.Commit(ctx, dir)
}
