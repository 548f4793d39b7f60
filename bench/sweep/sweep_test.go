package sweep

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fencepost-go/fencepost/bench/harness"
)

func newModule(t *testing.T, files map[string]string) *workspace {
	t.Helper()
	w := &workspace{Env: &harness.Env{Work: t.TempDir()}}
	for name, content := range files {
		if err := harness.WriteFile(filepath.Join(w.module(), name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func TestOnlyReportedFilesMayAppear(t *testing.T) {
	w := newModule(t, map[string]string{"p/p.go": "package p", "p/kept.txt": ""})
	before, err := snapshot(w.module())
	in := func(name string) string { return filepath.Join(w.module(), "p", name) }
	r := &result{Gen: harness.Report{Files: []harness.File{{Path: "p/p_fencepost_test.go"}}}}
	if err := errors.Join(err, harness.WriteFile(in("p_fencepost_test.go"), nil), harness.WriteFile(in("stray"), nil), os.Remove(in("kept.txt")), w.restore(before, r)); err != nil {
		t.Fatal(err)
	}
	if want := []string{"changed or removed p/kept.txt", "left a stray file: p/stray"}; !slices.Equal(r.Faults, want) {
		t.Errorf("got %q, want %q", r.Faults, want)
	}
}

func TestCountsBordersWhereTheyStand(t *testing.T) {
	w := newModule(t, map[string]string{"go.mod": "module sweep\n\ngo 1.24\n", "p/p.go": `package p
import ("io"; "os")
func Saves(n int) { if n > 1 && small(n) { save() } }
func save() { os.Remove("") }
func small(n int) bool { return n < 9 }
func Reads(r io.Reader) bool { n, _ := r.Read(nil); return n > 0 }
`})
	code, err := readCode(t.Context(), w.module(), []string{"p"})
	if err != nil {
		t.Fatal(err)
	}
	at := func(line string) string { return filepath.Join("p", "p.go") + ":" + line + ":1" }
	s := summarise([]*result{{Gen: harness.Report{Functions: []harness.Function{
		{Position: at("3"), Dropped: 1, Comparisons: []harness.Comparison{{Position: at("3")}, {Position: at("5"), Verdict: "pinned"}}},
		{Position: at("5")},
		{Position: at("6"), Reason: harness.NeedsValue + "io.Reader", Comparisons: []harness.Comparison{{Position: at("6")}}},
	}}}}, code)
	if got, want := []tally{s.all, s.withoutIO, s.callable}, []tally{{3, 3, 1}, {2, 2, 1}, {1, 1, 1}}; !slices.Equal(got, want) || len(s.faults) != 1 {
		t.Errorf("got %v and the faults %q, want %v and one fault", got, s.faults, want)
	}
}
