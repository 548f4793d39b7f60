package border

import "math"

// Reach sums up a run's visits to one site.
type Reach struct {
	Site ID
	// True and False count the visits by how the site was decided.
	True, False uint32
	// On says that a visit had a gap of 0. Below and Above are the sizes of
	// the least negative and positive gaps, and 0 where there was none.
	On           bool
	Below, Above float64
	// X and Y are the numbers compared at the visit with the least gap but 0,
	// and TextX and TextY the strings. They tell a search what to try next.
	X, Y         uint64
	TextX, TextY string
}

// Count records how a visit was decided.
func (r *Reach) Count(holds bool) {
	if holds {
		r.True++
	} else {
		r.False++
	}
}

// Approach records a visit's gap, and reports whether it is the least but 0 so
// far, in which case the caller sets the operands.
func (r *Reach) Approach(gap float64) (nearest bool) {
	if gap == 0 {
		r.On = true
		return false
	}
	if math.IsNaN(gap) {
		return false
	}
	size := math.Abs(gap)
	side, other := &r.Above, r.Below
	if gap < 0 {
		side, other = &r.Below, r.Above
	}
	if *side != 0 && *side <= size {
		return false
	}
	*side = size
	return other == 0 || size < other
}

// Took reports whether a visit was decided that way.
func (r *Reach) Took(holds bool) bool { return holds && r.True > 0 || !holds && r.False > 0 }

// Flipped returns the gap of a visit that a shift would decide the other way.
// Where there is none, the shifted run is the same as this one.
func (r *Reach) Flipped(site *Site, by int32) (gap float64, ok bool) {
	switch {
	case r.On && site.Flips(0, by):
		return 0, true
	case r.Below != 0 && site.Flips(-r.Below, by):
		return -r.Below, true
	case r.Above != 0 && site.Flips(r.Above, by):
		return r.Above, true
	}
	return 0, false
}

// Flips reports whether a shift decides a visit with this gap the other way.
func (s *Site) Flips(gap float64, by int32) bool {
	return s.Drops(by) || s.Op.Holds(gap) != s.Op.Holds(Shifted(s.Operands, gap, by))
}
