package explore

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

const (
	// maxLimits is the most limits that one comparison may have, for each to get rows.
	maxLimits = 12
	// maxTries bounds the rows from which one neighbour is sought.
	maxTries = 6
)

// neighbour is a point at some distance from one limit of a comparison.
type neighbour struct {
	shift border.Mutant
	limit uint64
	gap   int64
}

// candidate is a visit, on the path of a row, that could be moved to a neighbour.
type candidate struct {
	neighbour
	cond *term.Term
	path []interp.Decision
	from term.Model
}

// Beside offers the points that a shift at every visit does not call for: the two
// neighbours of an equality with a number, and those at each limit that a table gives
// to an ordering. Each is as near as can be to one of the rows, and comes with a shift
// that it should catch. Take says whether it was kept.
func (t Target) Beside(ctx context.Context, sites []*border.Site, rows [][]value.Value, take func([]value.Value, border.Mutant) bool) error {
	s := t.NewSession(ctx)
	var candidates []candidate
	held, tries, limits := map[neighbour]bool{}, map[neighbour]int{}, map[border.ID]map[uint64]bool{}
	add := func(args []value.Value) {
		for _, c := range s.candidates(sites, args) {
			if limits[c.shift.Site] == nil {
				limits[c.shift.Site] = map[uint64]bool{}
			}
			limits[c.shift.Site][c.limit] = true
			held[c.neighbour], candidates = held[c.neighbour] || term.Eval(c.cond, c.from) != 0, append(candidates, c)
		}
	}
	for _, row := range rows {
		add(row)
	}
	for i := 0; i < len(candidates) && ctx.Err() == nil; i++ {
		c := candidates[i]
		if held[c.neighbour] || tries[c.neighbour] >= maxTries || len(limits[c.shift.Site]) > maxLimits {
			continue
		}
		tries[c.neighbour]++
		if model, found := s.solveAfter(c.path, c.from, c.cond); found {
			if args := s.row(model); take(args, c.shift) {
				held[c.neighbour] = true
				add(args)
			}
		}
	}
	return s.Close()
}

func (s Session) candidates(sites []*border.Site, args []value.Value) (candidates []candidate) {
	trace := s.run(args, interp.Call{Space: s.Space})
	from, seen := s.Space.Model(args), map[neighbour]bool{}
	for _, visit := range trace.Visits {
		site, limit := &s.Sites[visit.Site], visit.Y
		if visit.X.IsConst() {
			limit = visit.X
		}
		if !slices.Contains(sites, site) || !limit.IsConst() || site.Op.Orders() != visit.Listed || !site.Op.Orders() && !comparesCount(site) {
			continue
		}
		for _, shift := range site.Shifts() {
			gaps := interp.FlippedGaps(site, shift)
			// A later visit to the same limit would only repeat the question.
			if at := (neighbour{shift, limit.Value, gaps[len(gaps)-1]}); !seen[at] || term.Eval(visit.HasGap(s.Space.Terms, at.gap), from) != 0 {
				seen[at] = true
				candidates = append(candidates, candidate{at, visit.HasGap(s.Space.Terms, at.gap), trace.Decisions[:visit.After], from})
			}
		}
	}
	return candidates
}

// comparesCount reports whether an equality is with a number that has neighbours
// worth a row, as a character or a named case does not.
func comparesCount(site *border.Site) bool {
	_, err := strconv.Atoi(site.Right)
	return site.Form == border.Comparison && site.ConstRight && (err == nil || strings.HasPrefix(site.Left, "len("))
}
