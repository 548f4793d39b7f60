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
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Prelude returns the statements that come before all the stories of a test.
func (c *Operations) Prelude(scope *literal.Scope, test string) (lines []string) {
	for _, f := range c.facilities() {
		if f.SetUp.Test != nil {
			lines = append(lines, f.SetUp.Test(scope, test, c.needs)...)
		}
	}
	return lines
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
		if w.checks(s) && w.sees(s, m.slot) && (output(s.entry, m.slot).Bits != 0 || w.rivalDiffers(s, m.slot)) {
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
	at := slices.IndexFunc(o.params, func(p param) bool { return p.role == recorder })
	if at < 0 || !w.checks(s) {
		return
	}
	p, rec := o.params[at], args[at]
	if !w.isKept(s, p) {
		w.checkRecorder(s, p, p.shown, rec)
		return
	}
	if slices.ContainsFunc(p.shown, func(slot int) bool { return w.rivalDiffers(s, slot) }) {
		w.checkRecorder(s, p, p.shown, rec)
	}
	w.atEnd = append(w.atEnd, func() { w.checkRecorder(s, p, p.late, rec) })
}

// checkRecorder checks a recorder against some fields of the log.
func (w *sequenceWriter) checkRecorder(s *action, p param, slots []int, rec string) {
	for i, field := range p.recorder.Fields {
		switch slot, v := slots[i], output(s.entry, slots[i]); {
		case !w.sees(s, slot):
			w.checkMargins(field.Label, rec+field.Selector, w.mask[place{s.step, slot}])
		case field.Kind == facility.Code:
			w.expect(field.Label, "%d", rec+field.Selector, strconv.Itoa(int(v.Bits)))
		case v.Text != "" || w.alone(s, slot):
			w.expect(field.Label, "%q", rec+field.Selector, w.scope.Document(v.Text))
		}
	}
}

// expect checks a value that is too long to spell twice.
func (w *sequenceWriter) expect(label, verb, actual, expected string) {
	w.checkPair(actual, expected, strings.ReplaceAll(label, "%", "%%")+" = "+verb+", want "+verb, func(got, want string) string {
		if strings.HasPrefix(expected, "[]") {
			return w.assert().Deep(got, want, assertion.Differ)
		}
		return got + assertion.Differ.Operator() + want
	})
}

// alone reports whether a field of the log is needed to tell some rival apart, which it is not
// where the rival gives a recorder another code.
func (w *sequenceWriter) alone(s *action, slot int) bool {
	all := w.rivals
	defer func() { w.rivals = all }()
	w.rivals = slices.DeleteFunc(slices.Clone(all), func(rival value.Outcome) bool {
		w.rivals = []value.Outcome{rival}
		return slices.ContainsFunc(w.actions, func(other action) bool {
			codes, late := w.operations.ops[other.op].recorded(facility.Code)
			differs := func(slot int) bool { return w.rivalDiffers(&other, slot) }
			return slices.ContainsFunc(codes, differs) || w.endsWell() && slices.ContainsFunc(late, differs)
		})
	})
	return w.rivalDiffers(s, slot)
}

// checkCalls checks the calls that each stub got, where they are the outcome.
func (w *sequenceWriter) checkCalls() {
	for at := range w.actions {
		s := &w.actions[at]
		o := w.operations.ops[s.op]
		stub := w.operations.stubOf(o)
		if stub == nil || o.form != building || w.variables[at] == "" || !w.endsWell() || !w.sees(s, o.results[0].slot) {
			continue
		}
		slot := o.results[0].slot
		calls := output(s.entry, slot)
		if w.alone(s, slot) || slices.ContainsFunc(calls.Elems, func(call value.Value) bool { return stub.isCommand(call.Text) }) {
			list := types.NewSlice(types.Typ[types.String])
			w.expect("calls", "%q", w.variables[at]+".calls", w.typed(list, w.scope.Value(list, w.outputShape(slot), calls)))
		}
	}
}

// supplied declares what a facility makes for a parameter, and returns it as arguments.
func (w *sequenceWriter) supplied(s *action, at int, p param) string {
	if p.role == recorder {
		name := w.fresh(p.recorder.Noun)
		w.lines = append(w.lines, name+" := "+literal.Imports(w.scope.Import).Expand(p.recorder.New))
		return name
	}
	var notes []string
	for _, slot := range p.shown {
		notes = append(notes, output(s.entry, slot).Text)
	}
	statements, arg := p.input.Write(w.scope, s.args[at], notes, w.fresh)
	w.lines = append(w.lines, statements...)
	return arg
}
