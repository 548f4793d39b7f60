package batch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fencepost-go/fencepost/internal/command/cache"
	"github.com/fencepost-go/fencepost/internal/engine/config"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// module has m/p, whose key is watched. It imports dep, and is imported by user.
type module struct {
	*testing.T
	dir, flags string
	settings   cache.Settings
}

func newModule(t *testing.T) *module {
	m := &module{T: t, dir: t.TempDir(), settings: cache.Settings{Dir: t.TempDir(), Limit: 1 << 20}}
	for name, content := range map[string]string{
		"go.mod":         "module m\ngo 1.24\nrequire lib v0.0.0\nreplace lib => ./lib\n",
		"lib/go.mod":     "module lib\ngo 1.24\n",
		"lib/lib.go":     "package lib\n",
		"dep/dep.go":     "package dep\nimport (_ \"embed\"; _ \"lib\")\n//go:embed data\nvar Data string\n",
		"dep/data":       "1",
		"p/p.go":         "package p\nimport _ \"m/dep\"\n",
		"user/user.go":   "package user\nimport _ \"m/p\"\n",
		"other/other.go": "package other\n",
	} {
		m.append(name, content)
	}
	return m
}

func (m *module) append(name, content string) {
	path := filepath.Join(m.dir, name)
	old, _ := os.ReadFile(path) // It may be new.
	must(m.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(m.T, os.WriteFile(path, append(old, content...), 0o600))
}

// lookUp looks m/p up as a new run would.
func (m *module) lookUp() (*resultCache, *entry[int]) {
	chosen, err := config.Load(m.dir)
	must(m.T, err)
	l, cached := prepare(m.Context(), scope.Options{Dir: m.dir, Patterns: []string{"./..."}, Config: chosen}, m.settings, m.flags)
	if cached == nil || l.roots[2].PkgPath != "m/p" {
		m.Fatal("the module was not listed")
	}
	cached.listTests(m.Context(), nil)
	return cached, lookUp[int](cached, l.roots[2])
}

func TestKeyFollowsAllThatMatters(t *testing.T) {
	m := newModule(t)
	edit := func(name, content string) func() { return func() { m.append(name, content) } }
	cached, _ := m.lookUp()
	for _, step := range []struct {
		name    string
		change  func()
		matters bool
	}{
		{"another package", edit("other/other.go", "//\n"), false},
		{"an importer", edit("user/user.go", "//\n"), false},
		{"a dependency's test", edit("dep/dep_test.go", "package dep\n"), false},
		{"where modules come from", func() { t.Setenv("GOPROXY", "off") }, false},
		{"a dependency's set-up", edit("dep/dep_test.go", "func fencepostSetup() {}\n"), true},
		{"a replaced module", edit("lib/lib.go", "//\n"), true},
		{"an embedded file", edit("dep/data", "2"), true},
		{"a test", edit("p/p_test.go", "package p\n"), true},
		{"a set-up", func() {
			m.append("p/data", "1")
			m.append("p/setup_test.go", "package p\nimport (_ \"embed\"; _ \"m/other\")\n//go:embed data\nvar data string\nfunc fencepostSetup() {}\n")
		}, true},
		{"what only the set-up imports", edit("other/other.go", "//\n"), true},
		{"what it embeds", edit("p/data", "2"), true},
		{"another file beside it", edit("p/notes", "1"), false},
		{"a generated test", edit("p/p_fencepost_test.go", "package p\n"), true},
		{"a file of another build", edit("p/p_plan9.go", "package p\n"), true},
		{"go.mod", edit("go.mod", "godebug panicnil=1\n"), true},
		{"the configuration", edit(config.Name, "effort: 2\n"), true},
		{"a flag", func() { m.flags = "overflow" }, true},
		{"the build's environment", func() { t.Setenv("GOFLAGS", "-gcflags=-B") }, true},
		{"a generic function", edit("p/p.go", "func F[T any](T) {}\n"), true},
		{"its importer", edit("user/user.go", "//\n"), true},
	} {
		store(cached, "m/p", &entry[int]{Findings: new(1)}, false)
		step.change()
		var found *entry[int]
		if cached, found = m.lookUp(); (found == nil) != step.matters {
			t.Errorf("after a change of %s, found is %v", step.name, found)
		}
	}
}

func TestEditDuringARunIsNotCached(t *testing.T) {
	m := newModule(t)
	cached, _ := m.lookUp()
	m.append("dep/new.go", "package dep\n")
	store(cached, "m/p", &entry[int]{Findings: new(1)}, false)
	if cached.grown.Load() {
		t.Error("a result was stored, though it may be of either version")
	}
}
