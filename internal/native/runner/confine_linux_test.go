package runner

import (
	"testing"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/sandbox"
)

func TestStartUpIsConfined(t *testing.T) {
	if !sandbox.Notices() {
		t.Skip("no supervisor can run here")
	}
	no, yes := value.Value{}, number(1)
	equal(t, []value.Value{list(no, no, no, yes, yes, yes)}, judged(t, subject(t, "Early")).Outcome.Results)
}

func TestCallThatGetsPastTheFloorHasNoOutcome(t *testing.T) {
	if !sandbox.Notices() {
		t.Skip("no supervisor can run here")
	}
	s := subject(t, "RawChmod")
	equal(t, value.Stopped, judged(t, s).Outcome.End)
	equal(t, true, s.Effect.Call != "")
}
