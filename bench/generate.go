package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/native"
)

// A generation is the cost and the outcome of running fencepost gen.
type generation struct {
	cost
	functions []function
}

// A function is one entry of fencepost's JSON.
type function struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Rows    int    `json:"rows"`
	Borders struct {
		Total  int `json:"total"`
		Pinned int `json:"pinned"`
	} `json:"borders"`
}

// A generator is the path of a fencepost binary.
type generator string

// generateAll writes and checks each package's tests, and returns the module
// that holds them.
func generateAll(ctx context.Context, w workspace, opts options, results []*result) (string, error) {
	g, err := findGenerator(ctx, w, opts.binary)
	if err != nil {
		return "", err
	}
	module, err := w.freshCopy("generated")
	if err != nil {
		return "", err
	}
	serial, err := w.freshCopy("serial")
	if err != nil {
		return "", err
	}
	for _, dir := range []string{module, serial} {
		if err := os.WriteFile(filepath.Join(dir, ".fencepost.yaml"), []byte("strategy: "+opts.strategy+"\n"), 0o600); err != nil {
			return "", err
		}
	}
	for _, r := range results {
		start := time.Now()
		if r.generation, err = g.generate(ctx, module, r.target); err != nil {
			r.problems = append(r.problems, err)
		} else {
			r.problems = checkTests(ctx, filepath.Join(module, r.name))
			if !opts.noDeterminism {
				r.problems = append(r.problems, g.checkRepeats(ctx, module, serial, r.target)...)
			}
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		progress(r.name, "generated and checked", start)
	}
	return module, nil
}

// findGenerator returns the given binary, or builds one.
func findGenerator(ctx context.Context, w workspace, given string) (generator, error) {
	if given != "" {
		if _, err := os.Stat(given); err != nil {
			return "", err
		}
		binary, err := filepath.Abs(given)
		return generator(binary), err
	}
	binary := filepath.Join(w.dir, "fencepost")
	_, err := native.Output(ctx, w.project, "go", "build", "-o", binary, "./cmd/fencepost")
	return generator(binary), err
}

// generate runs fencepost gen without its cache, which would make both the
// timing and the comparison of two runs meaningless.
func (g generator) generate(ctx context.Context, module string, t target, flags ...string) (generation, error) {
	args := slices.Concat([]string{"gen", "--json", "--no-cache", "--func", t.match.String()}, flags, []string{"./" + t.name})
	out, spent, err := timed(ctx, module, string(g), args...)
	if err != nil {
		return generation{}, err
	}
	gen := generation{cost: spent}

	var output struct {
		Functions []function `json:"functions"`
	}
	if err := json.Unmarshal(out, &output); err != nil {
		return gen, fmt.Errorf("read the JSON of fencepost gen: %w", err)
	}
	gen.functions = output.Functions
	return gen, nil
}

// checkTests checks that the tests in dir are formatted, vetted and passing.
func checkTests(ctx context.Context, dir string) (problems []error) {
	tests, err := readTests(dir)
	if err != nil {
		return []error{err}
	}
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		if formatted, err := format.Source([]byte(tests[name])); err != nil || string(formatted) != tests[name] {
			problems = append(problems, fmt.Errorf("%s is not gofmt-clean", name))
		}
	}
	for _, args := range [][]string{{"vet", "."}, {"test", "-count=2", "-shuffle=on", "-timeout=2m", "."}} {
		if _, err := native.Output(ctx, dir, "go", args...); err != nil {
			problems = append(problems, err)
		}
	}
	return problems
}

// checkRepeats checks that the tests in module come out the same in the
// untouched module serial with one job, and there again over those files.
func (g generator) checkRepeats(ctx context.Context, module, serial string, t target) (problems []error) {
	want, err := readTests(filepath.Join(module, t.name))
	if err != nil {
		return []error{err}
	}
	for _, repeat := range []struct {
		name  string
		flags []string
	}{
		{"afresh with --jobs 1", []string{"--jobs", "1"}},
		{"over the existing files", nil},
	} {
		if _, err := g.generate(ctx, serial, t, repeat.flags...); err != nil {
			return append(problems, fmt.Errorf("generating %s: %w", repeat.name, err))
		}
		got, err := readTests(filepath.Join(serial, t.name))
		if err != nil {
			return append(problems, err)
		}
		if !maps.Equal(got, want) {
			problems = append(problems, fmt.Errorf("generating %s gives other bytes", repeat.name))
		}
		want = got
	}
	return problems
}
