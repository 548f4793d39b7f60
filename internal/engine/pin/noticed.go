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
func (o *executor) notice() {
	if o.effect == "" {
		o.effect = describeEffect(o.session.Effect)
		o.onEffect()
	}
}

// reportEffect gives what was seen in place of any reason that was guessed.
func (j *Job) reportEffect() {
	if j.executor.effect != "" {
		j.Entry.Stop(report.Partial, j.executor.effect)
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
