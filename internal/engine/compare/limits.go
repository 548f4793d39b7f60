package compare

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/flow"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// farLimit is a limit of one version that a search's short inputs may not have come to.
type farLimit struct {
	flow.Limit
	side impact.Side
	// moved says that the other version lacks it.
	moved bool
	// passed says that a long native run has gone beyond it, and went how its comparison has gone.
	passed bool
	went   [2]bool
}

// farLimits returns the limits that lie past a search's bounds, first those that the change
// has a part in, and of those the largest.
func (c *comparison) farLimits(s *search) (far []*farLimit) {
	var limits [2][]flow.Limit
	for side, v := range c.versions() {
		limits[side] = flow.Limits(v.Machine.Program(), v.Func, func(pos token.Pos) bool { return pos.IsValid() && len(c.hunksAt(v, pos)) > 0 })
	}
	// Half the bound leaves room to get there, and to see what follows.
	near, counts := int64(cmp.Or(s.Calls, s.Longest, explore.MaxLength)/2), [2]map[flow.Limit]int{tally(limits[0]), tally(limits[1])}
	for side := range limits {
		went := waysOf(s.chosen[side])
		for _, l := range limits[side] {
			ways := went[l.At.Pos()]
			if l.Compares && (ways == bothWays && (l.Alone || l.Size <= near)) || !l.Compares && l.Size <= near {
				continue
			}
			far = append(far, &farLimit{Limit: l, side: impact.Side(side), went: ways, moved: hasMoved(l, counts[side], counts[1-side])})
		}
	}
	rank := func(l *farLimit) uint64 { return term.Truth(l.moved || l.Changed) }
	slices.SortStableFunc(far, func(a, b *farLimit) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.Size, a.Size), cmp.Compare(b.side, a.side))
	})
	return far
}

// tally counts limits by their size and type, by their variable, and by both.
func tally(limits []flow.Limit) map[flow.Limit]int {
	counts := map[flow.Limit]int{}
	for _, l := range limits {
		if counts[flow.Limit{Size: l.Size, Type: l.Type}]++; l.Name != "" {
			counts[flow.Limit{Name: l.Name}]++
			counts[flow.Limit{Name: l.Name, Type: l.Type}]++
		}
	}
	return counts
}

func hasMoved(l flow.Limit, mine, theirs map[flow.Limit]int) bool {
	kind := flow.Limit{Size: l.Size, Type: l.Type}
	isRetyped := l.Name != "" && theirs[flow.Limit{Name: l.Name}] > 0 && theirs[flow.Limit{Name: l.Name, Type: l.Type}] == 0
	return l.Size > 0 && (theirs[kind] == 0 || l.Type != "" && mine[kind] > theirs[kind] || isRetyped)
}

var bothWays = [2]bool{true, true}

// waysOf says of each condition, by its position, whether it was false and whether it was true.
func waysOf(chosen map[choice]bool) map[token.Pos][2]bool {
	went := map[token.Pos][2]bool{}
	for t := range chosen {
		ways := went[placeOf(t.condition)]
		ways[term.Truth(t.holds)] = true
		went[placeOf(t.condition)] = ways
	}
	return went
}

// notePassed marks the limits that one version's run, on an input of some length, went beyond.
func (c *comparison) notePassed(far []*farLimit, v *Version, length int, reached []border.Reach) {
	for _, l := range far {
		if l.side != v.side || l.Size > int64(length) {
			continue
		}
		at := v.position(l.At.Pos())
		for _, r := range reached {
			if site := &v.Sites[r.Site]; l.Compares && site.File == at.Filename && site.Line == at.Line && site.Op.String() == l.At.(*ssa.BinOp).Op.String() {
				l.went = [2]bool{l.went[0] || r.False > 0, l.went[1] || r.True > 0}
			}
		}
		l.passed = !l.Compares || l.went == bothWays
	}
}

// beyond says why the change points past the bounds of a proof, if it does. Long runs that agree
// excuse a limit that both versions have, but they are only samples, and so none that has moved.
func (c *comparison) beyond(far []*farLimit) reason.Reason {
	for _, l := range far {
		where, size := c.where(l.side, l.At.Pos()), fmt.Sprint(l.Size)
		switch {
		case l.moved && l.Type != "":
			return reason.FarOverflow.Of(l.Type).At(where)
		case l.moved:
			return reason.FarLimitMoved.Of(size).At(where)
		case l.Type != "":
		case l.Size == 0:
			return reason.FarComparison.At(where)
		case c.KnownMismatch, l.Changed && !l.passed && (l.Compares || l.Counts):
			return reason.FarLimit.Of(size).At(where)
		}
	}
	return reason.None
}

func (c *comparison) where(side impact.Side, pos token.Pos) string {
	at := c.versions()[side].position(pos)
	return fmt.Sprintf("at line %d of the %s %s", at.Line, sideNames[side], filepath.Base(at.Filename))
}

var sideNames = [2]string{"old", "new"}
