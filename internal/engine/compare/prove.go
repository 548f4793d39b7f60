package compare

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// conclude gives the verdict where no difference has been found.
func (c *comparison) conclude(first *search) {
	s := first
	if !c.settles(first) && len(first.pieces) == 0 && c.result.Stalled == nil && c.unconfirmed == reason.None && c.result.Mismatch == nil {
		s = cmp.Or(c.deepen(first), first)
	}
	if s != first && !c.found() {
		c.explain(s, c.crossCheck(s))
	}
	if s.proves() && c.result.Mismatch == nil {
		c.noteWriters(s)
	}
	var far []*farLimit
	if (!c.isUnbounded(s) || s.Partial != reason.None) && !c.found() {
		far = c.farLimits(s)
		c.explain(s, c.stress(s, far))
	}
	c.result.Suspicious = c.result.Mismatch != nil || c.result.Stalled != nil || len(s.pieces) > 0 && s.inexact == reason.None || c.beyond(far) != reason.None
	switch {
	case c.found():
	case c.result.Mismatch != nil:
		c.result.Reason = c.result.Mismatch.reason()
	case c.result.Stalled != nil:
		c.result.Reason = reason.OneFinishes
	case c.unconfirmed != reason.None:
		c.result.Reason = c.unconfirmed
	case len(s.pieces) > 0 && s.inexact == reason.None:
		c.result.Reason = cmp.Or(s.doubt, reason.OtherConstruction)
	case !s.proves():
		c.result.Reason = cmp.Or(s.inexact, s.doubt, s.Partial)
	case !c.settles(s):
		c.result.Reason = c.unsettled(s)
	case c.beyond(far) != reason.None:
		c.result.Reason = c.beyond(far)
	default:
		c.result.Same, c.result.Partial, c.result.Bounds = true, reason.None, c.boundsOf(s)
	}
}

func (c *comparison) settles(s *search) bool { return s.proves() && c.unsettled(s) == reason.None }

// unsettled says why a search that proves all it set out to is still not enough, if it is not.
func (c *comparison) unsettled(s *search) reason.Reason {
	switch {
	case !s.allowed && s.Bounded:
		return reason.AssumeUnmetShort
	case !s.allowed:
		return reason.AssumeUnmet
	case c.proof.Flaw != reason.None:
		return c.proof.Flaw
	case c.isUnbounded(s):
		return reason.None
	}
	// A proof within bounds says nothing of a change that only longer inputs reach.
	for side, v := range c.versions() {
		if pos := c.uncovered(v, s.entered[side], s.chosen[side]); pos.IsValid() {
			return reason.ChangeUnexercised.At(c.where(v.side, pos))
		}
	}
	return reason.None
}

// uncovered returns a changed instruction that did not run, or a changed condition that went
// only one way. It goes by position, since an instance of a generic function has its own code.
func (c *comparison) uncovered(v *Version, entered map[*ssa.BasicBlock]bool, chosen map[choice]bool) token.Pos {
	ran, went := map[token.Pos]bool{}, waysOf(chosen)
	for block := range entered {
		for _, instr := range block.Instrs {
			ran[instr.Pos()] = true
		}
	}
	for instr := range instructions(v.Reached) {
		if pos := placeOf(instr); interp.IsCondition(instr) && went[pos] != bothWays && len(c.hunksAt(v, pos)) > 0 {
			return pos
		}
		if pos := instr.Pos(); !ran[pos] && instr.Block() != instr.Parent().Recover && len(c.hunksAt(v, pos)) > 0 {
			return pos
		}
	}
	return token.NoPos
}

// deepen tries proofs for ever longer inputs, and returns the last that held, if any did.
func (c *comparison) deepen(first *search) (best *search) {
	if first.proves() || !slices.ContainsFunc(first.space.Terms.Vars(), input.IsLength) {
		return nil
	}
	for _, bound := range c.proof.Ladder {
		s := c.search(plan{Bound: bound, share: 1, proving: true})
		if c.explain(s, s.pieces); len(s.pieces) > 0 {
			return s
		}
		if !s.proves() || c.result.Mismatch != nil {
			break
		}
		best = s
	}
	if best != nil {
		c.tried(best.Paths, "path", "that make up all "+strings.Join(c.lengthBounds(best), " with "))
	}
	return best
}

func (c *comparison) lengthBounds(s *search) (bounds []string) {
	if s.Calls > 0 {
		bounds = append(bounds, fmt.Sprintf("sequences of up to %d calls", s.Calls))
	}
	lengths := len(slices.DeleteFunc(slices.Clone(s.space.Terms.Vars()), func(v *term.Term) bool { return !input.IsLength(v) }))
	if s.Bounded && lengths > len(bounds) {
		bounds = append(bounds, fmt.Sprintf("lengths up to %d", cmp.Or(s.Longest, explore.MaxLength)))
	}
	return bounds
}

func (c *comparison) boundsOf(s *search) []string {
	bounds := c.lengthBounds(s)
	if c.nilReceiver {
		bounds = append(bounds, "a receiver that is not nil")
	}
	if c.ignoredNil {
		bounds = append(bounds, "no panic on a nil pointer or map")
	}
	for _, field := range c.Mapping.Unshared {
		bounds = append(bounds, field+" left zero")
	}
	return bounds
}
