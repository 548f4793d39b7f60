package report

import (
	"slices"

	"github.com/fencepost-go/fencepost/internal/literal"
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
}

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
	return len(g.Stale) > 0 || !g.Style.Accepted && g.Changed()+CountFiles(g.Files, Damaged) > 0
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
	Fuzzed   bool   `json:"fuzz,omitempty"`
	Unfuzzed string `json:"no_fuzz_reason,omitempty"`
}

// SetBorders sets the comparisons, and counts them.
func (g *Generated) SetBorders(borders []Border) {
	g.Comparisons, g.Borders = borders, Borders{}
	for _, b := range borders {
		g.Borders.count(b.Verdict)
	}
}

// Borders counts borders by their verdict.
type Borders struct {
	Total       int `json:"total"`
	Pinned      int `json:"pinned"`
	Unreachable int `json:"unreachable"`
	Unpinned    int `json:"unpinned"`
}

func (b *Borders) count(v Verdict) {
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
