package mutant_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/bench/mutant"
)

func TestLoad(t *testing.T) {
	funcs, err := mutant.Load("testdata/sample", regexp.MustCompile(`^(orderings|equalities|unmoved|box\.fits)$`))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, fn := range funcs {
		got[fn.Name] = nil
		for _, s := range fn.Shifts {
			text := fmt.Sprintf("%s to %s", s.From, s.To)
			if s.IllTyped {
				text += " (ill-typed)"
			}
			got[fn.Name] = append(got[fn.Name], text)
		}
	}
	want := map[string][]string{
		"orderings": {
			"a < b to a <= b", "a < b to a < b-1",
			"a <= b to a < b", "a <= b to a <= b+1",
			"a > b to a >= b", "a > b to a > b+1",
			"a >= b|1 to a > b|1", "a >= b|1 to a >= b|1-1",
			"'0' <= c to '0' < c", "'0' <= c to '0'-1 <= c",
			"9 > c to 9 >= c", "9 > c to 9-1 > c",
			"x < 1 to x <= 1",
		},
		"equalities": {
			"u == 0 to u == 0-1 (ill-typed)", "u == 0 to u == 0+1",
			"7 != n to 7+1 != n", "7 != n to 7-1 != n",
		},
		"unmoved":  nil,
		"box.fits": {"len(b.items) < n to len(b.items) <= n", "len(b.items) < n to len(b.items) < n-1"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("shifts (-want +got):\n%s", diff)
	}
}
