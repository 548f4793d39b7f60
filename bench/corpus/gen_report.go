package corpus

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/judge"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// A tally is one line of the table.
type tally struct {
	funcs, shifts, rows int
	verdicts            map[judge.Verdict]int
	statuses            map[string]int
	harness.Cost
	// fuzzOnly counts the mutants that fuzzing catches and gen does not.
	fuzzCaught, fuzzOnly, fuzzKept int
	fuzzWall                       time.Duration
}

func sum(results ...*result) tally {
	t := tally{verdicts: map[judge.Verdict]int{}, statuses: map[string]int{}}
	for _, r := range results {
		t.funcs += r.funcs
		t.shifts += len(r.shifts)
		for _, v := range r.verdicts {
			t.verdicts[v]++
		}
		for _, fn := range r.generation.functions {
			t.rows += fn.Rows
			t.statuses[fn.Status]++
		}
		if t.Add(r.generation.Cost); r.fuzzing == nil {
			continue
		}
		t.fuzzKept, t.fuzzWall = t.fuzzKept+r.fuzzing.kept, t.fuzzWall+r.fuzzing.wall
		for i, v := range r.fuzzing.verdicts {
			if v.IsCatch() {
				t.fuzzCaught++
			}
			if v.IsCatch() && i < len(r.verdicts) && !r.verdicts[i].IsCatch() {
				t.fuzzOnly++
			}
		}
	}
	return t
}

func (t tally) write(w io.Writer, name string, generated bool) {
	v := t.verdicts
	fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t", name, t.funcs, t.shifts,
		v[judge.Failed]+v[judge.Panicked]+v[judge.Hung], v[judge.Panicked], v[judge.Hung], v[judge.Survived], v[judge.Unbuilt])
	if generated {
		s := t.statuses
		fmt.Fprintf(w, "%d\t%d/%d/%d/%d\t%.1f\t%.1f\t%s\t", t.rows, s["complete"], s["partial"], s["skipped"], s["error"],
			t.Wall, t.CPU, harness.MiB(t.Peak))
	}
	if t.fuzzWall > 0 {
		fmt.Fprintf(w, "%d\t%d\t%d\t%.1f\t", t.fuzzCaught, t.fuzzOnly, t.fuzzKept, t.fuzzWall.Seconds())
	}
	fmt.Fprintln(w)
}

func report(w io.Writer, results []*result, opts options) error {
	generated := opts.tests == ""
	heading := "package\tfuncs\tshifts\tcaught\tpanic\thung\tmissed\tunbuilt\t"
	if generated {
		heading += "rows\tstatus\twall s\tCPU s\tpeak MiB\t"
	}
	if opts.fuzz {
		heading += "fuzz caught\tonly\tkept\tfuzz s\t"
	}
	table := harness.Table(w, heading)
	for _, r := range results {
		sum(r).write(table, r.name, generated)
	}
	sum(results...).write(table, "total", generated)
	if err := table.Flush(); err != nil {
		return err
	}

	fmt.Fprintln(w, "\nCaught includes panic and hung. Missed includes shifts that no test can catch. Unbuilt edits do not compile.")
	if generated {
		fmt.Fprintln(w, "Status counts functions: complete/partial/skipped/error. Peak is of the largest process.")
	}
	fmt.Fprintln(w, harness.Machine())
	listProblems(w, results, opts)
	return nil
}

func listSurvivors(w io.Writer, results []*result) {
	for _, r := range results {
		for i, verdict := range r.verdicts {
			if verdict == judge.Survived {
				fmt.Fprintln(w, describe(r.name, r.shifts[i]))
			}
		}
	}
	fmt.Fprintln(w)
}

func describe(pkg string, s *mutant.Shift) string {
	return fmt.Sprintf("%s/%s: %s: %s  =>  %s", pkg, filepath.Base(s.Position.String()), s.Func.Name, oneLine(s.From), oneLine(s.To))
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ") }

func listProblems(w io.Writer, results []*result, opts options) {
	passed := true
	for _, r := range results {
		for _, fn := range r.generation.functions {
			if fn.Status == "skipped" || fn.Status == "error" {
				fmt.Fprintf(w, "%s %s.%s: %s\n", fn.Status, r.name, fn.Name, fn.Reason)
			}
		}
		for _, problem := range r.problems {
			passed = false
			fmt.Fprintf(w, "FAIL %s: %v\n", r.name, problem)
		}
	}
	if passed && opts.tests == "" {
		fmt.Fprintln(w, "Every generated file passes gofmt, go vet and go test -count=2 -shuffle=on.")
		if !opts.noDeterminism {
			fmt.Fprintln(w, "Generating afresh with --jobs 1, and again over those files, gives the same bytes.")
		}
	}
}
