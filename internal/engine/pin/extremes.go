package pin

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// Two things show only at the far ends of a type: a guard that is there against
// overflow, and a bit shift by more than its operand has bits.

// justify finds a row for each ordering that no move of its border has shown to
// matter, by asking for one on which leaving it out would.
func (p *pool) justify() {
	var removals []border.Mutant
	for _, site := range p.geometricSites() {
		for _, m := range site.MutantsOf(border.Removal) {
			shown := p.best[catching(border.ShiftOf(site.ID, m.By))] != nil || p.best[catching(m)] != nil
			if !shown && p.explorer.result.Reached[site.ID] {
				removals = append(removals, m)
			}
		}
	}
	// The solver would spend its time inside the constructors.
	if len(removals) == 0 || p.executor.err != nil || p.explorer.result.Partial.Is(reason.ConstructedInput) {
		return
	}
	hasty := p.explorer.symbolic
	hasty.Hasty = true
	explored, err := hasty.Explore(p.ctx, removals)
	if p.executor.fail(err); err == nil {
		p.mutants = append(p.mutants, removals...)
		p.offer(explored.Inputs)
	}
}

// findBitShifts returns the function's own shifts by a count that is not constant.
func (p *pool) findBitShifts() (shifts []*ast.BinaryExpr) {
	if !p.Unit.Geometric() {
		return nil
	}
	for node := range ast.Preorder(p.Decl) {
		if e, ok := node.(*ast.BinaryExpr); ok && (e.Op == token.SHL || e.Op == token.SHR) && p.pkg.Info.Types[e.Y].Value == nil {
			shifts = append(shifts, e)
		}
	}
	return shifts
}

// exhausting returns a requirement for each bit shift that an input makes lose every bit.
func (p *pool) exhausting(args []value.Value) (requirements []requirement) {
	if len(p.bitShifts) == 0 {
		return nil
	}
	for _, at := range p.executor.trace(args).Exhausted {
		for i, e := range p.bitShifts {
			if e.OpPos == at {
				requirements = append(requirements, requirement{kind: toExhaust, way: int32(i)})
			}
		}
	}
	return requirements
}

func (p *pool) exhaustionName(n requirement) string {
	return types.ExprString(p.bitShifts[n.way]) + ": no bit left"
}
