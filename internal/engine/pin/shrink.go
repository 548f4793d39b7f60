package pin

import (
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// shrunk returns the plainest row that meets a requirement as well as the one given, or nil if the unit
// finds none worth reading.
func (c *Chooser) shrunk(r *Row, n requirement) *Row {
	g := &goal{chooser: c, requirement: n, rows: map[*unit.Case]*Row{r.Case: r}}
	if r = g.edited(r, c.Unit.Shrink); r == nil || c.expectsAccident(r) || c.isFarFetched(r, n) {
		return nil
	}
	return r
}

// shorten takes out of each new row the calls that it had only for what another row has since come to do.
func (c *Chooser) shorten() {
	for i, r := range slices.Backward(c.rows) {
		if r.kept || c.Unit.Geometric() {
			continue
		}
		only := c.duties(r)
		if len(only) == 0 {
			c.rows = slices.Delete(c.rows, i, i+1)
			continue
		}
		g := &goal{chooser: c, requirement: only[0], others: only[1:], rows: map[*unit.Case]*Row{r.Case: r}}
		c.rows[i] = g.edited(r, c.Unit.Shorten)
	}
}

// dropSides asks for a story on a side only where that is across a border which some story holds. Any other
// would check its last call, in which the side need not show at all.
func (c *Chooser) dropSides() {
	if c.Unit.Geometric() || !c.CanHold() {
		return
	}
	maps.DeleteFunc(c.pool.best, func(n requirement, _ *Row) bool {
		return n.kind == toTake && !slices.ContainsFunc(c.site(n.site).Shifts(), func(shift border.Mutant) bool { return c.pool.best[catching(shift)] != nil })
	})
}

// goal is a requirement, as a unit.Goal.
type goal struct {
	chooser     *Chooser
	requirement requirement
	// others must be met too.
	others []requirement
	// rows has the row of each case that was handed out.
	rows map[*unit.Case]*Row
	// isHasty says that it only screens what it tries.
	isHasty bool
}

// edited returns the row that an edit makes of another, or nil. A story goes through many forms, and where each
// takes many runs to judge, only the last is. If that one does not hold, the edit is made again with care.
func (g *goal) edited(r *Row, edit func(*value.Signature, *unit.Case, unit.Goal) *unit.Case) *Row {
	c := g.chooser
	if g.isHasty = c.executor.world() != 0 && (c.executor.effects.Unordered || c.Signature.Zoned); g.isHasty {
		hasty := edit(&c.Signature, r.Case, g)
		if g.isHasty = false; hasty == nil || hasty == r.Case {
			return g.rows[hasty]
		} else if judged := g.Try(hasty.Args, r.Case); judged != nil && g.Trusts(judged) && len(judged.Elsewhere) == 0 {
			return g.rows[judged]
		}
	}
	return g.rows[edit(&c.Signature, r.Case, g)]
}

func (g *goal) IsAnyCall() bool          { return g.requirement.kind == toCall }
func (g *goal) Trusts(c *unit.Case) bool { return g.chooser.executor.Trusts(c) }

func (g *goal) Try(args []value.Value, than *unit.Case) *unit.Case {
	var r *Row
	if g.isHasty || g.chooser.executor.effects.Unordered {
		if r = g.screened(args); r == nil {
			return nil
		}
	}
	if !g.isHasty {
		r = g.chooser.Row(args)
	}
	if fails := func(n requirement) bool { return !r.meets(n, g.rows[than].ranks[n]) }; fails(g.requirement) || slices.ContainsFunc(g.others, fails) {
		return nil
	}
	g.rows[r.Case] = r
	return r.Case
}

// screened returns the row of an input that may serve, or nil. Most do not, and to judge one in every order of a map is dear.
func (g *goal) screened(args []value.Value) *Row {
	p := g.chooser.pool
	r := p.rank(p.executor.caseOf(p.executor.screen(args, p.mutants)))
	for _, n := range append(slices.Clip(g.others), g.requirement) {
		if _, meets := r.ranks[n]; !meets {
			return nil
		}
	}
	return r
}

func (g *goal) Shrink(c *unit.Case, likeOpposite bool) *unit.Case {
	r, n := g.rows[c], g.requirement
	if n.kind == toExhaust {
		// The shrinker knows nothing of bit shifts, and the solver's point is near already.
		return c
	}
	search := &g.chooser.explorer.search
	request := fuzz.ShrinkRequest{Args: r.Args, Goal: r.goal(n), Real: search.Real}
	opposite := requirement{toCatch, n.site, -n.way}
	if n.kind == toTake && n.way < 1 && g.chooser.site(n.site).Form == border.ThreeWay {
		request.Goal.GapSigns = []fuzz.GapSign{{Site: n.site, Below: n.way < 0}}
	} else if n.kind == toCatch && r.isOn(n) && r.isOn(opposite) {
		// The point on an equality stands for both its neighbours.
		request.Goal.Catches = append(request.Goal.Catches, r.goal(opposite).Catches...)
	} else if across := g.chooser.rowFor(opposite, rankOf(value.ByHang)); across != nil && n.kind <= toApproach && likeOpposite {
		request.Toward = across.Args
	} else if n.kind == toTake && likeOpposite {
		request.Toward = g.chooser.passing(r, n)
	}
	// The shrinker cannot see what makes a row unportable. The smallest input is the likeliest to be free of it.
	for _, request.Norm = range []fuzz.Norm{search.Norm, {}} {
		if plainer := g.Try(g.chooser.executor.shrink(request), c); plainer != nil && g.Trusts(plainer) {
			return plainer
		} else if request.Norm.Parts == nil {
			break
		}
	}
	return c
}
