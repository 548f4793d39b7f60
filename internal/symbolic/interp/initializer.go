package interp

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// ReadsVariable begins the reason why a run stopped at a package variable.
const ReadsVariable = "reads a variable"

const initialiser = " whose initialiser "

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
		reason := in.spoiltOperand(instr)
		if reason == nil {
			reason = in.try(fr.fn.code[at])
		}
		if reason == nil {
			continue
		}
		if fr.pc = at + 1; !in.spoil(instr, reason) && !in.shortCircuit(at, reason) {
			in.spoilMentioned(fr.fn.ssa, reason, map[*ssa.Function]bool{})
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
		return blame("", limit("panics"))
	}
	return nil
}

// blame lays a halt at the door of a variable's initialiser.
func blame(name string, cause *halt) *halt {
	reason := cause.reason
	if _, first, found := strings.Cut(reason, initialiser); found {
		reason = first
	}
	if name != "" {
		name = ", " + name + ","
	}
	return &halt{end: value.Stopped, reason: ReadsVariable + name + initialiser + reason, unsteady: cause.unsteady}
}

func (in *initializer) spoilGlobal(g *ssa.Global, reason *halt) {
	// A variable that is the cause itself needs no blame.
	if o := in.m.global(g); o.unknown == nil || blame("", o.unknown).reason != reason.reason {
		o.unknown = blame(in.m.nameOf(g), reason)
	}
}

func (in *initializer) spoiltOperand(instr ssa.Instruction) *halt {
	if len(in.spoilt) > 0 {
		for _, operand := range instr.Operands(nil) {
			if reason := in.spoilt[*operand]; reason != nil {
				return reason
			}
		}
	}
	return nil
}

// spoil marks what an instruction would have set, and reports whether the
// initialiser can go on without it.
func (in *initializer) spoil(instr ssa.Instruction, reason *halt) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		in.spoilTarget(instr.Addr, reason)
	case *ssa.MapUpdate:
		in.spoilt[instr.Map] = reason
	case *ssa.Call:
		in.spoilt[instr] = reason
		in.spoilMentioned(instr.Call.StaticCallee(), reason, map[*ssa.Function]bool{})
	case ssa.Value:
		in.spoilt[instr] = reason
	default:
		return false
	}
	return true
}

// shortCircuit passes over the rest of an && or || whose left side is not known,
// and reports whether the instruction was that.
func (in *initializer) shortCircuit(at int, reason *halt) bool {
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
					in.spoil(instr, reason)
				}
			}
		}
		fr.pc = slices.IndexFunc(fr.fn.instrs, func(instr ssa.Instruction) bool { return instr.Block() == join })
		return true
	}
	return false
}

func (in *initializer) spoilTarget(address ssa.Value, reason *halt) {
	if g, ok := address.(*ssa.Global); ok {
		in.spoilGlobal(g, reason)
	} else if at, ok := in.frame.fn.register[address]; ok {
		if o, ok := in.frame.regs[at].Ref.(*object); ok {
			o.unknown = reason
		}
	}
}

// spoilMentioned marks the variables that a function of the package, or one that
// it calls there, could have set.
func (in *initializer) spoilMentioned(fn *ssa.Function, reason *halt, seen map[*ssa.Function]bool) {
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
					in.spoilMentioned(operand, reason, seen)
				case *ssa.Global:
					if operand.Pkg == pkg && mayChange(instr) {
						in.spoilGlobal(operand, reason)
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
