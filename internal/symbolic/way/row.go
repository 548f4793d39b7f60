package way

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// maxApart is the most ways to one result that get a row each. Conditions that do not bear on
// each other multiply the ways, and a list of those conditions then says more.
const maxApart = 16

// Row is a way, or all the ways to one end where they are too many, or that end is a failure.
type Row struct {
	Ways []*Way
	// Domain is the conditions that all its ways meet. Brief leaves out those that only say that
	// no earlier row applies.
	Domain, Brief string
	// Either are the conditions that go both ways in it, unless it is a failure.
	Either []string
	// Gives is its results as the source writes them, and End where that is.
	Gives string
	End   token.Pos
}

// Rows arranges some ways in the order of the source. A run that is only too long
// has no row if a shorter one goes the same way.
func (c *Chart) Rows(ways []*Way) (rows []Row) {
	ways = slices.DeleteFunc(slices.Clone(ways), func(w *Way) bool {
		return w.stop.Is(reason.Endless) && c.isPassed(w, ways)
	})
	all := ways
	slices.SortStableFunc(ways, func(a, b *Way) int {
		return cmp.Or(c.source.order(a.at, b.at), cmp.Compare(a.how, b.how), cmp.Compare(a.stop.Text(), b.stop.Text()),
			slices.Compare(c.results(b), c.results(a)), cmp.Compare(b.Key.states, a.Key.states))
	})
	taken := c.taken(ways)
	for len(ways) > 0 {
		count := 1
		for count < len(ways) && ways[count].end == ways[0].end && slices.Equal(c.results(ways[count]), c.results(ways[0])) {
			count++
		}
		size := 1
		if count > maxApart || !anySucceeds(ways[:count]) {
			size = count
		}
		for alike := range slices.Chunk(ways[:count], size) {
			r := c.row(alike, taken)
			if alike[0].how == stopped && c.isPassed(alike[0], all) {
				r.Domain, r.Brief = r.Domain+sometimes, r.Brief+sometimes
			}
			rows = append(rows, r)
		}
		ways = ways[count:]
	}
	return rows
}

func anySucceeds(ways []*Way) bool {
	return slices.ContainsFunc(ways, func(w *Way) bool { return w.succeeds })
}

// sometimes marks a row of stopped runs whose conditions also hold for some that end.
const sometimes = " /* for some inputs */"

// isPassed reports whether one of some ways goes as a stopped one did, and on to an end.
func (c *Chart) isPassed(cut *Way, ways []*Way) bool {
	return slices.ContainsFunc(ways, func(w *Way) bool {
		for i, s := range cut.states {
			if s != unmade && s != w.states[i] && !c.tests[i].inLoop {
				return false
			}
		}
		return w.how == exited
	})
}

func (c *Chart) results(w *Way) (states []state) {
	for i, t := range c.tests {
		if t.exit != nil {
			states = append(states, w.states[i])
		}
	}
	return states
}

// taken returns, for each test, the states that some way has.
func (c *Chart) taken(ways []*Way) [][held + 1]bool {
	taken := make([][held + 1]bool, len(c.tests))
	for _, w := range ways {
		for i, s := range w.states {
			taken[i][s] = true
		}
	}
	return taken
}

// Side is a condition as it reads when it goes one way.
type Side struct {
	Text string
	Pos  token.Pos
}

// Untaken returns the sides of conditions that are on none of the ways, though the other side is.
func (c *Chart) Untaken(ways []*Way) (sides []Side) {
	for i, taken := range c.taken(ways) {
		// A condition in a loop may have failed in the rounds before it held.
		if t := c.tests[i]; taken[failed] && !taken[held] {
			sides = append(sides, Side{t.phrase[1].text, t.pos})
		} else if taken[held] && !taken[failed] && !t.inLoop {
			sides = append(sides, Side{t.phrase[0].text, t.pos})
		}
	}
	return sides
}

// Domain returns all the conditions of one way.
func (c *Chart) Domain(w *Way) string { return c.conjunction(w.states, w.end) }

