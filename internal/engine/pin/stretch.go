package pin

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Two things show only at the far ends of a type: a guard that is there against
// overflow, and a bit shift by more than its operand has bits.

// justify finds a row for each ordering that no move of its border has shown to
// matter, by asking for one on which leaving it out would.
func (j *Job) justify() {
	var removals []border.Shift
	for _, site := range j.Sites {
		for _, shift := range site.Shifts {
			shown := j.best[catching(shift)] != nil || j.best[need{toApproach, site.ID, shift.By}] != nil
			if !shown && j.explored.Reached[site.ID] && site.Form == border.Comparison && site.Op.Orders() && site.Operands.IsInteger() && !site.Routine {
				removals = append(removals, border.Shift{Site: site.ID, By: shift.By * border.Never})
			}
		}
	}
	if len(removals) == 0 || j.Err() != nil {
		return
	}
	hasty := j.explorer
	hasty.Hasty = true
	explored, err := hasty.Explore(j.ctx, removals)
	if j.executor.err = err; err == nil {
		j.shifts = append(j.shifts, removals...)
		j.offer(explored.Inputs)
	}
}

// bitShifts returns the function's own shifts by a count that is not constant.
func (j *Job) bitShifts() (shifts []*ast.BinaryExpr) {
	for node := range ast.Preorder(j.Decl) {
		if e, ok := node.(*ast.BinaryExpr); ok && (e.Op == token.SHL || e.Op == token.SHR) && j.shared.pkg.Info.Types[e.Y].Value == nil {
			shifts = append(shifts, e)
		}
	}
	return shifts
}

// exhausting returns a need for each bit shift that an input makes lose every bit.
func (j *Job) exhausting(args []value.Value) (needs []need) {
	if len(j.movers) == 0 {
		return nil
	}
	for _, at := range j.executor.subject.Trace(args, border.Shift{}, false).Exhausted {
		for i, e := range j.movers {
			if e.OpPos == at {
				needs = append(needs, need{kind: toExhaust, way: int32(i)})
			}
		}
	}
	return needs
}

func (j *Job) exhaustionName(n need) string {
	return types.ExprString(j.movers[n.way]) + ": no bit left"
}
