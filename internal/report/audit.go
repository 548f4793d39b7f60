package report

import (
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
)

// Audit is the result of the audit command.
type Audit struct {
	Schema int `json:"schema"`
	Origin
	Functions []Audited `json:"functions"`
	Score     Score     `json:"shifts"`
	Flaky     []Test    `json:"flaky"`
	Files     []File    `json:"files"`
	// Min is the percentage that was asked for.
	Min float64 `json:"min,omitempty"`
	// Quick says that no call or proof was searched for.
	Quick bool `json:"quick,omitempty"`
}

// NewAudit returns an audit of nothing.
func NewAudit() *Audit {
	return &Audit{Schema: Schema, Functions: []Audited{}, Score: Score{Percent: 100}, Flaky: []Test{}, Files: []File{}}
}

// Audited is the result of audit for one function.
type Audited struct {
	Entry
	Comparisons []Border `json:"comparisons"`
	// Unentered are paths that some input takes, and no test does.
	Unentered []Path `json:"unentered"`
}

// The verdicts of an audit, besides Pinned.
const (
	Loose      Verdict = "loose"      // the tests take both sides, but keep away from the border
	Unasserted Verdict = "unasserted" // a test meets the border, and passes either way
	OneSided   Verdict = "one-sided"
	Unreached  Verdict = "unreached"
	Undecided  Verdict = "unknown" // nothing was missed, but some shift could not be judged
)

// Score counts shifts by their result.
type Score struct {
	Caught     int `json:"caught"`
	Missed     int `json:"missed"`
	Equivalent int `json:"equivalent"`
	Unknown    int `json:"unknown"`
	// Percent is the share that is caught, of those that are not equivalent.
	Percent float64 `json:"percent"`
}

// Add adds a function, and counts its shifts.
func (a *Audit) Add(f Audited) {
	a.Functions = append(a.Functions, f)
	s := &a.Score
	counts := map[Result]*int{Caught: &s.Caught, Missed: &s.Missed, Equivalent: &s.Equivalent, Unknown: &s.Unknown}
	for _, b := range f.Comparisons {
		for _, shift := range b.Shifts {
			*counts[shift.Result]++
		}
	}
	if all := s.Caught + s.Missed + s.Unknown; all > 0 {
		s.Percent = float64(100*s.Caught) / float64(all)
	}
}

// Call is a call with its present outcome.
type Call struct {
	Witness literal.Witness `json:"witness"`
	Outcome string          `json:"outcome"`
	// Story stands in for the Outcome where the witness is a sequence of calls.
	Story testfile.Excerpt `json:"story,omitzero"`
}

// Path is a way through a function, and a call that takes it.
type Path struct {
	// Domain joins the function's own conditions, as they hold on the path.
	Domain string `json:"domain"`
	Call
}

// Test names a test.
type Test struct {
	Package string `json:"package"`
	Name    string `json:"name"`
}

// Slack is how far a border's limit can move while the tests pass.
type Slack struct {
	Text string `json:"text"`
	Down Extent `json:"down"`
	Up   Extent `json:"up"`
}

// Extent is how far a limit can move one way.
type Extent struct {
	// Bound is "exact", "at-least", or "none" where no move that way is caught.
	Bound string   `json:"bound"`
	By    *float64 `json:"by,omitempty"`
	// To is what a constant limit is by then, as a Go number.
	To string `json:"to,omitempty"`
	// Open says that a float limit can come as near to that as one likes, but not reach it.
	Open bool `json:"open,omitempty"`
}
