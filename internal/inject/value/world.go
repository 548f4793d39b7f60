package value

// World is a set of things outside a function's arguments that it can depend on.
type World uint16

// The parts of the world. A story can supply all but the last.
const (
	Staged      World = 1 << iota // it has a *testing.T
	Clock                         // a fake one, with which it may wait on channels
	Zone                          // the local time zone, which a story may read but not show
	Environment                   // its variables
	Settings                      // package variables that start with a value from outside
	Requests                      // those that an http.Client sends
	Secrets                       // bytes from crypto/rand
	Elsewhere                     // any other side effect

	Anywhere = Elsewhere<<1 - 1
)

// Has reports whether the two sets share a part.
func (w World) Has(parts World) bool { return w&parts != 0 }
