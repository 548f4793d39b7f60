package story

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/facility"
)

func (w *sequenceWriter) beginScene() {
	if w.operations.scene == nil {
		return
	}
	plot := facility.Plot{Scope: w.scope, T: w.test, Fresh: w.fresh, World: w.operations.world, Passed: w.passedNames(), Placed: w.placed()}
	for _, c := range w.checks {
		if c.extent == byLook && !slices.Contains(plot.Looks, w.lookOf(c)) {
			plot.Looks = append(plot.Looks, w.lookOf(c))
			w.atEnd = append(w.atEnd, func() { w.lines = append(w.lines, w.teller.Check(w.lookOf(c), w.at(c.place), w.report)) })
		}
	}
	var opening []string
	w.teller, opening = w.operations.scene.Tell(plot)
	w.lines = append(w.lines, opening...)
}

// readLook takes in a check, if it is of the scene.
func (r *reader) readLook(s *ast.IfStmt) (isLook bool) {
	if r.operations.scene == nil {
		return false
	}
	look, isLook := r.operations.scene.ReadLook(r.Written, s)
	if isLook {
		r.pending = append(r.pending, r.lookChecks(len(r.actions)-1, look)...)
	}
	return isLook
}
