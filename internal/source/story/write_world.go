package story

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Prelude returns the statements that come before all the stories of a test.
func (c *Operations) Prelude(scope *literal.Scope, test string) []string {
	return c.clearing(scope.Import, func(name string) string { return scope.Setenv(test, name, `""`) })
}

func (w *sequenceWriter) prelude() {
	if w.operations.world.Has(value.Secrets) {
		w.lines = append(w.lines, strings.Split(Imports(w.scope.Import).secrets(), "\n")...)
	}
	if w.operations.setsUp && w.test != "" {
		w.lines = append(w.lines, needs.Setup+"("+w.test+")")
	}
}

// standsIn lets a witness do without a stub that is neither scripted nor called, since it
// has no place to declare one.
func (w *sequenceWriter) standsIn(at int) bool {
	s := &w.scenes[at]
	o := w.operations.ops[s.op]
	stub := w.operations.stubOf(o)
	if w.test != "" || stub == nil || o.form != building || s.end() != played || len(output(s.entry, o.results[0].slot).Elems) > 0 ||
		slices.ContainsFunc(w.scenes, func(later scene) bool {
			return w.operations.stubOf(w.operations.ops[later.op]) != nil && slices.Contains(slices.Concat(later.from...), at)
		}) {
		return false
	}
	switch w.stoodIn[at] = true; {
	case stub.of == nil:
		w.variables[at] = "struct{ " + w.scope.Import("net/http", "http") + ".RoundTripper }{}"
	case types.IsInterface(stub.of):
		w.variables[at] = "struct{ " + w.scope.Type(stub.of) + " }{}"
	default:
		w.variables[at] = w.scope.Type(stub.of.Underlying()) + ` { panic("not called") }`
	}
	return true
}

// before writes what comes just before a scene's call. It returns the name of the time then,
// if the test is to check how long the call takes.
func (w *sequenceWriter) before(s *scene) (start string) {
	o := w.operations.ops[s.op]
	if o.form == configuring {
		w.lines = append(w.lines, fmt.Sprintf("defer func(%s %s) { %s = %[1]s }(%[3]s)", w.scope.Local("old"), w.scope.Type(o.setting.Type), o.setting.Text))
	}
	if o.took >= 0 && w.checks(s) && w.sees(s, o.took) && (output(s.entry, o.took).Bits != 0 || w.rivalDiffers(s, o.took)) {
		start = w.fresh("start")
		w.lines = append(w.lines, start+" := "+w.scope.Std("time", "Now")+"()")
	}
	return start
}

func (w *sequenceWriter) after(s *scene, start string) {
	o := w.operations.ops[s.op]
	if start != "" {
		w.expect("time taken", "%v", w.scope.Std("time", "Since")+"("+start+")", w.scope.Duration(time.Duration(output(s.entry, o.took).Bits)))
	}
	at := slices.IndexFunc(o.params, func(p param) bool { return p.role == recorder })
	if at < 0 || !w.checks(s) {
		return
	}
	p, rec := o.params[at], w.passed[recorder]
	if !w.isKept(s, p) {
		w.checkRecorder(s, p, p.shown, rec)
		return
	}
	if slices.ContainsFunc(p.shown, func(slot int) bool { return w.rivalDiffers(s, slot) }) {
		w.checkRecorder(s, p, p.shown, rec)
	}
	w.atEnd = append(w.atEnd, func() { w.checkRecorder(s, p, p.late, rec) })
}

// checkRecorder checks a status, body and headers against some fields of the log.
func (w *sequenceWriter) checkRecorder(s *scene, p param, slots []int, rec string) {
	if w.sees(s, slots[0]) {
		w.expect("status", "%d", rec+".Code", strconv.Itoa(int(output(s.entry, slots[0]).Bits)))
	}
	for i, slot := range slots[1:] {
		label, got := "body", rec+".Body.String()"
		if i > 0 {
			label = p.message.keys[i-1].Name
			got = rec + ".Header().Get(" + literal.Quote(label) + ")"
		}
		if text := output(s.entry, slot).Text; !w.sees(s, slot) {
			w.checkMargins(label, got, w.mask[place{s.step, slot}])
		} else if text != "" || w.alone(s, slot) {
			w.expect(label, "%q", got, w.text(text))
		}
	}
}

