package main

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fencepost-go/fencepost/internal/testdir"
)

var (
	typeCount = flag.Int("types", 9, "how many random pairs of types to compare")
	typeSeed  = flag.Uint64("seed", 1, "the seed of those types")
)

var (
	//go:embed testdata/random/caller.go.txt
	callerSource string
	//go:embed testdata/random/sync.go.txt
	syncSource string
)

// A theme is written with choices such as «a¦b¦c». The old version takes the first of each, and the
// new one another of just one. That may or may not change what it does. @ stands for its number.
type theme struct {
	// head declares the type with only the fields that its methods use, since each is searched.
	head string
	// methods has first one that changes the state.
	methods []string
}

var themes = []theme{
	{`
const limit@ = «300¦299¦600¦3 * 100»
var step@ = «1¦2¦-(-1)»
type count@ = «int¦int8¦int64»
type T@ struct { mu sync.RWMutex; n count@ }
func New@() *T@ { return &T@{} }
`, []string{
		"Add(k int8) { «t.mu.Lock(); t.n += count@(step@); t.mu.Unlock()¦t.mu.Lock(); defer t.mu.Unlock(); t.n += count@(step@)¦t.n += count@(step@)¦" +
			"t.mu.RLock(); t.n += count@(step@); t.mu.RUnlock()¦t.mu.Lock(); n := t.n; t.mu.Unlock(); t.mu.Lock(); t.n = n + count@(step@); t.mu.Unlock()¦" +
			"t.mu.Lock(); n := t.n; t.mu.Unlock(); t.n = n + count@(step@)» }",
		"Count() int { t.mu.RLock(); «n := t.n; t.mu.RUnlock(); return int(n)¦defer t.mu.RUnlock(); return int(t.n)¦t.mu.RUnlock(); return int(t.n)» }",
		"Full() bool { t.mu.Lock(); «defer t.mu.Unlock(); return over@(int(t.n))¦n := int(t.n); t.mu.Unlock(); return over@(n)¦" +
			"if over@(int(t.n)) { return true }; t.mu.Unlock(); return false» }\nfunc over@(n int) bool { return n > limit@ }",
		"Share(k int8) int8 { t.mu.Lock(); «defer t.mu.Unlock(); return 60 / k¦defer t.mu.Unlock(); return -(-60 / k)¦q := 60 / k; t.mu.Unlock(); return q» }",
		"Must(k int8) { «if k < 0 { panic(\"a\") }; t.n++¦if k >= 0 { t.n++; return }; panic(\"a\")¦if k < 0 { panic(\"b\") }; t.n++¦t.n++; if k < 0 { panic(\"a\") }» }",
	}},
	{`
type T@ struct { xs []int8 }
func New@() *T@ { return &T@{xs: make([]int8, 0, «2¦3¦40»)} }
`, []string{
		"Add(k int8) { t.xs = «append(t.xs, k)¦append(t.xs, []int8{k}...)¦append(slices.Clip(t.xs), k)» }",
		"All() []int8 { return «append([]int8{}, t.xs...)¦append(make([]int8, 0, 8), t.xs...)¦t.xs» }",
		"View() []int8 { return «t.xs¦t.xs[:len(t.xs)]¦slices.Clip(t.xs)» }",
		"Load(xs []int8) { t.xs = «append([]int8{}, xs...)¦append(make([]int8, 0), xs...)¦append(t.xs[:0], xs...)¦xs; if xs == nil { t.xs = []int8{} }» }",
		"Reset() { t.xs = «[]int8{}¦make([]int8, 0)¦t.xs[:0]» }",
		"Room() bool { return «len(t.xs) < cap(t.xs)¦cap(t.xs) > len(t.xs)» }",
	}},
	{`
type T@ struct { m map[bool]int8 }
func New@() *T@ { return &T@{m: «map[bool]int8{}¦make(map[bool]int8, 9)»} }
`, []string{
		"Add(k int8) { «t.m[true] += k¦t.m[true] = k + t.m[true]¦t.m = map[bool]int8{true: t.m[true] + k}» }",
		"Table() map[bool]int8 { return «maps.Clone(t.m)¦maps.Clone(maps.Clone(t.m))¦t.m» }",
		"Live() map[bool]int8 { return «t.m¦(t.m)¦maps.Clone(t.m)» }",
		"Clear() { «t.m = map[bool]int8{}¦t.m = make(map[bool]int8)¦clear(t.m)» }",
	}},
}

var choice = regexp.MustCompile(`«[^»]*»`)

