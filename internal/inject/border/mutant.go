package border

// Operator names a kind of mutant. Package instrument lists them all.
type Operator string

// The operators that move a border.
const (
	// Shift moves a site's y.
	//
	// On integers, x op y becomes x op y+By, computed without wraparound. On floats
	// and strings, a By of 1 or -1 is less than any real step, so it only opens or
	// closes the border. On floats a greater By moves y by about that many Units.
	Shift Operator = "shift"
	// Removal moves the y of an ordering past every value, down (-1) or up (1), so
	// that it always holds or always fails.
	Removal Operator = "removed-guard"
)

// Flags is a set of the mutants of one site.
type Flags uint16

// Mutant is a change to a site, made at every visit. The zero Mutant changes nothing.
type Mutant struct {
	Site     ID
	Operator Operator
	// By tells apart an operator's mutants of one site.
	By int32
	// Flag is what the site's probe raises at a visit that the mutant infects. One
	// that moves the border has none, since the gaps show that.
	Flag Flags
}

// Moves reports whether the mutant moves its site's border.
func (m Mutant) Moves() bool { return m.Operator == Shift || m.Operator == Removal }

// Moved returns a number with the sign that a gap has under the mutant.
func (m Mutant) Moved(operands Operands, gap float64) float64 {
	switch {
	case m.Operator == Removal:
		return -float64(m.By)
	case m.Operator == Shift && (operands.IsInteger() || m.By < -1 || m.By > 1 || gap == 0):
		return gap - float64(m.By)
	}
	return gap
}

// Flips reports whether a mutant decides a visit with this gap the other way.
func (s *Site) Flips(gap float64, m Mutant) bool {
	return s.Op.Holds(gap) != s.Op.Holds(m.Moved(s.Operands, gap))
}

// MutantsOf returns those of the site's mutants that an operator made.
func (s *Site) MutantsOf(operator Operator) []Mutant {
	start := 0
	for start < len(s.Mutants) && s.Mutants[start].Operator != operator {
		start++
	}
	end := start
	for end < len(s.Mutants) && s.Mutants[end].Operator == operator {
		end++
	}
	return s.Mutants[start:end:end]
}
