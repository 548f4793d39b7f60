package module

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
)

var (
	failureLine = regexp.MustCompile(`(?m)^(?:--- FAIL: (\S+)|FAIL\t(\S+))`)
	testName    = regexp.MustCompile(`(?m)^func ((?:Test|Fuzz)[^\s(]*)\(`)
)

// failures names the packages and the tests that a run of go test says have failed.
func failures(run harness.Run, err error) (failing []string) {
	var tests []string
	for _, match := range failureLine.FindAllStringSubmatch(string(run.Stdout), -1) {
		if match[1] != "" {
			tests = append(tests, match[1])
			continue
		}
		// A package that names no test did not build, or crashed.
		if tests == nil {
			failing = append(failing, match[2])
		}
		for _, test := range tests {
			failing = append(failing, match[2]+"."+test)
		}
		tests = nil
	}
	if err != nil && failing == nil {
		return []string{"go test"}
	}
	return failing
}

// generatedFiles returns the content of each test file of fencepost's, by its path in dir.
func generatedFiles(dir string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "vendor"}, entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(path, "_fencepost_test.go"):
			files[filepath.FromSlash(path)], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	})
}

// testsByFolder lists the tests in some files.
func testsByFolder(files map[string][]byte) map[string][]string {
	tests := map[string][]string{}
	for path, content := range files {
		for _, match := range testName.FindAllSubmatch(content, -1) {
			tests[filepath.Dir(path)] = append(tests[filepath.Dir(path)], string(match[1]))
		}
	}
	return tests
}

// runTests runs some tests of one package. It says of each that started whether it passed, so
// one that hangs or crashes has not, and a package that does not compile has none.
func (f *folder) runTests(ctx context.Context, dir string, names []string) (map[string]bool, error) {
	run, err := f.run(ctx, "go", "test", "-json", "-count=1", "-vet=off", "-timeout=1m", "-run", "^("+strings.Join(names, "|")+")$", "./"+filepath.ToSlash(dir))
	if run.Exit < 0 {
		return nil, err
	}
	passed := map[string]bool{}
	for line := range bytes.Lines(run.Stdout) {
		var event struct{ Action, Test string }
		if json.Unmarshal(line, &event) == nil && slices.Contains(names, event.Test) {
			passed[event.Test] = passed[event.Test] || event.Action == "pass" || event.Action == "skip"
		}
	}
	return passed, nil
}
