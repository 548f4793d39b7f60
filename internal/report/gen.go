package report

import "github.com/fencepost-go/fencepost/internal/literal"

// Gen is the result of the gen command.
type Gen struct {
	Schema    int         `json:"schema"`
	Functions []Generated `json:"functions"`
	Files     []File      `json:"files"`
	// Passed counts the functions that were left out for having no border of their own.
	Passed int `json:"without_borders"`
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
