package story

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/facility"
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
	// variables holds what each action made, if a later one uses it: its name, or else its source.
	variables map[int]string
	// logs holds the variable in which each literal notes its calls.
	logs map[int]string
	// tokens holds the variable for each mark.
	tokens map[string]string
	sink   string
	// stoodIn marks the actions whose stub a witness does without, and nested those that are
	// written as an operand of the next.
	stoodIn, nested map[int]bool
	// receivers holds the variables that were declared for plain ones.
	receivers map[string]bool
	checks    Checks
	// peers are the stories in one table with it.
	peers []*Checked
	// report is the method that a failed check calls. Until the last call, it must end the story.
	report string
	// teller writes what has to do with the scene, if there is one.
	teller facility.Teller
	// atEnd write the checks of what earlier calls were given.
	atEnd []func()
}

func (t *Checked) statements(scope *literal.Scope, test string, peers []*Checked) []string {
	w := &sequenceWriter{
		Sequence: t.Sequence, checks: t.checks, peers: peers, scope: scope, test: test, report: test + ".Fatalf",
		variables: map[int]string{}, logs: map[int]string{}, used: map[string]bool{}, stoodIn: map[int]bool{}, nested: map[int]bool{},
		receivers: map[string]bool{}, tokens: map[string]string{},
	}
	for _, name := range []string{"t", "i", "err", "got"} {
		w.used[name] = true
	}
	if test != "" {
		w.findNested()
	}
	w.prelude()
	w.beginScene()
	for at := range t.actions {
		if at == len(t.actions)-1 {
			w.report = test + ".Errorf"
		}
		w.declareContext(at)
		w.action(at)
		w.takePrecautions(at)
	}
	w.sortCalls()
	for _, check := range w.atEnd {
		check()
	}
	w.checkCalls()
	w.checkText("written", w.sink+".String()", writer)
	return w.lines
}

// Body returns the statements of a test, given the name of its *testing.T, and the stories that share a table with it.
func (t *Checked) Body(scope *literal.Scope, test string, peers []*Checked) string {
	return t.operations.wrap(scope, test, strings.Join(t.statements(scope, test, peers), "\n"))
}

