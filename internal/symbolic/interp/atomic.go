package interp

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// atomics returns the functions of sync/atomic that are in assembly, for one goroutine.
func (m *Machine) atomics(fn *ssa.Function, name string) native {
	operation, ok := strings.CutPrefix(name, "sync/atomic.")
	if !ok || fn.Signature.Recv() != nil || fn.Signature.Params().Len() == 0 || m.prog.Body(fn) != nil {
		return nil
	}
	is := func(prefix string) bool { return strings.HasPrefix(operation, prefix) }
	if !is("Load") && !is("Store") && !is("Swap") && !is("Add") && !is("And") && !is("Or") && !is("CompareAndSwap") {
		return nil
	}
	t := m.elem(m.typeOf(fn.Signature.Params().At(0).Type()))
	return func(m *Machine, args []Value) Value {
		old := m.load(t, args[0])
		switch {
		case is("Store"), is("Swap"):
			m.store(t, args[0], args[1])
		case is("And"):
			m.store(t, args[0], m.binary(term.BitAnd, t.sort, old, args[1]))
		case is("Or"):
			m.store(t, args[0], m.binary(term.BitOr, t.sort, old, args[1]))
		case is("Add"):
			sum := m.binary(term.Add, t.sort, old, args[1])
			m.store(t, args[0], sum)
			return sum
		case is("CompareAndSwap"):
			swaps := m.decide(Branch, m.equal(t, old, args[1]))
			if swaps {
				m.store(t, args[0], args[2])
			}
			return boolValue(swaps)
		}
		return old
	}
}
