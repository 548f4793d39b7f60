package story

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
)

func (w *sequenceWriter) beginScene() {
	if w.operations.scene == nil {
		return
	}
	plot := facility.Plot{Scope: w.scope, T: w.test, Fresh: w.fresh, World: w.operations.world, Placed: w.placed()}
	for _, s := range w.actions {
		for i, p := range w.operations.ops[s.op].params {
			if p.names.IsLocated {
				plot.Passed = append(plot.Passed, [2]string{s.args[i].Text, w.firstFree(p.name, "path")})
			}
		}
	}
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

// readName returns the value of an argument that a teller wrote.
func (r *reader) readName(arg ast.Expr) (v value.Value, ok bool) {
	if r.operations.scene != nil {
		v.Text, ok = r.operations.scene.ReadName(r.Written, arg)
	}
	return v, ok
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
