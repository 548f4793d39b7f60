package story

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// sequenceWriter writes one sequence.
type sequenceWriter struct {
	*Sequence
	scope *literal.Scope
	// test is the name of the *testing.T, and empty for a witness, which checks nothing.
	test  string
	lines []string
	used  map[string]bool
	// variables holds the name of what each action made, if a later one uses it.
	variables map[int]string
	sink      string
	// stoodIn marks the actions whose stub a witness does without.
	stoodIn map[int]bool
	// atEnd write the checks of what earlier calls were given.
	atEnd []func()
}

func (t *Sequence) statements(scope *literal.Scope, test string) []string {
	w := &sequenceWriter{Sequence: t, scope: scope, test: test, variables: map[int]string{}, used: map[string]bool{}, stoodIn: map[int]bool{}}
	for _, name := range []string{"t", "i", "err", "got", "got2", "got3"} {
		w.used[name] = true
	}
	w.prelude()
	for at := range t.actions {
		w.action(at)
	}
	for _, check := range w.atEnd {
		check()
	}
	w.checkCalls()
	if w.sink != "" && w.endsWell() && t.mask[writer] == nil {
		got, want := scope.Local("got"), literal.Quote(t.written)
		w.check(got+" := "+w.sink+".String()", "written", []observation{{got, "%q", got + " != " + want, want}})
	}
	return w.lines
}

// Body returns the statements of a test, given the name of its *testing.T.
func (t *Sequence) Body(scope *literal.Scope, test string) string {
	return t.operations.wrap(scope, test, strings.Join(t.statements(scope, test), "\n"))
}

// Checks reports whether the sequence's test asserts anything.
func (t *Sequence) Checks() bool {
	return slices.ContainsFunc(t.statements(literal.NewScope(t.operations.home, nil), "t"), func(line string) bool {
		return strings.Contains(line, "t.Error") || strings.Contains(line, "t.Fatal")
	})
}

// Witness returns the calls, with no checks.
func (t *Sequence) Witness() literal.Witness {
	scope := literal.NewScope(t.operations.home, nil)
	lines := t.statements(scope, "")
	if len(lines) == 0 {
		return scope.Witness(nil, "")
	}
	return scope.Witness(lines[:len(lines)-1], lines[len(lines)-1])
}

// Last returns the function that the sequence calls last, or nil.
func (t *Sequence) Last() *types.Func {
	if t == nil || len(t.actions) == 0 {
		return nil
	}
	return t.operations.ops[t.actions[len(t.actions)-1].op].fn
}

func (w *sequenceWriter) fresh(name string) string {
	name = literal.Unused(name, func(name string) bool { return w.used[name] })
	w.used[name] = true
	return w.scope.Local(name)
}

func (w *sequenceWriter) action(at int) {
	s := &w.actions[at]
	o := w.operations.ops[s.op]
	if w.standsIn(at) {
		return
	}
	if s.times > 0 {
		w.loop(s)
	}
	args, echoes := w.arguments(s), map[int]string{}
	if s.end() == panicked && w.test != "" {
		w.lines = append(w.lines, fmt.Sprintf("defer func() {\nif %s() == %s {\n%s.Error(%q)\n}\n}()",
			w.scope.Builtin("recover"), w.scope.Builtin("nil"), w.test, w.label(o)+" = no panic, want a panic"))
	}
	for i, p := range o.params {
		isEchoed := p.echo >= 0 && w.checks(s) && w.sees(s, p.echo) && (!w.sameContent(s.args[i], output(s.entry, p.echo)) || w.rivalDiffers(s, p.echo))
		isWatched := w.watches(s, i, p)
		if isEchoed || isWatched {
			args[i] = w.name(p, args[i])
		}
		if isEchoed {
			echoes[i] = args[i]
		}
		if name := args[i]; isWatched {
			w.atEnd = append(w.atEnd, func() { w.checkContent(s, p, p.late[0], name) })
		}
	}
	measured := w.before(s)
	w.call(at, w.expression(o, s, args))
	w.after(s, args, measured)
	for i, p := range o.params {
		if name := echoes[i]; name != "" {
			w.checkContent(s, p, p.echo, name)
		}
	}
}

func (w *sequenceWriter) checks(s *action) bool { return w.test != "" && s.end() == played }

func (w *sequenceWriter) sameContent(a, b value.Value) bool {
	a.Nil, b.Nil = false, false
	return value.Key(a) == value.Key(b)
}

func (w *sequenceWriter) outputShape(slot int) *value.Shape {
	return w.sig.Results[0].At(0).At(entryFields + slot)
}

// rivalOutputs returns what the rivals that got as far have in one field of an action's entry.
func (w *sequenceWriter) rivalOutputs(s *action, slot int) (outputs []value.Value) {
	for _, rival := range w.rivals {
		if rival.End == value.Returned && s.step < len(rival.Results[0].Elems) {
			if entry := rival.Results[0].Elems[s.step]; entry.Elems[entryEnd].Bits == played {
				outputs = append(outputs, output(entry, slot))
			}
		}
	}
	return outputs
}

func (w *sequenceWriter) rivalDiffers(s *action, slot int) bool {
	return slices.ContainsFunc(w.rivalOutputs(s, slot), func(v value.Value) bool { return value.Key(v) != value.Key(output(s.entry, slot)) })
}

// typed gives a nil literal its type, so that a variable can be declared from it.
func (w *sequenceWriter) typed(t types.Type, text string) string {
	if text == "nil" {
		return w.scope.Type(t) + "(nil)"
	}
	return text
}

func (w *sequenceWriter) arguments(s *action) (args []string) {
	for i, p := range w.operations.ops[s.op].params {
		args = append(args, w.argument(s, i, p))
	}
	return args
}

