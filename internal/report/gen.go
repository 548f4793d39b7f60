package report

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Gen is the result of the gen command.
type Gen struct {
	Schema int `json:"schema"`
	Origin
	Functions []Generated `json:"functions"`
	Files     []File      `json:"files"`
	// Passed counts the functions that were left out for having no border of their own.
	Passed int `json:"without_borders"`
	// Stale is set by --check. It leaves out the changed outcomes and the damaged files.
	Stale []Staleness `json:"stale,omitempty"`
	// OldTests are those that did not simply stay with their function.
	OldTests []OldTest `json:"old_tests,omitempty"`
}

// OldTest says what became of a generated test.
type OldTest struct {
	Package  string `json:"package"`
	Position string `json:"position"`
	// Name is the function or type that it was written for, and To what that has become.
	Name string `json:"name"`
	Fate Fate   `json:"fate"`
	To   string `json:"to,omitempty"`
	// Reason says why rows are lost, how an addition fails, or which other names have changed.
	reason.Reason
	Rows []string `json:"rows,omitempty"`
}

// Fate is what became of a generated test.
type Fate string

// The fates.
const (
	Followed Fate = "followed" // its rows were replayed under other names, or another signature
	Deleted  Fate = "deleted"  // its code is gone
	Lost     Fate = "lost"     // its code lives on, but some rows cannot be carried over
	Failing  Fate = "failing"  // something that the user added fails
)

// NeedsAccept reports whether gen exits 1 for it without --accept.
func (t OldTest) NeedsAccept() bool { return t.Fate == Lost || t.Fate == Failing }

// NewGen returns the result for no function.
func NewGen() *Gen { return &Gen{Schema: Schema, Functions: []Generated{}, Files: []File{}} }

// Staleness is a reason why the tests on disk will not do.
type Staleness struct {
	Package  string `json:"package"`
	Position string `json:"position"`
	Message  string `json:"message"`
}

// Found implements Analysis.
func (g *Gen) Found() bool {
	return len(g.Stale) > 0 || g.Style.Check && len(g.OldTests) > 0 ||
		!g.Style.Accepted && (g.Changed()+CountFiles(g.Files, Damaged) > 0 || slices.ContainsFunc(g.OldTests, OldTest.NeedsAccept))
}

func (g *Gen) hasDiff() bool {
	return slices.ContainsFunc(g.Files, func(f File) bool { return f.Diff != "" })
}

// Generated is the result of gen for one function.
type Generated struct {
	Entry
	Rows        int       `json:"rows"`
	Borders     Borders   `json:"borders"`
	Comparisons []Border  `json:"comparisons"`
	Findings    []Finding `json:"findings"`
	// Changes are the existing rows that no longer hold.
	Changes []Change `json:"changes"`
	// Dropped counts the inputs on which the interpreter and the compiler disagreed.
	Dropped int `json:"dropped"`
	// Fuzzed says that it has a fuzz target, and Unfuzzed why not, where one was wanted.
	Fuzzed   bool           `json:"fuzz,omitempty"`
	Unfuzzed reason.Message `json:"no_fuzz_reason,omitzero"`
}

// SetBorders sets the comparisons, and counts them.
func (g *Generated) SetBorders(borders []Border) {
	g.Comparisons, g.Borders = borders, Borders{}
	for _, b := range borders {
		g.Borders.Add(b.Verdict)
	}
}

// Borders counts borders by their verdict.
type Borders struct {
	Total       int `json:"total"`
	Pinned      int `json:"pinned"`
	Unreachable int `json:"unreachable"`
	Unpinned    int `json:"unpinned"`
}

// Add counts a border.
func (b *Borders) Add(v Verdict) {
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

// Change is a row whose call now has another outcome.
type Change struct {
	Row     string          `json:"row"`
	Witness literal.Witness `json:"witness"`
	Old     string          `json:"old"`
	New     string          `json:"new"`
	// Added says that the row, or the check that fails, is the user's, which --accept leaves as it is.
	Added bool `json:"added,omitempty"`
}

// unjudged are the reasons, besides a fault, for which gen --check knows nothing of a function.
var unjudged = []reason.Reason{reason.Timeout, reason.TooManyCalls, reason.TooManyConditions, reason.MemberTooLarge, reason.Uninitialised}

// Unjudged counts the functions whose tests could be stale without it being found.
func (g *Gen) Unjudged() (count int) {
	for _, f := range g.Functions {
		if f.Status == Error || f.IsUnfinished() || f.Reason.Recognise(unjudged...).Is(unjudged...) {
			count++
		}
	}
	return count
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
