package explore

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// maxLimits is the most limits that one comparison may have, for each to get rows.
	maxLimits = 12
	// maxTriesAtSpot bounds the rows from which one spot is sought.
	maxTriesAtSpot = 6
)

// spot is a point at some distance from one limit of a comparison.
type spot struct {
	shift border.Shift
	limit uint64
	gap   int64
}

// lead is a visit, on the path of a row, that could be moved to a spot.
type lead struct {
	spot
	cond *term.Term
	path []interp.Decision
	from term.Model
}

// Beside offers the points that a shift at every visit does not call for: the two
// neighbours of an equality with a number, and those at each limit that a table gives
// to an ordering. Each is as near as can be to one of the rows, and comes with a shift
// that it should catch. Take says whether it was kept.
func (t Target) Beside(ctx context.Context, sites []*border.Site, rows [][]value.Value, take func([]value.Value, border.Shift) bool) error {
	e := newExplorer(ctx, t)
	var leads []lead
	held, tries, limits := map[spot]bool{}, map[spot]int{}, map[border.ID]map[uint64]bool{}
	add := func(args []value.Value) {
		for _, l := range e.leads(sites, args) {
			if limits[l.shift.Site] == nil {
				limits[l.shift.Site] = map[uint64]bool{}
			}
			limits[l.shift.Site][l.limit] = true
			held[l.spot], leads = held[l.spot] || term.Eval(l.cond, l.from) != 0, append(leads, l)
		}
	}
	for _, row := range rows {
		add(row)
	}
	for i := 0; i < len(leads) && ctx.Err() == nil; i++ {
		l := leads[i]
		if held[l.spot] || tries[l.spot] >= maxTriesAtSpot || len(limits[l.shift.Site]) > maxLimits {
			continue
		}
		tries[l.spot]++
		conds := []*term.Term{l.cond}
		for _, d := range l.path {
			conds = append(conds, d.Cond)
		}
		if status, model := e.solveWithin(&tree{}, conds, l.from, true); status == solve.Sat {
			if args := input.Canonical(e.Signature.Params, e.space.Args(model)); take(args, l.shift) {
				held[l.spot] = true
				add(args)
			}
		}
	}
	return e.solver.Close()
}

func (e *explorer) leads(sites []*border.Site, args []value.Value) (leads []lead) {
	trace := e.run(args, interp.Call{Space: e.space})
	from, seen := e.space.Model(args), map[spot]bool{}
	for _, visit := range trace.Visits {
		site, limit := &e.Sites[visit.Site], visit.Y
		if visit.X.IsConst() {
			limit = visit.X
		}
		if !slices.Contains(sites, site) || !limit.IsConst() || site.Op.Orders() != visit.Listed || !site.Op.Orders() && !comparesCount(site) {
			continue
		}
		for _, shift := range site.Shifts {
			gaps := interp.FlippedGaps(site, shift.By)
			// A later visit to the same limit would only repeat the question.
			if at := (spot{shift, limit.Value, gaps[len(gaps)-1]}); !seen[at] || term.Eval(visit.HasGap(e.space.Terms, at.gap), from) != 0 {
				seen[at] = true
				leads = append(leads, lead{at, visit.HasGap(e.space.Terms, at.gap), trace.Decisions[:visit.After], from})
			}
		}
	}
	return leads
}

// comparesCount reports whether an equality is with a number that has neighbours
// worth a row, as a character or a named case does not.
func comparesCount(site *border.Site) bool {
	_, err := strconv.Atoi(site.Right)
	return site.Form == border.Comparison && site.ConstRight && (err == nil || strings.HasPrefix(site.Left, "len("))
}
