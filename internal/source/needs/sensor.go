package needs

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// Sensor says how the need of one facility shows in source.
type Sensor struct {
	// Part stands for the facility in a value.World.
	Part value.World
	// Claims is an effect in the library table. Code that names something with that effect needs
	// the facility, and OnClaim then hears the name.
	Claims  reason.Reason
	OnClaim func(s Scan, name string)
	// OnNode sees each node of each declaration.
	OnNode func(s Scan, node ast.Node)

	// Within is a facility without which this one is neither needed nor supplied.
	Within *Sensor
	// Loads says that it supplies the Configurations.
	Loads bool
	// Brings is one that is needed wherever this one is, whatever that lies within.
	Brings *Sensor
	// Supplies reports whether it can give a package variable of some type its value.
	Supplies func(types.Type) bool
	// Ambient says that a test supplies it to the code of other modules too.
	Ambient bool
	// Writes says that code changes real things through it, so no loader may see the real environment.
	Writes bool
	// Constant are the kinds of key that must be constants, since a test sets each by name.
	Constant []library.Key
	// Invokes names the methods of the user's types that the facility's library calls.
	Invokes []string
	// Shared is a variable of the library that tests assign to, such as rand.Reader. They must not
	// while a goroutine may be reading it, as one may in a test file that imports one of Readers.
	Shared  value.Symbol
	Readers []string
}

// Scan is a sensor's view of one declaration.
type Scan struct {
	Info        *types.Info
	Declaration ast.Node
	// IsStandard is that of the Source.
	IsStandard func(*types.Package) bool

	needs *Needs
	part  value.World
}

// Uses notes that the code needs the facility.
func (s Scan) Uses() { s.needs.World |= s.part }

// Needs notes that it needs another facility too.
func (s Scan) Needs(other *Sensor) { s.needs.World |= other.Part }

// Shares notes that it reads the facility's shared variable.
func (s Scan) Shares() { s.needs.Shared |= s.part }

// Waits notes that it lets time pass.
func (s Scan) Waits() { s.needs.Waits = true }

// Key notes a key that the library table does not show.
func (s Scan) Key(kind library.Key, name string) {
	s.needs.Keys = append(s.needs.Keys, Key{kind, name})
}

// Record notes a row that it scans.
func (s Scan) Record(r Record) { s.needs.Records = append(s.needs.Records, r) }

// Text returns the value of a constant string, or "".
func (s Scan) Text(e ast.Expr) string { return textOf(s.Info, e) }

func textOf(info *types.Info, e ast.Expr) string {
	if v := info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v)
	}
	return ""
}

func (s scanner) viewFor(sensor *Sensor) Scan {
	return Scan{Info: s.info, Declaration: s.root, IsStandard: s.IsStandard, needs: &s.Needs, part: sensor.Part}
}
