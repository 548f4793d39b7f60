// Package report holds what the commands that analyse packages find, and joins the parts of a run.
//
// Results are plain data, with no types or SSA in them, and the packages under render show them.
// Their JSON is a promise to users' scripts: fields are added, and never renamed or removed.
package report

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Schema is the version of the JSON.
const Schema = 1

// Status says how far the analysis of a function got.
type Status string

// The statuses.
const (
	Complete Status = "complete" // every path within the input bounds was explored exactly
	Partial  Status = "partial"  // a budget ran out, or a value lost its symbolic form
	Skipped  Status = "skipped"  // it cannot be run safely, or given inputs
	Error    Status = "error"    // a fault of fencepost's own
)

// Entry is what every command says of a function.
type Entry struct {
	Package  string `json:"package"`
	Name     string `json:"name"`
	Position string `json:"position"`
	Status   Status `json:"status"`
	reason.Reason
	// Hint says what would let more of the function be tested.
	Hint string `json:"hint,omitempty"`
	// Picture is set where a page was asked for.
	Picture *Picture `json:"picture,omitempty"`
}

// Stop gives the entry a status other than Complete.
func (e *Entry) Stop(status Status, why reason.Reason) { e.Status, e.Reason = status, why }

// Verdict says how well rows hold a border.
type Verdict string

// The verdicts.
const (
	Pinned      Verdict = "pinned"
	Unreachable Verdict = "unreachable"
	Unpinned    Verdict = "unpinned"
)

// Border is one comparison and its smallest shifts.
type Border struct {
	Position string  `json:"position"`
	Text     string  `json:"text"`
	Verdict  Verdict `json:"verdict"`
	Shifts   []Shift `json:"shifts"`
	// UnreachedState is set under --state blind, where only states that no sequence of
	// calls reached touch the border.
	UnreachedState bool `json:"unreached_state,omitempty"`
	// Always and Slack are set by audit. Always is the one side that tests take.
	Always *bool  `json:"always,omitempty"`
	Slack  *Slack `json:"slack,omitempty"`
	// ShiftError is what the tests' own calls leave, where audit could record those.
	*ShiftError
}

// Join adds what another test shows of the same border.
func (b Border) Join(other Border) Border {
	b.Shifts, b.UnreachedState = slices.Clone(b.Shifts), b.UnreachedState || other.UnreachedState
	for i, shift := range other.Shifts {
		if b.Shifts[i].Result == Unknown || shift.Result == Caught {
			b.Shifts[i] = shift
		}
	}
	if other.Verdict != Unpinned && b.Verdict == Unpinned {
		b.Verdict = other.Verdict
	} else if has := func(r Result) bool { return slices.ContainsFunc(b.Shifts, func(s Shift) bool { return s.Result == r }) }; has(Caught) && !has(Unknown) {
		b.Verdict = Pinned
	}
	return b
}

// Shift is one move of a border.
type Shift struct {
	// To is the comparison once it is shifted.
	To     string `json:"to"`
	Result Result `json:"result"`
	// The rest is set by audit: the test that catches the shift, or a call that
	// would, and why the result is unknown.
	Test string `json:"test,omitempty"`
	*Call
	reason.Reason
}

// Result says what became of a shift.
type Result string

// The results.
const (
	Caught     Result = "caught"
	Missed     Result = "missed"
	Equivalent Result = "equivalent"
	Unknown    Result = "unknown"
)

// The kinds of finding that are not run-time panics.
const (
	KindEnsure   = "ensure"
	KindOverflow = "overflow"
)

// Kinds are those of all findings.
var Kinds = strings.Fields("index slice division nil map assertion shift make panic " + KindEnsure + " " + KindOverflow)

// Finding is a call that ends in a run-time panic, breaks an ensure or overflows.
type Finding struct {
	Kind     string          `json:"kind"`
	Position string          `json:"position"`
	Message  string          `json:"message"`
	Witness  literal.Witness `json:"witness"`
	// UnreachedState marks a witness whose state no sequence of calls reached.
	UnreachedState bool `json:"unreached_state,omitempty"`
}

// Action is what became of a test file, or in a dry run would.
type Action string

// The actions.
const (
	Written   Action = "written"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
	// Damaged is a generated file that was left alone since its rows cannot be read.
	Damaged Action = "damaged"
)

// File is a generated test file.
type File struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Diff is set where the change was not made.
	Diff string `json:"diff,omitempty"`
}

// CountFiles counts the files that met one of the actions.
func CountFiles(files []File, actions ...Action) (count int) {
	for _, f := range files {
		if slices.Contains(actions, f.Action) {
			count++
		}
	}
	return count
}

// WriteJSON writes a result as one JSON object.
func WriteJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
