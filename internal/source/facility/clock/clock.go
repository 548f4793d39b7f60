// Package clock supplies the fake clock of package testing/synctest. A story can sleep on it,
// and checks how long each call takes.
package clock

import (
	_ "embed"
	"go/types"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the clock.
var Facility = &facility.Facility{
	Sensor:  needs.Sensor{Claims: reason.Clock, OnClaim: noteWait, Ambient: true},
	Lacks:   lacks,
	Steps:   steps,
	Measure: measure,
	SetUp: facility.SetUp{
		Wrapper: value.Symbol{Package: "testing/synctest", Ident: "Test"}, Release: release,
		Debug: facility.Debug{Setting: "asynctimerchan=0", Since: "1.23", Comment: "// synctest needs the timers of Go 1.23"},
	},
	Model: &facility.Model{
		Source: model,
		Calls:  map[string]string{"time.Now": "Now", "time.Since": "Since", "time.Until": "Until", "time.Sleep": "Sleep"},
		Limit:  reason.LongSleep,
	},
	// A select chooses at random between timers that are due.
	Repeats:  24,
	Receives: true,
}

//go:embed model/model.go
var model string

func noteWait(s needs.Scan, name string) {
	if name != "Now" && name != "Since" && name != "Until" {
		s.Waits()
	}
}

// maxSleep keeps a story's clock far from overflow.
const maxSleep = 10 * 365 * 24 * time.Hour

func steps(_ *needs.Needs, find facility.Finder) []*facility.Step {
	pkg := find("time")
	if pkg == nil {
		return nil
	}
	return []*facility.Step{{Func: pkg.Scope().Lookup("Sleep").(*types.Func), Most: int64(maxSleep)}}
}

func measure(n *needs.Needs) *facility.Measure {
	if !n.Waits {
		return nil
	}
	return &facility.Measure{
		Label: "time taken", Start: "{{time}}.Now()", End: "{{time}}.Since(%s)",
		Literal: func(scope *literal.Scope, v value.Value) string { return scope.Duration(time.Duration(v.Bits)) },
	}
}
