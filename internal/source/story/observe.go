package story

import (
	"fmt"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// observation is what a test checks of one result.
type observation struct {
	// name and verb print it. Wrong is the condition of failure, and want is for people.
	name, verb, wrong, want string
	// part says which it is, where a call gives more than this.
	part string
	// operands hold what is wanted, where the message does not spell it. Want is then a format.
	operands []string
}

// none is what is wanted of a list that is to be empty.
const none = "none"

// oneLine returns source with no line ends.
func oneLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func (w *sequenceWriter) assert() assertion.Writer { return assertion.Writer{Scope: w.scope} }

func (w *sequenceWriter) isChecked(s *action, slot int) bool {
	return len(w.checks.of(place{s.step, slot})) > 0
}

// call writes the call of an action, with the variables and checks for its results.
func (w *sequenceWriter) call(at int, expr, label string) {
	s := &w.actions[at]
	o := w.operations.ops[s.op]
	closed := w.closing(at)
	isUsed := w.uses(at) > 0 || closed >= 0
	// A call that runs over lines would bury the condition.
	standsAlone := isUsed || w.isPassedOn(s) || s == w.last() && strings.Contains(expr, "\n")
	names := slices.Repeat([]string{"_"}, len(o.results))
	var seen []observation
	for i, r := range o.results {
		switch {
		case r.role == handle && isUsed:
			w.variables[at] = w.fresh(w.noun(r))
			names[i] = w.variables[at]
		case i == closed:
			names[i] = w.fresh(w.firstFree(o.resultName(i), "file"))
		case w.isPassedOn(s) && i == w.operations.token(o):
			names[i] = w.fresh(w.firstFree(o.resultName(i), "token"))
			w.tokens[markOf(s.step)] = names[i]
		case w.isObserved(s, r):
			names[i] = w.resultName(o, i, names, standsAlone)
		}
		if w.isObserved(s, r) {
			seen = append(seen, w.observe(s, r, names[i])...)
		}
	}
	if len(seen) == 1 && seen[0].part == "" && len(o.results) > 1 && !strings.HasPrefix(seen[0].name, "got") {
		seen[0].part = seen[0].name
	}
	isNew := func(name string) bool { return name != "_" && name != w.scope.Local("err") }
	switch statement := strings.Join(names, ", ") + " := " + expr; {
	case standsAlone && slices.ContainsFunc(names, isNew):
		w.lines = append(w.lines, statement)
		w.checkOpened(label, seen, names, closed)
	case len(seen) > 0:
		w.check(statement, label, seen)
	case w.test == "" && s == w.last():
		w.lines = append(w.lines, expr)
	default:
		w.lines = append(w.lines, w.discarding(o, expr))
	}
}

func (w *sequenceWriter) isObserved(s *action, r result) bool {
	return w.isChecked(s, r.isNil) || r.role != handle && w.isChecked(s, r.slot) || slices.ContainsFunc(r.leaves, func(l leaf) bool { return w.isChecked(s, l.slot) })
}

// check writes an if statement that reports a surprise.
func (w *sequenceWriter) check(init, label string, seen []observation) {
	if len(seen) == 0 {
		return
	}
	var names, verbs, wrongs, wants, variables []string
	for _, one := range seen {
		names, verbs, wrongs = append(names, one.name), append(verbs, one.verb), append(wrongs, one.wrong)
		wants, variables = append(wants, one.format()), append(variables, one.operands...)
	}
	if len(seen) == 1 && seen[0].part != "" {
		label += " " + seen[0].part
	}
	format := escaped(label) + " = " + strings.Join(verbs, ", ") + ", want " + strings.Join(wants, ", ")
	w.lines = append(w.lines, assertion.Statement(init, strings.Join(wrongs, " || "), w.report, slices.Concat([]string{literal.Quote(format)}, names, variables)...))
}

func escaped(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// checkPair is check, for two values that it names got and want.
func (w *sequenceWriter) checkPair(actual, expected, format string, wrong func(got, want string) string) {
	got, want := w.scope.Local("got"), w.scope.Local("want")
	init := fmt.Sprintf("%s, %s := %s, %s", got, want, actual, expected)
	w.lines = append(w.lines, assertion.Statement(init, wrong(got, want), w.report, literal.Quote(format), got, want))
}

func (w *sequenceWriter) observe(s *action, r result, name string) []observation {
	switch {
	case r.code != nil && w.isChecked(s, r.code.slot):
		return []observation{w.observeCode(s, r, name)}
	case r.role == failure:
		one := w.observeError(s, r, name)
		one.part = "error"
		return []observation{one}
	case r.role == record && !s.isNil(r):
		return w.observeRecord(s, r, name)
	case r.role != handle && w.isChecked(s, r.slot):
		return []observation{w.compareWhole(name, r.typ, s, r.slot)}
	}
	return []observation{w.observeNil(s, r, name)}
}

func (w *sequenceWriter) observeNil(s *action, r result, name string) observation {
	one := observation{name: name, verb: "%v", wrong: w.assert().Nil(name, assertion.Same), want: "non-nil"}
	if _, isFunc := r.typ.Underlying().(*types.Signature); isFunc {
		one.verb = "%p" // Vet takes any other for a call that was forgotten.
	}
	if r.isNil >= 0 && w.varies(s, r.isNil) {
		return one.whether(one.wrong, "nil", s.isNil(r))
	} else if s.isNil(r) {
		one.wrong, one.want = w.assert().Nil(name, assertion.Differ), "nil"
	}
	return one
}

func (w *sequenceWriter) observeError(s *action, r result, name string) observation {
	errorType := func(code uint64) types.Type {
		if at := int(code) - firstSentinel - len(w.operations.sentinels); at >= 0 {
			return w.operations.errorTypes[at]
		}
		return nil
	}
	sentinel := func(code uint64) string {
		if t := errorType(code); t != nil {
			return w.scope.Type(t)
		}
		v := w.operations.sentinels[code-firstSentinel]
		if v.Pkg() == w.operations.home {
			return v.Name()
		}
		return w.scope.Import(v.Pkg().Path(), v.Pkg().Name()) + "." + v.Name()
	}
	is := func(code uint64) string {
		if errorType(code) != nil {
			return w.assert().As(name, w.assert().Target(sentinel(code)))
		}
		return w.assert().Is(name, sentinel(code))
	}
	one := observation{name: name, verb: "%v"}
	code, varies := output(s.entry, r.slot).Bits, w.varies(s, r.slot)
	switch {
	case varies && !w.peerHas(s, r.slot, func(v value.Value) bool { return v.Bits >= firstSentinel }) && !w.checks.of(place{s.step, r.slot}).has(unlike):
		return one.whether(w.assert().Nil(name, assertion.Differ), "an error", code != 0)
	case varies && code == 0:
		one.wrong = "!" + w.assert().Is(name, "nil")
		return one.wanting("nil")
	case varies && code >= firstSentinel && errorType(code) == nil:
		one.wrong = "!" + is(code)
		return one.wanting(sentinel(code))
	case code == 0:
		one.wrong, one.want = w.assert().Nil(name, assertion.Differ), "nil"
	case code == otherError:
		one.wrong, one.want = w.assert().Nil(name, assertion.Same), "an error"
		for code, kind := range w.operations.Failures() {
			if at := (place{s.step, r.slot}); slices.Contains(w.checks, check{place: at, extent: unlike, text: kind}) {
				one.wrong, one.want = one.wrong+" || "+is(uint64(code)), one.want+", not "+sentinel(uint64(code))
			}
		}
	default:
		one.wrong, one.want = "!"+is(code), sentinel(code)
	}
	return one
}

// maxRepeated is the length up to which a failure's message spells again what is wanted.
const maxRepeated = 32

// compareWhole is compare, with a variable declared for a long text or list.
func (w *sequenceWriter) compareWhole(name string, t types.Type, s *action, slot int) observation {
	shape, v := w.outputShape(slot), output(s.entry, slot)
	one := w.compareField(name, t, s, slot)
	isText, isList := types.Identical(t, types.Typ[types.String]), (shape.Kind == value.Slice || shape.Kind == value.Map) && !shape.Described()
	if len(one.want) <= maxRepeated || one.operands != nil || !isText && !isList {
		return one
	}
	variable := w.fresh("want")
	w.lines = append(w.lines, variable+" := "+w.scope.Value(t, shape, v))
	if one.wrong = name + " != " + variable; isList {
		one.wrong = w.assert().Deep(name, variable, assertion.Differ)
	}
	return one.wanting(variable)
}

// compare checks a value in the plainest way that is right for its type.
func (w *sequenceWriter) compare(name string, t types.Type, shape *value.Shape, v value.Value) observation {
	if shape.Kind == value.Bytes {
		return observation{name: name, verb: "%q", wrong: w.scope.Builtin("string") + "(" + name + ") != " + literal.Quote(v.Text), want: literal.Quote(v.Text)}
	}
	if (shape.Kind == value.Slice || shape.Kind == value.Map) && len(v.Elems) == 0 {
		return observation{name: name, verb: "%v", wrong: w.scope.Builtin("len") + "(" + name + ") != 0", want: none}
	}
	want := w.scope.Value(t, shape, v)
	one := observation{name: name, verb: "%v", wrong: w.assert().Plain(shape, name, want, assertion.Differ), want: want}
	switch f := v.Float64(); {
	case shape.Form == value.AsTime: // whatever its kind
	case shape.Kind == value.Bool && v.Bits != 0:
		one.wrong = "!" + name
	case shape.Kind == value.Bool:
		one.wrong = name
	case shape.Kind == value.String:
		one.verb = "%q"
	case shape.Kind == value.Slice, shape.Kind == value.Map:
		if one.wrong = w.assert().Deep(name, want, assertion.Differ); shape.Kind == value.Slice && shape.At(0).Kind <= value.String && sizeOf(v) <= maxSimple {
			one.verb, one.want = w.listed(t, shape, v)
		}
	case shape.Kind == value.Struct, shape.Kind == value.Array:
		one.verb, one.wrong = "%+v", name+" != ("+want+")"
	case shape.Kind == value.Float && math.IsNaN(f):
		one.wrong = "!" + w.assert().IsNaN(t, name)
	case shape.Kind == value.Float && w.sig.Tolerance > 0 && f != 0 && !math.IsInf(f, 0):
		one.wrong = "!(" + w.assert().Near(t, name, want, w.sig.Tolerance) + ")"
	}
	return one
}

// listed returns a verb for a list of numbers or texts, and the list as that would print it.
func (w *sequenceWriter) listed(t types.Type, shape *value.Shape, v value.Value) (verb, list string) {
	var elems []string
	for _, elem := range v.Elems {
		elems = append(elems, w.scope.Value(literal.PartType(t, 0), shape.At(0), elem))
	}
	if verb = "%v"; shape.At(0).Kind == value.String {
		verb = "%q"
	}
	return verb, "[" + strings.Join(elems, " ") + "]"
}
