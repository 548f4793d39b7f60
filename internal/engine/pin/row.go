package pin

import (
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Row is a case with what it is good for.
type Row struct {
	*unit.Case
	// Ejected marks a row in a file of the user's own. It meets requirements, and is never dropped.
	Ejected bool
	// ranks says how well it meets each requirement that it does. Less is better.
	ranks map[requirement]int
	// catches holds the catch behind each requirement of the first three kinds.
	catches map[requirement]*fuzz.Catch
	cost    int
	// kept marks a row that stays as long as it catches a smallest shift.
	kept bool
	// echoes lie across its border, and were left out of its test.
	echoes []*Row
	// site is the one that it is named for.
	site border.ID
}

func rankOf(how value.Difference) int { return int(value.Plain - how) }

// row runs an input natively, where that is safe, and ranks it.
func (p *pool) row(args []value.Value) *Row { return p.rank(p.executor.try(args, p.mutants)) }

func (p *pool) rank(v *unit.Case) *Row {
	r := &Row{Case: v, ranks: map[requirement]int{}, catches: map[requirement]*fuzz.Catch{}}
	r.cost = fuzz.Oddness(&p.Signature, &p.explorer.search.Norm, v.Args, &v.Outcome)
	if !v.Outcome.Assertable() || v.Idle {
		return r
	}
	r.ranks[requirement{kind: toCall}] = 0
	for _, n := range p.exhausting(v.Args) {
		r.ranks[n] = 0
	}
	for _, reach := range v.Reached {
		if site := p.site(reach.Site); p.hasSides(site) {
			r.rankSides(site, &reach)
		}
	}
	for i, caught := range v.Caught {
		n, rank := catching(caught.Mutant), rankOf(caught.How)
		if n.kind == toApproach {
			if caught.How == value.ByHang {
				continue
			}
			rank = widthOf(caught.Mutant)
		}
		if held, ok := r.ranks[n]; !ok || rank < held {
			r.ranks[n], r.catches[n] = rank, &v.Caught[i]
		}
	}
	for _, n := range sortedRequirements(r.catches) {
		r.Rivals = append(r.Rivals, r.catches[n].Outcome)
	}
	return r
}

// Narrowed returns a row with only some of its catches, for a test that is not to be written anew.
func (c *Chooser) Narrowed(r *Row, caught []fuzz.Catch) *Row {
	written := *r.Case
	written.Caught, written.Rivals = caught, nil
	narrowed := c.pool.rank(&written)
	narrowed.site = r.site
	return narrowed
}

func (r *Row) rankSides(site *border.Site, reach *border.Reach) {
	if reach.Took(true) {
		r.ranks[taking(site.ID, true)] = 0
	}
	if site.Form != border.ThreeWay {
		if reach.Took(false) {
			r.ranks[taking(site.ID, false)] = 0
		}
		return
	}
	for way, gap := range map[int32]float64{0: reach.Above, -1: reach.Below} {
		if n := (requirement{toTake, site.ID, way}); gap > 1 && site.Operands.IsInteger() {
			r.ranks[n] = 1
		} else if gap > 0 {
			r.ranks[n] = 0
		}
	}
}

func (r *Row) meets(n requirement, rank int) bool {
	own, ok := r.ranks[n]
	return ok && own <= rank
}

func (r *Row) isOn(n requirement) bool { return r.catches[n] != nil && r.catches[n].Gap == 0 }

// beats reports whether the row is a better start than another for a requirement.
func (r *Row) beats(other *Row, n requirement) bool {
	switch {
	case other == nil:
		return true
	case r.ranks[n] != other.ranks[n]:
		return r.ranks[n] < other.ranks[n]
	case r.isOn(n) != other.isOn(n):
		return r.isOn(n)
	}
	return r.cost < other.cost
}

// goal returns what a shrinker must keep of the row, for it to meet a requirement as well.
func (r *Row) goal(n requirement) fuzz.Goal {
	switch n.kind {
	case toCatch, toApproach, toKill:
		return fuzz.Goal{Catches: []fuzz.Wanted{{Mutant: r.catches[n].Mutant, AtLeast: r.catches[n].How}}}
	case toTake:
		return fuzz.Goal{Sides: []border.Side{{Site: n.site, Holds: n.way == 1}}}
	}
	return fuzz.Goal{}
}
