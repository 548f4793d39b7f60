package interp

import "golang.org/x/tools/go/ssa"

// pooling returns the methods of sync.Pool.
func (m *Machine) pooling(fn *ssa.Function, name string) native {
	switch name {
	case "sync.Pool.Put":
		return nothing
	case "sync.Pool.Get":
		pool := m.elem(m.typeOf(fn.Signature.Recv().Type()))
		makeNew := pool.fields[pool.count-1]
		return func(m *Machine, args []Value) Value {
			if f := m.load(pool, args[0]).part(makeNew); m.settle(f).Ref != nil {
				return m.callValue(f)
			}
			return Value{}
		}
	}
	return nil
}
