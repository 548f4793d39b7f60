// Package report holds what a command found, and renders it as text or JSON.
//
// Results are plain data, with no types or SSA in them. Their JSON is a promise
// to users' scripts: fields are added, and never renamed or removed.
package report

import (
	"encoding/json"
	"io"

	"github.com/fencepost-go/fencepost/internal/literal"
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

// Gen is the result of the gen command.
type Gen struct {
	Schema    int        `json:"schema"`
	Functions []Function `json:"functions"`
	Files     []File     `json:"files"`
	// Passed counts the functions that were left out for having no border of their own.
	Passed int `json:"without_borders"`
}

// Function is the result for one function.
type Function struct {
	Package  string `json:"package"`
	Name     string `json:"name"`
	Position string `json:"position"`
	Status   Status `json:"status"`
	Reason   string `json:"reason,omitempty"`

	Rows    int     `json:"rows"`
	Borders Borders `json:"borders"`
	// Details has an entry for each border.
	Details  []Border  `json:"comparisons"`
	Findings []Finding `json:"findings"`
	// Changes are the existing rows that no longer hold.
	Changes []Change `json:"changes"`
	// Dropped counts the inputs on which the interpreter and the compiler disagreed.
	Dropped int `json:"dropped"`
}

// Borders counts borders by their verdict.
type Borders struct {
	Total       int `json:"total"`
	Pinned      int `json:"pinned"`
	Unreachable int `json:"unreachable"`
	Unpinned    int `json:"unpinned"`
}

// Verdict says how well rows hold a border.
type Verdict string

// The verdicts.
const (
	Pinned      Verdict = "pinned"
	Unreachable Verdict = "unreachable"
	Unpinned    Verdict = "unpinned"
)

// Count adds a border.
func (b *Borders) Count(v Verdict) {
	b.Total++
	switch v {
	case Pinned:
		b.Pinned++
	case Unreachable:
		b.Unreachable++
	default:
		b.Unpinned++
	}
}

// Border is one comparison and its smallest shifts.
type Border struct {
	Position string  `json:"position"`
	Text     string  `json:"text"`
	Verdict  Verdict `json:"verdict"`
	Shifts   []Shift `json:"shifts"`
}

// Shift is one move of a border.
type Shift struct {
	// To is the comparison once it is shifted.
	To     string `json:"to"`
	Result Result `json:"result"`
}

// Result says what became of a shift.
type Result string

// The results.
const (
	Caught     Result = "caught"
	Equivalent Result = "equivalent"
	Unknown    Result = "unknown"
)

// Finding is a call that ends in a run-time panic.
type Finding struct {
	Kind     string          `json:"kind"`
	Position string          `json:"position"`
	Message  string          `json:"message"`
	Witness  literal.Witness `json:"witness"`
}

// Change is a row whose call now has another outcome.
type Change struct {
	Row     string          `json:"row"`
	Witness literal.Witness `json:"witness"`
	Old     string          `json:"old"`
	New     string          `json:"new"`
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

// WriteJSON writes the result as one JSON object.
func (g *Gen) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(g)
}

// Changed counts the functions whose behaviour differs from their rows.
func (g *Gen) Changed() (count int) {
	for _, f := range g.Functions {
		if len(f.Changes) > 0 {
			count++
		}
	}
	return count
}

// FilesWith counts the files that met one of the actions.
func (g *Gen) FilesWith(actions ...Action) (count int) {
	for _, f := range g.Files {
		for _, action := range actions {
			if f.Action == action {
				count++
			}
		}
	}
	return count
}
