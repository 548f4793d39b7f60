package monitor

import "github.com/fencepost-go/fencepost/internal/inject/border"

// InUnits is true, since a search aims at gaps that suit floats of any size.
const InUnits = true

// Site tells a probe where it is.
type Site = border.Key

// Watches reports whether visits to a site may be recorded.
func Watches(Site) bool { return record.on }

// Visit records a comparison of operands with some gap, and returns the gap under the run's mutant.
func Visit(site Site, op border.Op, operands border.Operands, gap float64, x, y uint64) float64 {
	reach := known(site)
	if reach == nil {
		if reach = find(site); reach == nil {
			return gap
		}
	}
	if reach.Approach(gap) {
		reach.X, reach.Y = x, y
	}
	if reach.Site == record.moved {
		gap = record.mutant.Moved(operands, gap)
	}
	reach.Count(op.Holds(gap))
	return gap
}

// VisitStrings is [Visit] for strings. It keeps them, to tell a search what to try next.
func VisitStrings(site Site, op border.Op, x, y string) float64 {
	gap := border.StringGap(x, y)
	reach := known(site)
	if reach == nil {
		if reach = find(site); reach == nil {
			return gap
		}
	}
	if reach.Approach(gap) {
		reach.TextX, reach.TextY = x, y
	}
	if reach.Site == record.moved {
		gap = record.mutant.Moved(border.Strings, gap)
	}
	reach.Count(op.Holds(gap))
	return gap
}

// Text returns bytes for [VisitStrings], as a copy that no later write can change.
func Text(b []byte) string { return string(b) }

// Count records how a condition was decided.
func Count(site Site, holds bool) {
	if reach := known(site); reach != nil {
		reach.Count(holds)
	} else if reach = find(site); reach != nil {
		reach.Count(holds)
	}
}

// Infect records that some mutants would change a visit, and returns the one that is to, or 0.
func Infect(site Site, mutants border.Flags) border.Flags {
	reach := known(site)
	if reach == nil {
		if reach = find(site); reach == nil {
			return 0
		}
	}
	if reach.Infected |= mutants; reach.Site != record.mutant.Site {
		return 0
	}
	return record.mutant.Flag & mutants
}

// known is the part of find that most visits need, and is small enough to be inlined.
func known(site Site) *border.Reach {
	if at := site - meter.own; at < border.Key(len(record.own)) {
		return record.own[at]
	}
	return nil
}

// find returns where the visits to a site are recorded, or nil if they are not.
func find(site Site) *border.Reach {
	id, ok := watched.ID(site)
	if !record.on || !ok {
		return nil
	}
	if record.places[id] == nil {
		count := len(record.reached)
		record.reached = record.reached[:count+1]
		record.reached[count].Site, record.places[id] = id, &record.reached[count]
	}
	return record.places[id]
}
