package value

// World is a set of things outside a function's arguments that it can depend on.
type World uint16

// The parts of the world. Each facility has one too, from FirstFacility up.
const (
	Subtest   World = 1 << iota // a story runs with a *testing.T of its own
	Settings                    // package variables that start with a value from outside
	Elsewhere                   // any side effect that no story can supply
	FirstFacility

	// Anywhere leaves one bit over, for a fence that nothing opens.
	Anywhere World = 1<<15 - 1
)

// Has reports whether the two sets share a part.
func (w World) Has(parts World) bool { return w&parts != 0 }
