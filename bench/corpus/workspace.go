// Package corpus measures fencepost on packages copied from the installed Go, against mutants
// that the compiler builds from edits of their source.
//
// Each text file here lists one corpus: a package a line, with a pattern for the functions to
// measure. The script make-corpus turns a list into a module.
package corpus

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// A target is a corpus package and the functions to measure in it.
type target struct {
	name  string
	match *regexp.Regexp
}

// A workspace holds the untouched corpus and the copies that get tests.
type workspace struct {
	*harness.Env
	// name is that of the corpus.
	name string
}

func (w workspace) corpus() string   { return filepath.Join(w.Work, "corpus") }
func (w workspace) upstream() string { return filepath.Join(w.corpus(), "_upstream_tests") }
func (w workspace) list() string     { return filepath.Join(w.Project, "bench", "corpus", w.name+".txt") }

// onCorpus declares the flags that choose packages, and lays those out for a benchmark.
func onCorpus(flags *flag.FlagSet, run func(context.Context, workspace, []target) error) harness.Func {
	name := flags.String("corpus", "dev", "the `name` of the corpus: dev, more (ten other packages), types (with state) or service (examples/orders)")
	packages := flags.String("packages", "", "measure only these comma-separated `names`, such as path,utf8")
	return func(ctx context.Context, env *harness.Env) error {
		w := workspace{env, *name}
		targets, err := w.targets(*packages)
		if err == nil {
			err = w.layOut(ctx)
		}
		if err != nil {
			return err
		}
		return run(ctx, w, targets)
	}
}

func (w workspace) layOut(ctx context.Context) error {
	if w.name == "service" {
		// Its source may have changed, so it is never kept.
		return harness.Keep(w.corpus(), time.Now().String(), w.layOutService)
	}
	list, err := os.ReadFile(w.list())
	if err != nil {
		return err
	}
	return harness.Keep(w.corpus(), string(list), func() error {
		_, err := harness.Output(ctx, w.Work, "bash", filepath.Join(filepath.Dir(w.list()), "make-corpus"), w.list(), w.corpus())
		return err
	})
}

// layOutService makes a corpus of the example service, without its tests.
func (w workspace) layOutService() error {
	dir := filepath.Join(w.corpus(), "orders")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(w.Project, "examples", "orders"))); err != nil {
		return err
	}
	tests, err := filepath.Glob(filepath.Join(dir, "*_test.go"))
	for _, test := range tests {
		err = errors.Join(err, os.Remove(test))
	}
	return errors.Join(err, os.WriteFile(filepath.Join(w.corpus(), "go.mod"), []byte("module corpus\n\ngo 1.25\n"), 0o644))
}

// targets reads the corpus list, keeping the comma-separated names if any.
func (w workspace) targets(names string) ([]target, error) {
	list, err := os.ReadFile(w.list())
	if err != nil {
		return nil, err
	}
	var all []target
	for line := range strings.Lines(string(list)) {
		source, pattern, _ := strings.Cut(strings.TrimSpace(line), " ")
		if source == "" || strings.HasPrefix(source, "#") {
			continue
		}
		match, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.list(), err)
		}
		all = append(all, target{path.Base(source), match})
	}
	if names == "" {
		return all, nil
	}
	wanted := strings.Split(names, ",")
	for _, name := range wanted {
		if !slices.ContainsFunc(all, func(t target) bool { return t.name == name }) {
			return nil, fmt.Errorf("no package %q in %s", name, w.list())
		}
	}
	return slices.DeleteFunc(all, func(t target) bool { return !slices.Contains(wanted, t.name) }), nil
}

func (w workspace) freshCopy(name string) (string, error) { return w.Copy(name, w.corpus()) }

// withTests returns a copy of the corpus with the test files and test data from
// a folder that has a subfolder for each tested package.
func (w workspace) withTests(name, from string, targets []target) (string, error) {
	if from == "upstream" {
		from = w.upstream()
	}
	if _, err := os.Stat(from); err != nil {
		return "", err
	}
	module, err := w.freshCopy(name)
	if err != nil {
		return "", err
	}
	for _, t := range targets {
		source, dir := filepath.Join(from, t.name), filepath.Join(module, t.name)
		tests, err := readTests(source)
		if err != nil {
			return "", err
		}
		for name, text := range tests {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				return "", err
			}
		}
		err = os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS(filepath.Join(source, "testdata")))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return module, nil
}

// readTests returns the text of each test file in dir, by name.
func readTests(dir string) (map[string]string, error) {
	names, err := fs.Glob(os.DirFS(dir), "*_test.go")
	if err != nil {
		return nil, err
	}
	tests := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		tests[name] = string(text)
	}
	return tests, nil
}
