package story

import (
	"fmt"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/literal"
	"github.com/fencepost-go/fencepost/internal/value"
)

// teller writes one tale.
type teller struct {
	*Tale
	scope *literal.Scope
	// test is the name of the *testing.T, and empty for a witness, which checks nothing.
	test  string
	lines []string
	used  map[string]bool
	// variables holds the name of what each scene made, if a later one uses it.
	variables map[int]string
	sink      string
}

func (t *Tale) tell(scope *literal.Scope, test string) []string {
	w := &teller{Tale: t, scope: scope, test: test, variables: map[int]string{}, used: map[string]bool{}}
	for _, name := range []string{"t", "i", "err", "got", "got2", "got3"} {
		w.used[name] = true
	}
	for at := range t.scenes {
		w.scene(at)
	}
	if w.sink != "" && test != "" && t.scenes[len(t.scenes)-1].end() == played {
		got, want := scope.Local("got"), literal.Quote(t.written)
		w.check(got+" := "+w.sink+".String()", "written", []observation{{got, "%q", got + " != " + want, want}})
	}
	return w.lines
}

// Body returns the statements of a test, given the name of its *testing.T.
func (t *Tale) Body(scope *literal.Scope, test string) string {
	lines := t.tell(scope, test)
	return strings.Join(lines, "\n")
}

// Witness returns the calls, with no checks.
func (t *Tale) Witness() literal.Witness {
	scope := literal.NewScope(t.cast.home, nil)
	lines := t.tell(scope, "")
	if len(lines) == 0 {
		return scope.Witness(nil, "")
	}
	return scope.Witness(lines[:len(lines)-1], lines[len(lines)-1])
}

// Last returns the function that the tale calls last, or nil.
func (t *Tale) Last() *types.Func {
	if t == nil || len(t.scenes) == 0 {
		return nil
	}
	return t.cast.ops[t.scenes[len(t.scenes)-1].op].fn
}

func (w *teller) fresh(name string) string {
	name = literal.Unused(name, func(name string) bool { return w.used[name] })
	w.used[name] = true
	return w.scope.Local(name)
}

func (w *teller) scene(at int) {
	s := &w.scenes[at]
	o := w.cast.ops[s.op]
	args, echoes := make([]string, len(o.params)), map[int]string{}
	for i, p := range o.params {
		args[i] = w.argument(s, i, p)
	}
	if s.end() == panicked && w.test != "" {
		w.lines = append(w.lines, fmt.Sprintf("defer func() {\nif %s() == %s {\n%s.Error(%q)\n}\n}()",
			w.scope.Builtin("recover"), w.scope.Builtin("nil"), w.test, w.label(o)+" = no panic, want a panic"))
	}
	if s.times > 0 {
		w.loop(s, slices.Clone(args))
	}
	for i, p := range o.params {
		if p.echo >= 0 && w.checks(s) && (!w.sameContent(s.args[i], output(s.entry, p.echo)) || w.rivalDiffers(s, p.echo)) {
			echoes[i] = w.fresh(strings.TrimLeft(p.name, "_") + map[bool]string{true: "buf"}[p.name == "" || p.name == "_"])
			w.lines, args[i] = append(w.lines, echoes[i]+" := "+w.typed(p.typ, args[i])), echoes[i]
		}
	}
	w.call(at, w.expression(o, s, args))
	for i, p := range o.params {
		if name := echoes[i]; name != "" {
			w.check("", name, []observation{w.compare(name, p.typ, w.outputShape(p.echo), output(s.entry, p.echo))})
		}
	}
}

func (w *teller) checks(s *scene) bool { return w.test != "" && s.end() == played }

func (w *teller) sameContent(a, b value.Value) bool {
	a.Nil, b.Nil = false, false
	return value.Key(a) == value.Key(b)
}

func (w *teller) outputShape(slot int) *value.Shape {
	return w.sig.Results[0].At(0).At(entryFields + slot)
}

// rivalOutputs returns what the rivals that got as far have in one field of a scene's entry.
func (w *teller) rivalOutputs(s *scene, slot int) (outputs []value.Value) {
	for _, rival := range w.rivals {
		if rival.End == value.Returned && s.step < len(rival.Results[0].Elems) {
			if entry := rival.Results[0].Elems[s.step]; entry.Elems[entryEnd].Bits == played {
				outputs = append(outputs, output(entry, slot))
			}
		}
	}
	return outputs
}

func (w *teller) rivalDiffers(s *scene, slot int) bool {
	return slices.ContainsFunc(w.rivalOutputs(s, slot), func(v value.Value) bool { return value.Key(v) != value.Key(output(s.entry, slot)) })
}

// typed gives a nil literal its type, so that a variable can be declared from it.
func (w *teller) typed(t types.Type, text string) string {
	if text == "nil" {
		return w.scope.Type(t) + "(nil)"
	}
	return text
}