func (w *sequenceWriter) argument(s *action, i int, p param) string {
	switch p.role {
	case sink:
		if w.sink == "" {
			w.sink = w.fresh("out")
			w.lines = append(w.lines, "var "+w.sink+" "+w.builder())
		}
		return "&" + w.sink
	case plain:
		return w.scope.Value(p.typ, w.shapeOf(p), s.args[i])
	case tester:
		return cmp.Or(w.test, "t")
	case derived, recorder:
		return w.supplied(s, i, p)
	}
	var names []string
	for _, from := range s.from[i] {
		name, wanted := w.variables[from], p.typ
		if p.role == handles {
			wanted = wanted.(*types.Slice).Elem()
		}
		maker := w.operations.ops[w.actions[from].op]
		held := maker.results[slices.IndexFunc(maker.results, func(r result) bool { return r.role == handle })].typ
		o := w.operations.ops[s.op]
		switch {
		case i == 0 && (o.isMethod() || o.field != nil), isPointer(held) == isPointer(wanted):
		case isPointer(held):
			name = "*" + name
		default:
			name = "&" + name
		}
		if w.stoodIn[from] && p.asFunc {
			return name
		}
		names = append(names, p.wrapped(name, w.scope.Import))
	}
	return strings.Join(names, ", ")
}

func (w *sequenceWriter) builder() string {
	if w.scope.Allows("1.10") {
		return w.scope.Std("strings", "Builder")
	}
	return w.scope.Std("bytes", "Buffer")
}

func (w *sequenceWriter) loop(s *action) {
	o, i := w.operations.ops[s.op], w.scope.Local("i")
	if at := slices.IndexFunc(o.params, func(p param) bool { return p.role == sink }); at >= 0 {
		w.argument(s, at, o.params[at])
	}
	// What its arguments declare belongs inside it.
	outside, used := len(w.lines), maps.Clone(w.used)
	args := w.arguments(s)
	inside := slices.Clone(w.lines[outside:])
	w.lines, w.used = w.lines[:outside], used
	head := fmt.Sprintf("%s := 0; %[1]s < %d; %[1]s++", i, s.times)
	if s.varies {
		head = fmt.Sprintf("%s := 1; %[1]s <= %d; %[1]s++", i, s.times)
		t, more, exact := o.params[o.varied].typ, i, types.Typ[types.Int]
		if isBasic(t, types.IsString) {
			more, exact = w.scope.Std("strconv", "Itoa")+"("+i+")", types.Typ[types.String]
		}
		if !types.Identical(t, exact) {
			more = w.scope.Type(t) + "(" + more + ")"
		}
		if base := s.args[o.varied]; base.Bits != 0 || base.Text != "" {
			more = "(" + args[o.varied] + ")+" + more
			if !strings.ContainsAny(args[o.varied], " ") {
				more = args[o.varied] + more[len(args[o.varied])+2:]
			}
		}
		args[o.varied] = more
	}
	inside = append(inside, w.discarding(o, w.expression(o, s, args)))
	if w.test == "" {
		w.lines = append(w.lines, "for "+head+" { "+strings.Join(inside, "; ")+" }")
	} else {
		w.lines = append(w.lines, "for "+head+" {\n"+strings.Join(inside, "\n")+"\n}")
	}
}

// discarding makes a statement of an expression. Vet objects where the result of a
// String or Error method is unused.
func (w *sequenceWriter) discarding(o *op, expr string) string {
	if o.form > invoking && len(o.results) > 0 || o.form == calling && (o.fn.Name() == "String" || o.fn.Name() == "Error") && len(o.results) == 1 {
		return "_ = " + expr
	}
	return expr
}

func (w *sequenceWriter) label(o *op) string {
	switch o.form {
	case calling:
		name, _, _ := strings.Cut(o.fn.Name(), "[")
		return name + "()"
	case reading:
		return o.field.Name()
	case invoking:
		if o.field != nil {
			return o.field.Name() + "()"
		}
	case supplying:
		return o.step.Label
	case matching:
		return "same"
	}
	return "call"
}

func (w *sequenceWriter) expression(o *op, s *action, args []string) string {
	if o.form == supplying {
		return o.step.Write(w.scope, w.test, args)
	}
	if spelt := o.spell(args); spelt != "" {
		return spelt
	}
	if o.form == building {
		var fields []string
		for i, p := range o.params {
			if p.role != plain || !literal.IsZero(w.shapeOf(p), s.args[i]) {
				fields = append(fields, p.name+": "+args[i])
			}
		}
		if stub := w.operations.stubOf(o); stub != nil {
			return "&" + stub.Name + "{}"
		}
		return "&" + w.scope.Type(NamedOf(o.results[0].typ)) + "{" + strings.Join(fields, ", ") + "}"
	}
	if last := len(args) - 1; o.variadic && (args[last] == "" || args[last] == "nil") {
		args = args[:last]
	} else if o.variadic && o.params[last].role == plain {
		args[last] += "..."
	}
	switch {
	case o.form == invoking:
		return o.invoked(args[0]) + "(" + strings.Join(args[1:], ", ") + ")"
	case o.installs && !w.scope.Allows("1.14"):
		return "defer " + args[0] + "." + o.fn.Name() + "(" + args[1] + ")()"
	case o.isMethod() && o.params[0].role == plain:
		return w.scope.Call(o.fn, args)
	case o.isMethod():
		return args[0] + "." + o.fn.Name() + "(" + strings.Join(args[1:], ", ") + ")"
	case o.fn.Pkg() != w.operations.home:
		return w.scope.Import(o.fn.Pkg().Path(), o.fn.Pkg().Name()) + "." + o.fn.Name() + "(" + strings.Join(args, ", ") + ")"
	}
	return o.fn.Name() + "(" + strings.Join(args, ", ") + ")"
}
