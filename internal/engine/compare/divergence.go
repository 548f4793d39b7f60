package compare

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// symbolicChoice is a choice that depends on the input.
type symbolicChoice struct {
	choice
	// visit counts the earlier choices at the same condition, and cond is what held.
	visit int
	cond  *term.Term
}

// symbolicChoices lists those of a symbolic run. Returned, if not nil, is what held of a boolean result.
func (r run) symbolicChoices(returned *term.Term) (all []symbolicChoice) {
	visits := map[ssa.Instruction]int{}
	for i, t := range r.choices {
		if cond := r.branchAt(i); cond != nil {
			all = append(all, symbolicChoice{t, visits[t.condition], cond})
		} else if returned != nil && i == len(r.choices)-1 {
			all = append(all, symbolicChoice{t, visits[t.condition], returned})
		}
		visits[t.condition]++
	}
	return all
}

// branchAt returns the decision that a choice led straight to, or nil.
func (r run) branchAt(i int) *term.Term {
	condition, next := r.choices[i].condition, r.entered[i]
	block := condition.Block()
	branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
	if !ok || condition != branch && any(condition) != any(branch.Cond) || next == len(r.blocks) || !slices.Contains(block.Succs, r.blocks[next]) {
		return nil
	}
	if made := r.decided[next]; made > r.decided[next-1] && made <= len(r.Decisions) && r.Decisions[made-1].Kind == interp.Branch {
		return r.Decisions[made-1].Cond
	}
	return nil
}

// divergence returns the old and the new border that a piece lies between: the first visit to a
// condition at which its counterpart goes the other way. Later conditions differ only as a result.
func (a alignment) divergence(p *piece) (borders [2]*term.Term, ok bool) {
	for _, old := range p.symbolicChoices[impact.Old] {
		at := slices.IndexFunc(p.symbolicChoices[impact.New], func(now symbolicChoice) bool {
			return now.condition == a.counterpart[old.condition] && now.visit == old.visit
		})
		if at >= 0 && old.opposes(p.symbolicChoices[impact.New][at]) {
			return [2]*term.Term{old.cond, p.symbolicChoices[impact.New][at].cond}, true
		}
	}
	return borders, false
}

// opposes goes by the sides of straight borders, since a rewrite may have negated a condition.
func (c symbolicChoice) opposes(counterpart symbolicChoice) bool {
	x, isX := formula.Compares(c.cond)
	y, isY := formula.Compares(counterpart.cond)
	if !isX || !isY || x.Op.Orders() != y.Op.Orders() {
		return c.holds != counterpart.holds
	}
	if !x.Op.Orders() {
		return x.Op != y.Op
	}
	vars := term.Vars(c.cond, counterpart.cond)
	if facing := x.Gap().Halfspace(vars).Normal.Dot(y.Gap().Halfspace(vars).Normal).Sign(); facing != 0 {
		return facing < 0
	}
	return c.holds != counterpart.holds
}
