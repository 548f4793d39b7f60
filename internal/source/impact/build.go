package impact

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// BuildChange is a change to something other than a declaration that this build compiles.
type BuildChange struct {
	Kind BuildKind
	// Package is the import path of the package or the module that it belongs to.
	Package string
	// Name is empty for one that goes by its Path.
	Name, Path string
	Line       int
	State      State
	// Reason says what has changed, or why that is Harmless, which holds within Bounds.
	Reason reason.Reason
	Bounds []string
}

// BuildKind is what a BuildChange is to.
type BuildKind int

// The kinds.
const (
	Module BuildKind = iota
	Setting
	File
)

// State is what has become of a module, a setting or a file.
type State int

// The states. The effect of what is Changed is not known.
const (
	Changed State = iota
	Added
	Removed
	Harmless
)

// transition describes a change of a value that may be empty.
func transition(old, now string) reason.Reason {
	return reason.OtherValue.Of(cmp.Or(old, "absent"), cmp.Or(now, "absent"))
}

// presence returns the state of something that is not compared, given which versions have it.
func presence(old, now bool) State {
	switch {
	case !old:
		return Added
	case !now:
		return Removed
	}
	return Changed
}

// addDoubt makes all of a package depend on a cause whose effect no proof can rule out.
func (p *Plan) addDoubt(dir string, cause Key, why reason.Reason) {
	p.folder(dir).doubts, p.doubts[cause] = append(p.folder(dir).doubts, cause), why
}
