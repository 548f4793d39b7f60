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

// maxObstacles is how many kinds of reason a brief result gives.
const maxObstacles = 5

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

// ranking lists the kinds of reason that cost most, each in its costliest wording and with the
// hint for that.
func (p *printer) ranking(title string, entries []weighted) {
	groups := obstacles(entries, byCode)
	if len(groups) == 0 {
		return
	}
	p.paragraph()
	p.line("%s", bold.Render(title))
	shown, others := groups[:min(len(groups), maxObstacles)], 0
	for _, o := range groups[len(shown):] {
		others += o.cost
	}
	width, given := len(fmt.Sprint(max(groups[0].cost, others))), map[string]bool{}
	for _, o := range shown {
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
		p.line("  %*d  %s: %s", width, o.cost, why, faint.Render(names))
		if hint := wordings[0].hint(); !given[hint] {
			given[hint] = true
			p.indented(width+6, hint)
		} else if hint != "" {
			p.indented(width+6, "Likewise, see above.")
		}
	}
	if len(groups) > len(shown) {
		p.line("  %*d  for %s", width, others, reason.Count(len(groups)-len(shown), "other reason"))
	}
}

func (o *obstacle) hint() string {
	for _, e := range o.entries {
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
