package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// findCycles marks the numbers that are computed from themselves, by Tarjan's algorithm.
func (a *analysis) findCycles() {
	var (
		stack      []*node
		order, low = map[*node]int{}, map[*node]int{}
		component  = map[*node]*node{}
		visit      func(n *node)
	)
	visit = func(n *node) {
		order[n], stack = len(order)+1, append(stack, n)
		low[n] = order[n]
		for _, e := range n.out {
			if order[e.to.root()] == 0 {
				visit(e.to.root())
			}
			if component[e.to.root()] == nil {
				low[n] = min(low[n], low[e.to.root()])
			}
		}
		for low[n] == order[n] && component[n] == nil {
			component[stack[len(stack)-1]], stack = n, stack[:len(stack)-1]
		}
	}
	stepped := map[*node]bool{}
	for instr := range Instructions(a.funcs) {
		step, ok := instr.(*ssa.BinOp)
		if !ok || !canGrow(step) {
			continue
		}
		n := a.of(step)
		if order[n] == 0 {
			visit(n)
		}
		if cycle := component[n]; cycle == component[a.of(step.X)] || cycle == component[a.of(step.Y)] {
			_, by := offset(step)
			if n.grows, n.counts = true, by != 0; !stepped[cycle] {
				stepped[cycle], a.steps = true, append(a.steps, step)
			}
		}
	}
}

// canGrow reports whether an operation, if it is repeated, can take a number ever further.
func canGrow(step *ssa.BinOp) bool {
	return slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL, token.SHL}, step.Op) && !hasLength(step.Type()) ||
		step.Op == token.QUO && is(step.Type(), types.IsFloat)
}
