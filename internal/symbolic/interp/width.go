package interp

import (
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Width is what a run shows of how it would go where an int has 32 bits. The standard library
// works there as it does here, so only the operands of the user's code count.
type Width struct {
	// Exceeded says that an int, uint or uintptr held more than it could there.
	Exceeded bool
	// Unsure says that the run stopped early, or did something that is up to the system.
	Unsure bool
}

// Enter implements Watcher.
func (*Width) Enter(*ssa.BasicBlock, int) {}

// Decide implements Watcher.
func (*Width) Decide(_ ssa.Instruction, holds bool) bool { return holds }

// Width runs the function concretely.
func (s *Subject) Width(args []value.Value) Width {
	var w Width
	trace := s.Machine.Run(Call{Func: s.Func, Signature: s.Signature, Args: args, Fuel: MaxFuel, Watcher: &w})
	w.Unsure = w.Unsure || trace.Stop != reason.None || trace.Guessed
	return w
}

// runFrame runs a call until it returns.
func (m *Machine) runFrame(fr *frame) {
	w, measures := m.Watcher.(*Width)
	if !measures || fr.fn.standard || fr.fn.wrapper {
		fr.run()
		return
	}
	// Only the constants of the machine's own package are known not to go by the size of int.
	w.Unsure = w.Unsure || !fr.fn.home
	for fr.pc >= 0 {
		w.inspect(m, fr, fr.fn.instrs[fr.pc])
		fr.pc++
		fr.fn.code[fr.pc-1](fr)
	}
}

func (w *Width) inspect(m *Machine, fr *frame, instr ssa.Instruction) {
	for _, operand := range instr.Operands(nil) {
		switch operand := (*operand).(type) {
		case nil, *ssa.Global:
		case *ssa.Builtin:
			w.Unsure = w.Unsure || operand.Name() == "cap"
		case *ssa.Function:
			w.Unsure = w.Unsure || library.ByIntSize.Covers(load.SymbolOf(operand))
		default:
			w.inspectNumber(m, fr, instr, operand)
		}
	}
}

func (w *Width) inspectNumber(m *Machine, fr *frame, instr ssa.Instruction, operand ssa.Value) {
	basic, ok := operand.Type().Underlying().(*types.Basic)
	if !ok {
		return
	}
	var v Value
	if constant, ok := operand.(*ssa.Const); ok {
		v = m.constantValue(m.typeOf(operand.Type()), constant.Value)
	} else if at, ok := fr.fn.register[operand]; ok {
		v = fr.get(at)
	}
	w.Exceeded = w.Exceeded || literal.ExceedsInt32(basic, v.Bits)
	if _, converts := instr.(*ssa.Convert); converts && basic.Info()&types.IsFloat != 0 {
		// A float that its new type cannot hold becomes whatever the processor makes of it.
		w.Unsure = w.Unsure || !(0 <= v.float() && v.float() <= math.MaxInt8)
	}
}
