package border

import "math"

// Never is the By of a shift that moves an ordering of integers beyond every value,
// so that it always holds or always fails, as if it had been left out.
const Never = math.MaxInt32

// Drops reports whether a shift leaves out a remainder, so that it is 0 at every visit.
func (s *Site) Drops(by int32) bool { return s.Form == Remainder && by == Never }