// Witness returns the calls, with no checks.
func (t *Sequence) Witness() literal.Witness {
	scope := literal.NewScope(t.operations.home, nil)
	lines := (&Checked{Sequence: t}).statements(scope, "", nil)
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

func (w *sequenceWriter) action(at int) {
	s := &w.actions[at]
	o := w.operations.ops[s.op]
	if w.standsIn(at) || w.isInLiteral(at) {
		return
	}
	if w.declareLiterals(s); s.times > 0 {
		w.loop(s)
	}
	args := w.arguments(s)
	for i, p := range o.params {
		isWatched := p.role == plain && p.late != nil && w.isChecked(s, p.late[0])
		if isWatched || w.isChecked(s, p.echo) || i == 0 && w.test != "" && o.isMethod() && p.role == plain && isStruct(p.typ) {
			args[i] = w.name(o, i, args[i])
		}
		if name := args[i]; isWatched {
			w.atEnd = append(w.atEnd, func() { w.checkContent(s, p, p.late[0], name) })
		}
	}
	expr, label := w.expression(o, s, slices.Clone(args)), o.label(w.shownArgs(w.spread(o, s, slices.Clone(args))))
	if w.nested[at] {
		w.variables[at] = expr
		return
	}
	if w.test != "" && s == w.last() {
		w.checkPanic(s, label)
	}
	measured := w.before(s)
	w.call(at, expr, label)
	w.after(s, args, measured)
	for i, p := range o.params {
		if w.isChecked(s, p.echo) {
			w.checkContent(s, p, p.echo, args[i])
		}
	}
}

// checkContent checks what is seen through an argument's variable.
func (w *sequenceWriter) checkContent(s *action, p param, slot int, variable string) {
	w.check("", variable, []observation{w.compareWhole(content(p.typ, variable), contentOf(p.typ), s, slot)})
}

// checkPanic defers a check that the last call panics, or that it does not if it has nothing else to show.
func (w *sequenceWriter) checkPanic(s *action, label string) {
	checks, outside := w.checks.of(place{s.step, w.operations.message()}), len(w.lines)
	panics := func(o value.Outcome) bool { return w.rival(&o).fails && o.End != value.Hung }
	if len(checks) == 0 && (w.checksEnding(w.checks) || !slices.ContainsFunc(w.rivals, panics)) {
		return
	}
	got, recovered := w.scope.Local("got"), w.scope.Builtin("recover")+"()"
	isNil := w.assert().Nil(got, assertion.Same)
	switch {
	case len(checks) == 0:
		w.check(got+" := "+recovered, label, []observation{{name: got, verb: "%v", wrong: w.assert().Nil(got, assertion.Differ), want: "none", part: "panic"}})
	case checks.has(entirely):
		w.expect(label+" panic", "%q", w.scope.Std("fmt", "Sprint")+"("+recovered+")", literal.Quote(w.at(checks[0].place).Text))
	case checks.has(deliberately):
		isFault := w.scope.Local("isFault")
		w.lines = append(w.lines, got+" := "+recovered)
		w.check(fmt.Sprintf("_, %s := %s.(%s)", isFault, got, w.scope.Std("runtime", "Error")), label,
			[]observation{{name: got, verb: "%v", wrong: isNil + " || " + isFault, want: "a deliberate one", part: "panic"}})
	default:
		w.lines = append(w.lines, assertion.Statement("", w.assert().Nil(recovered, assertion.Same), w.test+".Error", literal.Quote(strings.ReplaceAll(label, "%", "")+" = no panic, want a panic")))
	}
	w.lines = append(w.lines[:outside], "defer func() {\n"+strings.Join(w.lines[outside:], "\n")+"\n}()")
}

// typed gives a nil literal its type, so that a variable can be declared from it.
func (w *sequenceWriter) typed(t types.Type, text string) string {
	if text == "nil" {
		if isPointer(t) {
			return "(" + w.scope.Type(t) + ")(nil)"
		}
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
		if w.passesContext(s, p) {
			return w.scope.Local(contextName)
		}
		if token := w.tokens[s.args[i].Text]; token != "" {
			return token
		}
		return w.plainArgument(p, s.args[i])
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
		if w.stoodIn[from] && (p.asFunc || name == "nil") || w.isInLiteral(from) {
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
	inside = append(inside, w.waitFor(w.indexOf(s), waitingInLoop)...)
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

// maxLabel is the length up to which a failure's message repeats the arguments of its call.
const maxLabel = 48

// label names a call in such a message.
func (o *op) label(args []string) string {
	name := "call"
	switch o.form {
	case calling:
		name, _, _ = strings.Cut(o.fn.Name(), "[")
	case invoking:
		if o.field != nil {
			name = o.field.Name()
		} else if len(args) > 0 && token.IsIdentifier(args[0]) {
			name = args[0]
		}
	case reading:
		return o.field.Name()
	case supplying:
		return o.step.Label
	case matching:
		return "same"
	default:
		return name
	}
	if len(args) > 0 && (o.isMethod() || o.form == invoking) {
		args = args[1:]
	}
	list := strings.Join(args, ", ")
	for len(list) > maxLabel || strings.Contains(list, "func(") || strings.Contains(list, " = ") || strings.Contains(list, "\n") {
		args = args[:len(args)-1]
		list = strings.Join(append(slices.Clip(args), "..."), ", ")
	}
	return name + "(" + list + ")"
}

// maxSpread is the most elements of a variadic argument that are written one by one.
const maxSpread = 8

// spread returns the arguments of a call as they are written, where the last is variadic.
func (w *sequenceWriter) spread(o *op, s *action, args []string) []string {
	last := len(args) - 1
	switch {
	case !o.variadic:
		return args
	case args[last] == "" || args[last] == "nil":
		return args[:last]
	case o.params[last].role != plain:
		return args
	}
	elem, shape, elems := literal.PartType(o.params[last].typ, 0), w.shapeOf(o.params[last]), s.args[last].Elems
	// Vet would hold the arguments of a function like Printf to its format.
	if shape.Kind != value.Slice || shape.Described() || isAny(elem) || len(elems) == 0 || len(elems) > maxSpread {
		return append(args[:last], args[last]+"...")
	}
	args = args[:last]
	for _, v := range elems {
		args = append(args, w.scope.Value(elem, shape.At(0), v))
	}
	return args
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
			if args[i] != "" && (p.role != plain || !literal.IsZero(w.shapeOf(p), s.args[i])) {
				fields = append(fields, p.name+": "+args[i])
			}
		}
		if stub := w.operations.stubOf(o); stub.IsShared() {
			return stub.Constructor() + "(" + cmp.Or(w.test, "t") + ")"
		} else if stub != nil {
			return "&" + stub.Name + "{}"
		}
		return "&" + w.scope.Type(NamedOf(o.results[0].typ)) + "{" + strings.Join(fields, ", ") + "}"
	}
	if o.isMethod() && o.params[0].role == plain && !w.receivers[args[0]] {
		return w.scope.Call(o.fn, args)
	}
	switch args = w.spread(o, s, args); {
	case o.form == invoking:
		return o.invoked(args[0]) + "(" + strings.Join(args[1:], ", ") + ")"
	case o.installs && !w.scope.Allows("1.14"):
		return "defer " + args[0] + "." + o.fn.Name() + "(" + args[1] + ")()"
	case o.isMethod():
		return args[0] + "." + o.fn.Name() + "(" + strings.Join(args[1:], ", ") + ")"
	case o.fn.Pkg() != w.operations.home:
		return w.scope.Import(o.fn.Pkg().Path(), o.fn.Pkg().Name()) + "." + o.fn.Name() + "(" + strings.Join(args, ", ") + ")"
	}
	return o.fn.Name() + "(" + strings.Join(args, ", ") + ")"
}
