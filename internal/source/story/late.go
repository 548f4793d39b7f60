package story

import (
	"go/types"
	"slices"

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

func sameContent(a, b value.Value) bool {
	a.Nil, b.Nil = false, false
	return value.Key(a) == value.Key(b)
}

// changesLater reports whether a plain argument, when the story ends, is not as it was just after its
// step. Where the log does not have that, it goes by the value that was given.
func (t *Sequence) changesLater(s *action, i int, p param) bool {
	earlier := s.args[i]
	switch {
	case p.role != plain || p.late == nil || earlier.Nil || !t.endsWell():
		return false
	case p.echo >= 0:
		earlier = output(s.entry, p.echo)
	case t.shapeOf(p).Kind == value.Pointer:
		earlier = earlier.Elems[0]
	}
	return !sameContent(earlier, output(s.entry, p.late[0]))
}
