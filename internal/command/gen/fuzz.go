package gen

import (
	"github.com/fencepost-go/fencepost/internal/reason"
)

// Fuzzing says which functions get a fuzz target.
type Fuzzing int

// The choices.
const (
	FuzzAsBefore Fuzzing = iota // those that have one
	FuzzAll
	FuzzNone
)

// addFuzz gives a new test a fuzz target if one is wanted, or says why it can have none.
func (p *plan) addFuzz(t *target) {
	stored := p.stored[t.Name]
	if p.Eject != "" || p.Fuzz == FuzzNone || p.Fuzz == FuzzAsBefore && (stored == nil || !stored.HasFuzz()) {
		return
	}
	first := &t.reports[0]
	fuzz, err := t.Unit.Fuzz(&t.Signature)
	if t.test.Fuzz, first.Fuzzed = fuzz, err == nil; err != nil {
		first.Unfuzzed = reason.FromError(err, reason.Unwritable).Message
	}
}

// dropFuzz takes away a test's fuzz target, and reports whether it had one.
func (t *target) dropFuzz(problem error) bool {
	if t.test.Fuzz == nil {
		return false
	}
	t.test.Fuzz, t.reports[0].Fuzzed, t.reports[0].Unfuzzed = nil, false, reason.FuzzFails.Of(firstLine(problem.Error())).Message
	return true
}
