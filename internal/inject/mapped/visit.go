package mapped

import (
	"cmp"
	"unsafe"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// InUnits is false, since slack is told in the operands' own measure.
const InUnits = false

// Site tells a probe where it is.
type Site struct {
	Key border.Key
	// Path is nil where the calls of its function are not followed.
	Path *Path
}

func idOf(key border.Key) (id border.ID, ok bool) {
	return border.ID(key - first), key-first < border.Key(len(state.Moves))
}

// Watches reports whether visits to a site are recorded.
func Watches(site Site) bool {
	id, ok := idOf(site.Key)
	return ok && state.Moves[id].Watched
}

// holding says whether each operator holds below, on and above its border.
var holding = [...][3]bool{
	border.Eq: {false, true, false}, border.Ne: {true, false, true},
	border.Lt: {true, false, false}, border.Le: {true, true, false},
	border.Gt: {false, false, true}, border.Ge: {false, true, true},
}

// Visit records a comparison of operands at some distance, and returns the sign that decides it.
func Visit(site Site, op border.Op, operands border.Operands, distance float64, x, y uint64) float64 {
	if !Watches(site) {
		return distance
	}
	// The loop that a move makes endless may be in a caller that has no ticks.
	Round(first)
	id, _ := idOf(site.Key)
	cell, sign := cellOf(id), state.Moves[id].Sign(distance)
	side, holds := &cell.On, holding[op][1]
	switch {
	case sign < 0:
		side, holds = &cell.Below, holding[op][0]
	case sign > 0:
		side, holds = &cell.Above, holding[op][2]
	case sign != 0:
		side, holds = nil, op == border.Ne
	}
	if sign != distance && !cell.Changed.Load() && holds != op.Holds(distance) {
		cell.Changed.Store(true)
	}
	if side != nil && side.yieldsTo(distance, sign) {
		cell.replace(side, Sample{distance, x, y, operands}, sign)
	}
	if cell.count(holds); site.Path != nil && *site.Path != 0 {
		site.Path.step(id, holds)
	}
	return sign
}

// VisitStrings is [Visit] for strings. It keeps neither, so that they need not be on the heap.
func VisitStrings(site Site, op border.Op, x, y string) float64 {
	if !Watches(site) {
		return float64(cmp.Compare(x, y))
	}
	return Visit(site, op, border.Strings, border.StringGap(x, y), 0, 0)
}

// Text returns bytes for [VisitStrings], without a copy.
func Text(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Count records how a condition was decided.
func Count(site Site, holds bool) {
	if Watches(site) {
		id, _ := idOf(site.Key)
		if cellOf(id).count(holds); site.Path != nil && *site.Path != 0 {
			site.Path.step(id, holds)
		}
	}
}

// Infect records that some mutants would change a visit, and returns the one that is to, or 0.
func Infect(site Site, mutants border.Flags) border.Flags {
	if !Watches(site) {
		return 0
	}
	id, _ := idOf(site.Key)
	cell := cellOf(id)
	for old := cell.Infected.Load(); old|uint32(mutants) != old; old = cell.Infected.Load() {
		cell.Infected.CompareAndSwap(old, old|uint32(mutants))
	}
	applied := state.Moves[id].Flag & mutants
	if applied != 0 {
		Round(first)
		cell.Changed.Store(true)
	}
	return applied
}
