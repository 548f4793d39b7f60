// Package goroutines lets a story start goroutines and use channels, inside the clock's bubble.
//
// Only native runs get past it. There the goroutines take turns by a numbered schedule, so a search is
// the same every time, and an outcome counts only if many schedules agree on it. Package floor adds
// that to the runtime, package agent tries the schedules, and package story has a test wait for what
// it has started, and stop it. A schedule cannot show a data race, so package pin runs the tests that
// it has written under the race detector.
package goroutines

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/clock"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is the scheduler.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{
		Claims: reason.Concurrency, OnClaim: func(s needs.Scan, _ string) { use(s) }, OnNode: sense,
		Within: &clock.Facility.Sensor, Ambient: true,
	},
	Lacks:     lacks,
	Schedules: true,
}

func lacks(pkg facility.Package) string {
	if !pkg.Env.IsKnown() {
		return "This fencepost cannot schedule the goroutines of " + pkg.Env.Version + ". A newer one may."
	}
	return clock.Facility.Lacks(pkg)
}

func use(s needs.Scan) {
	s.Uses()
	s.Needs(&clock.Facility.Sensor)
	s.Waits()
}

func sense(s needs.Scan, node ast.Node) {
	if isConcurrent(s.Info, node) {
		use(s)
	}
}

func isConcurrent(info *types.Info, node ast.Node) bool {
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SendStmt:
		return true
	case *ast.UnaryExpr:
		return node.Op == token.ARROW && !isLibrarys(node.X)
	case *ast.FuncDecl:
		for part := range ast.Preorder(node.Type) {
			if _, ok := part.(*ast.ChanType); ok {
				return true
			}
		}
	}
	return needs.IsServingLoop(info, node)
}

// isLibrarys reports whether a channel looks like that of a context or a timer, for which the clock is enough.
func isLibrarys(channel ast.Expr) bool {
	field, isField := ast.Unparen(channel).(*ast.SelectorExpr)
	_, isCall := ast.Unparen(channel).(*ast.CallExpr)
	return isCall || isField && field.Sel.Name == "C"
}
