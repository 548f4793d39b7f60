package interp

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// building returns the parts of strings.Builder that use unsafe, or its exact capacity.
func (m *Machine) building(fn *ssa.Function, name string) native {
	switch name {
	case "strings.Builder.copyCheck":
		return (*Machine).checkCopy
	case "strings.Builder.grow":
		buffer := m.elem(m.typeOf(fn.Signature.Recv().Type())).fields[1]
		return func(m *Machine, args []Value) Value {
			if m.decide(Check, m.less(intValue(maxCells), args[1])) {
				m.halt(reason.TooMuchMemory)
			}
			// The true capacity would add a path for each size. Package strings asks only whether there is any.
			at := Value{Bits: args[0].Bits + uint64(buffer.offset), Ref: m.target(args[0])}
			if m.load(buffer.typ, at).window().capacity.int() == 0 {
				m.store(buffer.typ, at, sliceValue(window{array: m.allocate(1), capacity: intValue(1), loose: true}, Value{}))
			}
			return Value{}
		}
	}
	return nil
}

// checkCopy makes a Builder point to itself, and panics if it points to another.
func (m *Machine) checkCopy(args []Value) Value {
	pointer, self := m.basicType(types.UnsafePointer), Value{Bits: args[0].Bits, Ref: m.target(args[0])}
	switch first := m.load(pointer, self); {
	case first.Ref == nil:
		m.store(pointer, self, self)
	case first != self:
		m.panicWith(m.stringArgument(stringValue("strings: illegal use of non-zero Builder copied by value")))
	}
	return Value{}
}
