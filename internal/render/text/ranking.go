package text

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// A brief result gives so many kinds of reason that the user can do something about, and so many others.
const (
	maxRemedies = 5
	maxOthers   = 3
)

// An obstacle is the entries that have something in common, and what they cost together.
type obstacle struct {
	entries []weighted
	cost    int
}

// weighted is an entry with what its reason costs: borders, or just the one function.
type weighted struct {
	report.Entry
	cost int
}

// obstacles groups entries by a key. The groups, and the entries in each, have the costliest first.
func obstacles(entries []weighted, keyOf func(weighted) string) (groups []*obstacle) {
	byKey := map[string]*obstacle{}
	for _, e := range slices.SortedStableFunc(slices.Values(entries), func(a, b weighted) int { return b.cost - a.cost }) {
		o := cmp.Or(byKey[keyOf(e)], &obstacle{})
		o.entries, o.cost, byKey[keyOf(e)] = append(o.entries, e), o.cost+e.cost, o
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		groups = append(groups, byKey[key])
	}
	slices.SortStableFunc(groups, func(a, b *obstacle) int { return b.cost - a.cost })
	return groups
}

func byWords(e weighted) string { return e.Reason.Text() }

// byCode falls back on the words for JSON that was saved without codes.
func byCode(e weighted) string { return cmp.Or(string(e.Code), e.Reason.Text()) }

// ranking lists the kinds of reason that cost most, first those that the user can do something about.
func (p *printer) ranking(what string, entries []weighted) {
	groups := obstacles(entries, byCode)
	others := slices.DeleteFunc(slices.Clone(groups), (*obstacle).hasRemedy)
	remedies := slices.DeleteFunc(groups, func(o *obstacle) bool { return !o.hasRemedy() })
	if p.obstacles(what+", and what may help", remedies, maxRemedies); len(remedies) > 0 {
		what += " for other reasons"
	}
	p.obstacles(what, others, maxOthers)
}

// obstacles writes the first few, and each hint once, below all that it is for.
func (p *printer) obstacles(title string, groups []*obstacle, most int) {
	if len(groups) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render(title))
	shown, rest := slices.Clone(groups[:min(len(groups), most)]), groups[min(len(groups), most):]
	for len(shown) > 0 {
		hint := shown[0].hint()
		shown = slices.DeleteFunc(shown, func(o *obstacle) bool {
			if o.hint() == hint {
				p.line("%5d  %s", o.cost, o.describe())
			}
			return o.hint() == hint
		})
		p.indented(9, hint)
	}
	cost := 0
	for _, o := range rest {
		cost += o.cost
	}
	if len(rest) > 0 {
		p.line("%5d  for %s", cost, reason.Count(len(rest), "more reason"))
	}
}

// describe gives the costliest wording of the reason, and the costliest function that has it.
func (o *obstacle) describe() string {
	wordings := obstacles(o.entries, byWords)
	first := wordings[0].entries[0]
	why, _, _ := strings.Cut(cmp.Or(first.Reason.Text(), "was explored in full, but no row was found"), "\n")
	if len(wordings) > 1 {
		why += fmt.Sprintf(" (%d), or the like", wordings[0].cost)
	}
	names := qualifiedName(first.Entry)
	if len(o.entries) > 1 {
		names += fmt.Sprintf(" and %d more", len(o.entries)-1)
	}
	return why + ": " + faint.Render(names)
}

// hasRemedy is false for the effects whose hint only points to audit.
func (o *obstacle) hasRemedy() bool {
	return o.hint() != "" && !o.entries[0].Reason.Is(reason.Connection, reason.Network, reason.Files, reason.Concurrency)
}

// hint returns that of the costliest wording.
func (o *obstacle) hint() string {
	for _, e := range obstacles(o.entries, byWords)[0].entries {
		if e.Hint != "" {
			return e.Hint
		}
	}
	switch why := o.entries[0].Reason; {
	case why.Is(reason.TooManyPaths, reason.EndlessSequences):
		return "A higher --effort searches further."
	case why.Is(reason.Timeout):
		return "A longer --timeout may let it finish."
	}
	return ""
}