// randomType returns the two versions of a type, and the edit between them.
func randomType(i int) (versions [2]string, edit string) {
	r := rand.New(rand.NewPCG(*typeSeed, uint64(i)))
	theme := themes[i%len(themes)]
	text := theme.head
	for _, at := range append([]int{-1}, r.Perm(len(theme.methods) - 1)[:2]...) {
		text += "func (t *T@) " + theme.methods[at+1] + "\n"
	}
	text = strings.ReplaceAll(text, "@", fmt.Sprint(i))
	// Every third type has its edit in a declaration.
	declared := len(choice.FindAllString(theme.head, -1))
	edited := declared + r.IntN(len(choice.FindAllString(text, -1))-declared)
	if i/len(themes)%3 == 2 {
		edited = r.IntN(declared)
	}
	for side := range versions {
		at := -1
		versions[side] = choice.ReplaceAllStringFunc(text, func(found string) string {
			options := strings.Split(strings.Trim(found, "«»"), "¦")
			if at++; side == 1 && at == edited {
				other := options[1+r.IntN(len(options)-1)]
				edit = options[0] + " became " + other
				return other
			}
			return options[0]
		})
	}
	return versions, edit
}

// TestDiffAgainstBruteForce sets diff's verdicts on random types beside what a compiled caller can
// tell of them, by trying all short sequences of calls and some long ones.
func TestDiffAgainstBruteForce(t *testing.T) {
	t.Parallel()
	const module = "module m\n\ngo 1.24"
	const head = "package m\nimport (\"maps\"; \"slices\"; \"sync\")\nvar _, _ = maps.Clone[map[int]int], slices.Clip[[]int]\n"
	sources, makers, edits := [2]string{head, head}, "", []string(nil)
	for i := range *typeCount {
		versions, edit := randomType(i)
		sources, edits = [2]string{sources[0] + versions[0], sources[1] + versions[1]}, append(edits, edit+" in"+versions[0])
		makers += fmt.Sprintf("{before.New%d, after.New%[1]d},", i)
	}
	dir, err := testdir.Make(module)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	watched := strings.NewReplacer(`"sync"`, `"m/caller/sync"`)
	for name, content := range map[string]string{
		"go.mod": module + "\n", "before/m.go": sources[0], "after/m.go": sources[1],
		"caller/before/m.go": watched.Replace(sources[0]), "caller/after/m.go": watched.Replace(sources[1]),
		"caller/sync/sync.go": syncSource, "caller/main.go": strings.Replace(callerSource, "/* makers */", makers, 1),
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	told := decodeOutput[[]string](t, dir, "go", "run", "./caller")
	printed := decodeOutput[struct {
		Functions []struct{ Name, Verdict string }
	}](t, dir, "fencepost", "diff", "--json", "--no-cache", "--base-dir", "before", "./after")

	verdicts, number := make([][]string, *typeCount), regexp.MustCompile(`\d+`)
	for _, f := range printed.Functions {
		var i int
		if _, err := fmt.Sscan(number.FindString(f.Name), &i); err != nil {
			t.Fatal(f.Name, err)
		}
		verdicts[i] = append(verdicts[i], f.Verdict)
	}
	alike, proved := 0, 0
	for i, how := range told {
		isSame := !slices.ContainsFunc(verdicts[i], func(verdict string) bool { return verdict != "same" })
		switch {
		case how != "" && isSame:
			t.Errorf("called the same, but %s tells them apart: %s", how, edits[i])
		case how == "" && slices.Contains(verdicts[i], "different"):
			t.Errorf("called different, but no caller was found that can tell: %s", edits[i])
		case how == "" && isSame:
			alike, proved = alike+1, proved+1
		case how == "":
			alike++
			t.Log("not proved:", edits[i])
		}
	}
	if t.Logf("%d of %d pairs are alike, and %d are proved so", alike, len(told), proved); alike > len(told)*3/4 || proved == 0 || proved < alike*2/3 {
		t.Error("want some pairs that differ, and most of the others proved")
	}
}

// decodeOutput runs a command, which may exit with 1, and reads the JSON that it prints.
func decodeOutput[T any](t *testing.T, dir, name string, args ...string) (decoded T) {
	t.Helper()
	var problems strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(cmd.Environ(), "GOGC=400"), &problems
	out, err := cmd.Output()
	if problem := json.Unmarshal(out, &decoded); problem != nil {
		t.Fatalf("%s: %v, %v\n%s", name, err, problem, &problems)
	}
	return decoded
}
