package pin

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// maxJoinedName is the length up to which a row is named after two borders, and maxNamedArgument
// that of an argument in its name.
const maxJoinedName, maxNamedArgument = 48, 24

// nameRows names each row after what it is there for, and sorts the rows by that.
func (c *Chooser) nameRows() {
	met := tallyOf(c.rows)
	type place struct {
		site border.ID
		side float64
	}
	places := map[*Row]place{}
	for _, r := range c.rows {
		purposes := c.purposes(r, met)
		// A row that was made for one border often happens to lie on an earlier one.
		first, last := purposes[0], purposes[len(purposes)-1]
		name, side := c.nameFor(r, last)
		if also, _ := c.nameFor(r, first); first.site != last.site && c.site(first.site).Text != c.site(last.site).Text && len(also)+len(name) <= maxJoinedName {
			name = also + ", " + name
		}
		if c.isUnreached(r.Args) {
			name += unreachedMark
		}
		if last.kind == toExhaust {
			last.site = math.MaxInt32
		}
		r.Name, r.site, places[r] = name, last.site, place{last.site, side}
	}
	slices.SortStableFunc(c.rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(places[a].site, places[b].site), cmp.Compare(places[a].side, places[b].side))
	})
	c.tellApart()
}

// tellApart adds to a name that an earlier row has a short argument in which the two differ.
func (c *Chooser) tellApart() {
	first := map[string]*Row{}
	for _, r := range c.rows {
		twin, end := first[r.Name], strings.LastIndex(r.Name, ": ")
		if twin == nil || end < 0 || !c.Unit.Geometric() {
			first[r.Name] = r
			continue
		}
		for i, param := range input.Params(c.Object) {
			shape := &c.Signature.Params[i]
			if value.Key(r.Args[i]) == value.Key(twin.Args[i]) || shape.Kind > value.String || param.Name() == "" {
				continue
			}
			if text := literal.Describe(c.pkg.Types, param.Type(), shape, r.Args[i]); len(text) <= maxNamedArgument {
				r.Name = r.Name[:end] + " with " + param.Name() + " " + text + r.Name[end:]
				break
			}
		}
	}
}

// purposes returns the requirements, all of one kind, that best explain a row.
func (c *Chooser) purposes(r *Row, met tally) []requirement {
	switch only := met.onlyMetBy(r); {
	case len(only) > 0 && only[0].kind <= toApproach:
		kind := only[0].kind
		return slices.DeleteFunc(only, func(n requirement) bool { return n.kind != kind })
	case len(only) > 0 && !c.Unit.Geometric() && len(c.duties(r)) > 0:
		// A story also takes sides that it was not chosen for, and does not show.
		return c.duties(r)[:1]
	case len(only) > 0:
		return only[:1]
	}
	// No requirement calls for the row alone, so it is named for what the fewest rows do.
	rarity := func(n requirement) int {
		if n.kind != toCatch || c.site(n.site).Routine {
			return met.alike(r, n) + len(c.rows)
		}
		return met.alike(r, n)
	}
	// Among equals it is most likely there to hold a slanted border, which an equality has not.
	slanted := func(n requirement) int {
		if n.kind == toCatch && c.site(n.site).Op.Orders() {
			return 1
		}
		return 0
	}
	return []requirement{slices.MinFunc(sortedRequirements(r.ranks), func(a, b requirement) int { return cmp.Or(rarity(a)-rarity(b), slanted(b)-slanted(a)) })}
}

// nameFor also returns a number that puts the rows of one site in order.
func (c *Chooser) nameFor(r *Row, n requirement) (name string, side float64) {
	if n.kind == toCall {
		return "any input", 0
	}
	if n.kind == toExhaust {
		return c.pool.exhaustionName(n), 0
	}
	site := c.site(n.site)
	text := site.Text
	// Two methods of a type may have the same condition.
	isTwin := func(other *border.Site) bool {
		return other.Text == site.Text && other.Func != site.Func && c.Owns(other)
	}
	if !c.Owns(site) || slices.ContainsFunc(c.Sites, isTwin) {
		text += " in " + site.Func
	}
	if site.Context != "" {
		text += " " + site.Context
	}
	if n.kind == toKill {
		return text + ": " + instrument.Shows(r.catches[n].Mutant), 2
	}
	if n.kind == toTake && site.Form == border.ThreeWay {
		return text + [...]string{": below", ": above", ": on"}[n.way+1], [...]float64{-1, 1, 0}[n.way+1]
	}
	if n.kind == toTake {
		return text + [...]string{": false", ": true"}[n.way], float64(3 - n.way)
	}
	sign := cmp.Compare(r.catches[n].Gap, 0)
	if site.Form.Rounds() {
		return text + stepName(site, sign), float64(sign)
	}
	if site.ConstLeft {
		sign = -sign
	}
	return text + [...]string{": below", ": on", ": above"}[sign+1], float64(sign)
}
