package story

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/input"
	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/value"
)

// addDetail gives an exact log what a plain one leaves out of a result: the message of an
// error, whether an empty slice or map is nil, the sign of a zero, and all of a record.
func (c casting) addDetail(r *result, outputs *[]int) {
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

// isWhole reports whether a result can be logged as it is, with no state of its own in it.
func (c casting) isWhole(t types.Type) bool {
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

// Script lists what the cast's steps do and how its log reads. Two casts with one script
// give the same meaning to the same steps.
func (c *Cast) Script() (lines []string) {
	for _, o := range c.ops {
		line := fmt.Sprint(o.form, o.inputs, o.outputs, o.key.Name, o.setting.Text, o.repeats, o.varied)
		if o.fn != nil {
			line += o.fn.Name()
		}
		if o.field != nil {
			line += o.field.Name()
		}
		for _, p := range o.params {
			if line += fmt.Sprint(" ", p.role, p.kind); o.form == building {
				line += p.name
			}
		}
		for _, r := range o.results {
			for _, l := range r.leaves {
				line += l.path
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Failures names the kinds of error by their number in the log.
func (c *Cast) Failures() []string {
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
func (c *Cast) Unseen() string {
	for _, o := range c.ops {
		label := (&teller{}).label(o)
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
func (c *Cast) Confine(steps value.Shape, most int) value.Shape {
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
func (c *Cast) mixesValues() bool {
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

// Ending says for people how the last step of a story ended.
func (c *Cast) Ending(sig *value.Signature, args []value.Value, o *value.Outcome) string {
	if o.End != value.Returned {
		return literal.Outcome(nil, sig, args, o)
	}
	w := &teller{Tale: c.Tell(sig, args, o, nil)}
	if len(w.scenes) == 0 {
		return "returns"
	}
	s := &w.scenes[len(w.scenes)-1]
	if s.end() == panicked {
		return "panics"
	}
	describe := func(slot int) string {
		return literal.Describe(c.home, c.outputs[slot].typ, w.outputShape(slot), output(s.entry, slot))
	}
	var results, changes []string
	for _, r := range c.ops[s.op].results {
		results = append(results, w.describe(s, r, describe))
	}
	for i, p := range c.ops[s.op].params {
		if p.echo >= 0 && !w.sameContent(s.args[i], output(s.entry, p.echo)) {
			changes = append(changes, p.name+" becomes "+describe(p.echo))
		}
		for _, slot := range p.shown {
			if p.role == recorder {
				changes = append(changes, describe(slot))
			}
		}
	}
	if w.written != "" {
		changes = append(changes, "has written "+literal.Describe(c.home, types.Typ[types.String], &sig.Results[1], o.Results[1]))
	}
	return literal.Return(results, changes)
}

func (w *teller) describe(s *scene, r result, slot func(int) string) string {
	switch {
	case r.role == failure && output(s.entry, r.slot).Bits != 0:
		return w.cast.Failures()[output(s.entry, r.slot).Bits] + " " + slot(r.detail)
	case r.role == failure, r.isNil >= 0 && output(s.entry, r.isNil).Bits != 0:
		return "nil"
	case r.role == plain && r.detail >= 0 && isBasic(w.cast.outputs[r.detail].typ, types.IsBoolean):
		if output(s.entry, r.detail).Bits == 0 && output(s.entry, r.slot).Nil {
			return "empty"
		}
		return slot(r.slot)
	case r.detail >= 0:
		return slot(r.detail)
	case r.slot >= 0:
		return slot(r.slot)
	case r.role == record:
		var leaves []string
		for _, l := range r.leaves {
			leaves = append(leaves, l.of("result")+": "+slot(l.slot))
		}
		return "{" + strings.Join(leaves, ", ") + "}"
	}
	return "a value"
}
