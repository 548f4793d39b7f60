package pin

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Gather finds the inputs for a whole test. It must come before old rows are judged.
func (j *Job) Gather() {
	drops := j.drops()
	if j.shifts = append(j.shifts, drops...); j.Operations == nil {
		j.movers = j.bitShifts()
	}
	seeds := j.fuzz(true)
	j.approach(seeds)
	j.keepRemainders(drops, seeds)
	if j.Operations == nil {
		j.justify()
	}
}

// Catchers returns a plain row for each wanted shift that can be caught, and no other.
func (j *Job) Catchers() []*Row {
	j.fuzz(false)
	j.meet(toCatch)
	j.pairSteps()
	for _, r := range j.rows {
		maps.DeleteFunc(r.ranks, func(n need, _ int) bool { return n.kind != toCatch })
	}
	j.prune()
	j.nameRows()
	return j.rows
}

// meet adds a row for each need, up to a kind, that the rows do not yet meet as well
// as they could. It returns the sites that got a row for a smallest shift.
func (j *Job) meet(last needKind) map[border.ID]bool {
	wanted, fresh := demands(slices.Collect(maps.Values(j.best))), map[border.ID]bool{}
	for _, n := range sortedNeeds(wanted) {
		if n.kind > last || n.kind == toApproach && j.rowFor(need{toCatch, n.site, n.way}, rankOf(value.ByHang)) != nil {
			continue
		}
		if j.rowFor(n, wanted[n]) != nil || j.Operations != nil && n.kind == toCall {
			continue
		}
		r := j.shrunk(j.best[n], n)
		if j.Operations != nil {
			r = j.retold(r, n)
		} else if r == j.best[n] {
			// It may have been judged before all the shifts were known, unlike in the next run.
			if again := j.Judge(r.Args); again.meets(n, r.ranks[n]) {
				r = again
			}
		}
		if r != nil && (j.Operations == nil || len(r.Caught) > 0 || j.sequence(r).Checks()) {
			j.rows = append(j.rows, r)
			fresh[n.site] = fresh[n.site] || n.kind == toCatch
		}
	}
	return fresh
}

// Choose adds rows to the old ones until every need is met, and drops those that
// then do nothing.
func (j *Job) Choose(old []*Row) []*Row {
	j.rows = old
	for _, r := range old {
		r.kept = true
	}
	fresh := j.meet(toCall)
	j.prune()
	j.pairSteps()
	for _, site := range j.Sites {
		if fresh[site.ID] && site.Op.Orders() && !site.Routine && j.Owns(site) && j.Operations == nil {
			j.holdTilt(site)
		}
	}
	// The next run starts from here, and must find nothing to add or drop.
	for before, rounds := "", 0; rounds < maxSettling && before != j.fingerprint(); rounds++ {
		if before = j.fingerprint(); j.Operations == nil {
			j.addNeighbours()
		}
		for _, r := range j.rows {
			r.kept = true
		}
		j.prune()
	}
	if !slices.ContainsFunc(j.rows, j.assertsSomething) {
		j.rows = nil
	}
	j.noteRefusal()
	j.nameRows()
	return j.rows
}

// maxSettling bounds the rounds of adding neighbours, each of which can make a row
// redundant, whose going can in turn call for another.
const maxSettling = 4

func (j *Job) fingerprint() string {
	var all []value.Value
	for _, r := range j.rows {
		all = append(all, r.Args...)
	}
	return value.Key(all...)
}

func (j *Job) assertsSomething(r *Row) bool {
	if len(r.Outcome.Results)+len(r.Caught) > 0 || r.Outcome.End == value.Panicked {
		return true
	}
	for i := range j.Signature.Params {
		if shape := &j.Signature.Params[i]; shape.Mutable() && !value.Equal(shape, r.Args[i], r.Outcome.Args[i], 0) {
			return true
		}
	}
	return false
}

func (j *Job) rowFor(n need, rank int) *Row {
	if at := slices.IndexFunc(j.rows, func(r *Row) bool { return r.meets(n, rank) }); at >= 0 {
		return j.rows[at]
	}
	return nil
}

// shrunk returns the plainest row that meets a need as well as the one given. It is
// as like the row across the border as it can be.
func (j *Job) shrunk(r *Row, n need) *Row {
	if n.kind == toExhaust {
		// The shrinker knows nothing of bit shifts, and the solver's point is near already.
		return r
	}
	request, opposite := fuzz.ShrinkRequest{Args: r.Args, Goal: r.goal(n)}, need{toCatch, n.site, -n.way}
	if n.kind == toTake && n.way < 1 && j.site(n.site).Form == border.ThreeWay {
		request.Goal.Leans = []fuzz.Lean{{Site: n.site, Below: n.way < 0}}
	} else if n.kind == toCatch && r.isOn(n) && r.isOn(opposite) {
		// The point on an equality stands for both its neighbours.
		request.Goal.Catches = append(request.Goal.Catches, r.goal(opposite).Catches...)
	} else if across := j.rowFor(opposite, rankOf(value.ByHang)); across != nil && n.kind <= toApproach && j.Operations == nil {
		request.Toward = across.Args
	}
	if plainer := j.Judge(j.executor.shrink(request)); plainer.meets(n, r.ranks[n]) && j.Trusts(plainer) {
		return plainer
	}
	return r
}

// prune drops the rows without which every need is met as well, oddest first.
func (j *Job) prune() {
	met := tallyOf(j.rows)
	slices.SortFunc(j.rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(value.Key(a.Args...), value.Key(b.Args...)))
	})
	for i, r := range slices.Backward(j.rows) {
		pins := slices.ContainsFunc(sortedNeeds(r.catches), func(n need) bool { return n.kind == toCatch })
		if !r.Ejected && (!r.kept || !pins) && len(met.onlyMetBy(r)) == 0 {
			met.count(r, -1)
			j.rows = slices.Delete(j.rows, i, i+1)
		}
	}
}

// holdTilt adds the points that keep a border in several variables from turning
// about the one that is there.
func (j *Job) holdTilt(site *border.Site) {
	for _, shift := range site.Shifts {
		n := catching(shift)
		var on [][]value.Value
		for _, r := range j.rows {
			if r.meets(n, rankOf(value.ByText)) {
				on = append(on, r.Args)
			}
		}
		if len(on) == 0 {
			continue
		}
		points, err := j.explorer.Along(j.ctx, shift, on)
		j.executor.err = cmp.Or(j.executor.err, err)
		for _, args := range points {
			if r := j.Judge(args); r.meets(n, rankOf(value.ByText)) && j.Trusts(r) {
				j.rows = append(j.rows, r)
			}
		}
		return
	}
}

// addNeighbours adds the points that no shift asks for, but a reader expects: those
// beside an equality, and those at each limit that a table gives to one comparison.
func (j *Job) addNeighbours() {
	var sites []*border.Site
	for _, site := range j.Sites {
		if site.IsBorder() && !site.Routine {
			sites = append(sites, site)
		}
	}
	rows := make([][]value.Value, len(j.rows))
	for i, r := range j.rows {
		rows[i] = r.Args
	}
	err := j.explorer.Beside(j.ctx, sites, rows, func(args []value.Value, shift border.Shift) bool {
		r := j.Judge(args)
		fits := r.meets(catching(shift), rankOf(value.ByText)) && j.Trusts(r)
		if fits {
			j.rows = append(j.rows, r)
		}
		return fits
	})
	j.executor.err = cmp.Or(j.executor.err, err)
}
