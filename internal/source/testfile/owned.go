package testfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// ownedHeader replaces the header of a file that is the user's from the start.
const ownedHeader = "// These tests were started by fencepost. They are yours to edit.\n"

// WriteOwned writes tests to a new file that fencepost never changes, and
// returns its path, after that of any stub's file. It leaves out those that the test files
// have already, word for word, and returns no path if that leaves none.
func WriteOwned(spec Spec, testFiles []string) ([]string, error) {
	if len(spec.Tests) == 0 {
		return nil, nil
	}
	spec.Taken = load.DeclaredNames(testFiles)
	if err := dropGiven(&spec, testFiles); err != nil || len(spec.Tests) == 0 {
		return nil, err
	}
	content, err := render(spec, onlyRecords)
	if err != nil {
		return nil, err
	}
	content = append([]byte(ownedHeader), bytes.SplitAfterN(content, []byte("\n"), 3)[2]...)
	used := map[string]bool{}
	for _, name := range spec.TestNames() {
		own := literal.Unused(strings.Replace(name, "TestFencepost", "TestBorders", 1), func(name string) bool {
			return used[name] || spec.Taken[name] || spec.Package.Types.Scope().Lookup(name) != nil
		})
		used[own] = true
		content = bytes.Replace(content, []byte("\n// "+name+" "), []byte("\n// "+own+" "), 1)
		content = bytes.Replace(content, []byte("\nfunc "+name+"("), []byte("\nfunc "+own+"("), 1)
	}
	for _, stub := range spec.Package.Stubs {
		own := literal.Unused(stub.OwnName(), func(name string) bool { return spec.Taken[name] })
		content = regexp.MustCompile(`([\s*&])`+stub.Name+`([\s{)])`).ReplaceAll(content, []byte("${1}"+own+"${2}"))
	}
	content, paths, err := ownShared(spec, content)
	if err != nil {
		return nil, err
	}
	path, err := writeNew(spec.Source.Path, content)
	return append(paths, path), err
}

// writeNew writes a test file that is named after a source, and after none that exists.
func writeNew(source string, content []byte) (string, error) {
	for number := 1; ; number++ {
		path := strings.TrimSuffix(source, ".go") + "_borders"
		if number > 1 {
			path += strconv.Itoa(number)
		}
		path += "_test.go"
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, Write(path, content)
		} else if err != nil {
			return "", err
		}
	}
}

// dropGiven matters where an audit did not run the tests that an earlier one gave.
func dropGiven(spec *Spec, testFiles []string) error {
	var present []byte
	for _, path := range testFiles {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		present = append(present, bytes.ReplaceAll(content, []byte("\r"), nil)...)
	}
	alone := *spec
	spec.Tests = slices.DeleteFunc(slices.Clone(spec.Tests), func(entry Entry) bool {
		alone.Tests = []Entry{entry}
		content, _ := Render(alone) // WriteOwned reports a test that cannot be rendered.
		_, body, found := bytes.Cut(content, []byte(".T) {\n"))
		return found && bytes.Contains(present, body)
	})
	return nil
}

// ReadOwned returns the tests in the user's files that still have the comment which
// fencepost gave them, by their function.
func ReadOwned(testFiles []string) map[string][]*Stored {
	given := map[string][]*Stored{}
	for _, path := range testFiles {
		content, _ := os.ReadFile(path) // The go command reports a file that cannot be read.
		if !bytes.Contains(content, []byte(" pins the borders of ")) {
			continue
		}
		if file, err := parse(path, Clean(content)); err == nil {
			for i, test := range file.Tests {
				given[test.Name] = append(given[test.Name], &file.Tests[i])
			}
		}
	}
	return given
}
