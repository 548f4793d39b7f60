package corpus

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// An overlap counts mutants by the tests that catch them.
type overlap struct{ both, onlyGen, onlyOwn, neither int }

// add counts one mutant, and says who missed it, if anyone did.
func (c *overlap) add(t judged) (missedBy string) {
	switch {
	case t.byGen && t.byOwn:
		c.both++
		return ""
	case t.byGen:
		c.onlyGen++
		return "own"
	case t.byOwn:
		c.onlyOwn++
		return "gen"
	}
	c.neither++
	return "both"
}

func (c *overlap) write(w io.Writer, name string) {
	fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t\n", name, c.both+c.onlyGen+c.onlyOwn+c.neither,
		c.both+c.onlyGen, c.both+c.onlyOwn, c.onlyGen, c.onlyOwn, c.neither)
}

// mutants returns the package's mutants, with the verdicts of its own tests as well.
func (r *result) mutants(ctx context.Context, w workspace) ([]judged, error) {
	defer harness.Progress(r.name, "judged its own tests", time.Now())
	module, err := w.withTests("own", w.upstream(), []target{r.target})
	if err != nil {
		return nil, err
	}
	own := &checkedAudit{target: r.target}
	if err := own.judgeOwn(ctx, w, filepath.Join(module, r.name)); err != nil {
		return nil, err
	}
	caught := map[string]bool{}
	for i, verdict := range r.verdicts {
		caught[describe(r.name, r.shifts[i])] = verdict.IsCatch()
	}
	for i, t := range own.mutants {
		own.mutants[i].byGen = caught[describe(r.name, t.Shift)]
	}
	return own.mutants, nil
}

// compareWithOwn sets what the judged tests catch beside what the packages' own do.
func compareWithOwn(ctx context.Context, out io.Writer, w workspace, results []*result, survivors bool) error {
	table := harness.Table(out, "package\tmutants\tgen\town\tonly gen\tonly own\tneither\t")
	var total overlap
	for _, r := range results {
		mutants, err := r.mutants(ctx, w)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		var one overlap
		for _, t := range mutants {
			total.add(t)
			if missedBy := one.add(t); missedBy != "" && survivors {
				fmt.Fprintf(out, "missed by %s: %s\n", missedBy, describe(r.name, t.Shift))
			}
		}
		one.write(table, r.name)
	}
	total.write(table, "total")
	fmt.Fprintln(table)
	return table.Flush()
}
