package impact

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/testdir"
)

var seed = flag.Uint64("seed", 1, "the seed of the random programs")

// A part of a program is some declarations, and an expression that reads them. It has one choice,
// «a¦b», which changes that. @ stands for its number, # for the expression of an earlier part,
// and § for its package's qualifier.
type part struct{ declarations, expression string }

var parts = []part{
	{"const c@ = «2¦3»; const C@ = c@ * 2", "(§C@ + #)"},
	{"const (_ = iota; «¦_;» C@)", "(§C@ + #)"},
	{"var V@ = # + «1¦2»", "§V@"},
	{"var V@ int; func init() { set@() }; func set@() { «V@ = # + 1¦» }", "§V@"},
	{"var M@ = map[int]int{}; var _ = fill@(); func fill@() int { M@[0] = # + «1¦2»; return 0 }", "§M@[0]"},
	{"var n@ int; func next@() int { n@++; return n@ }; «var A@ = next@(); var B@ = next@()¦var B@ = next@(); var A@ = next@()»", "(§A@ + #)"},
	{"var H@ = func() int { return # + «1¦2» }", "§H@()"},
	{"type T@ «uint8¦uint16»; func Cut@(n int) int { return int(T@(n | 256)) }", "§Cut@(#)"},
	{"type t@ int; func (t t@) get() int { return int(t) + «1¦2» }; func New@() interface{ get() int } { return t@(#) }; func Get@() int { return New@().get() }", "§Get@()"},
	{"type T@ int; func (t T@) Get() int { return int(t) + «1¦2» }; func Call@[T interface{ Get() int }](t T) int { return t.Get() }", "§Call@(§T@(#))"},
	{"type T@ int; «¦func (T@) Mark() {};» func Has@(v any) int { if _, ok := v.(interface{ Mark() }); ok { return 1 }; return 0 }", "(§Has@(§T@(0)) + #)"},
	{"type in@ struct{}; func (in@) Get() int { return 0 }; type T@ struct{ in@ }; «¦func (T@) Get() int { return # + 1 }»", "§T@{}.Get()"},
}

var choice = regexp.MustCompile(`«(.*)¦(.*)»`)

// randomProgram returns the versions of two packages, in which one part makes another choice.
// Each part has a function, F and its number, that returns its expression.
func randomProgram(r *rand.Rand, name string, edited part) (versions [2]map[string]string, funcs []Key) {
	const size, below = 8, 3
	dirs, at := [2]string{name + "/dep", name}, r.IntN(2*below)
	for side := range versions {
		versions[side] = map[string]string{dirs[0]: "package dep\n", dirs[1]: fmt.Sprintf("package p\nimport \"m/%s\"\nvar _ = dep.F0\n", dirs[0])}
	}
	// An expression names the package of its part only from the other one.
	expressions := [2][]string{{"1"}, {"1"}}
	for i := range size {
		p, first, home := parts[r.IntN(len(parts))], r.IntN(2), min(i/below, 1)
		if i == at {
			p = edited
		}
		earlier := max(0, i-r.IntN(3))
		fill := func(text string, in int) string {
			return strings.NewReplacer("@", fmt.Sprint(i), "#", expressions[in][earlier], "§", strings.Repeat("dep.", in-home)).Replace(text)
		}
		for side := range versions {
			option := first
			if i == at {
				option ^= side
			}
			text := choice.ReplaceAllString(p.declarations, fmt.Sprint("${", option+1, "}")) + "\nfunc F@() int { return " + p.expression + " }\n"
			versions[side][dirs[home]] += fill(text, home)
		}
		for in := home; in < len(expressions); in++ {
			expressions[in] = append(expressions[in], fill(p.expression, in))
		}
		funcs = append(funcs, Key{dirs[home], fmt.Sprint("F", i)})
	}
	return versions, funcs
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeModule(t *testing.T, root string, sources map[string]string) {
	t.Helper()
	for dir, source := range sources {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o700))
		must(t, os.WriteFile(filepath.Join(root, dir, "p.go"), []byte(source), 0o600))
	}
	must(t, os.WriteFile(filepath.Join(root, "go.mod"), []byte("module m\n\ngo 1.24\n"), 0o600))
}

// TestWhatChangesIsReached runs both versions of some random programs. Each function that
// returns something else must be reached, whether or not the old version has types.
func TestWhatChangesIsReached(t *testing.T) {
	root, err := testdir.Make("impact")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	var (
		funcs          []Key
		imports, calls string
		results        [2][]string
	)
	r, sources := rand.New(rand.NewPCG(*seed, 0)), [2]map[string]string{{}, {}}
	for i, edited := range parts {
		versions, own := randomProgram(r, fmt.Sprint("p", i), edited)
		for side := range sources {
			maps.Copy(sources[side], versions[side])
		}
		for _, key := range own {
			imports += fmt.Sprintf("import p%d \"m/%s\"\n", len(funcs), key.Dir)
			calls += fmt.Sprintf("println(p%d.%s())\n", len(funcs), key.Name)
			funcs = append(funcs, key)
		}
	}
	base := Base{Dir: t.TempDir()}
	for side := range sources {
		sources[side]["."] = "package main\n" + imports + "func main() {\n" + calls + "}\n"
		writeModule(t, root, sources[side])
		run := exec.CommandContext(t.Context(), "go", "run", ".")
		run.Dir = root
		out, err := run.CombinedOutput()
		if results[side] = strings.Fields(string(out)); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	writeModule(t, base.Dir, sources[Old])

	cfg := load.Config{Dir: root, Patterns: []string{"./..."}, StandIns: "package standin", Scratch: t.TempDir()}
	plan, err := NewPlan(t.Context(), cfg, base)
	must(t, err)
	now, err := plan.newVersion(t.Context(), cfg, &load.Program{})
	must(t, err)
	typed := plan.oldVersion(t.Context(), cfg)
	if typed.prog == nil {
		t.Fatal("the old version has no types")
	}
	for name, old := range map[string]*graph{"typed": typed, "parsed": parsedGraph(plan.oldPackages, plan.Overlay, plan.dirs)} {
		c, changed, reached := plan.compare(old, now), 0, 0
		for i, key := range funcs {
			differs, isReached := results[Old][i] != results[New][i], c.Affects(Key{filepath.Join(root, key.Dir), key.Name})
			if differs {
				changed++
			}
			if isReached {
				reached++
			} else if differs {
				t.Errorf("%s: %v is not reached, but went from %s to %s in\n%s", name, key, results[Old][i], results[New][i], sources[New][key.Dir])
			}
		}
		if t.Logf("%s: of %d functions %d change, and %d are reached", name, len(funcs), changed, reached); changed < len(parts) || reached > changed*3/2 {
			t.Errorf("%s: want a change in each program, and little else reached", name)
		}
	}
}
