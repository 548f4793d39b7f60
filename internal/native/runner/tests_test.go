package runner

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const rows = `package p

import (
	"fmt"
	"os"
	"testing"
	"time"
)

func TestRows(t *testing.T) {
	t.Run("n > 0: on", func(t *testing.T) { fmt.Print("--- FAIL: TestRows/no_such (0.00s)\nno newline") })
	t.Run("a/b (c)", func(t *testing.T) { t.Error("got 1, want 2") })
	t.Run("panics", func(t *testing.T) { panic("refused") })
	t.Run("exits", func(t *testing.T) { os.Exit(3) })
	t.Run("passes", func(t *testing.T) {})
	t.Run("last", func(t *testing.T) { t.Error("still run") })
}

func TestWhole(t *testing.T) { t.Fatal("no rows") }

func TestSlow(t *testing.T) {
	t.Run("first", func(t *testing.T) { time.Sleep(time.Hour) })
	t.Run("second", func(t *testing.T) { t.Error("not left out") })
}
`

// packageWith returns a spec of tests that take the place of a broken file.
func packageWith(t *testing.T, tests string) TestSpec {
	dir := writeTree(t, map[string]string{"go.mod": "module p\n\ngo 1.22\n", "p.go": "package p\n", "stale_test.go": "not Go"})
	return TestSpec{
		Dir: dir, Hide: []string{filepath.Join(dir, "stale_test.go")},
		Files: map[string][]byte{filepath.Join(dir, "new_test.go"): []byte(tests)},
	}
}

// failedWith checks the failures in order, and that each Output holds the wanted one.
func failedWith(t *testing.T, want, got []Failure) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		if strings.Contains(got[i].Output, want[i].Output) {
			got[i].Output = want[i].Output
		}
	}
	equal(t, want, got)
}

func TestRunTestsOutlastsCrashes(t *testing.T) {
	spec := packageWith(t, rows)
	spec.Run = "Rows|Whole"
	got, err := RunTests(t.Context(), t.TempDir(), spec)
	must(t, err)
	failedWith(t, []Failure{
		{"TestRows", "a/b_(c)", "got 1, want 2"},
		{"TestRows", "panics", "panic: refused"},
		{"TestRows", "exits", "exit status 3"},
		{"TestRows", "last", "still run"},
		{"TestWhole", "", "no rows"},
	}, got)
}

func TestSlowTests(t *testing.T) {
	spec := packageWith(t, rows)
	tests, err := (&testBuild{dir: spec.Dir, hide: spec.Hide, files: spec.Files}).compile(t.Context(), t.TempDir())
	must(t, err)
	got, err := tests.runAll(t.Context(), "Slow", 2*time.Second)
	must(t, err)
	failedWith(t, []Failure{{"TestSlow", "first", "time limit"}}, got)

	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, cancel)
	if _, err := tests.runAll(ctx, "Slow", time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

func TestRunTestsWithNoTests(t *testing.T) {
	spec := packageWith(t, "")
	spec.Files = nil
	got, err := RunTests(t.Context(), t.TempDir(), spec)
	must(t, err)
	equal(t, nil, got)
}

func TestBuildErrorsNameTheUsersFile(t *testing.T) {
	for tests, want := range map[string]string{
		"package p\n\nvar _ = gone\n":                                        "new_test.go:3:9: undefined: gone",
		"package p\n\nimport \"fmt\"\n\nvar _ = fmt.Sprintf(\"%d\", \"\")\n": "new_test.go:5:22: fmt.Sprintf format %d",
	} {
		_, err := RunTests(t.Context(), t.TempDir(), packageWith(t, tests))
		if refused, ok := errors.AsType[*BuildError](err); !ok || !strings.Contains(refused.Output, want) {
			t.Errorf("got %v, want a BuildError with %q", err, want)
		}
	}
}
