// Package model is the local time zone, for the interpreter.
package model

// State is empty, as the zone never changes.
type State struct{}

// InitLocal leaves time.Local with no zones, which makes it UTC.
func (*State) InitLocal() {}
