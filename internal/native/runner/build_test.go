package runner

import (
	"errors"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/fencepost-go/fencepost/internal/inject"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// capped shadows the names that the generated entry could be tempted to use.
const capped = `package main

import "example.com/limits"

var testing, agent, Fencepost0, error, nil int

func capped(n int) int { return min(n, limits.Most) }

func main() { panic("main must not run") }
`

func TestLayouts(t *testing.T) {
	const limits = "package limits\n\nconst Most = 7\n"
	for name, files := range map[string]map[string]string{
		"vendored and saved on Windows": {
			"my app/go.mod":             "module app\r\n\r\ngo 1.21\r\n\r\nrequire example.com/limits v1.0.0\r\n",
			"my app/main.go":            "\ufeff" + strings.ReplaceAll(capped, "\n", "\r\n"),
			"my app/vendor/modules.txt": "# example.com/limits v1.0.0\n## explicit\nexample.com/limits\n",

			"my app/vendor/example.com/limits/limits.go": limits,
		},
		"workspace": {
			"go.work":               "go 1.22\n\nuse (\n\t\"./my app\"\n\t./limits\n)\n",
			"limits/go.mod":         "module example.com/limits\n\ngo 1.22\n",
			"limits/limits.go":      limits,
			"my app/go.mod":         "module example.com/app/v2\n\ngo 1.22\n",
			"my app/main.go":        capped,
			"my app/broken_test.go": "package main_test\n\nnot Go\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GOFLAGS", "")
			dir := filepath.Join(writeTree(t, files), "my app")
			before, err := os.ReadDir(dir)
			must(t, err)
			b, err := build(dir)
			must(t, err)
			s := sessionOf(t, b, "capped")
			equal(t, map[string]value.Difference{"min(n, limits.Most) -1": value.Plain}, catches(s, judged(t, s, number(6))))
			after, err := os.ReadDir(dir)
			must(t, err)
			equal(t, len(before), len(after))
		})
	}
}

func TestPackageThatDoesNotInitialise(t *testing.T) {
	module := filepath.Join(subject(t, "Postage").binary.spec.Dir, "..", "..")
	must(t, os.Mkdir(filepath.Join(module, "failing"), 0o700))
	t.Cleanup(func() { must(t, os.RemoveAll(filepath.Join(module, "failing"))) })
	const source = "package failing\n\nfunc init() { panic(\"no settings\") }\n\nfunc F() {}\n"
	must(t, os.WriteFile(filepath.Join(module, "failing", "failing.go"), []byte(source), 0o600))
	b, err := build(filepath.Join(module, "failing"))
	must(t, err)
	_, err = sessionOf(t, b, "F").Judge(t.Context(), nil, nil, 0)
	if err == nil || !strings.Contains(err.Error(), "did not initialise: panic: no settings") {
		t.Errorf("got %v, want the panic", err)
	}
}

func TestProbesInTwoPackages(t *testing.T) {
	dir := filepath.Join(subject(t, "Postage").binary.spec.Dir, "..", "..", "cart")
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.CopyFS(dir, fstest.MapFS{
		"cart.go": {Data: []byte(`package cart
import "example.com/old/cart/tax"
func Total(n int) int { if n > 10 { n++ }; return n + tax.On(n) }`)},
		"tax/tax.go": {Data: []byte(`package tax
func On(n int) int {
	for i := 0; i < -n; i++ {}
	if n > 11 { return 2 }
	harm := 0
	return harm
}`)},
	}))
	spec, err := load(dir, "./tax")
	must(t, err)
	alone := spec.Funcs[0]
	spec.Funcs = []Func{alone, {alone.Object, alone.Signature, spec.Others}}
	harm := alone.Object.Pkg().Imports()[0].Scope().Lookup("On").(*types.Func).Scope().Lookup("harm")
	spec.Fences = instrument.Fences{harm.Pos(): value.Elsewhere}
	b, err := Build(t.Context(), sharedDir, spec)
	must(t, err)
	one, both := b.Session(0), b.Session(1)
	defer one.Close()
	defer both.Close()

	// Each package has a site that it numbers 0.
	verdict := judged(t, both, number(11))
	var reached []string
	for _, reach := range verdict.Reached {
		reached = append(reached, both.sites[reach.Site].Text)
	}
	equal(t, []string{"n > 10", "i < -n", "n > 11"}, reached)
	equal(t, value.Stopped, judged(t, both, number(0)).Outcome.End)
	equal(t, value.Hung, judged(t, both, number(-1_000_000)).Outcome.End)
	both.Open = value.Anywhere
	equal(t, map[string]value.Difference{"n > 10 +1": value.Plain, "n > 11 +1": value.Plain}, catches(both, judged(t, both, number(11))))

	// A package that a run does not watch has no sites, fences or ticks.
	equal(t, []border.Reach{{True: 1, Above: 1, X: 11, Y: 10}}, judged(t, one, number(11)).Reached)
	equal(t, value.Returned, judged(t, one, number(-1_000_000)).Outcome.End)
}

func TestInjectedPackagesKeepToTheirGoVersion(t *testing.T) {
	files, root, err := inject.Overlay("", "portable")
	must(t, err)
	tree := map[string]string{"go.mod": "module portable\n\ngo 1.22\n"}
	for name, content := range files {
		tree[name] = string(content)
	}
	vet := exec.CommandContext(t.Context(), "go", "vet", "-stdversion", root+"/border", root+"/value", root+"/fuzz", root+"/monitor/probe",
		root+"/monitor", root+"/mapped", root+"/mapped/probe", root+"/agent", root+"/hub", root+"/inits")
	vet.Dir = writeTree(t, tree)
	_, err = vet.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%s", exit.Stderr)
	}
	must(t, err)
}
