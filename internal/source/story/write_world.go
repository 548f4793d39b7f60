package story

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Prelude returns the statements that come before all the stories of a test, none of which has a use for some facilities.
func (c *Operations) Prelude(scope *literal.Scope, test string, spared value.World) (lines []string) {
	for _, f := range c.facilities() {
		// No fence stands in the user's own helpers.
		if f.SetUp.Common != nil && (!spared.Has(f.Part) || c.setsUp || slices.ContainsFunc(c.ops, func(o *op) bool { return o.trusted })) {
			lines = append(lines, f.SetUp.Common(scope, test, c.needs)...)
		}
		if f.SetUp.Test != nil {
			lines = append(lines, f.SetUp.Test(scope, test, c.needs)...)
		}
	}
	return lines
}

// Without returns the sequence with no set-up of some facilities, unless it may use them where no fence
// stands: in a step that one supplies, or in the user's own helpers.
func (t *Sequence) Without(spared value.World) *Sequence {
	if t.operations.setsUp || slices.ContainsFunc(t.actions, func(s action) bool {
		o := t.operations.ops[s.op]
		return o.step != nil && !t.operations.isPutting(o) || o.trusted || slices.ContainsFunc(o.params, isTimed)
	}) {
		// A scene sees every use of it.
		spared &= facilities.All.Scenes()
	}
	bare, operations := *t, *t.operations
	bare.operations, operations.world = &operations, operations.world&^spared
	return &bare
}

// wrap puts a story's statements inside the wrapper of its facilities, if they have one.
func (c *Operations) wrap(scope *literal.Scope, test, body string) string {
	wrapping := c.facilities().Wrapping()
	if len(wrapping) == 0 {
		return body
	}
	return fmt.Sprintf("%s(%s, func(%[2]s *%s) {\n%s\n})", literal.Imports(scope.Import).Symbol(wrapping[0].SetUp.Wrapper), test, scope.Std("testing", "T"), body)
}

func (w *sequenceWriter) prelude() {
	for _, f := range w.operations.facilities() {
		if f.SetUp.Common != nil && w.test == "" {
			w.lines = append(w.lines, f.SetUp.Common(w.scope, "", w.operations.needs)...)
		}
		if f.SetUp.Story != nil {
			w.lines = append(w.lines, f.SetUp.Story(w.scope)...)
		}
	}
	if w.operations.setsUp && w.test != "" {
		w.lines = append(w.lines, needs.Setup+"("+w.test+")")
	}
}

// standsIn lets a witness do without a stub that is neither scripted nor called, since it
// has no place to declare one.
func (w *sequenceWriter) standsIn(at int) bool {
	s := &w.actions[at]
	o := w.operations.ops[s.op]
	stub := w.operations.stubOf(o)
	if w.test != "" || stub == nil || o.form != building || s.end() != played || len(output(s.entry, o.results[0].slot).Elems) > 0 ||
		slices.ContainsFunc(w.actions, func(later action) bool {
			return w.operations.stubOf(w.operations.ops[later.op]) != nil && slices.Contains(slices.Concat(later.from...), at)
		}) {
		return false
	}
	switch w.stoodIn[at] = true; {
	case stub.IsShared():
		w.variables[at] = "nil"
	case stub.declared != nil:
		w.variables[at] = "struct{ " + literal.Imports(w.scope.Import).Symbol(stub.declared.Implements) + " }{}"
	case types.IsInterface(stub.of):
		w.variables[at] = "struct{ " + w.scope.Type(stub.of) + " }{}"
	default:
		w.variables[at] = w.scope.Type(stub.of.Underlying()) + ` { panic("not called") }`
	}
	return true
}

// before writes what comes just before an action's call. It returns an expression for each
// measure that the test is to check, by its field in the log.
func (w *sequenceWriter) before(s *action) (measured map[int]string) {
	o := w.operations.ops[s.op]
	if o.form == configuring {
		w.lines = append(w.lines, fmt.Sprintf("defer func(%s %s) { %s = %[1]s }(%[3]s)", w.scope.Local("old"), w.scope.Type(o.setting.Type), o.setting.Text))
	}
	measured = map[int]string{}
	for _, m := range o.measures {
		if w.isChecked(s, m.slot) {
			start, imports := w.fresh("start"), literal.Imports(w.scope.Import)
			w.lines = append(w.lines, start+" := "+imports.Expand(m.Start))
			measured[m.slot] = fmt.Sprintf(imports.Expand(m.End), start)
		}
	}
	return measured
}

func (w *sequenceWriter) after(s *action, args []string, measured map[int]string) {
	o := w.operations.ops[s.op]
	for _, m := range o.measures {
		if measured[m.slot] != "" {
			w.expect(m.Label, "%v", measured[m.slot], m.Literal(w.scope, output(s.entry, m.slot)))
		}
	}
	for i, p := range o.params {
		if rec := args[i]; p.role == recorder {
			w.checkRecorder(s, p, p.shown, rec)
			w.atEnd = append(w.atEnd, func() { w.checkRecorder(s, p, p.late, rec) })
		}
	}
}

