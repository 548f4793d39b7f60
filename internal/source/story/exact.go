package story

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// addDetail gives an exact log what a plain one leaves out of a result: the message of an
// error, whether an empty slice or map is nil, the sign of a zero, and all of a record.
func (c collector) addDetail(r *result, outputs *[]int) {
	var t types.Type
	switch {
	case !c.Exact:
		return
	case r.role == failure:
		t = types.Typ[types.String]
	case r.role == plain && (isFlatSlice(r.typ) || isFlatMap(r.typ)):
		t = types.Typ[types.Bool]
	case r.role == plain && isBasic(r.typ, types.IsFloat), r.role != plain && r.role != handle && c.isWhole(r.typ):
		t = r.typ
	default:
		return
	}
	r.detail = take(&c.outputs, outputs, slot{typ: t})
}

// addMessage gives the log a last field, for the message of a deliberate panic.
func (c collector) addMessage() {
	c.exact, c.outputs = c.Exact, append(c.outputs, slot{typ: types.Typ[types.String]})
}

// message returns that field.
func (c *Operations) message() int { return len(c.outputs) - 1 }

// logMessage returns the source that fills it, given what was recovered as r.
func (w *playerWriter) logMessage() string {
	return fmt.Sprintf(`switch r := r.(type) {
case string:
%s = r
case interface{ Error() string }:
%[1]s = r.Error()
case interface{ String() string }:
%[1]s = r.String()
}`, w.out(w.message()))
}

// isWhole reports whether a result can be logged as it is, with no state of its own in it.
func (c collector) isWhole(t types.Type) bool {
	if !input.Nameable(t, c.Home) || c.shapeOf(t).Has(value.Opaque, value.Cut) || c.HasState(NamedOf(t)) {
		return false
	}
	if inner, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return c.isWhole(inner.Elem())
	}
	return !slices.ContainsFunc(fieldsOf(t), func(field *types.Var) bool { return !c.isWhole(field.Type()) })
}

func (w *playerWriter) logDetail(r result, name string) {
	switch {
	case r.detail < 0:
	case r.role == failure:
		w.line("if %s != nil {\n%s = %[1]s.Error()\n}", name, w.out(r.detail))
	case r.role == plain && !isBasic(r.typ, types.IsFloat):
		w.line("%s = %s == nil", w.out(r.detail), name)
	default:
		w.line("%s = %s", w.out(r.detail), name)
	}
}

// Script lists what the steps do and how their log reads. Two sets of operations with one script
// give the same meaning to the same steps.
func (c *Operations) Script() (lines []string) {
	for _, o := range c.ops {
		lines = append(lines, fmt.Sprint(o.form, o.inputs, o.outputs, o.setting.Text, o.repeats, o.varied))
		if o.fn != nil {
			lines = append(lines, o.fn.Name())
		}
		if o.step != nil {
			lines = append(lines, o.step.Name)
		}
		if o.field != nil {
			lines = append(lines, o.field.Name())
		}
		for _, p := range o.params {
			if lines = append(lines, fmt.Sprint(p.role, p.kind)); o.form == building {
				lines = append(lines, p.name)
			}
		}
		for _, r := range o.results {
			for _, l := range r.leaves {
				lines = append(lines, l.path)
			}
		}
	}
	return lines
}

// Failures names the kinds of error by their number in the log.
func (c *Operations) Failures() []string {
	names := []string{"nil", "error"}
	for _, sentinel := range c.sentinels {
		names = append(names, sentinel.Name())
	}
	for _, t := range c.errorTypes {
		names = append(names, types.TypeString(t, types.RelativeTo(c.home)))
	}
	return names
}

// Unseen names something that callers can see but an exact log does not hold, or is "".
func (c *Operations) Unseen() string {
	for _, o := range c.ops {
		label := o.label(nil)
		for _, r := range o.results {
			if r.role != plain && r.role != handle && r.detail < 0 {
				return "a result of " + label
			}
		}
		for _, p := range o.params {
			if p.role == plain && p.echo < 0 && !isFlat(p.typ) && !isBasic(p.typ, types.IsFloat) && !isTime(p.typ) && o.form != building {
				return "an argument of " + label
			}
		}
	}
	if len(c.ops) >= maxOps {
		return "every method"
	}
	return ""
}

// Confine narrows a refined signature to single calls, in stories of up to so many steps.
func (c *Operations) Confine(steps value.Shape, most int) value.Shape {
	step := *steps.At(0)
	step.Parts = slices.Clone(step.Parts)
	step.Parts[stepMode].Max, step.Parts[stepTimes].Max = 0, 0
	if !c.mixesValues() {
		// Each call may as well be on the latest value.
		most = 0
	}
	for i, s := range c.inputs {
		if s.pick && step.Parts[stepFields+i].Kind != value.Slice {
			step.Parts[stepFields+i].Max = int64(most)
		}
	}
	steps.Parts = []value.Shape{step}
	return steps
}

// mixesValues reports whether one operation can involve two of a story's variables.
func (c *Operations) mixesValues() bool {
	return slices.ContainsFunc(c.ops, func(o *op) bool {
		involved := 0
		for _, p := range o.params {
			involved += map[role]int{handle: 1, handles: 2}[p.role]
		}
		return involved > 1 || involved > 0 && slices.ContainsFunc(o.results, func(r result) bool { return r.role == handle })
	})
}

// FirstSkipped returns the first step that a story passed over, or -1.
func FirstSkipped(o *value.Outcome) int {
	if o.End != value.Returned {
		return -1
	}
	return slices.IndexFunc(o.Results[0].Elems, func(entry value.Value) bool { return entry.Elems[entryEnd].Bits == skipped })
}
