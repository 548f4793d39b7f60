// Package cases measures fencepost on small programs that each have a faulty version and a
// fixed one.
//
// Tests made from the fixed version should fail on the faulty one. Check should find
// each panic in a faulty version, and nothing in a fixed one.
package cases

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// A label is a case's case.json.
type label struct {
	Target       string `json:"target"`
	BeforePanics bool   `json:"before_panics"`
	// Needs is set for an application case.
	Needs []string `json:"needs"`
}

// A result is what fencepost did with one case.
type result struct {
	byDefault, byName, findsBefore, findsAfter bool
}

type workspace struct{ module, binary string }

// Benchmark is the subcommand.
var Benchmark = harness.Benchmark{Name: "cases", Summary: "Try gen and check on small programs with a known fault", Setup: harness.NoFlags(run)}

func run(ctx context.Context, env *harness.Env) error {
	module, err := env.Copy("cases", filepath.Join(env.Project, "bench", "cases", "testdata"))
	if err != nil {
		return err
	}
	w := workspace{module, env.Fencepost}
	labels, err := filepath.Glob(filepath.Join(w.module, "*", "case.json"))
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "case\tneeds\tcaught by gen\tby gen --func\tbefore panics\tcheck finds it\tcheck on after")
	var cases, byDefault, byName, panics, found, alarms int
	for _, path := range labels {
		var l label
		content, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(content, &l)); err != nil {
			return err
		}
		name := filepath.Base(filepath.Dir(path))
		r, err := w.measure(ctx, name, l)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		cases++
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", name, strings.Join(l.Needs, ", "), tally(&byDefault, r.byDefault), tally(&byName, r.byName),
			tally(&panics, l.BeforePanics), tally(&found, r.findsBefore), tally(&alarms, r.findsAfter))
	}
	fmt.Fprintf(table, "of %d\t\t%d\t%d\t%d\t%d\t%d\n", cases, byDefault, byName, panics, found, alarms)
	return table.Flush()
}

func tally(count *int, yes bool) string {
	if !yes {
		return "-"
	}
	*count++
	return "yes"
}

func (w workspace) measure(ctx context.Context, name string, l label) (r result, err error) {
	var errs [4]error
	r.findsBefore, errs[0] = w.exitsWithOne(ctx, w.binary, "check", "./"+name+"/before")
	r.findsAfter, errs[1] = w.exitsWithOne(ctx, w.binary, "check", "./"+name+"/after")
	r.byDefault, errs[2] = w.catches(ctx, name)
	r.byName, errs[3] = w.catches(ctx, name, "--func", "^"+l.Target+"$")
	return r, errors.Join(errs[:]...)
}

// catches reports whether the tests of the fixed version fail on the faulty one.
func (w workspace) catches(ctx context.Context, name string, flags ...string) (caught bool, err error) {
	before, after := filepath.Join(w.module, name, "before"), filepath.Join(w.module, name, "after")
	if _, err := harness.Output(ctx, after, w.binary, append([]string{"gen"}, flags...)...); err != nil {
		return false, err
	}
	if _, err := harness.Output(ctx, after, "go", "test"); err != nil {
		return false, err
	}
	tests, err := filepath.Glob(filepath.Join(after, "*_test.go"))
	for _, test := range tests {
		moved := filepath.Join(before, filepath.Base(test))
		err = errors.Join(err, os.Rename(test, moved))
		defer func() { err = errors.Join(err, os.Remove(moved)) }()
	}
	if err != nil {
		return false, err
	}
	// A test that does not build catches nothing.
	if _, err := harness.Output(ctx, before, "go", "vet"); err != nil {
		return false, err
	}
	return w.exitsWithOne(ctx, "go", "test", "-timeout=30s", "./"+name+"/before")
}

func (w workspace) exitsWithOne(ctx context.Context, command string, args ...string) (bool, error) {
	_, err := harness.Output(ctx, w.module, command, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return true, nil
	}
	return false, err
}