// checkRecorder checks a recorder against some fields of the log.
func (w *sequenceWriter) checkRecorder(s *action, p param, slots []int, rec string) {
	for i, slot := range slots {
		switch field := p.recorder.Fields[i]; {
		case !w.isChecked(s, slot):
		case field.Kind == facility.Code:
			w.expect(field.Label, "%d", field.Of(w.scope.Import, rec), field.Spell(w.scope, int(output(s.entry, slot).Bits)))
		case field.Kind == facility.Flag:
			got := w.scope.Local("got")
			w.check(got+" := "+field.Of(w.scope.Import, rec), field.Label, []observation{w.compareWhole(got, types.Typ[types.Bool], s, slot)})
		default:
			w.checkText(field.Label, field.Of(w.scope.Import, rec), place{s.step, slot})
		}
	}
}

// checkText checks some output, in whole or in parts.
func (w *sequenceWriter) checkText(label, actual string, at place) {
	checks := w.checks.of(at)
	if checks.has(entirely) {
		w.expect(label, "%q", actual, w.scope.Document(w.at(at).Text))
		return
	}
	for _, c := range slices.DeleteFunc(checks, func(c check) bool { return c.extent == byCount }) {
		if c.extent == byAbsence {
			w.checkAbsence(label, actual, c.text)
			continue
		}
		w.checkPair(actual, w.scope.Document(c.text), escaped(label)+" = %q, want %q "+partial[c.extent].where, func(got, want string) string {
			return fmt.Sprintf("!%s(%s, %s)", w.scope.Std("strings", partial[c.extent].has), got, want)
		})
	}
}

// partial gives the function of package strings that makes each check of a part, and the words for it.
var partial = map[extent]struct{ has, where string }{
	byStart: {"HasPrefix", "at its start"}, byEnd: {"HasSuffix", "at its end"}, byExcerpt: {"Contains", "in it"},
}

// expect checks a value that is too long to spell twice.
func (w *sequenceWriter) expect(label, verb, actual, expected string) {
	w.checkPair(actual, expected, escaped(label)+" = "+verb+", want "+verb, func(got, want string) string {
		if strings.HasPrefix(expected, "[]") {
			return w.assert().Deep(got, want, assertion.Differ)
		}
		return got + assertion.Differ.Operator() + want
	})
}

// checkCalls checks the calls that each stub got.
func (w *sequenceWriter) checkCalls() {
	for at := range w.actions {
		s := &w.actions[at]
		stub := w.stubMade(s)
		if stub == nil {
			continue
		}
		slot := w.operations.ops[s.op].results[0].slot
		checks, calls, label := w.checks.of(place{s.step, slot}), output(s.entry, slot), "calls of "+w.variables[at]
		log, count := w.logs[at], w.logs[at]
		if log == "" {
			log = w.variables[at] + ".calls"
			count = "len(" + log + ")"
		} else {
			// A literal has no need to say which method was called.
			calls.Elems = slices.Clone(calls.Elems)
			for i, call := range calls.Elems {
				calls.Elems[i].Text = strings.TrimSuffix(strings.TrimPrefix(call.Text, stub.methods[0].Name()+"("), ")")
			}
		}
		switch list, n := types.NewSlice(types.Typ[types.String]), strconv.Itoa(len(calls.Elems)); {
		case checks.has(entirely) && len(calls.Elems) == 0 && !w.varies(s, slot):
			w.check("", label, []observation{{name: log, verb: "%q", wrong: "len(" + log + ") != 0", want: none}})
		case checks.has(entirely) && len(calls.Elems) == 0:
			w.expect(label, "%q", log, w.scope.Type(list)+"(nil)")
		case checks.has(entirely):
			w.expect(label, "%q", log, w.scope.Value(list, w.outputShape(slot), calls))
		default:
			if checks.has(byCount) {
				one := observation{name: count, verb: "%d", wrong: count + " != " + n, want: n}
				if w.peerHas(s, slot, func(v value.Value) bool { return len(v.Elems) != len(calls.Elems) }) {
					one = one.wanting(n)
				}
				w.check("", label, []observation{one})
			}
			if checks.has(byExcerpt) {
				w.checkText(label, joined(log, w.scope.Import("strings", "strings")), checks[0].place)
			}
		}
		for _, one := range w.operations.ops[s.op].texts {
			w.checkText(one.Label, one.Of(w.scope.Import, w.variables[at]), place{s.step, one.slot})
		}
	}
}

// supplied declares what a facility makes for a parameter, and returns it as arguments.
func (w *sequenceWriter) supplied(s *action, at int, p param) (arg string) {
	if p.input == nil {
		name := w.fresh(p.recorder.Noun)
		w.lines = append(w.lines, name+" := "+literal.Imports(w.scope.Import).Expand(p.recorder.New))
		return name
	}
	var statements []string
	if placed := w.placedBy(s, at); p.supplier.IsPlaced {
		statements, arg = w.teller.Place(placed)
	} else {
		statements, arg = p.input.Write(w.scope, w.shapeOf(p), placed.Plain, placed.Notes, w.fresh)
	}
	w.lines = append(w.lines, statements...)
	return arg
}
