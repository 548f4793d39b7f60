package pin

import (
	"regexp"

	"github.com/fencepost-go/fencepost/internal/inject/protocol"
	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

var (
	networkCall     = regexp.MustCompile(`(?i)socket|connect|send|reach`)
	environmentCall = regexp.MustCompile(`(?i)(set|clear)env`)
)

// notice takes in the first side effect that a native run was seen to have.
func (e *Executor) notice() {
	if e.effect == reason.None {
		e.effect = describeEffect(e.session.Effect)
		e.reportEffect()
	}
}

// reportEffect gives what was seen in place of any reason that was guessed.
func (e *Executor) reportEffect() {
	if e.effect != reason.None {
		e.Entry.Stop(report.Partial, e.effect)
	}
}

func describeEffect(effect protocol.Effect) reason.Reason {
	switch {
	case effect == protocol.Effect{}:
		return reason.None
	case effect.Outside != "":
		return reason.OutsideFolder.Of(effect.Outside)
	case effect.Leaks:
		return reason.GoroutineLeak
	case effect.Variable != "":
		return reason.SharedState
	case effect.Call == floor.Dials:
		return reason.OwnTransport
	case environmentCall.MatchString(effect.Call):
		return reason.ChangesEnvironment
	case networkCall.MatchString(effect.Call):
		return reason.Network
	}
	return reason.Files
}
