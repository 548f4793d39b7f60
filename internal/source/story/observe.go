package story

import (
	"fmt"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/assertion"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// observation is what a test checks of one result.
type observation struct {
	// name and verb print it. Wrong is the condition of failure, and want is for people.
	name, verb, wrong, want string
}

func (w *sequenceWriter) assert() assertion.Writer { return assertion.Writer{Scope: w.scope} }

// call writes the call of an action, with the variables and checks for its results.
func (w *sequenceWriter) call(at int, expr string) {
	s := &w.actions[at]
	o := w.operations.ops[s.op]
	declares := slices.ContainsFunc(w.actions[at+1:], func(later action) bool { return slices.Contains(slices.Concat(later.from...), at) })
	names, count := slices.Repeat([]string{"_"}, len(o.results)), 0
	var seen []observation
	for i, r := range o.results {
		switch {
		case r.role == handle && declares:
			w.variables[at] = w.fresh(w.operations.kinds[r.kind].noun)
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
	case w.test == "" && at == len(w.actions)-1:
		w.lines = append(w.lines, expr)
	default:
		w.lines = append(w.lines, w.discarding(o, expr))
	}
}

// check writes an if statement that ends the story at its first surprise.
func (w *sequenceWriter) check(init, label string, seen []observation) {
	if len(seen) == 0 {
		return
	}
	var names, verbs, wrongs, wants []string
	for _, one := range seen {
		names, verbs, wrongs, wants = append(names, one.name), append(verbs, one.verb), append(wrongs, one.wrong), append(wants, one.want)
	}
	want := strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(wants, ", "), "\n", " ")), " ")
	if all := strings.Join(wants, ", "); !strings.Contains(all, "\n") {
		want = all
	}
	format := label + " = " + strings.Join(verbs, ", ") + ", want " + strings.ReplaceAll(want, "%", "%%")
	w.lines = append(w.lines, assertion.Statement(init, strings.Join(wrongs, " || "), w.test+".Fatalf", append([]string{literal.Quote(format)}, names...)...))
}

// checkPair is check, for two values that it names got and want.
func (w *sequenceWriter) checkPair(actual, expected, format string, wrong func(got, want string) string) {
	got, want := w.scope.Local("got"), w.scope.Local("want")
	init := fmt.Sprintf("%s, %s := %s, %s", got, want, actual, expected)
	w.lines = append(w.lines, assertion.Statement(init, wrong(got, want), w.test+".Fatalf", strconv.Quote(format), got, want))
}

func (w *sequenceWriter) observe(s *action, r result, name string) (observation, bool) {
	isNil := r.isNil >= 0 && output(s.entry, r.isNil).Bits != 0
	shown := "%v"
	if _, isFunc := r.typ.Underlying().(*types.Signature); isFunc || r.role == handle || r.role == presence {
		shown = "%p"
		if types.IsInterface(r.typ) {
			shown = "%T"
		}
	}
	switch {
	case r.role == failure:
		return w.observeError(s, r, name), true
	case isNil:
		return observation{name, shown, w.assert().Nil(name, assertion.Differ), "nil"}, true
	case r.role != handle && !w.sees(s, r.slot):
		return observation{}, false
	case r.role == record:
		one := w.observeRecord(s, r, name)
		return one, one.wrong != ""
	case r.role == plain || r.role == dynamic && !output(s.entry, r.slot).Nil:
		return w.compare(name, r.typ, w.outputShape(r.slot), output(s.entry, r.slot)), true
	case r.role == dynamic, r.role == presence, r.isNil >= 0 && w.made(s) >= 0 && w.rivalDiffers(s, r.isNil):
		return observation{name, shown, w.assert().Nil(name, assertion.Same), "a value"}, true
	}
	return observation{}, false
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
	switch code := output(s.entry, r.slot).Bits; code {
	case 0:
		return observation{name, "%v", w.assert().Nil(name, assertion.Differ), "nil"}
	case otherError:
		one := observation{name, "%v", w.assert().Nil(name, assertion.Same), "an error"}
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
func (w *sequenceWriter) compare(name string, t types.Type, shape *value.Shape, v value.Value) observation {
	if shape.Kind == value.Bytes {
		return observation{name, "%q", w.scope.Builtin("string") + "(" + name + ") != " + literal.Quote(v.Text), literal.Quote(v.Text)}
	}
	if (shape.Kind == value.Slice || shape.Kind == value.Map) && len(v.Elems) == 0 {
		return observation{name, "%v", w.scope.Builtin("len") + "(" + name + ") != 0", "none"}
	}
	want := w.scope.Value(t, shape, v)
	one := observation{name, "%v", w.assert().Plain(shape, name, want, assertion.Differ), want}
	switch f := v.Float64(); {
	case shape.Form == value.AsTime: // whatever its kind
	case shape.Kind == value.Bool && v.Bits != 0:
		one.wrong = "!" + name
	case shape.Kind == value.Bool:
		one.wrong = name
	case shape.Kind == value.String:
		one.verb = "%q"
	case shape.Kind == value.Slice, shape.Kind == value.Map:
		one.wrong = w.assert().Deep(name, want, assertion.Differ)
	case shape.Kind == value.Struct, shape.Kind == value.Array:
		one.verb, one.wrong = "%+v", name+" != ("+want+")"
	case shape.Kind == value.Float && math.IsNaN(f):
		one.wrong = "!" + w.assert().IsNaN(t, name)
	case shape.Kind == value.Float && w.sig.Tolerance > 0 && f != 0 && !math.IsInf(f, 0):
		one.wrong = "!(" + w.assert().Near(t, name, want, w.sig.Tolerance) + ")"
	}
	return one
}
