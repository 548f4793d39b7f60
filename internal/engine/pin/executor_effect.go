package pin

import (
	"regexp"

	"github.com/fencepost-go/fencepost/internal/inject/agent"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

var (
	networkCall     = regexp.MustCompile(`(?i)socket|connect|send|reach`)
	environmentCall = regexp.MustCompile(`(?i)(set|clear)env`)
)

// notice takes in the first side effect that a native run was seen to have.
func (e *Executor) notice() {
	if e.effect == "" {
		e.effect = describeEffect(e.session.Effect)
		e.reportEffect()
	}
}

// reportEffect gives what was seen in place of any reason that was guessed.
func (e *Executor) reportEffect() {
	if e.effect != "" {
		e.Entry.Stop(report.Partial, e.effect)
	}
}

func describeEffect(effect agent.Effect) string {
	switch {
	case effect == agent.Effect{}:
		return ""
	case effect.Variable != "":
		return library.SharedState
	case environmentCall.MatchString(effect.Call):
		return "changes the environment"
	case networkCall.MatchString(effect.Call):
		return library.Network
	}
	return library.Files
}
