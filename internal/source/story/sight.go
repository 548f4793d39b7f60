package story

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Middleware does its work on what it hands to the next handler. So the log has each thing there that the
// code may have changed, as the handler's stub last saw it, in the entry of the step that made the stub. In a
// test, the literal copies what is checked into variables.

// sight is one such thing, with its field in the log.
type sight struct {
	facility.Sight
	slot int
}

// seeField is the field of a player's stub that is called with the watched argument.
const seeField = "see"

// watched returns the parameter of a handler's stub that has sights, or -1.
func (s *Stub) watched() int {
	if !s.isFunc() || !facilities.All.IsHandler(s.of) {
		return -1
	}
	return slices.IndexFunc(input.Types(s.methods[0].Signature().Params()), func(t types.Type) bool {
		return facilities.All.Param(t) != nil && facilities.All.Param(t).Sights != nil
	})
}

func (s *Stub) watchedType() types.Type {
	return s.methods[0].Signature().Params().At(s.watched()).Type()
}

// addSights gives them to the operations that make stubs.
func (c collector) addSights() {
	for _, o := range c.ops {
		if stub := c.stubOf(o); o.form == building && stub != nil && stub.watched() >= 0 {
			for _, one := range facilities.All.Param(stub.watchedType()).Sights(c.needs) {
				o.sights = append(o.sights, sight{one, take(&c.outputs, &o.outputs, slot{typ: one.Type})})
			}
		}
	}
}

func (s sight) assignment(target string, imports literal.Imports, arg string) string {
	if s.Paired {
		target += ", _"
	}
	return target + " = " + s.Read(imports, arg)
}

// logSights has the stub that a step has made put what it sees in the log.
func (w *playerWriter) logSights(o *op, results []string) {
	if len(o.sights) == 0 {
		return
	}
	made, arg := w.local("made"), w.local("seen")
	w.line("%s := %sat\n%s.%s = func(%s %s) {", made, w.Common, results[0], seeField, arg, w.typ(w.stubOf(o).watchedType()))
	for _, s := range o.sights {
		w.line("%s", s.assignment(fmt.Sprintf("%slog[%s].Out%d", w.Common, made, s.slot), w.Imports, arg))
	}
	w.line("}")
}

// sightChecks returns a check of each sight of an action, where a test can make one.
func (t *Sequence) sightChecks(s *action) (checks Checks) {
	made := slices.IndexFunc(t.actions, func(other action) bool { return other.step == s.step })
	if _, isLiteral := t.script(made); !isLiteral || !t.endsWell() {
		return nil
	}
	for _, one := range t.operations.ops[s.op].sights {
		if at := (place{s.step, one.slot}); t.mask[at] == nil {
			checks = append(checks, check{place: at, late: true})
		}
	}
	return checks
}

// handedOn returns what a reader would miss of a handler that middleware wraps, since a status does not say whether a request got
// through. That is the first few sights that show something, or else the count of its calls and that the first shows nothing.
func (t *Sequence) handedOn(s *action, calls check) Checks {
	if calls.extent = byCount; len(t.at(calls.place).Elems) == 0 {
		return Checks{calls}
	}
	all := slices.DeleteFunc(t.sightChecks(s), func(c check) bool { return !t.isSimple(c.place) })
	shown := slices.DeleteFunc(slices.Clone(all), func(c check) bool { return !t.showsSomething(c) })
	if len(shown) == 0 {
		return append(all[:min(len(all), 1)], calls)
	}
	return shown[:min(len(shown), maxSampled)]
}

// Furnished returns the sequence with a script for each stub that has none, where middleware hands on
// only empty values, which would not show that they came from a stub. It is nil for any other.
func (t *Sequence) Furnished() *Sequence {
	isBlank := func(s action) bool {
		return len(t.operations.ops[s.op].sights) > 0 && t.endsWell() && t.wasCalled(&s) && !slices.ContainsFunc(t.sightChecks(&s), t.showsSomething)
	}
	if !slices.ContainsFunc(t.actions, isBlank) {
		return nil
	}
	furnished := &seeder{Sequence: new(*t), made: map[int]int{}, size: 1}
	furnished.actions = slices.Clip(t.actions)
	for made, s := range t.actions {
		stub := t.stubMade(&s)
		if stub == nil || stub.declared != nil || !t.wasCalled(&s) {
			continue
		}
		furnished.made[t.made(&s)] = made
		for at, o := range t.operations.ops {
			isCalled := func(call value.Value) bool {
				return strings.HasPrefix("on"+literal.Capital(call.Text), o.fn.Name()+"(")
			}
			if o.answers(t.operations, stub) && !slices.ContainsFunc(o.params[1:], func(p param) bool { return p.role != plain }) &&
				slices.ContainsFunc(t.callsOf(&s), isCalled) && !slices.ContainsFunc(t.actions, func(other action) bool { return other.op == at }) {
				furnished.add(at)
			}
		}
	}
	if len(furnished.actions) == len(t.actions) {
		return nil
	}
	return furnished.Tidied()
}

func (t *Sequence) callsOf(s *action) []value.Value {
	return output(s.entry, t.operations.ops[s.op].results[0].slot).Elems
}

func (t *Sequence) wasCalled(s *action) bool { return s.end() == played && len(t.callsOf(s)) > 0 }

func (t *Sequence) showsSomething(c check) bool {
	return !t.isZero(c.place) && t.at(c.place).Text != facility.Absent
}

// watch declares a variable for each sight that is checked, and returns the statements of the literal that set them.
func (w *sequenceWriter) watch(s *action, arg string) (body []string) {
	for _, one := range w.operations.ops[s.op].sights {
		if !w.isChecked(s, one.slot) {
			continue
		}
		name := w.fresh(w.firstFree(one.Noun, "seen"))
		w.lines, body = append(w.lines, "var "+name+" "+w.scope.Type(one.Type)), append(body, one.assignment(name, w.scope.Import, arg))
		w.atEnd = append(w.atEnd, func() {
			w.check("", one.Label+" in the next handler", []observation{w.compareWhole(name, one.Type, s, one.slot)})
		})
	}
	return body
}

// readSight takes in an assignment in the literal of a stub, if it copies a sight.
func (r *reader) readSight(made int, fn *ast.FuncLit, s *ast.AssignStmt) {
	for _, one := range r.operations.ops[r.actions[made].op].sights {
		for _, param := range fn.Type.Params.List {
			if len(param.Names) == 1 && types.ExprString(s.Rhs[0]) == one.Read(r.Parser.Import, param.Names[0].Name) {
				r.logs[types.ExprString(s.Lhs[0])] = check{place: place{made, one.slot}, late: true}
			}
		}
	}
}
