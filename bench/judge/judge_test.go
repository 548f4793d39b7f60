//go:build unix

package judge

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fencepost-go/fencepost/bench/mutant"
)

func TestJudge(t *testing.T) {
	const dir = "testdata/sample"
	funcs, err := mutant.Load(dir, regexp.MustCompile(""))
	if err != nil {
		t.Fatal(err)
	}
	var shifts []*mutant.Shift
	for _, fn := range funcs {
		shifts = append(shifts, fn.Shifts...)
	}
	want := map[string]Verdict{
		"age > 18":    Failed,
		"age >= 18-1": Survived,
		"step != 0-1": Unbuilt,
		"step != 0+1": Failed,
		"n >= 0":      Hung,
		"n > 0+1":     Failed,
	}
	for _, separate := range []bool{false, true} {
		verdicts, err := Run(t.Context(), dir, shifts, separate)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]Verdict{}
		for i, s := range shifts {
			got[s.To] = verdicts[i]
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("separate=%v (-want +got):\n%s", separate, diff)
		}
	}
}
