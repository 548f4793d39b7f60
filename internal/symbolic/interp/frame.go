package interp

import (
	"go/token"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// frame is a call under way.
type frame struct {
	fn     *function
	regs   []Value
	caller *frame
	// pc is the next instruction, and negative once the call has returned.
	pc     int
	depth  int
	result Value
	// context identifies the nearest call from the machine's own package.
	context uint64
	defers  []func()
	// panicking is set while deferred calls run because of a panic.
	panicking *targetPanic
}

// closure is a function value.
type closure struct {
	fn  *function
	env []Value
}

// operand is a register, or the complement of an index into the constants.
type operand int32

func (fr *frame) get(o operand) Value {
	if o >= 0 {
		return fr.regs[o]
	}
	return fr.fn.constants[^o]
}

// place identifies the running instruction in its context.
func (fr *frame) place() uint64 {
	if fr == nil {
		return 0
	}
	return mix(fr.fn.hash+uint64(fr.pc), fr.context)
}

func (fr *frame) run() {
	for code := fr.fn.code; fr.pc >= 0; {
		fr.pc++
		code[fr.pc-1](fr)
	}
}

func (m *Machine) call(fn *function, args, env []Value) Value {
	if !fn.ready {
		m.prepare(fn)
	}
	if fn.native != nil {
		return fn.native(m, args)
	}
	if m.history != nil && m.isOuter(fn) {
		return m.callFromOutside(fn, args, env)
	}
	if fn.bounded {
		m.noteBuild(fn)
	}
	if m.Observed != nil {
		m.observe(fn, args)
	}
	fr := m.enter(fn)
	m.watch(fn, fn.ssa.Blocks[0])
	copy(fr.regs[copy(fr.regs, args):], env)
	if fn.defers {
		m.runGuarded(fr)
	} else {
		m.runFrame(fr)
	}
	m.frame, fn.spare = fr.caller, append(fn.spare, fr)
	return fr.result
}

// enter pushes a frame. Its registers are left as they were, since SSA sets each
// before it is read.
func (m *Machine) enter(fn *function) *frame {
	var fr *frame
	if last := len(fn.spare) - 1; last >= 0 {
		fr, fn.spare = fn.spare[last], fn.spare[:last]
	} else {
		fr = &frame{fn: fn, regs: make([]Value, fn.registers)}
	}
	fr.caller, fr.pc, fr.depth, fr.context, fr.result = m.frame, 0, 0, 0, Value{}
	if caller := m.frame; caller != nil {
		if fr.depth, fr.context = caller.depth+1, caller.context; caller.fn.home {
			fr.context = caller.fn.hash + uint64(caller.pc)
		}
	}
	if fr.depth > maxDepth {
		panic(endless)
	}
	m.frame = fr
	m.spend(fn.entryCost)
	return fr
}

// callValue calls a function value.
func (m *Machine) callValue(f Value, args ...Value) Value {
	c, ok := f.Ref.(*closure)
	if !ok {
		m.fault(nilDereference)
	}
	return m.call(c.fn, args, c.env)
}

// targetPanic is a panic of the interpreted program.
type targetPanic struct {
	value Value
	// fault marks a panic that the runtime raised, and position is where.
	// Foreign marks one that the standard library raised, unasked.
	fault, foreign bool
	position       token.Pos
	// under is what the outermost of the user's functions was running.
	under ssa.Instruction
	// operands are the numbers that the runtime found at fault, which its message may show.
	// The last is the length or capacity, where there is one.
	operands []Value
}

const nilDereference = "runtime error: invalid memory address or nil pointer dereference"

// fault raises a run-time panic.
func (m *Machine) fault(message string, operands ...Value) {
	panic(&targetPanic{value: box(m.standInType("RuntimeError"), stringValue(message)), fault: true, position: m.position(), under: m.outermost(), operands: operands})
}

// position returns the innermost place in the machine's package that is running.
func (m *Machine) position() token.Pos {
	for fr := m.frame; fr != nil; fr = fr.caller {
		for pc := fr.pc - 1; fr.fn.home && pc >= 0; pc-- {
			if pos := fr.fn.instrs[pc].Pos(); pos.IsValid() {
				return pos
			}
		}
	}
	return m.Func.Pos()
}

// outermost returns what the first of the user's functions among the calls under way is running, or nil.
func (m *Machine) outermost() (instr ssa.Instruction) {
	for fr := m.frame; fr != nil; fr = fr.caller {
		if fr.fn.watched {
			instr = fr.fn.instrs[max(fr.pc-1, 0)]
		}
	}
	return instr
}

// isOutermost reports whether no call of the user's functions led to this one.
func (fr *frame) isOutermost() bool {
	return fr.caller == nil || !fr.caller.fn.watched && fr.caller.isOutermost()
}

// inLibrary reports whether the standard library is running, other than in a function
// such as regexp.MustCompile, whose caller asks for its panic.
func (m *Machine) inLibrary() bool {
	fr := m.frame
	for fr.caller != nil && fr.caller.fn.standard {
		fr = fr.caller
	}
	return m.frame.fn.standard && !strings.HasPrefix(fr.fn.ssa.Name(), "Must")
}

// catch runs f, and returns the target's panic that ended it, if any.
func (m *Machine) catch(f func()) *targetPanic { return intercept[targetPanic](m, f) }

// intercept runs f, and returns the panic of one type that ended it, if any.
func intercept[T targetPanic | halt](m *Machine, f func()) (caught *T) {
	frame := m.frame
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if caught, ok = r.(*T); !ok {
				panic(r)
			}
			m.frame = frame
		}
	}()
	f()
	return nil
}

// runGuarded runs a function that defers calls.
func (m *Machine) runGuarded(fr *frame) {
	for fr.pc >= 0 {
		if fr.panicking = m.catch(func() { m.runFrame(fr) }); fr.panicking == nil {
			return
		}
		for len(fr.defers) > 0 {
			if p := m.catch(fr.runDefers); p != nil {
				fr.panicking = p
			}
		}
		if fr.panicking != nil {
			panic(fr.panicking)
		}
		fr.pc = fr.fn.recoverAt
	}
}

func (fr *frame) runDefers() {
	for len(fr.defers) > 0 {
		last := len(fr.defers) - 1
		deferred := fr.defers[last]
		fr.defers = fr.defers[:last]
		deferred()
	}
}

// recover stops the panic of the frame that deferred the running call.
func (m *Machine) recover() Value {
	deferrer := m.frame.caller
	for deferrer != nil && deferrer.fn.wrapper {
		deferrer = deferrer.caller
	}
	if deferrer == nil || deferrer.panicking == nil {
		return Value{}
	}
	p := deferrer.panicking
	deferrer.panicking = nil
	if deferrer.isOutermost() {
		m.trace.Raised = p.under
	}
	if m.recovered = p; p.fault && !load.IsPlayer(deferrer.fn.ssa) {
		// The message holds numbers that may be symbolic.
		m.trace.Guessed = true
		m.doubt(reason.Recovers)
	}
	return p.value
}
