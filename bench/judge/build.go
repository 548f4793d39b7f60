package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/mutant"
)

// A unit is one package of a test binary, as go list describes it.
type unit struct {
	ImportPath string
	Dir        string
	Export     string
	GoFiles    []string
	Deps       []string
	Module     struct{ GoVersion string }
	EmbedFiles []string
}

// path drops the " [p.test]" that marks a package built for a test.
func (u unit) path() string {
	path, _, _ := strings.Cut(u.ImportPath, " ")
	return path
}

// A builder builds a package's test binary as go test does, but calls the
// compiler and linker itself, so that no mutant enters the build cache.
type builder struct {
	dir      string
	tools    string
	archives map[string]string // by import path
	changing []unit            // what a mutant affects, in dependency order
}

// newBuilder returns a builder, with nothing to build if dir has no tests.
func newBuilder(ctx context.Context, dir string) (*builder, error) {
	tools, err := harness.Output(ctx, dir, "go", "env", "GOTOOLDIR")
	if err != nil {
		return nil, err
	}
	listing, err := harness.Output(ctx, dir, "go", "list", "-export", "-deps", "-test", "-json", ".")
	if err != nil {
		return nil, err
	}
	var units []unit
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var u unit
		if err := decoder.Decode(&u); err != nil {
			return nil, fmt.Errorf("read go list's output: %w", err)
		}
		units = append(units, u)
	}

	b := &builder{dir: dir, tools: strings.TrimSpace(string(tools)), archives: map[string]string{}}
	main := units[len(units)-1]
	tested, hasTests := strings.CutSuffix(main.ImportPath, ".test")
	if !hasTests {
		return b, nil
	}
	isTested := func(importPath string) bool { return unit{ImportPath: importPath}.path() == tested }
	for _, u := range units {
		switch {
		case u.ImportPath != main.ImportPath && !slices.Contains(main.Deps, u.ImportPath):
			// Its variant with the test files takes its place.
		case isTested(u.ImportPath) || slices.ContainsFunc(u.Deps, isTested):
			b.changing = append(b.changing, u)
		case u.Export != "": // unsafe has no archive
			b.archives[u.path()] = u.Export
		}
	}
	return b, nil
}

// A compileError is the compiler's refusal of the source.
type compileError struct{ error }

// build writes a test binary into the empty folder out and returns its path.
func (b *builder) build(ctx context.Context, overlay mutant.Overlay, out string) (string, error) {
	var config bytes.Buffer
	for path, archive := range b.archives {
		fmt.Fprintf(&config, "packagefile %s=%s\n", path, archive)
	}
	archive := func(i int) string { return filepath.Join(out, fmt.Sprintf("%d.a", i)) }
	for i, u := range b.changing {
		fmt.Fprintf(&config, "packagefile %s=%s\n", u.path(), archive(i))
	}
	configFile := filepath.Join(out, "importcfg")
	if err := os.WriteFile(configFile, config.Bytes(), 0o600); err != nil {
		return "", err
	}

	last := len(b.changing) - 1
	for i, u := range b.changing {
		files, err := sources(u, overlay, out)
		if err != nil {
			return "", err
		}
		path := u.path()
		if i == last {
			path = "main"
		}
		embeds, err := writeEmbeds(u, out)
		if err != nil {
			return "", err
		}
		args := []string{"-embedcfg", embeds, "-o", archive(i), "-p", path, "-lang=" + version.Lang("go"+u.Module.GoVersion),
			"-importcfg", configFile, "-dwarf=false", "-complete", "-pack"}
		if _, err := harness.Output(ctx, b.dir, filepath.Join(b.tools, "compile"), append(args, files...)...); err != nil {
			// The compiler exits with 2 on bad source; any other failure is no verdict.
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 2 {
				return "", compileError{err}
			}
			return "", err
		}
	}
	binary := filepath.Join(out, "test")
	_, err := harness.Output(ctx, b.dir, filepath.Join(b.tools, "link"), "-o", binary, "-importcfg", configFile,
		"-s", "-w", "-X=testing.testBinary=1", archive(last))
	return binary, err
}

// writeEmbeds tells the compiler which files u's go:embed lines stand for. It
// knows only the patterns that name one file outright.
func writeEmbeds(u unit, out string) (string, error) {
	patterns, files := map[string][]string{}, map[string]string{}
	for _, file := range u.EmbedFiles {
		patterns[file], files[file] = []string{file}, filepath.Join(u.Dir, file)
	}
	config, err := json.Marshal(struct {
		Patterns map[string][]string
		Files    map[string]string
	}{patterns, files})
	name := filepath.Join(out, "embedcfg")
	return name, errors.Join(err, os.WriteFile(name, config, 0o600))
}

// sources lists u's files, writing those that the overlay replaces into out.
func sources(u unit, overlay mutant.Overlay, out string) ([]string, error) {
	var files []string
	for _, file := range u.GoFiles {
		if !filepath.IsAbs(file) {
			file = filepath.Join(u.Dir, file)
		}
		if text, ok := overlay[file]; ok {
			file = filepath.Join(out, filepath.Base(file))
			if err := os.WriteFile(file, text, 0o600); err != nil {
				return nil, err
			}
		}
		files = append(files, file)
	}
	return files, nil
}
