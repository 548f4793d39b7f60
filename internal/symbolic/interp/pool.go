package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// pooling returns the methods of sync.Pool. A pool here is always empty, which a real one
// need not be. The standard library's own code gives the same results either way.
func (m *Machine) pooling(fn *ssa.Function, name string) native {
	switch name {
	case "sync.Pool.Put":
		return func(m *Machine, args []Value) Value {
			if at := m.addressOf(args[0]); m.usesPool() {
				m.filled = append(m.filled, at)
			}
			return Value{}
		}
	case "sync.Pool.Get":
		pool := m.elem(m.typeOf(fn.Signature.Recv().Type()))
		makeNew := pool.fields[pool.count-1]
		return func(m *Machine, args []Value) Value {
			if at := m.addressOf(args[0]); m.usesPool() && slices.Contains(m.filled, at) {
				m.lose(reason.PoolReuse)
			}
			if f := m.settle(m.load(pool, args[0]).part(makeNew)); f.Ref != nil {
				return m.callValue(f)
			}
			return Value{}
		}
	}
	return nil
}

// usesPool reports whether the user's code is calling a pool, and if so rules out a proof.
func (m *Machine) usesPool() bool {
	if !m.frame.fn.standard {
		m.doubt(reason.SyncPool)
	}
	return !m.frame.fn.standard
}
