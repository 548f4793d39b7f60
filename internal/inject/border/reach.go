package border

// Reach sums up a run's visits to one site.
type Reach struct {
	Site ID
	// True and False count the visits by how the site was decided.
	True, False uint32
	// On says that a visit had a gap of 0.
	On bool
	// Infected holds the flags that the site's probes raised.
	Infected Flags
	// Below and Above are the sizes of the least negative and positive gaps, and 0
	// where there was none.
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
	side, other := &r.Above, r.Below
	if gap == 0 {
		r.On = true
	} else if gap < 0 {
		gap, side, other = -gap, &r.Below, r.Above
	}
	// NaN is not above 0 either.
	if gap > 0 && (*side == 0 || gap < *side) {
		*side = gap
		return other == 0 || gap < other
	}
	return false
}

// Took reports whether a visit was decided that way.
func (r *Reach) Took(holds bool) bool { return holds && r.True > 0 || !holds && r.False > 0 }

// Infects reports whether a mutant would change one of the visits, and gives the gap
// of one. Where it would not, the mutated run is the same as this one.
func (r *Reach) Infects(site *Site, m Mutant) (gap float64, ok bool) {
	flagged := r.Infected&m.Flag != 0
	switch {
	case r.On && (flagged || site.Flips(0, m)):
		return 0, true
	case r.Below != 0 && (flagged || site.Flips(-r.Below, m)):
		return -r.Below, true
	case r.Above != 0 && (flagged || site.Flips(r.Above, m)):
		return r.Above, true
	}
	// A staircase with no gap rounded nothing, as in x%1, and that is worth no row.
	return 0, flagged && !site.Form.Rounds()
}