func (c *Chart) row(ways []*Way, taken [][held + 1]bool) Row {
	first, own := ways[0], c.taken(ways)
	r := Row{Ways: ways, Gives: c.gives(first)}
	r.End, _ = c.source.span(first.at)
	states := slices.Clone(first.states)
	for i, t := range c.tests {
		if len(ways) == 1 && (first.succeeds || first.how == stopped) || t.exit != nil {
			continue
		}
		varies := own[i][held] && (own[i][failed] || t.inLoop && own[i][unmade])
		if varies && anySucceeds(ways) {
			r.Either = append(r.Either, t.phrase[1].text)
		}
		// That the known ways agree on a test may be chance, unless the other side leads elsewhere.
		if states[i] != unmade && (varies || own[i][unmade] || reaches(t.next[held-states[i]], first.at.Block(), t.head)) {
			states[i] = unmade
		}
	}
	r.Domain = c.conjunction(states, first.end)
	for i, s := range states {
		// The last case of a switch may be all that stands before an error, but it says more than the others do.
		isCase := s == held && slices.ContainsFunc(c.tests[:i], func(t *test) bool { return t.tag != nil && t.tag == c.tests[i].tag })
		if s != unmade && !isCase && taken[i][failed+held-s] && c.isGuard(c.tests[i], s, first.at) || s == failed && c.isLater(c.tests[i], first.at) {
			states[i] = unmade
		}
	}
	r.Brief = c.conjunction(states, first.end)
	return r
}

// isGuard reports whether a test, had it gone the other way, would have ended the run before some place.
func (c *Chart) isGuard(t *test, s state, place ssa.Instruction) bool {
	return t.exit == nil && !slices.ContainsFunc(reachable(t.next[held-s], nil), func(block *ssa.BasicBlock) bool {
		return block == place.Block() || len(block.Succs) == 0 && c.source.order(last(block), place) >= 0
	})
}

// isLater reports whether a test is one that ends a loop, further down in it than some place.
func (c *Chart) isLater(t *test, place ssa.Instruction) bool {
	_, end := c.source.span(place)
	return t.inLoop && t.pos > end && !reaches(t.next[1], place.Block(), nil)
}

func (c *Chart) conjunction(states []state, e end) string {
	var all clause
	var said []clause
	add := func(part clause) {
		if slices.Contains(said, part) {
			return
		}
		if said = append(said, part); len(said) > 1 {
			part = joined(all, token.LAND, part)
		}
		all = part
	}
	for i, t := range c.tests {
		switch s := states[i]; {
		case s == unmade, s == failed && c.isOtherCase(t, states):
		case t.inLoop:
			add(clause{t.phrase[s-failed].within(token.EQL) + " /* " + t.rounds(s) + " */", token.HighestPrec})
		default:
			add(t.phrase[s-failed])
		}
	}
	if _, isAsked := e.at.(*ssa.Panic); e.how <= recovered && !isAsked {
		add(clause{c.source.quote(e.at) + " panics", token.HighestPrec})
	}
	return cmp.Or(all.text, "true")
}

// rounds says when a test in a loop went one way.
func (t *test) rounds(s state) string {
	switch {
	case t.next[1].Comment == "for.body" && !reaches(t.next[0], t.head, nil):
		return "at the start"
	case s == held:
		return "in some round"
	}
	return "in every round"
}

// isOtherCase reports whether a test is a case of a switch in which another case holds.
func (c *Chart) isOtherCase(t *test, states []state) bool {
	for i, other := range c.tests {
		if t.tag != nil && !t.inLoop && other.tag == t.tag && states[i] == held {
			return true
		}
	}
	return false
}

func (c *Chart) gives(w *Way) string {
	switch w.how {
	case raised:
		return "that panic"
	case recovered:
		return "what it has when it recovers"
	case stopped:
		return "unknown: " + w.stop.Text()
	}
	switch exit := w.at.(type) {
	case *ssa.Panic:
		return "panics: " + c.source.panicked(exit)
	case *ssa.Return:
		results := c.source.results(exit)
		for i, t := range c.tests {
			if t.exit == exit && w.states[i] != unmade && len(results) == len(exit.Results) {
				results[t.result] = strconv.FormatBool(w.states[i] == held)
			}
		}
		return cmp.Or(strings.Join(results, ", "), "returns")
	}
	return "panics"
}
