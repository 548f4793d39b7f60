package story

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
)

// What holds a thing of the scene open must be closed, or a test's clean-up fails on Windows. So a test
// defers the Close of each such value that its story does not close itself, and the player then calls it too.

const closeName = "Close"

// addClosings marks those results.
func (c collector) addClosings() {
	if c.scene == nil {
		return
	}
	usesScene := func(fn *types.Func) bool {
		n := c.Needs.Of(fn)
		return n.World.Has(facilities.All.Scenes()) && c.obstacle(n) == reason.None
	}
	for _, o := range c.ops {
		at := slices.IndexFunc(o.results, func(r result) bool {
			closer := closerOf(r.typ)
			if closer == nil || o.needs == nil || !o.needs.World.Has(facilities.All.Scenes()) {
				return false
			} else if r.role == handle {
				// A method that hands back its own kind most likely hands back itself.
				return usesScene(closer) && !slices.ContainsFunc(o.params, func(p param) bool { return p.role == handle && p.kind == r.kind })
			}
			return r.isNil >= 0 && (types.IsInterface(r.typ) || c.Needs.IsStandard(closer.Pkg()) || usesScene(closer))
		})
		if at >= 0 && !o.trusted {
			o.results[at].isClosed, o.repeats = true, false
		}
	}
}

// closerOf returns a type's method Close, if that takes nothing.
func closerOf(t types.Type) *types.Func {
	if method := types.NewMethodSet(t).Lookup(nil, closeName); method != nil && method.Type().(*types.Signature).Params().Len() == 0 {
		return method.Obj().(*types.Func)
	}
	return nil
}

func (o *op) isClose() bool {
	return o.isMethod() && o.fn.Name() == closeName && o.params[0].role == handle
}

func (c *Operations) hasClosings() bool {
	return slices.ContainsFunc(c.ops, func(o *op) bool { return slices.ContainsFunc(o.results, func(r result) bool { return r.isClosed }) })
}

func (w *playerWriter) declareClosings() {
	if w.hasClosings() {
		w.line("%sclosings := make([]func(), len(%[1]ssteps))", w.Common)
	}
}

func (w *playerWriter) noteClosing(o *op, results []string) {
	if o.isClose() && w.hasClosings() {
		w.line("%sclosings[%s] = nil", w.Common, w.local("picked", 0))
	}
	for i, r := range o.results {
		if !r.isClosed {
			continue
		}
		isOpen := "true"
		if r.isNil >= 0 {
			isOpen = results[i] + " != nil"
		}
		if at := slices.IndexFunc(o.results, func(other result) bool { return other.role == failure }); at >= 0 {
			isOpen += " && " + results[at] + " == nil"
		}
		w.line("if %s {\n%sclosings[%[2]sat] = func() { %s.%s() }\n}", isOpen, w.Common, results[i], closeName)
	}
}

// playClosings takes a panic in one for a fault, since no test could expect it, and excuses it, since no
// witness has the call.
func (w *playerWriter) playClosings() {
	if w.hasClosings() {
		w.line(`func() {
at := len(%sclosings) - 1
defer func() {
if at >= 0 {
panic(%[1]sExcused{})
}
}()
for ; at >= 0; at-- {
if %[1]sclosings[at] != nil {
%[1]sclosings[at]()
}
}
}()`, w.Common)
	}
}

// checkOpened checks a call that stands alone, and then defers the Close of one of its results, if need be.
func (w *sequenceWriter) checkOpened(label string, seen []observation, names []string, closed int) {
	if closed < 0 {
		w.check("", label, seen)
		return
	}
	report := w.report
	w.report = w.test + ".Fatalf"
	w.check("", label, seen)
	w.report, w.lines = report, append(w.lines, "defer "+names[closed]+"."+closeName+"()")
}

// closing returns the result of an action whose Close its test defers, or -1.
func (w *sequenceWriter) closing(at int) int {
	s := &w.actions[at]
	if w.test == "" || !w.endsWell() || w.hasFailed(s) || slices.ContainsFunc(w.actions, func(later action) bool {
		return w.operations.ops[later.op].isClose() && slices.Contains(later.from[0], at)
	}) {
		return -1
	}
	return slices.IndexFunc(w.operations.ops[s.op].results, func(r result) bool { return r.isClosed && !s.isNil(r) })
}
