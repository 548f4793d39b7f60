package static

import (
	"maps"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// fuel is how many blocks one proof may follow.
const fuel = 120

// proof shows that one shift is equivalent. From a visit that the shift decides the other way, it
// follows the function with and without it. If the two runs always come to one state, each after at
// least a step, then whole runs do the same, however many such visits they make.
type proof struct {
	*flow
	*solver
	candidate
	fuel int
	// start is the memory at the visit.
	start *event
}

// run is one of the two.
type run struct {
	state
	isShifted bool
	// block is nil once it has returned, and next is the index of an instruction there.
	block   *ssa.BasicBlock
	next    int
	results []*term.Term
	// turn is lower for the run that must move first if the two are to meet.
	turn int
}

func (p *proof) holds(at moment) bool {
	block := p.comparison.Block()
	plain := run{
		state: state{outer: p.values, memory: at.memory},
		block: block, next: slices.Index(block.Instrs, ssa.Instruction(p.comparison)) + 1, turn: 2 * p.rank[block],
	}
	flipped, possible := p.suppose(path{facts: at.facts}, p.flips(&plain.state, p.candidate))
	if !possible {
		return true
	}
	shifted := plain
	shifted.isShifted, p.start = true, at.memory
	plain.values = map[ssa.Value]*term.Term{p.comparison: p.values[p.comparison]}
	shifted.values = map[ssa.Value]*term.Term{p.comparison: p.Not(p.values[p.comparison])}
	return p.meet(plain, shifted, flipped)
}

// meet reports whether two runs come to the same state on every way forward.
func (p *proof) meet(a, b run, on path) bool {
	if a.block == b.block && (a.block == nil || a.next == phiCount(a.block) && b.next == a.next) {
		if _, possible := p.suppose(on, p.differ(&a, &b)); !possible {
			return true
		}
	}
	if b.turn < a.turn {
		a, b = b, a
	}
	if p.fuel--; p.fuel < 0 || a.block == nil || !p.finishBlock(&a, on) {
		return false
	}
	switch end := a.block.Instrs[len(a.block.Instrs)-1].(type) {
	case *ssa.Return:
		for _, result := range end.Results {
			a.results = append(a.results, p.value(&a.state, result))
		}
		a.block, a.turn = nil, math.MaxInt
		return p.meet(a, b, on)
	case *ssa.Panic:
		return false
	}
	// Most shifts are not equivalent, and the way of the known solution shows so with no query.
	ways := slices.Clone(a.block.Succs)
	if !on.solves(p.takes(&a.state, a.block, ways[0])) {
		slices.Reverse(ways)
	}
	return !slices.ContainsFunc(ways, func(to *ssa.BasicBlock) bool {
		further, possible := p.suppose(on, p.takes(&a.state, a.block, to))
		return possible && !p.meet(p.moved(a, to), b, further)
	})
}

// finishBlock takes a run up to the end of its block, and reports whether nothing there could be seen.
func (p *proof) finishBlock(r *run, on path) bool {
	r.values, r.needs = maps.Clone(r.values), nil
	for _, instr := range r.block.Instrs[r.next : len(r.block.Instrs)-1] {
		if !p.step(&r.state, instr) {
			return false
		}
		if instr == p.comparison && r.isShifted {
			holds := r.values[p.comparison]
			r.values[p.comparison] = p.Ite(p.flips(&r.state, p.candidate), p.Not(holds), holds)
		}
	}
	return !slices.ContainsFunc(r.needs, func(need *term.Term) bool {
		_, panics := p.suppose(on, p.Not(need))
		return panics
	})
}

// moved returns a run that has gone on to another block.
func (p *proof) moved(r run, to *ssa.BasicBlock) run {
	next := r
	next.values, next.block, next.next, next.turn = maps.Clone(r.values), to, phiCount(to), 2*p.rank[to]
	for _, instr := range to.Instrs[:next.next] {
		phi := instr.(*ssa.Phi)
		next.values[phi] = p.value(&r.state, phi.Edges[slices.Index(to.Preds, r.block)])
	}
	if p.goesBack(r.block, to) {
		// It waits there while the other finishes its round.
		for _, from := range to.Preds {
			next.turn = max(next.turn, 2*p.rank[from]+1)
		}
	}
	return next
}

// differ returns the condition that two runs in one place could yet be told apart.
func (p *proof) differ(a, b *run) *term.Term {
	differ := p.Bool(false)
	compare := func(x, y *term.Term) { differ = p.Or(differ, p.Not(p.Eq(x, y))) }
	for i := range a.results {
		compare(a.results[i], b.results[i])
	}
	for _, r := range []*run{a, b} {
		for e := r.memory; e != p.start; e = e.earlier {
			compare(p.load(a.memory, e.address, e.value.Sort), p.load(b.memory, e.address, e.value.Sort))
		}
	}
	if a.block == nil {
		return differ
	}
	// Only what is made in a block that dominates this one can be used from here on.
	for block := a.block; block != nil; block = block.Idom() {
		for _, instr := range block.Instrs {
			if v, ok := instr.(ssa.Value); ok && (a.values[v] != nil || b.values[v] != nil) && isLive(v, a.block) {
				compare(p.value(&a.state, v), p.value(&b.state, v))
			}
		}
	}
	return differ
}
