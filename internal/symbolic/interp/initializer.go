package interp

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
)

// initializer runs a package's initialiser. What it cannot compute spoils only
// the variables that depend on it.
type initializer struct {
	m     *Machine
	frame *frame
	// spoilt says why each value that is not known is not.
	spoilt map[ssa.Value]*halt
}

func (in *initializer) run() {
	fr := in.frame
	for fr.pc >= 0 {
		at := fr.pc
		instr := fr.fn.instrs[at]
		fr.pc++
		why := in.spoiltOperand(instr)
		if why == nil {
			why = in.try(fr.fn.code[at])
		}
		if why == nil {
			continue
		}
		if fr.pc = at + 1; !in.spoil(instr, why) && !in.shortCircuit(at, why) {
			in.spoilMentioned(fr.fn.ssa, why, map[*ssa.Function]bool{})
			return
		}
	}
}

func (in *initializer) try(step op) *halt {
	m := in.m
	var p *targetPanic
	if stop := m.attempt(func() { p = m.catch(func() { step(in.frame) }) }); stop != nil {
		m.fuel = max(m.fuel, initFuel/100)
		return blame("", stop)
	}
	if p != nil {
		return blame("", limit(reason.Panics))
	}
	return nil
}

// blame lays a halt at the door of a variable's initialiser.
func blame(name string, cause *halt) *halt {
	why := reason.Initialiser.Of(name)
	if name == "" {
		why = reason.UnnamedInitialiser
	}
	return &halt{end: value.Stopped, why: why.Because(cause.why.Root()), unsteady: cause.unsteady}
}

func (in *initializer) spoilGlobal(g *ssa.Global, why *halt) {
	// A variable that is the cause itself needs no blame.
	if o := in.m.global(g); o.unknown == nil || blame("", o.unknown).why != why.why {
		o.unknown = blame(in.m.nameOf(g), why)
		// It may only share an init function with the cause. The native run then has its value.
		o.unknown.unsteady = why.unsteady && !effect.StartsAlike(in.m.prog, g)
	}
}

func (in *initializer) spoiltOperand(instr ssa.Instruction) *halt {
	if len(in.spoilt) > 0 {
		for _, operand := range instr.Operands(nil) {
			if why := in.spoilt[*operand]; why != nil {
				return why
			}
		}
	}
	return nil
}

// spoil marks what an instruction would have set, and reports whether the
// initialiser can go on without it.
func (in *initializer) spoil(instr ssa.Instruction, why *halt) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		in.spoilTarget(instr.Addr, why)
	case *ssa.MapUpdate:
		in.spoilt[instr.Map] = why
	case *ssa.Call:
		in.spoilt[instr] = why
		in.spoilMentioned(instr.Call.StaticCallee(), why, map[*ssa.Function]bool{})
	case ssa.Value:
		in.spoilt[instr] = why
	default:
		return false
	}
	return true
}

// shortCircuit passes over the rest of an && or || whose left side is not known,
// and reports whether the instruction was that.
func (in *initializer) shortCircuit(at int, why *halt) bool {
	fr := in.frame
	branch, ok := fr.fn.instrs[at].(*ssa.If)
	if !ok {
		return false
	}
	for i, join := range branch.Block().Succs {
		if join.Comment != "binop.done" {
			continue
		}
		for _, block := range fr.fn.ssa.Blocks {
			for _, instr := range block.Instrs {
				if _, isPhi := instr.(*ssa.Phi); isPhi && block == join || branch.Block().Succs[1-i].Dominates(block) {
					in.spoil(instr, why)
				}
			}
		}
		fr.pc = slices.IndexFunc(fr.fn.instrs, func(instr ssa.Instruction) bool { return instr.Block() == join })
		return true
	}
	return false
}

func (in *initializer) spoilTarget(address ssa.Value, why *halt) {
	if g, ok := address.(*ssa.Global); ok {
		in.spoilGlobal(g, why)
	} else if at, ok := in.frame.fn.register[address]; ok {
		if o, ok := in.frame.regs[at].Ref.(*object); ok {
			o.unknown = why
		}
	}
}

// spoilMentioned marks the variables that a function of the package, or one that
// it calls there, could have set.
func (in *initializer) spoilMentioned(fn *ssa.Function, why *halt, seen map[*ssa.Function]bool) {
	pkg := in.frame.fn.ssa.Pkg
	if fn == nil || fn.Pkg != pkg || seen[fn] {
		return
	}
	seen[fn] = true
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			for _, operand := range instr.Operands(nil) {
				switch operand := (*operand).(type) {
				case *ssa.Function:
					in.spoilMentioned(operand, why, seen)
				case *ssa.Global:
					if operand.Pkg == pkg && mayChange(instr) {
						in.spoilGlobal(operand, why)
					}
				}
			}
		}
	}
}

// mayChange reports whether an instruction may do more with a variable than read
// a plain value from it.
func mayChange(instr ssa.Instruction) bool {
	load, ok := instr.(*ssa.UnOp)
	if !ok {
		return true
	}
	_, basic := load.Type().Underlying().(*types.Basic)
	return !basic && !types.Identical(load.Type(), errorType)
}
