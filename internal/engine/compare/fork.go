package compare

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// crossing is a turn that depends on the input.
type crossing struct {
	turn
	// visit counts the earlier turns at the same condition, and cond is what held.
	visit int
	cond  *term.Term
}

// crossings lists those of a symbolic run. Returned, if not nil, is what held of a boolean result.
func (r run) crossings(returned *term.Term) (all []crossing) {
	visits := map[ssa.Instruction]int{}
	for i, t := range r.turns {
		if cond := r.branchAt(i); cond != nil {
			all = append(all, crossing{t, visits[t.condition], cond})
		} else if returned != nil && i == len(r.turns)-1 {
			all = append(all, crossing{t, visits[t.condition], returned})
		}
		visits[t.condition]++
	}
	return all
}

// branchAt returns the decision that a turn led straight to, or nil.
func (r run) branchAt(i int) *term.Term {
	condition, next := r.turns[i].condition, r.entered[i]
	block := condition.Block()
	branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
	if !ok || condition != branch && any(condition) != any(branch.Cond) || next == len(r.blocks) || !slices.Contains(block.Succs, r.blocks[next]) {
		return nil
	}
	if made := r.marks[next]; made > r.marks[next-1] && made <= len(r.Decisions) && r.Decisions[made-1].Kind == interp.Branch {
		return r.Decisions[made-1].Cond
	}
	return nil
}

// fork returns the old and the new border that a piece lies between: the first visit to a
// condition at which its twin goes the other way. Later conditions differ only as a result.
func (a alignment) fork(p *piece) (borders [2]*term.Term, ok bool) {
	for _, old := range p.crossings[impact.Old] {
		at := slices.IndexFunc(p.crossings[impact.New], func(now crossing) bool {
			return now.condition == a.twin[old.condition] && now.visit == old.visit
		})
		if at >= 0 && old.opposes(p.crossings[impact.New][at]) {
			return [2]*term.Term{old.cond, p.crossings[impact.New][at].cond}, true
		}
	}
	return borders, false
}

// opposes goes by the sides of straight borders, since a rewrite may have negated a condition.
func (c crossing) opposes(twin crossing) bool {
	x, isX := formula.Compares(c.cond)
	y, isY := formula.Compares(twin.cond)
	if !isX || !isY || x.Op.Orders() != y.Op.Orders() {
		return c.holds != twin.holds
	}
	if !x.Op.Orders() {
		return x.Op != y.Op
	}
	vars := term.Vars(c.cond, twin.cond)
	if facing := x.Gap().Halfspace(vars).Normal.Dot(y.Gap().Halfspace(vars).Normal).Sign(); facing != 0 {
		return facing < 0
	}
	return c.holds != twin.holds
}
