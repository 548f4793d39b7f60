package static

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// maxBlocks bounds a function, since the conditions of a long chain of cases grow with its square.
const maxBlocks = 500

// flow is a function in terms. Each loop is taken once, from any state, which stands for its last round.
type flow struct {
	*encoder
	values map[ssa.Value]*term.Term
	// rank orders the blocks, so that only an edge back to the head of a loop leads to an earlier one.
	rank map[*ssa.BasicBlock]int
	// entered holds when each block is reached from its dominator, and after what holds at its end.
	entered map[*ssa.BasicBlock]*term.Term
	after   map[*ssa.BasicBlock]moment
	before  map[*ssa.BinOp]moment
}

// moment is what is known whenever a run is at some instruction.
type moment struct {
	facts  []*term.Term
	memory *event
}

// survey returns nil for a function that is too large, or has a loop with two ways in.
func survey(e *encoder, fn *ssa.Function) *flow {
	if len(fn.Blocks) > maxBlocks {
		return nil
	}
	f := &flow{
		encoder: e, values: map[ssa.Value]*term.Term{}, rank: map[*ssa.BasicBlock]int{},
		entered: map[*ssa.BasicBlock]*term.Term{}, after: map[*ssa.BasicBlock]moment{}, before: map[*ssa.BinOp]moment{},
	}
	order := postorder(fn.Blocks[0], map[*ssa.BasicBlock]bool{}, nil)
	slices.Reverse(order)
	for i, block := range order {
		f.rank[block] = i
	}
	for _, block := range order {
		if slices.ContainsFunc(block.Preds, func(from *ssa.BasicBlock) bool { return f.goesBack(from, block) && !block.Dominates(from) }) {
			return nil
		}
		s := f.enter(block)
		for _, instr := range block.Instrs[phiCount(block) : len(block.Instrs)-1] {
			if comparison, ok := instr.(*ssa.BinOp); ok {
				f.before[comparison] = moment{slices.Clip(s.needs), s.memory}
			}
			e.step(s, instr)
		}
		f.after[block] = moment{slices.Clip(s.needs), s.memory}
	}
	return f
}

// postorder takes the last successor first, so that in reverse the body of a loop precedes its exit.
func postorder(block *ssa.BasicBlock, seen map[*ssa.BasicBlock]bool, order []*ssa.BasicBlock) []*ssa.BasicBlock {
	seen[block] = true
	for _, next := range slices.Backward(block.Succs) {
		if !seen[next] {
			order = postorder(next, seen, order)
		}
	}
	return append(order, block)
}

func (f *flow) goesBack(from, to *ssa.BasicBlock) bool { return f.rank[from] >= f.rank[to] }

func phiCount(block *ssa.BasicBlock) int {
	return slices.IndexFunc(block.Instrs, func(instr ssa.Instruction) bool {
		_, isPhi := instr.(*ssa.Phi)
		return !isPhi
	})
}

// enter returns the state at the start of a block. All that it needs has been met by then.
func (f *flow) enter(block *ssa.BasicBlock) *state {
	s := &state{values: f.values, memory: &event{kind: merged}}
	if block.Idom() == nil {
		s.memory.kind = unknown
		return s
	}
	entered := f.Bool(false)
	for _, from := range block.Preds {
		if f.goesBack(from, block) {
			s.memory.kind = unknown
			continue
		}
		way := f.takes(s, from, block)
		for on := from; on != block.Idom(); on = on.Idom() {
			way = f.And(f.entered[on], way)
		}
		entered = f.Or(entered, way)
		s.memory.ways, s.memory.conditions = append(s.memory.ways, f.after[from].memory), append(s.memory.conditions, way)
	}
	f.entered[block], s.needs = entered, append(slices.Clip(f.after[block.Idom()].facts), entered)
	for _, instr := range block.Instrs[:phiCount(block)] {
		phi := instr.(*ssa.Phi)
		if s.memory.kind == unknown {
			f.values[phi] = f.NewVar(f.sortOf(phi.Type()))
			continue
		}
		var values []*term.Term
		for _, edge := range phi.Edges {
			values = append(values, f.value(s, edge))
		}
		f.values[phi] = f.choose(s.memory.conditions, values)
	}
	return s
}

// takes returns the condition under which a run goes from the end of a block to one of its successors.
func (e *encoder) takes(s *state, from, to *ssa.BasicBlock) *term.Term {
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok || from.Succs[0] == from.Succs[1] {
		return e.Bool(true)
	}
	holds := e.value(s, branch.Cond)
	if holds.Sort != term.Bool {
		holds = e.apply(application{name: "true", sort: term.Bool}, holds)
	}
	if to == from.Succs[0] {
		return holds
	}
	return e.Not(holds)
}

// isLive reports whether a run that has entered a block, and set its phis, may yet use a value.
func isLive(v ssa.Value, at *ssa.BasicBlock) bool {
	home := v.(ssa.Instruction).Block()
	if home == at {
		_, isPhi := v.(*ssa.Phi)
		return isPhi
	}
	seen := map[*ssa.BasicBlock]bool{home: true}
	ahead := postorder(at, seen, nil)
	return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		phi, isPhi := use.(*ssa.Phi)
		if !isPhi {
			return slices.Contains(ahead, use.Block())
		}
		for i, edge := range phi.Edges {
			if edge == v && slices.Contains(ahead, phi.Block().Preds[i]) {
				return true
			}
		}
		return false
	})
}
