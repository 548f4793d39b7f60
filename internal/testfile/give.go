package testfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/literal"
)

// givenHeader replaces the header of a file that is the user's from the start.
const givenHeader = "// These tests were started by fencepost audit. They are yours to edit.\n"

// Give writes tests to a new file that fencepost never reads back or changes, and
// returns its path.
func Give(spec Spec) (string, error) {
	content, err := Render(spec)
	if err != nil {
		return "", err
	}
	content = append([]byte(givenHeader), bytes.SplitAfterN(content, []byte("\n"), 3)[2]...)
	used := map[string]bool{}
	for _, name := range spec.TestNames() {
		own := literal.Unused(strings.Replace(name, "TestFencepost", "TestBorders", 1), func(name string) bool {
			return used[name] || spec.Taken[name] || spec.Package.Types.Scope().Lookup(name) != nil
		})
		used[own] = true
		content = bytes.Replace(content, []byte("\n// "+name+" "), []byte("\n// "+own+" "), 1)
		content = bytes.Replace(content, []byte("\nfunc "+name+"("), []byte("\nfunc "+own+"("), 1)
	}
	for number := 1; ; number++ {
		path := strings.TrimSuffix(spec.Source.Path, ".go") + "_borders"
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
