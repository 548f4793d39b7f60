package instrument

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestContexts(t *testing.T) {
	const header = `package p; func g(int) (int, error); func F(n int, s string, a, b []int, m map[int]int, on bool) {`
	for body, want := range map[string][]string{
		`if _, err := g(1); err != nil {}`:                                   {"err != nil after g"},
		`if _, ok := m[n]; ok {}`:                                            {"ok after m[n]"},
		`if _, err := g(1); err != nil {}; if _, err := g(2); err != nil {}`: {"err != nil after g(1)", "err != nil after g(2)"},
		`for range a { _ = n > 1 }; for range b { _ = n > 1 }`:               {"n > 1 for a", "n > 1 for b"},
		`switch s { case "x": _ = n > 1; default: _ = n > 1 }`:               {`s == "x"`, `n > 1 for "x"`, "n > 1"},
		`_ = n > 1 && on; _ = !on && n > 1`:                                  {"n > 1 with on", "n > 1 with !on"},
		`if on { _ = n > 1 }; _ = n > 1; _ = n > 1`:                          {"on", "n > 1 under on", "n > 1", "n > 1 at place 3"},
		"if func() bool {\nreturn on\n}() {}":                                {"func() bool {…}()"},
	} {
		var got []string
		for _, site := range Find(source(t, header+body+"}")).Sites {
			got = append(got, strings.TrimSpace(site.Text+" "+site.Context))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", body, diff)
		}
	}
}
