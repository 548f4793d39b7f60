// Package zone lets a story with a clock read the local time zone, in which the clock tells the
// time. No test sets the zone, so the engine leaves unchecked whatever differs in another.
package zone

import (
	_ "embed"
	"go/ast"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/clock"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the local time zone.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{OnNode: sense, Within: &clock.Facility.Sensor, Ambient: true},
	Admits: reason.TimeZone,
	Model:  &facility.Model{Source: model, Calls: map[string]string{"time.initLocal": "InitLocal"}, Constant: true},
}

//go:embed model/model.go
var model string

func sense(s needs.Scan, node ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		if obj := s.Info.Uses[node]; obj != nil && showsZone(library.Symbol(obj)) {
			s.Uses()
		}
	case *ast.CompositeLit:
		named, ok := types.Unalias(s.Info.TypeOf(node)).(*types.Named)
		if ok && named.Obj().Pkg() != nil && !s.IsStandard(named.Obj().Pkg()) && encodesTime(named) {
			s.Uses()
		}
	}
}

func showsZone(path, name string) bool {
	return path == "time" &&
		(strings.HasPrefix(name, "Time.") && !(library.ZoneFree|library.KeepsZone).Covers(path, name) || library.Risk(path, name) != reason.None)
}

// encodesTime reports whether a struct has a time that is written as JSON.
func encodesTime(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if strings.TrimPrefix(input.LibraryName(fields.Field(i).Type()), "*") == "time.Time" && strings.Contains(fields.Tag(i), "json:") {
			return true
		}
	}
	return false
}
