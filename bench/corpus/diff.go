package corpus

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// Diff compares each mutant that the generated tests catch with the code as it was. None may come
// out the same.
var Diff = harness.Benchmark{
	Name: "diff-mutants", Summary: "Run diff on each mutant of a corpus that the generated tests catch",
	Setup: func(flags *flag.FlagSet) harness.Func {
		opts := genFlags(flags)
		return onCorpus(flags, func(ctx context.Context, w workspace, targets []target) error { return runDiff(ctx, w, *opts, targets) })
	},
}

// A diffTally counts the verdicts of fencepost diff on the shifts that tests catch.
type diffTally struct {
	shifts, different, same, unknown, alone int
	cpu                                     float64
}

func runDiff(ctx context.Context, w workspace, opts options, targets []target) error {
	results, err := judgeAll(ctx, w, opts, targets)
	if err != nil {
		return err
	}
	table := harness.Table(os.Stdout, "package\tcaught\tdifferent\tsame\tunknown\trun alone\tCPU s\t")
	row := func(name string, t diffTally) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%.0f\t\n", name, t.shifts, t.different, t.same, t.unknown, t.alone, t.cpu)
	}
	var total diffTally
	for _, r := range results {
		start := time.Now()
		d := &differ{workspace: w, name: r.name}
		if err := d.judgeShifts(ctx, r, opts.separate); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		harness.Progress(r.name, fmt.Sprintf("told apart %d of %d mutants", d.different, d.shifts), start)
		row(r.name, d.diffTally)
		total = diffTally{total.shifts + d.shifts, total.different + d.different, total.same + d.same, total.unknown + d.unknown, total.alone + d.alone, total.cpu + d.cpu}
	}
	row("total", total)
	if err := table.Flush(); err != nil || total.same == 0 {
		return err
	}
	return harness.ErrFailed
}

// A differ runs fencepost diff on the mutants of one package.
type differ struct {
	workspace
	diffTally
	name string
}

// judgeShifts first puts many mutants in one run, each as a copy of its function, since a run
// costs two builds. Any that is not then different is run alone, as an edit in place.
func (d *differ) judgeShifts(ctx context.Context, r *result, separate bool) error {
	var copied, alone []*mutant.Shift
	for i, verdict := range r.verdicts {
		switch s := r.shifts[i]; {
		case !verdict.IsCatch():
		case s.CanCopy() && !separate:
			copied = append(copied, s)
		default:
			alone = append(alone, s)
		}
	}
	d.shifts = len(copied) + len(alone)
	for batch := range slices.Chunk(copied, 60) {
		plain, edited, names := mutant.Copies(batch)
		verdicts, err := d.run(ctx, plain, edited)
		if err != nil {
			return err
		}
		for i, s := range batch {
			switch v := verdicts[names[i]]; v.Verdict {
			case "different", "same":
				d.count(s, v)
			default:
				alone = append(alone, s)
			}
		}
	}
	d.alone = len(alone)
	for _, s := range alone {
		verdicts, err := d.run(ctx, nil, s.Overlay())
		if err != nil {
			return err
		}
		own := verdicts[s.Func.Name]
		for _, v := range verdicts {
			if v.Verdict == "different" && own.Verdict != "same" {
				own = v
			}
		}
		d.count(s, own)
	}
	return nil
}

func (d *differ) count(s *mutant.Shift, v harness.Function) {
	switch v.Verdict {
	case "different":
		d.different++
		return
	case "same":
		d.same++
	default:
		d.unknown++
	}
	fmt.Printf("%s: %s/%s:%d: %s: %s to %s: %s\n", v.Verdict, d.name, filepath.Base(s.Position.Filename), s.Position.Line, s.Func.Name, s.From, s.To, v.Reason)
}

// run compares two edited copies of the corpus, and returns the verdicts by function.
func (d *differ) run(ctx context.Context, before, after mutant.Overlay) (map[string]harness.Function, error) {
	var dirs []string
	for i, overlay := range []mutant.Overlay{before, after} {
		module, err := d.freshCopy([]string{"before", "after"}[i])
		for path, content := range overlay {
			err = errors.Join(err, os.WriteFile(filepath.Join(module, d.name, filepath.Base(path)), content, 0o644))
		}
		if dirs = append(dirs, filepath.Join(module, d.name)); err != nil {
			return nil, err
		}
	}
	printed, cost, err := d.Report(ctx, dirs[1], "diff", "--base-dir", dirs[0])
	d.cpu += cost.CPU
	verdicts := map[string]harness.Function{}
	for _, v := range printed.Functions {
		verdicts[v.Name] = v
	}
	return verdicts, err
}
