// Package machine declares what a facility's model can ask of the interpreter, which carries out
// these functions itself.
package machine

const builtIn = "machine: only the interpreter can call this"

// Refuse ends the run with the effect that the facility claims.
func Refuse() { panic(builtIn) }

// GiveUp ends the run because the model cannot follow it.
func GiveUp() { panic(builtIn) }

// IsConstant reports whether a text is the same for all inputs that take this path.
func IsConstant(string) bool { panic(builtIn) }
