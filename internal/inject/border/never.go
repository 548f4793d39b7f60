package border

import "math"

// Never is the By of a shift that moves an ordering of integers beyond every value,
// so that it always holds or always fails, as if it had been left out.
const Never = math.MaxInt32

// Drops reports whether a shift leaves out a remainder. At every visit it is then 0 under
// Never, and the whole dividend under -Never.
func (s *Site) Drops(by int32) bool { return s.Form == Remainder && (by == Never || by == -Never) }
