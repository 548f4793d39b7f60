package module

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// standIn answers as fencepost might, from files of the version that it is run on. Diff gives
// its answer only if the base is there, with a go.mod.
const standIn = `#!/bin/sh
case $1 in
gen) cp made.txt p_fencepost_test.go && cat gen.txt ;;
diff) git cat-file -e HEAD^:go.mod && echo '{"functions": [{"verdict": "different"}, {"kind": "constant", "verdict": "same"}]}'; exit 1 ;;
esac
`

const genReport = `{"functions": [
	{"package": "p", "status": "partial", "reason": "in words", "reason_code": "files", "rows": 2, "borders": {"total": 3, "pinned": 1, "unpinned": 2}},
	{"package": "p", "status": "skipped", "reason": "needs a value of type big.Int", "borders": {"total": 1, "unpinned": 1}}]}`

// modified returns when each file and folder in dir was last written.
func modified(t *testing.T, dir string) map[string]int64 {
	times := map[string]int64{}
	must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime().UnixNano()
		}
		return err
	}))
	return times
}

func TestFiguresAndReverts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	ctx, source, binary := t.Context(), t.TempDir(), filepath.Join(t.TempDir(), "fencepost")
	must(t, os.WriteFile(binary, []byte(standIn), 0o700))
	_, err := harness.Git(ctx, source, "init", "--quiet")
	must(t, err)
	// The first two commits are from before modules.
	for _, files := range []map[string]string{
		{"p.go": "package p\n", "gen.txt": genReport, "made.txt": "package p\nimport \"testing\"\nfunc TestLimit(t *testing.T) { if Limit != 18 { t.Fail() } }\n"},
		{"p.go": "package p\nconst Limit = 18\n"},
		{"p.go": "package p\nconst Limit = 17\n", "go.mod": "module p\n"},
		{"p.go": "package p\nconst Limit = 18\n"},
	} {
		for name, content := range files {
			must(t, harness.WriteFile(filepath.Join(source, name), []byte(content)))
		}
		must(t, harness.Commit(ctx, source))
	}
	before := modified(t, source)
	env := &harness.Env{Work: t.TempDir(), Fencepost: binary, Args: []string{source}}
	s, err := measureAll(ctx, env, options{measures: []string{"gen"}, fixes: []string{"HEAD~2", "HEAD"}, goCache: asIs, limit: time.Hour})
	must(t, err)

	g, commits := s.Total.Gen, s.Modules[0].Commits
	causes := map[string]harness.Borders{"files": {Total: 3, Pinned: 1, Unpinned: 2}, "needs a value of type big...": {Total: 1, Unpinned: 1}}
	if !reflect.DeepEqual(g.Causes, causes) || g.Rows != 2 || g.Lines != 3 || s.Total.Problems != nil {
		t.Errorf("got %+v, with the problems %q", g, s.Total.Problems)
	}
	if commits[0].Revert != unbuilt || commits[1].Revert != caught || s.Total.Verdicts.String() != "2 different" {
		t.Errorf("got %+v and %+v", commits[0], commits[1])
	}
	var text strings.Builder
	if must(t, s.write(&text)); !regexp.MustCompile(`(?s)4 +1 +25.0%.*Reverts of 2 fixes: 1 caught, 1 does not compile`).MatchString(text.String()) {
		t.Errorf("got\n%s", &text)
	}
	if !maps.Equal(modified(t, source), before) {
		t.Error("the folder has changed")
	}
}

func TestEditsAreSpreadAndUndone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	const source = "package p\nfunc A() {}\nfunc B() {}\nfunc C() {}\nfunc D() {}\n"
	dir, tools := t.TempDir(), t.TempDir()
	// Both commands note the function that is edited, if any.
	for _, name := range []string{"fencepost", "go"} {
		must(t, os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\nsed -n 's/^func \\(.\\)() {$/\\1/p' p.go >> log; echo {}\n"), 0o700))
	}
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	must(t, harness.WriteFile(filepath.Join(dir, "p.go"), []byte(source)))
	var functions []harness.Function
	for i, name := range []string{"A", "B", "C", "D"} {
		functions = append(functions, harness.Function{Package: "p", Name: name, Position: fmt.Sprintf("p.go:%d:6", i+2), Rows: 1})
	}
	m := &module{result: &result{Gen: &generation{}}, env: &harness.Env{Fencepost: filepath.Join(tools, "fencepost")}}
	m.opts = options{edit: regexp.MustCompile(""), edits: 2, limit: time.Hour}
	must(t, (&folder{m, t.TempDir(), dir}).afterEdits(t.Context(), functions))

	log, _ := os.ReadFile(filepath.Join(dir, "log"))
	after, _ := os.ReadFile(filepath.Join(dir, "p.go"))
	if want := strings.Repeat("B\n", 2*rounds) + strings.Repeat("D\n", 2*rounds); string(log) != want || string(after) != source || !slices.Contains(m.Edits, m.Edit) {
		t.Errorf("the runs saw %q, want %q; the source is %q, and the median %+v", log, want, after, m.Edit)
	}
}

func TestLinksDoNotLeadBack(t *testing.T) {
	source, err := filepath.EvalSymlinks(t.TempDir())
	must(t, errors.Join(err, os.WriteFile(filepath.Join(source, "file"), []byte("old"), 0o600)))
	if err := os.Symlink(filepath.Join(source, "file"), filepath.Join(source, "link")); err != nil {
		t.Skip(err)
	}
	m := &module{source: source, env: &harness.Env{Work: t.TempDir()}}
	dir, err := m.copySource(t.Context(), filepath.Join(m.env.Work, "copy"))
	must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, "link"), []byte("new"), 0o600)))
	for folder, want := range map[string]string{source: "old", dir: "new"} {
		if got, err := os.ReadFile(filepath.Join(folder, "file")); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", folder, got, err, want)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	const output = "--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/row (0.00s)\nFAIL\nFAIL\tm/a\t0.1s\nok  \tm/b\t0.1s\nFAIL\tm/c [build failed]\nFAIL\n"
	if got := failures(harness.Run{Stdout: []byte(output)}, errors.New("exit status 1")); strings.Join(got, " ") != "m/a.TestA m/c" {
		t.Errorf("got %q", got)
	}
}
