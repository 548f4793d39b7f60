package unit

import "github.com/fencepost-go/fencepost/internal/inject/value"

// Restarter is a unit whose values may outlast themselves, in what they store.
type Restarter interface {
	// Restart returns a case's input with its value made anew before the last call, and the input that
	// makes only that value and that call. Restarts reports whether a case is of the first kind.
	Restart(sig *value.Signature, c *Case) (restarted, forgotten []value.Value, ok bool)
	Restarts(sig *value.Signature, c *Case) bool
}

func (s storyUnit) Restart(sig *value.Signature, c *Case) (restarted, forgotten []value.Value, ok bool) {
	if c.Outcome.End != value.Returned {
		return nil, nil, false
	}
	return s.sequence(sig, c).Restart()
}

func (s storyUnit) Restarts(sig *value.Signature, c *Case) bool {
	return c.Outcome.End == value.Returned && s.sequence(sig, c).Restarts()
}