func (w *sequenceWriter) text(text string) string {
	if line, ends := strings.CutSuffix(text, "\n"); ends && strings.Contains(line, `"`) {
		return w.text(line) + ` + "\n"`
	}
	return w.scope.Value(types.Typ[types.String], &value.Shape{Kind: value.String}, value.Value{Text: text})
}

// expect checks a value that is too long to spell twice.
func (w *sequenceWriter) expect(label, verb, actual, expected string) {
	got, want := w.scope.Local("got"), w.scope.Local("want")
	wrong := got + " != " + want
	if strings.HasPrefix(expected, "[]") {
		wrong = "!" + w.scope.Std("reflect", "DeepEqual") + "(" + got + ", " + want + ")"
	}
	w.lines = append(w.lines, fmt.Sprintf("if %s, %s := %s, %s; %s {\n%s.Fatalf(%q, %[1]s, %[2]s)\n}",
		got, want, actual, expected, wrong, w.test, strings.ReplaceAll(label, "%", "%%")+" = "+verb+", want "+verb))
}

// alone reports whether a field of the log is needed to tell some rival apart, which it is not
// where the rival gives a handler's response another status.
func (w *sequenceWriter) alone(s *scene, slot int) bool {
	all := w.rivals
	defer func() { w.rivals = all }()
	w.rivals = slices.DeleteFunc(slices.Clone(all), func(rival value.Outcome) bool {
		w.rivals = []value.Outcome{rival}
		return slices.ContainsFunc(w.scenes, func(other scene) bool {
			return slices.ContainsFunc(w.operations.ops[other.op].params, func(p param) bool {
				return p.role == recorder && (w.rivalDiffers(&other, p.shown[0]) || p.late != nil && w.endsWell() && w.rivalDiffers(&other, p.late[0]))
			})
		})
	})
	return w.rivalDiffers(s, slot)
}

// checkCalls checks the calls that each stub got, where they are the outcome.
func (w *sequenceWriter) checkCalls() {
	for at := range w.scenes {
		s := &w.scenes[at]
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

// message declares a request or a recorder, and returns it, or a reply, as arguments.
func (w *sequenceWriter) message(s *scene, at int, p param) string {
	if p.role == recorder {
		w.passed[recorder] = w.fresh("rec")
		w.lines = append(w.lines, w.passed[recorder]+" := "+w.scope.Import("net/http/httptest", "httptest")+".NewRecorder()")
		return w.passed[recorder]
	}
	words, body := s.args[at].Elems[messageWords].Elems, output(s.entry, p.shown[0]).Text
	if p.role == request {
		return w.request(p, words, output(s.entry, p.shown[1]).Text, body)
	}
	status := int(s.args[at].Elems[messageChoice].Bits)
	if status < firstStatus {
		status = 200
	}
	args := []string{strconv.Itoa(status), w.text(body)}
	for i, key := range p.message.keys {
		if words[i].Text != "" {
			args = append(args, literal.Quote(key.Name), w.text(words[i].Text))
		}
	}
	return strings.Join(args, ", ")
}

func (w *sequenceWriter) request(p param, words []value.Value, line, body string) string {
	method, target, _ := strings.Cut(line, " ")
	req, content := w.fresh("req"), w.scope.Builtin("nil")
	if body != "" {
		content = w.scope.Std("strings", "NewReader") + "(" + w.text(body) + ")"
	}
	w.lines = append(w.lines, fmt.Sprintf("%s := %s.NewRequest(%q, %s, %s)", req, w.scope.Import("net/http/httptest", "httptest"), method, w.text(target), content))
	for i, key := range p.message.keys {
		switch name, word := literal.Quote(key.Name), words[i].Text; {
		case key.Kind == needs.PathValue && len(p.message.routes) == 0:
			w.lines = append(w.lines, fmt.Sprintf("%s.SetPathValue(%s, %s)", req, name, w.text(cmp.Or(word, "1"))))
		case key.Kind == needs.Header && word != "":
			w.lines = append(w.lines, fmt.Sprintf("%s.Header.Set(%s, %s)", req, name, w.text(word)))
		case key.Kind == needs.Cookie && word != "":
			w.lines = append(w.lines, fmt.Sprintf("%s.AddCookie(&%s.Cookie{Name: %s, Value: %s})", req, w.scope.Import("net/http", "http"), name, w.text(word)))
		}
	}
	return req
}