func (w *teller) argument(s *scene, i int, p param) string {
	switch p.role {
	case sink:
		if w.sink == "" {
			w.sink = w.fresh("out")
			w.lines = append(w.lines, "var "+w.sink+" "+w.scope.Std("strings", "Builder"))
		}
		return "&" + w.sink
	case plain:
		return w.scope.Value(p.typ, w.sig.Params[0].At(0).At(stepFields+p.slot), s.args[i])
	}
	var names []string
	for _, from := range s.from[i] {
		name, wanted := w.variables[from], p.typ
		if p.role == handles {
			wanted = wanted.(*types.Slice).Elem()
		}
		maker := w.cast.ops[w.scenes[from].op]
		held := maker.results[slices.IndexFunc(maker.results, func(r result) bool { return r.role == handle })].typ
		o := w.cast.ops[s.op]
		switch {
		case i == 0 && (o.isMethod() || o.form == reading), isPointer(held) == isPointer(wanted):
		case isPointer(held):
			name = "*" + name
		default:
			name = "&" + name
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func (w *teller) loop(s *scene, args []string) {
	o, i := w.cast.ops[s.op], w.scope.Local("i")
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
	call := w.discarding(o, w.expression(o, s, args))
	if w.test == "" {
		w.lines = append(w.lines, "for "+head+" { "+call+" }")
	} else {
		w.lines = append(w.lines, "for "+head+" {\n"+call+"\n}")
	}
}

// discarding makes a statement of an expression. Vet objects where the result of a
// String or Error method is unused.
func (w *teller) discarding(o *op, expr string) string {
	if o.form > invoking || o.form == calling && (o.fn.Name() == "String" || o.fn.Name() == "Error") && len(o.results) == 1 {
		return "_ = " + expr
	}
	return expr
}

func (w *teller) label(o *op) string {
	switch o.form {
	case calling:
		name, _, _ := strings.Cut(o.fn.Name(), "[")
		return name + "()"
	case reading:
		return o.field.Name()
	case matching:
		return "same"
	}
	return "call"
}

func (w *teller) expression(o *op, s *scene, args []string) string {
	switch o.form {
	case reading:
		return args[0] + "." + o.field.Name()
	case matching:
		return args[0] + " == " + args[1]
	case building:
		var fields []string
		for i, p := range o.params {
			if !literal.IsZero(w.sig.Params[0].At(0).At(stepFields+p.slot), s.args[i]) {
				fields = append(fields, p.name+": "+args[i])
			}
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
		return args[0] + "(" + strings.Join(args[1:], ", ") + ")"
	case o.isMethod() && o.params[0].role == plain:
		return w.scope.Call(o.fn, args)
	case o.isMethod():
		return args[0] + "." + o.fn.Name() + "(" + strings.Join(args[1:], ", ") + ")"
	case o.fn.Pkg() != w.cast.home:
		return w.scope.Import(o.fn.Pkg().Path(), o.fn.Pkg().Name()) + "." + o.fn.Name() + "(" + strings.Join(args, ", ") + ")"
	}
	return o.fn.Name() + "(" + strings.Join(args, ", ") + ")"
}

// observation is what a test checks of one result.
type observation struct {
	// name and verb print it. Wrong is the condition of failure, and want is for people.
	name, verb, wrong, want string
}

// call writes the call of a scene, with the variables and checks for its results.
func (w *teller) call(at int, expr string) {
	s := &w.scenes[at]
	o := w.cast.ops[s.op]
	declares := slices.ContainsFunc(w.scenes[at+1:], func(later scene) bool { return slices.Contains(slices.Concat(later.from...), at) })
	names, count := slices.Repeat([]string{"_"}, len(o.results)), 0
	var seen []observation
	for i, r := range o.results {
		switch {
		case r.role == handle && declares:
			w.variables[at] = w.fresh(w.cast.kinds[r.kind].noun)
			names[i] = w.variables[at]
		case !w.checks(s):
			continue
		case r.role == failure && !slices.Contains(names, w.scope.Local("err")):
			names[i] = w.scope.Local("err")
		case declares:
			names[i] = w.fresh("got")
		default:
			count++
			names[i] = w.scope.Local("got" + strings.TrimPrefix(strconv.Itoa(count), "1"))
		}
		if !w.checks(s) {
			continue
		}
		if one, ok := w.observe(s, r, names[i]); ok {
			seen = append(seen, one)
		} else if r.role != handle || !declares {
			names[i] = "_"
		}
	}
	switch statement := strings.Join(names, ", ") + " := " + expr; {
	case declares:
		w.lines = append(w.lines, statement)
		w.check("", w.label(o), seen)
	case len(seen) > 0:
		w.check(statement, w.label(o), seen)
	case w.test == "" && at == len(w.scenes)-1:
		w.lines = append(w.lines, expr)
	default:
		w.lines = append(w.lines, w.discarding(o, expr))
	}
}

// check writes an if statement that ends the story at its first surprise.
func (w *teller) check(init, label string, seen []observation) {
	if len(seen) == 0 {
		return
	}
	var names, verbs, wrongs, wants []string
	for _, one := range seen {
		names, verbs, wrongs, wants = append(names, one.name), append(verbs, one.verb), append(wrongs, one.wrong), append(wants, one.want)
	}
	if init != "" {
		init += "; "
	}
	want := strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(wants, ", "), "\n", " ")), " ")
	if all := strings.Join(wants, ", "); !strings.Contains(all, "\n") {
		want = all
	}
	format := label + " = " + strings.Join(verbs, ", ") + ", want " + strings.ReplaceAll(want, "%", "%%")
	w.lines = append(w.lines, fmt.Sprintf("if %s%s {\n%s.Fatalf(%s, %s)\n}", init, strings.Join(wrongs, " || "), w.test, literal.Quote(format), strings.Join(names, ", ")))
}

func (w *teller) observe(s *scene, r result, name string) (observation, bool) {
	null := w.scope.Builtin("nil")
	isNil := r.isNil >= 0 && output(s.entry, r.isNil).Bits != 0
	shown := name
	if _, isFunc := r.typ.Underlying().(*types.Signature); isFunc || r.role == handle || r.role == presence {
		shown = "%p"
		if types.IsInterface(r.typ) {
			shown = "%T"
		}
	} else {
		shown = "%v"
	}
	switch {
	case r.role == failure:
		return w.observeError(s, r, name), true
	case isNil:
		return observation{name, shown, name + " != " + null, "nil"}, true
	case r.role == plain || r.role == dynamic && !output(s.entry, r.slot).Nil:
		return w.compare(name, r.typ, w.outputShape(r.slot), output(s.entry, r.slot)), true
	case r.role == dynamic, r.role == presence, r.isNil >= 0 && w.made(s) >= 0 && w.rivalDiffers(s, r.isNil):
		return observation{name, shown, name + " == " + null, "a value"}, true
	}
	return observation{}, false
}

func (w *teller) observeError(s *scene, r result, name string) observation {
	null := w.scope.Builtin("nil")
	sentinel := func(code uint64) string {
		v := w.cast.sentinels[code-firstSentinel]
		if v.Pkg() == w.cast.home {
			return v.Name()
		}
		return w.scope.Import(v.Pkg().Path(), v.Pkg().Name()) + "." + v.Name()
	}
	is := func(code uint64) string {
		return w.scope.Std("errors", "Is") + "(" + name + ", " + sentinel(code) + ")"
	}
	switch code := output(s.entry, r.slot).Bits; code {
	case 0:
		return observation{name, "%v", name + " != " + null, "nil"}
	case otherError:
		one := observation{name, "%v", name + " == " + null, "an error"}
		for _, rival := range w.rivalOutputs(s, r.slot) {
			if rival.Bits >= firstSentinel && !strings.Contains(one.wrong, is(rival.Bits)) {
				one.wrong, one.want = one.wrong+" || "+is(rival.Bits), "another error"
			}
		}
		return one
	default:
		return observation{name, "%v", "!" + is(code), sentinel(code)}
	}
}

// compare checks a value in the plainest way that is right for its type.
func (w *teller) compare(name string, t types.Type, shape *value.Shape, v value.Value) observation {
	if shape.Kind == value.Bytes {
		return observation{name, "%q", w.scope.Builtin("string") + "(" + name + ") != " + literal.Quote(v.Text), literal.Quote(v.Text)}
	}
	if (shape.Kind == value.Slice || shape.Kind == value.Map) && len(v.Elems) == 0 {
		return observation{name, "%v", w.scope.Builtin("len") + "(" + name + ") != 0", "none"}
	}
	want := w.scope.Value(t, shape, v)
	one := observation{name, "%v", name + " != " + want, want}
	switch f := v.Float64(); {
	case shape.Form == value.AsTime:
		one.wrong = "!" + name + ".Equal(" + want + ")"
	case shape.Kind == value.Bool && v.Bits != 0:
		one.wrong = "!" + name
	case shape.Kind == value.Bool:
		one.wrong = name
	case shape.Kind == value.String:
		one.verb = "%q"
	case shape.Kind == value.Slice, shape.Kind == value.Map:
		one.wrong = "!" + w.scope.Std("reflect", "DeepEqual") + "(" + name + ", " + want + ")"
	case shape.Kind == value.Struct, shape.Kind == value.Array:
		one.verb, one.wrong = "%+v", name+" != ("+want+")"
	case shape.Kind == value.Float && math.IsNaN(f):
		one.wrong = "!" + w.scope.Std("math", "IsNaN") + "(float64(" + name + "))"
	case shape.Kind == value.Float && w.sig.Tolerance > 0 && f != 0 && !math.IsInf(f, 0):
		one.wrong = fmt.Sprintf("!(%s(float64(%s/(%s)-1)) <= %g)", w.scope.Std("math", "Abs"), name, want, w.sig.Tolerance)
	}
	return one
}
