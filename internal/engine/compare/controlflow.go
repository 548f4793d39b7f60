package compare

import (
	"go/token"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/impact"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// controlFlow is the way that one run took through the user's code. It is an interp.Watcher.
type controlFlow struct {
	blocks []*ssa.BasicBlock
	// decided has, for each block, how many decisions came before it.
	decided []int
	choices []choice
	// entered has, for each choice, how many blocks came before it.
	entered []int
	// steer, where set, says how the condition that is about to be choices[len(choices)] goes.
	steer func(n int, t choice) bool
}

// choice is one visit to a condition.
type choice struct {
	condition ssa.Instruction
	holds     bool
}

// Enter implements interp.Watcher.
func (c *controlFlow) Enter(block *ssa.BasicBlock, decisions int) {
	c.blocks, c.decided = append(c.blocks, block), append(c.decided, decisions)
}

// Decide implements interp.Watcher.
func (c *controlFlow) Decide(condition ssa.Instruction, holds bool) bool {
	if c.steer != nil {
		holds = c.steer(len(c.choices), choice{condition, holds})
	}
	c.choices, c.entered = append(c.choices, choice{condition, holds}), append(c.entered, len(c.blocks))
	return holds
}

// path identifies the control flow among those of its version. It is a path in Howden's sense:
// the checks of the runtime, and the insides of libraries, are no part of it.
func (c *controlFlow) path() (hash uint64) {
	for _, block := range c.blocks {
		hash = mix(hash, uint64(block.Parent().Pos())<<16+uint64(block.Index))
	}
	return hash
}

func mix(a, b uint64) uint64 { return (a ^ a>>29 + b + 1) * 0x9e3779b97f4a7c15 }

// run is a watched call.
type run struct {
	*interp.Trace
	*controlFlow
}

func (v *Version) watched(args []value.Value, steer func(int, choice) bool) run {
	r := run{controlFlow: &controlFlow{steer: steer}}
	r.Trace = v.trace(args, interp.Call{Watcher: r.controlFlow})
	return r
}

// assumed returns how many of its decisions were those of the function's directives.
func (r run) assumed() int {
	if len(r.decided) == 0 {
		return 0
	}
	return min(r.decided[0], len(r.Decisions))
}

func (v *Version) position(pos token.Pos) token.Position {
	return v.Func.Prog.Fset.PositionFor(pos, false)
}

// placeOf returns where a condition is. A branch has no place of its own.
func placeOf(condition ssa.Instruction) token.Pos {
	if branch, ok := condition.(*ssa.If); ok {
		return branch.Cond.Pos()
	}
	return condition.Pos()
}

// hunksAt returns the hunks that take effect at a position.
func (c *comparison) hunksAt(v *Version, pos token.Pos) []*impact.Hunk {
	return c.hunksOn(v, v.position(pos))
}

func sitePosition(site *border.Site) token.Position {
	return token.Position{Filename: site.File, Line: site.Line}
}

func (c *comparison) hunksOn(v *Version, at token.Position) (hunks []*impact.Hunk) {
	for _, h := range c.Hunks {
		if slices.ContainsFunc(h.Effect[v.side], func(s impact.Span) bool { return s.Holds(at) }) {
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// hunksIn returns the hunks that take effect in a block.
func (c *comparison) hunksIn(v *Version, block *ssa.BasicBlock) []*impact.Hunk {
	hunks, known := c.touching[block]
	if !known {
		for _, instr := range block.Instrs {
			// A phi has the place of its variable's declaration.
			if _, isPhi := instr.(*ssa.Phi); !isPhi {
				hunks = append(hunks, c.hunksAt(v, instr.Pos())...)
			}
		}
		c.touching[block] = hunks
	}
	return hunks
}

// touched returns the hunks that some runs went through. One that compiles to no instruction
// of its own, such as x = 5, counts wherever its function runs.
func (c *comparison) touched(runs [2]run) []*impact.Hunk {
	ran, placed, near := map[*impact.Hunk]bool{}, map[*impact.Hunk]bool{}, map[*impact.Hunk]bool{}
	for side, v := range c.versions() {
		seen, entered := map[*ssa.BasicBlock]bool{}, map[*ssa.Function]bool{}
		for _, block := range runs[side].blocks {
			if seen[block] {
				continue
			}
			seen[block], entered[block.Parent()] = true, true
			for _, h := range c.hunksIn(v, block) {
				ran[h] = true
			}
		}
		for fn := range entered {
			for _, block := range fn.Blocks {
				for _, h := range c.hunksIn(v, block) {
					placed[h] = true
				}
			}
			for _, h := range c.Hunks {
				near[h] = near[h] || h.Around[side].Holds(v.position(fn.Pos()))
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Hunks), func(h *impact.Hunk) bool {
		isAnywhere := h.Around == [2]impact.Span{} && len(h.Effect[impact.Old])+len(h.Effect[impact.New]) == 0
		return !ran[h] && (placed[h] || !near[h] && !isAnywhere)
	})
}

// instructions yields those of some functions, and of the closures in them.
func instructions(funcs []*ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for queue := slices.Clone(funcs); len(queue) > 0; queue = append(queue[1:], queue[0].AnonFuncs...) {
			for _, block := range queue[0].Blocks {
				for _, instr := range block.Instrs {
					if !yield(instr) {
						return
					}
				}
			}
		}
	}
}
