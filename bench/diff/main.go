// Diff measures fencepost diff. Run it from the project's root with "go run ./bench/diff".
//
// It compares the two versions of each case in bench/cases, of some refactors that keep
// behaviour, and of some traps that only seem to. Then it times one change in modules of
// several sizes. It exits with 1 if a trap is called the same, or a refactor different.
// For the mutants of the corpus, run "go run ./bench -diff".
package main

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
	"time"

	"github.com/fencepost-go/fencepost/bench/launch"
	"github.com/fencepost-go/fencepost/bench/native"
)

// A function is what fencepost says of one.
type function struct {
	Name, Kind, Verdict, Reason string
	Bounds                      []string
	Differences                 []struct {
		Kind        string
		PathTesting string `json:"path_testing"`
		Basis       string `json:"path_testing_basis"`
	}
}

type workspace struct{ dir, binary string }

var errWrong = errors.New("some verdicts are wrong")

func main() {
	examples := flag.String("errors", "", "also classify the examples in `folder`, each of which has a before and an after")
	only := flag.String("only", "", "measure only this `part`: cases, refactors, traps or scale")
	flag.Parse()
	launch.Main("diff", errWrong, func(ctx context.Context) error { return run(ctx, *examples, *only) })
}

func run(ctx context.Context, examples, only string) (err error) {
	dir, err := os.MkdirTemp("", "fencepost-diff")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	w := workspace{dir: dir, binary: filepath.Join(dir, "fencepost")}
	if _, err := native.Output(ctx, ".", "go", "build", "-o", w.binary, "./cmd/fencepost"); err != nil {
		return err
	}
	if examples != "" {
		err = w.classify(ctx, examples)
	}
	for _, part := range []struct {
		name    string
		measure func() error
	}{
		{"cases", func() error { return w.classify(ctx, filepath.Join("bench", "cases", "testdata")) }},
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

// diff runs the command, and returns its verdicts and the CPU time of all its processes.
func (w workspace) diff(ctx context.Context, dir string, args ...string) ([]function, time.Duration, error) {
	cmd := native.Command(ctx, dir, w.binary, append([]string{"diff", "--json", "--no-cache"}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != 1 {
		return nil, 0, fmt.Errorf("%s: %w", dir, err)
	}
	var printed struct{ Functions []function }
	err = json.Unmarshal(out, &printed)
	// Constants, variables and types have entries too, which are no part of these measures.
	printed.Functions = slices.DeleteFunc(printed.Functions, func(f function) bool { return f.Kind != "" })
	return printed.Functions, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), err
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
		functions, cpu, err := w.diff(ctx, after, "--base-dir", filepath.Join("..", "before"))
		if err != nil {
			return err
		}
		kind, testing := "not told apart", ""
		if at := slices.IndexFunc(functions, func(f function) bool { return f.Verdict == "different" }); at >= 0 {
			d := functions[at].Differences[0]
			kind, testing, apart = d.Kind, strings.TrimSuffix(d.PathTesting+", "+d.Basis, ", "), apart+1
		}
		if slices.Contains(strings.Split(label.Kind, "|"), kind) {
			accepted++
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.1f\n", filepath.Base(filepath.Dir(after)), label.Kind, kind, testing, cpu.Seconds())
	}
	err = table.Flush()
	fmt.Printf("%d of %d told apart, %d with the kind of their label\n\n", apart, len(afters), accepted)
	return err
}

// tally lists the verdicts on one pair of packages, none of which may be the wrong one.
func (w workspace) tally(ctx context.Context, name, wrong string) error {
	functions, cpu, err := w.diff(ctx, filepath.Join("bench", "diff", "testdata", name, "after"), "--base-dir", filepath.Join("..", "before"))
	groups := map[string][]string{}
	for _, f := range functions {
		heading := strings.Join(append([]string{f.Verdict}, f.Bounds...), ", ")
		if groups[heading] = append(groups[heading], f.Name); f.Verdict == wrong {
			err = errWrong
		}
	}
	fmt.Printf("%s, in %.0f CPU seconds\n", name, cpu.Seconds())
	for _, heading := range slices.Sorted(maps.Keys(groups)) {
		fmt.Printf("%4d %s: %s\n", len(groups[heading]), heading, strings.Join(groups[heading], " "))
	}
	fmt.Println()
	return err
}
