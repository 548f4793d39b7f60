package component

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

type doubler struct{}

func (doubler) Run(_ context.Context, inputs []float64, _ State) (Result, error) {
	return Result{Output: 2 * inputs[0]}, nil
}

// The journal is in format 1, and its last line was cut short.
func TestResume(t *testing.T) {
	const journal = `{"fencepost_runs":1,"component":"old"}
{"call":{"inputs":[1],"state":"5\n","repeat":2},"result":{"output":7,"next":"6\n","seconds":0.5}}
{"call":{"inputs":[3]},"result":{"outp`
	for identity, want := range map[string]Result{"old": {Output: 7, State: "6\n", Seconds: 0.5}, "new": {Output: 2}} {
		path := filepath.Join(t.TempDir(), "runs")
		if err := os.WriteFile(path, []byte(journal), 0o600); err != nil {
			t.Fatal(err)
		}
		for attempt := range 2 {
			r := NewRunner(doubler{}, 1, func() {})
			stale, err := r.Resume(path, identity, false)
			if err != nil || stale != (identity == "new" && attempt == 0) {
				t.Fatalf("%s: stale %v, %v", identity, stale, err)
			}
			first, _ := r.Run(t.Context(), Call{Inputs: []float64{1}, State: "5\n", Repeat: 2})
			second, _ := r.Run(t.Context(), Call{Inputs: []float64{3}})
			if _, resumed := r.Runs(); first != want || second.Output != 6 || attempt == 1 && resumed != 2 {
				t.Errorf("%s, attempt %d: got %+v and %+v, with %d resumed", identity, attempt, first, second, resumed)
			}
			if err := r.Close(true); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestStateKeepsItsLayout(t *testing.T) {
	const state State = `{"gain2": -1.5e-3, "mode": [4, .5]}`
	if got := state.Numbers(); !slices.Equal(got, []float64{-0.0015, 4, 0.5}) {
		t.Errorf("got the numbers %v", got)
	}
	if got := state.With([]float64{1, 2, -3}); got != `{"gain2": 1, "mode": [2, -3]}` {
		t.Errorf("got %s", got)
	}
}
