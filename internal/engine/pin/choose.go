package pin

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Chooser picks the fewest rows that meet every requirement as well as the pool's best do.
type Chooser struct {
	*Target
	ctx      context.Context
	executor *Executor
	explorer *Explorer
	pool     *pool
	rows     []*Row
	// isBare leaves out the rows that only round a test off.
	isBare bool
	// isBrief limits the size of a row, and isCut says that a shift got no row because of a limit.
	isBrief, isCut bool
}

// Gather finds the inputs for a whole test. It must come before old rows are run.
func (c *Chooser) Gather() { c.pool.gather() }

// Row runs an input natively, where that is safe.
func (c *Chooser) Row(args []value.Value) *Row { return c.pool.row(args) }

// HasCalls reports whether any input was found that a test could assert.
func (c *Chooser) HasCalls() bool { return len(c.pool.best) > 0 }

// Catchers returns a plain row for each wanted mutant that can be caught, and no other.
func (c *Chooser) Catchers() []*Row {
	c.pool.fuzz(false)
	c.meet(toKill)
	c.pairSteps()
	for _, r := range c.rows {
		maps.DeleteFunc(r.ranks, func(n requirement, _ int) bool { return n.kind > toKill })
	}
	c.prune()
	c.shorten()
	c.unguard()
	c.noteRefusal()
	c.spare()
	c.nameRows()
	return c.rows
}

// meet adds a row for each requirement, up to a kind, that the rows do not yet meet as well
// as they could. It returns the sites that got a row for a smallest shift.
func (c *Chooser) meet(last requirementKind) map[border.ID]bool {
	wanted, fresh := bestRanks(slices.Collect(maps.Values(c.pool.best))), map[border.ID]bool{}
	for _, n := range sortedRequirements(wanted) {
		if n.kind > last || n.kind == toApproach && c.rowFor(requirement{toCatch, n.site, n.way}, rankOf(value.ByHang)) != nil {
			continue
		}
		if c.pool.best[n] == nil || c.rowFor(n, wanted[n]) != nil {
			continue
		}
		if r := c.shrunk(c.pool.best[n], n); r != nil && !c.fits(r) {
			c.isCut = c.isCut || n.kind == toCatch
		} else if r != nil {
			c.rows = append(c.rows, r)
			fresh[n.site] = fresh[n.site] || n.kind == toCatch
		}
	}
	return fresh
}

// Choose adds rows to the old ones until every requirement is met, and drops those that
// then do nothing.
func (c *Chooser) Choose(old []*Row) []*Row {
	c.rows = old
	for _, r := range old {
		r.kept = true
	}
	c.dropSides()
	c.limitRequirements()
	fresh := c.meet(toCall)
	c.prune()
	c.shorten()
	c.liken()
	c.dropEchoes()
	c.restart()
	c.unguard()
	c.pairSteps()
	for _, site := range c.geometricSites() {
		if !c.isBare && fresh[site.ID] && site.Op.Orders() && !site.Routine && c.Owns(site) {
			c.holdTilt(site)
		}
	}
	// The next run starts from here, and must find nothing to add or drop.
	for before, rounds := "", 0; rounds < maxSettling && before != c.fingerprint(); rounds++ {
		before = c.fingerprint()
		if !c.isBare {
			c.addNeighbours()
		}
		for _, r := range c.rows {
			r.kept = true
		}
		c.prune()
	}
	if !slices.ContainsFunc(c.rows, c.assertsSomething) {
		c.rows = nil
	}
	c.noteRefusal()
	c.spare()
	c.nameRows()
	return c.rows
}

// spare says of each row what its test need not set up.
func (c *Chooser) spare() {
	for _, r := range c.rows {
		r.Spared = c.executor.spared(r.Case)
	}
}

// maxSettling bounds the rounds of adding neighbours, each of which can make a row
// redundant, whose going can in turn call for another.
const maxSettling = 4

func (c *Chooser) fingerprint() string {
	var all []value.Value
	for _, r := range c.rows {
		all = append(all, r.Args...)
	}
	return value.Key(all...)
}

func (c *Chooser) assertsSomething(r *Row) bool {
	if len(r.Outcome.Results)+len(r.Caught) > 0 || r.Outcome.End == value.Panicked {
		return true
	}
	for i := range c.Signature.Params {
		if shape := &c.Signature.Params[i]; shape.Mutable() && !value.Equal(shape, r.Args[i], r.Outcome.Args[i], 0) {
			return true
		}
	}
	return false
}

func (c *Chooser) rowFor(n requirement, rank int) *Row {
	if at := slices.IndexFunc(c.rows, func(r *Row) bool { return r.meets(n, rank) }); at >= 0 {
		return c.rows[at]
	}
	return nil
}

// prune drops the rows without which every requirement is met as well, oddest first.
func (c *Chooser) prune() {
	met := tallyOf(c.rows)
	slices.SortFunc(c.rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(value.Key(a.Args...), value.Key(b.Args...)))
	})
	for i, r := range slices.Backward(c.rows) {
		pins := slices.ContainsFunc(sortedRequirements(r.catches), func(n requirement) bool { return n.kind == toCatch })
		if !r.Ejected && (!r.kept || !pins) && len(met.onlyMetBy(r)) == 0 {
			met.count(r, -1)
			c.rows = slices.Delete(c.rows, i, i+1)
		}
	}
}
