package interp

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// channel is always empty, since a send stops the run. That is enough for contexts.
type channel struct {
	capacity Value
	closed   bool
	lifetime lifetime
}

func (*channel) isRef() {}

func (m *Machine) makeChannel(size Value) Value {
	if !m.ascends(size) {
		m.fault("makechan: size out of range")
	}
	if m.decide(Check, m.less(intValue(maxCells), size)) {
		m.halt(reason.TooMuchMemory)
	}
	m.doubt(reason.MakesChannel)
	return Value{Ref: &channel{capacity: size, lifetime: m.lifetime}}
}

func (m *Machine) closeChannel(args []Value) Value {
	c, ok := args[0].Ref.(*channel)
	if !ok || c.closed || c.lifetime > ofArgument && m.lifetime < ofLibrary {
		panic(concurrent)
	}
	c.closed = true
	return Value{}
}

// isClosed reports whether a receive would not wait. Start-up code may have left a
// goroutine at the other end of its own channels.
func isClosed(v Value) bool {
	c, ok := v.Ref.(*channel)
	if ok && c.lifetime == ofProgram {
		panic(concurrent)
	}
	return ok && c.closed
}

func (c *compiler) receiving(instr *ssa.UnOp) expr {
	from := c.operand(instr.X)
	return func(fr *frame) Value {
		if !isClosed(fr.get(from)) {
			panic(concurrent)
		}
		return Value{}
	}
}

// selecting compiles a select, which stops the run unless it has one way to go on.
func (c *compiler) selecting(instr *ssa.Select) expr {
	var channels []operand
	for _, state := range instr.States {
		if state.Dir != types.RecvOnly {
			return c.stop(concurrent)
		}
		channels = append(channels, c.operand(state.Chan))
	}
	return func(fr *frame) Value {
		from, results := fr.gather(channels), make([]Value, 2+len(channels))
		ready := slices.IndexFunc(from, isClosed)
		if ready < 0 && instr.Blocking || slices.ContainsFunc(from[ready+1:], isClosed) {
			panic(concurrent)
		}
		results[0] = intValue(ready)
		return tupleOf(results...)
	}
}
