package story

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// A call may keep what it is given, and a later call write through it: a constructor takes a
// recorder or a map, and a method fills it. So the log also has each such argument as it is
// when the story ends, in the entry of the step that passed it.

// addLate gives each parameter that a call could write through its fields in the log.
func (c collector) addLate() {
	for _, o := range c.ops {
		isHeld := func(p param) bool { return p.role == handle }
		keeps := slices.ContainsFunc(o.params, isHeld) || slices.ContainsFunc(o.results, func(r result) bool { return r.role == handle })
		for i := range o.params {
			p := &o.params[i]
			switch content := contentOf(p.typ); {
			case c.stubOf(o) != nil, o.form > assigning:
			case p.role == recorder && keeps:
				for _, shown := range p.shown {
					p.late = append(p.late, take(&c.outputs, &o.outputs, c.outputs[shown]))
				}
			case p.role == plain && content != nil && (keeps || p.echo < 0) && (!o.variadic || i < len(o.params)-1) && !c.shapeOf(content).Has(value.Opaque, value.Cut):
				p.late = []int{take(&c.outputs, &o.outputs, slot{typ: content})}
			}
		}
	}
}

func isBuffer(t types.Type) bool {
	return input.LibraryName(t) == "*bytes.Buffer" || input.LibraryName(t) == "*strings.Builder"
}

// contentOf returns the type of what a test can see through a value, or nil.
func contentOf(t types.Type) types.Type {
	switch pointer, isPointer := t.Underlying().(*types.Pointer); {
	case isBuffer(t):
		return types.Typ[types.String]
	case isFlatSlice(t), isFlatMap(t):
		return t
	case isPointer && isFlat(pointer.Elem()):
		return pointer.Elem()
	}
	return nil
}

// content writes what is seen through a variable that is not nil.
func content(t types.Type, variable string) string {
	switch {
	case isBuffer(t):
		return variable + ".String()"
	case isFlatSlice(t), isFlatMap(t):
		return variable
	}
	return "*" + variable
}

// logLate arranges for the arguments of a step to be logged once all steps are played.
func (w *playerWriter) logLate(o *op, args []string) {
	for i, p := range o.params {
		if p.late == nil {
			continue
		}
		// The parameter hides the entry of the step that is being played.
		w.line("%slate[%[1]sat] = append(%[1]slate[%[1]sat], func(%[1]sentry *%sEntry) {", w.Common, w.Prefix)
		if p.role == recorder {
			w.logRecorder(p, p.late, args[i])
		} else {
			w.line("if %s != nil {", args[i])
			w.logPlain(contentOf(p.typ), p.late[0], content(p.typ, args[i]))
			w.line("}")
		}
		w.line("})")
	}
}

func (c *Operations) hasLate() bool {
	return slices.ContainsFunc(c.ops, func(o *op) bool {
		return slices.ContainsFunc(o.params, func(p param) bool { return p.late != nil })
	})
}

// endsWell reports whether the test gets to the checks after its last call.
func (w *sequenceWriter) endsWell() bool { return w.checks(&w.actions[len(w.actions)-1]) }

// changesLater reports whether a field of the log, when the story ends, is not as it was just
// after its step, in this run or in a rival one. With no earlier field, it was the given value.
func (w *sequenceWriter) changesLater(s *action, late, earlier int, given value.Value) bool {
	changes := func(log []value.Value) bool {
		if len(log) <= s.step || log[len(log)-1].Elems[entryEnd].Bits == panicked {
			return false
		}
		if earlier >= 0 {
			return !w.sameContent(output(log[s.step], earlier), output(log[s.step], late))
		}
		return !w.sameContent(given, output(log[s.step], late))
	}
	return w.endsWell() && (changes(w.log) || slices.ContainsFunc(w.rivals, func(rival value.Outcome) bool {
		return rival.End == value.Returned && changes(rival.Results[0].Elems)
	}))
}

// watches reports whether the test checks a plain argument when the story ends.
func (w *sequenceWriter) watches(s *action, i int, p param) bool {
	given := s.args[i]
	if p.role != plain || p.late == nil || given.Nil || !w.sees(s, p.late[0]) {
		return false
	}
	if w.shapeOf(p).Kind == value.Pointer {
		given = given.Elems[0]
	}
	return w.changesLater(s, p.late[0], p.echo, given)
}

// name declares a variable for an argument.
func (w *sequenceWriter) name(p param, arg string) string {
	name := w.fresh(cmp.Or(strings.TrimLeft(p.name, "_"), "buf"))
	w.lines = append(w.lines, fmt.Sprintf("%s := %s", name, w.typed(p.typ, arg)))
	return name
}

// checkContent checks what is seen through an argument's variable.
func (w *sequenceWriter) checkContent(s *action, p param, slot int, variable string) {
	w.check("", variable, []observation{w.compare(content(p.typ, variable), contentOf(p.typ), w.outputShape(slot), output(s.entry, slot))})
}

// isKept reports whether a recorder is checked when the story ends, and not after its own call.
func (w *sequenceWriter) isKept(s *action, p param) bool {
	for i, late := range p.late {
		if w.changesLater(s, late, p.shown[i], value.Value{}) || w.endsWell() && w.made(s) >= 0 {
			return true
		}
	}
	return false
}
