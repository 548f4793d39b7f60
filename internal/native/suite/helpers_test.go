package suite

import (
	"context"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/testdir"
)

// modules holds the fixtures. Tests share them, so that the probes compile once.
var modules string

func TestMain(m *testing.M) {
	var err error
	if modules, err = testdir.Make("measure"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(modules) }()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a package from a module in testdata.
type fixture struct {
	Request
	warnings []string
}

// mustLoad unpacks a module on its first use, so it must come before t.Parallel.
func mustLoad(t *testing.T, module, pattern string) *fixture {
	t.Helper()
	dir := filepath.Join(modules, module)
	if _, err := os.Stat(dir); err != nil {
		archive, err := txtar.ParseFile(filepath.Join("testdata", module+".txtar"))
		must(t, err)
		files, err := txtar.FS(archive)
		must(t, err)
		must(t, os.CopyFS(dir, files))
	}
	loaded, err := load.Packages(t.Context(), load.Config{Dir: dir, Patterns: []string{pattern}, StandIns: "package standin"})
	must(t, err)
	f := &fixture{Request: Request{Package: loaded.Packages[0], Slack: true, Scratch: t.TempDir(), Cores: make(chan struct{}, 2)}}
	f.Warn = func(warning string) { f.warnings = append(f.warnings, warning) }
	for _, site := range f.Package.Sites.Sites {
		f.Mutants = append(f.Mutants, site.Shifts()...)
	}
	return f
}

// run also checks that nothing is changed or left behind.
func (f *fixture) run(ctx context.Context, t *testing.T) (*Result, error) {
	t.Helper()
	before := contents(t, f.Package.ModuleDir)
	result, err := Run(ctx, f.Request)
	if diff := cmp.Diff(before, contents(t, f.Package.ModuleDir)); diff != "" {
		t.Errorf("the module changed:\n%s", diff)
	}
	if left := contents(t, f.Scratch); len(left) > 1 {
		t.Errorf("left in the scratch folder: %d files", len(left)-1)
	}
	return result, err
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(name) // A folder has none.
		files[name] = string(content)
		return err
	}))
	return files
}

// check holds each border's trials to the comment on its line, and the warnings
// to one for each of the given phrases.
func (f *fixture) check(t *testing.T, warnings ...string) *Result {
	t.Helper()
	result, err := f.run(t.Context(), t)
	must(t, err)
	files := contents(t, f.Package.Dir)
	commented := 0
	for _, file := range f.Package.Files {
		commented += len(file.Syntax.Comments) - strings.Count(files[file.Path], `import "C"`)
	}
	borders := slices.DeleteFunc(slices.Clone(f.Package.Sites.Sites), func(site border.Site) bool { return !site.IsBorder() })
	if len(borders) != commented {
		t.Errorf("got %d borders, want %d", len(borders), commented)
	}
	for _, site := range borders {
		var got []string
		for _, shift := range site.Shifts() {
			got = append(got, describe(result.Sites[site.ID].Trials[shift]))
		}
		_, want, _ := strings.Cut(strings.Split(files[site.File], "\n")[site.Line-1], "// ")
		if got := strings.Join(got, ", "); got != strings.TrimSpace(want) {
			t.Errorf("%s in %s: got %s, want %s\n%+v", site.Text, site.Func, got, want, result.Sites[site.ID].Trials)
		}
	}
	if !cmp.Equal(f.warnings, warnings, cmp.Comparer(func(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) })) {
		t.Errorf("got the warnings %q, want %q", f.warnings, warnings)
	}
	return result
}

func describe(trial Trial) string {
	switch {
	case trial.Verdict == Caught:
		return trial.Test + " " + map[Cause]string{Failure: "failure", Crash: "crash", Hang: "hang"}[trial.Cause]
	case trial.Verdict == Unknown && trial.Reason != reason.None:
		return "unknown"
	case trial.Verdict == Missed && trial.Infected:
		return "missed"
	case trial.Verdict == Missed:
		return "untouched"
	}
	return "not judged"
}

// site returns the site with that text in a function.
func (f *fixture) site(t *testing.T, fn, text string) border.ID {
	t.Helper()
	for _, site := range f.Package.Sites.Sites {
		if site.Func == fn && site.Text == text {
			return site.ID
		}
	}
	t.Fatalf("%s has no site %s", fn, text)
	return 0
}

// listen opens a port, and names it to the fixture's tests in a variable.
func listen(t *testing.T, variable string) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	t.Setenv(variable, listener.Addr().String())
	return listener
}
