package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// inGroup does work for each of some folders, and returns the last names of those that were linked with others.
func inGroup(t *testing.T, dirs []string, work func(ctx context.Context, dir string)) (joined []string) {
	group := NewGroup(len(dirs))
	group.build = func(orders []*order) {
		buildJointly(orders)
		for _, o := range orders {
			if o.isBuilt {
				joined = append(joined, filepath.Base(o.dir))
			}
		}
	}
	var running sync.WaitGroup
	for _, dir := range dirs {
		ctx, leave := group.Join(t.Context(), anyTurn{})
		running.Go(func() {
			defer leave()
			work(ctx, dir)
		})
	}
	running.Wait()
	return joined
}

// registering returns a package that notes when it is initialised.
func registering(name string, imports ...string) string {
	var source strings.Builder
	fmt.Fprintf(&source, "package %s\nimport \"m/z\"\n", name)
	for _, path := range imports {
		fmt.Fprintf(&source, "import _ %q\n", path)
	}
	return source.String() + fmt.Sprintf("func init() { z.Order += %q }\n", name+" ")
}

func TestJointTestsEndAsTheyWouldAlone(t *testing.T) {
	root := writeTree(t, map[string]string{
		"go.mod": "module m\n\ngo 1.16\n", "z/z.go": "package z\nvar Order string\n",
		"a/p.go": registering("a"), "b.v2/p.go": registering("b"), "c/p.go": registering("c", "crypto/md5"), "d/p.go": registering("d"),
		"top/p.go":                        registering("top", "m/a", "m/b.v2", "m/c", "m/d", "m/broken"),
		"d/internal/x/internal/deep/p.go": registering("deep"),
		"broken/p.go":                     registering("broken"), "unvetted/p.go": registering("unvetted"), "eager/p.go": registering("eager"),
		"embeds/p.go": "package embeds\nimport \"embed\"\n//go:embed *\nvar files embed.FS\n",
	})
	// The test of a imports much, which would put off its initialiser if that counted for top.
	const test = `package %s
import ("crypto"; "os"; "path/filepath"; "runtime/debug"; "testing"; "m/z")
func TestOwn(t *testing.T) { dir, _ := os.Getwd(); info, _ := debug.ReadBuildInfo(); t.Error(filepath.Base(dir), z.Order, crypto.MD5.Available(), info.Path) }
%s`
	cases := map[string]struct{ name, more, want string }{
		"a":                          {"a", "func FuzzOwn(f *testing.F) { f.Add(7); f.Fuzz(func(t *testing.T, n int) { t.Error(n) }) }", "own_test.go:3: a a  false m/a.test; own_test.go:4: 7"},
		"b.v2":                       {"b", "", "own_test.go:3: b.v2 b  false m/b.v2.test"},
		"c":                          {"c", "", "own_test.go:3: c c  true"},
		"top":                        {"top", "", "own_test.go:3: top a b broken d c top  true m/top.test"},
		"d/internal/x/internal/deep": {"deep", "", "own_test.go:3: deep deep  false"},
		"broken":                     {"broken", "var _ gone", "own_test.go:4:7: undefined: gone"},
		"unvetted":                   {"unvetted", `func TestVet(t *testing.T) { t.Errorf("%d", "") }`, "own_test.go:4:40: (*testing.common).Errorf format %d"},
		"embeds":                     {"embeds", `func TestFiles(t *testing.T) { all, _ := files.ReadDir("."); t.Error(len(all)) }`, "own_test.go:4: 2"},
		"eager":                      {"eager", `func init() { z.Order += "test" }`, "own_test.go:3: eager eager test false m/eager.test"},
	}
	var dirs []string
	for dir := range cases {
		dirs = append(dirs, filepath.Join(root, dir))
	}
	scratch := t.TempDir()
	joined := inGroup(t, dirs, func(ctx context.Context, dir string) {
		c := cases[filepath.ToSlash(dir[len(root)+1:])]
		files := map[string][]byte{filepath.Join(dir, "own_test.go"): fmt.Appendf(nil, test, c.name, c.more)}
		failures, err := RunTests(ctx, scratch, TestSpec{Dir: dir, Files: files})
		var got []string
		for _, failure := range failures {
			got = append(got, failure.Output)
		}
		if refused, ok := errors.AsType[*BuildError](err); ok {
			got = []string{refused.FirstProblem()}
		}
		if !strings.Contains(strings.Join(got, "; "), c.want) {
			t.Errorf("%s: got %q and %v, want %q", dir, got, err, c.want)
		}
	})
	equal(t, []string{"a", "b.v2", "c", "deep", "top"}, joined)
}

func TestJointProbesLeaveImportersAlone(t *testing.T) {
	root := writeTree(t, map[string]string{
		"go.mod":      "module m\n\ngo 1.22\n",
		"spin/p.go":   "package spin\nfunc Spin(n int) (sum int) { for i := 0; i < n; i++ { sum++ }; return sum }\n",
		"caller/p.go": "package caller\nimport \"m/spin\"\nfunc Spin(n int) int { return spin.Spin(n) }\n",
		"fails/p.go":  "package fails\nfunc init() { panic(\"no settings\") }\nfunc Spin(n int) int { return n }\n",
		"main/p.go":   "package main\nfunc main() {}\nfunc Spin(n int) int { return n }\n",
	})
	ends := map[string]value.End{"spin": value.Hung, "caller": value.Returned, "fails": 0, "main": value.Returned}
	var dirs []string
	for _, name := range slices.Sorted(maps.Keys(ends)) {
		dirs = append(dirs, filepath.Join(root, name))
	}
	scratch := t.TempDir()
	joined := inGroup(t, dirs, func(ctx context.Context, dir string) {
		spec, errLoad := load(dir)
		b, errBuild := Build(ctx, scratch, spec)
		if err := errors.Join(errLoad, errBuild); err != nil {
			t.Error(err)
			return
		}
		s := b.Session(0)
		defer s.Close()
		verdict, err := s.Judge(ctx, []value.Value{number(10_000_000)}, nil, 0)
		if name := filepath.Base(dir); (err != nil) != (name == "fails") || err == nil && verdict.Outcome.End != ends[name] {
			t.Errorf("%s: got %v and %v", name, verdict.Outcome, err)
		}
	})
	equal(t, []string{"caller", "fails", "spin"}, joined)
}
