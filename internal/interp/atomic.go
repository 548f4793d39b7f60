package interp

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/term"
)

// atomics returns the functions of sync/atomic, for one goroutine.
func (m *Machine) atomics(fn *ssa.Function, name string) native {
	switch name {
	case "sync/atomic.Value.Load", "sync/atomic.Value.Store":
		return atomic(strings.TrimPrefix(name, "sync/atomic.Value."), m.typeOf(types.Universe.Lookup("any").Type()))
	}
	if operation, ok := strings.CutPrefix(name, "sync/atomic."); ok && fn.Signature.Recv() == nil && m.prog.Body(fn) == nil {
		if params := fn.Signature.Params(); params.Len() > 0 {
			return atomic(operation, m.elem(m.typeOf(params.At(0).Type())))
		}
	}
	return nil
}

func atomic(operation string, t *rtype) native {
	is := func(prefix string) bool { return strings.HasPrefix(operation, prefix) }
	if !is("Load") && !is("Store") && !is("Swap") && !is("Add") && !is("CompareAndSwap") {
		return nil
	}
	return func(m *Machine, args []Value) Value {
		old := m.load(t, args[0])
		switch {
		case is("Store"), is("Swap"):
			m.store(t, args[0], args[1])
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
