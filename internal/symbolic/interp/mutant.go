package interp

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
)

// replacements gives what an operator puts in place of an operation on x and y. An
// operator need not be here: its mutants then infect no interpreted run, so that they are
// caught only natively, and only where a run is safe without the interpreter's word.
var replacements = map[border.Operator]func(by int32, x, y Value) Value{
	instrument.DroppedRemainder: func(by int32, x, _ Value) Value {
		if by == instrument.ToZero {
			return Value{}
		}
		return x
	},
}

// mutate raises the flags of the mutants that replace an operation, and returns its
// result under the run's mutant. The site may be nil.
func (m *Machine) mutate(site *border.Site, x, y, result Value) Value {
	if site == nil {
		return result
	}
	for _, mutant := range site.Mutants {
		if mutant.Moves() {
			continue
		}
		if replace := replacements[mutant.Operator]; replace != nil {
			if m.reach(site).Infected |= mutant.Flag; mutant == m.Mutant {
				result = replace(mutant.By, x, y)
			}
		}
	}
	return result
}
