package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/native"
)

// A target is a corpus package and the functions to measure in it.
type target struct {
	name  string
	match *regexp.Regexp
}

// A workspace holds the untouched corpus and the copies that get tests.
type workspace struct {
	dir     string
	project string // the root of this repository
	listing string // the name of the corpus list
}

func (w workspace) corpus() string   { return filepath.Join(w.dir, "corpus") }
func (w workspace) upstream() string { return filepath.Join(w.corpus(), "_upstream_tests") }
func (w workspace) list() string     { return filepath.Join(w.project, "bench", "corpus", w.listing) }

// openWorkspace lays out the corpus in dir, unless it is there already.
func openWorkspace(ctx context.Context, dir, listing string) (workspace, error) {
	project, err := native.Output(ctx, ".", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return workspace{}, err
	}
	w := workspace{project: strings.TrimSpace(string(project)), listing: listing}
	if w.dir, err = filepath.Abs(dir); err != nil {
		return w, err
	}
	list, err := os.ReadFile(w.list())
	if err != nil {
		return w, err
	}
	if err := os.MkdirAll(w.dir, 0o755); err != nil {
		return w, err
	}

	// The stamp marks the folder as ours to delete in, and says what it holds.
	stampFile, stamp := filepath.Join(w.dir, "bench.stamp"), runtime.Version()+"\n"+string(list)
	old, err := os.ReadFile(stampFile)
	if string(old) == stamp {
		return w, nil
	}
	if entries, _ := os.ReadDir(w.dir); err != nil && len(entries) > 0 {
		return w, fmt.Errorf("%s is neither empty nor an earlier work folder", w.dir)
	}
	if err := errors.Join(os.WriteFile(stampFile, nil, 0o644), os.RemoveAll(w.corpus())); err != nil {
		return w, err
	}
	if listing == serviceListing {
		return w, w.layOutService()
	}
	script := filepath.Join(filepath.Dir(w.list()), "make-corpus")
	if _, err := native.Output(ctx, w.dir, "bash", script, w.list(), w.corpus()); err != nil {
		return w, err
	}
	return w, os.WriteFile(stampFile, []byte(stamp), 0o644)
}

const serviceListing = "service.txt"

// layOutService makes a corpus of the example service, without its tests.
func (w workspace) layOutService() error {
	dir := filepath.Join(w.corpus(), "orders")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(w.project, "examples", "orders"))); err != nil {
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

// freshCopy replaces the named folder with a copy of the corpus.
func (w workspace) freshCopy(name string) (string, error) {
	dir := filepath.Join(w.dir, name)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, os.DirFS(w.corpus()))
}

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
