package interp

// maxReused bounds the cells that one instruction keeps between runs.
const maxReused = 1 << 14

// allocating returns the expression that makes a variable. A search makes thousands of runs whose
// memory dies with them, and collecting that would cost as much as the runs do. So each run gets
// the variables of the one before, unless they may outlast it, or its caller may look into them.
func (m *Machine) allocating(size int) expr {
	var (
		made  []*object
		used  int
		epoch uint32
	)
	return func(*frame) Value {
		if m.lifetime != ofRun || m.Encoding.Scope != 0 || m.Explain {
			return Value{Ref: m.allocate(size)}
		}
		if epoch != m.epoch {
			epoch, used = m.epoch, 0
		}
		if used == len(made) {
			o := m.allocate(size)
			// An object costs as much as a few cells, even if it has none.
			if used*(size+4) < maxReused {
				made, used = append(made, o), used+1
			}
			return Value{Ref: o}
		}
		o := made[used]
		used++
		m.spend(size / 4)
		clear(o.cells)
		*o = object{cells: o.cells}
		return Value{Ref: o}
	}
}
