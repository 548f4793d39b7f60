package story

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

func (w *playerWriter) in(slot int) string  { return fmt.Sprint(w.Common, "step.In", slot) }
func (w *playerWriter) out(slot int) string { return fmt.Sprint(w.Common, "entry.Out", slot) }

func (w *playerWriter) writeOp(o *op) {
	w.awaitSettings(o)
	for i, p := range o.params {
		w.pickVariables(i, p)
	}
	w.beforeTurn(o)
	w.dryRun(o)
	if o.repeats {
		round := w.local("round")
		w.line("for %s := 1; %sstep.Mode >= %d && %[1]s <= int(%[2]sstep.Times); %[1]s++ {", round, w.Common, modeRepeat)
		args := w.arguments(o)
		if o.varied >= 0 {
			more := fmt.Sprintf("%s(%s)", w.typ(o.params[o.varied].typ), round)
			if isBasic(o.params[o.varied].typ, types.IsString) {
				more = fmt.Sprintf("%s(%sDigits(%s))", w.typ(o.params[o.varied].typ), w.Common, round)
			}
			w.line("if %sstep.Mode == %d {\n%s += %s\n}", w.Common, modeVary, args[o.varied], more)
		}
		w.line("%s%s", assignment(slices.Repeat([]string{"_"}, len(o.results)), " = "), w.expression(o, args))
		w.checkInvariants(o)
		w.wait(o, waitingInLoop)
		w.line("}")
	}
	args := w.arguments(o)
	var results []string
	for i := range o.results {
		results = append(results, w.local("result", i))
	}
	w.before(o)
	w.line("%s%s", assignment(results, " := "), w.expression(o, args))
	w.after(o, args)
	w.keepToken(o, results)
	w.noteClosing(o, results)
	w.logLate(o, args)
	w.logSights(o, results)
	w.checkInvariants(o)
	w.line("%sentry.End = %d", w.Common, played)
	for i, p := range o.params {
		if p.echo >= 0 {
			w.line("%s = append(%[1]s, %s...)", w.out(p.echo), args[i])
		}
	}
	for i, r := range o.results {
		w.logResult(o, r, results[i])
	}
	w.afterTurn(o)
}

func assignment(names []string, operator string) string {
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, ", ") + operator
}

// pickVariables skips the step if a parameter has no variable to take.
func (w *playerWriter) pickVariables(i int, p param) {
	picked, found := w.local("picked", i), w.local("found")
	find := func(pick string) string {
		return fmt.Sprintf("%sFind(%s, %[1]sat, %[3]s)", w.Common, w.local("has", p.kind), pick)
	}
	switch p.role {
	case handle:
		if w.line("%s := %s", picked, find(w.in(p.slot))); !p.optional {
			w.line("if %s < 0 {\nbreak\n}", picked)
		}
	case handles:
		w.line("var %s %s\nfor _, %spick := range %s {", picked, w.typ(p.typ), w.Common, w.in(p.slot))
		w.line("if %s := %s; %[1]s >= 0 {\n%[3]s = append(%[3]s, %[4]s)\n}\n}", found, find(w.local("pick")), picked,
			w.variable(p.kind, found, p.typ.(*types.Slice).Elem()))
	}
}

func (w *playerWriter) variable(kind int, step string, as types.Type) string {
	held := w.local("held", kind) + "[" + step + "]"
	if w.kinds[kind].isStruct() && !isPointer(as) {
		return "(*" + held + ")"
	}
	return held
}

func (w *playerWriter) arguments(o *op) (args []string) {
	for i, p := range o.params {
		arg := w.local("arg", i)
		switch p.role {
		case handle:
			arg = w.picked(i, p, arg)
		case tester:
			arg = w.local("t")
		case derived, recorder:
			arg = w.derive(p, arg)
		case handles:
			arg = w.local("picked", i)
		case sink:
			arg = w.local("sink")
		default:
			if w.line("%s := %s", arg, w.in(p.slot)); isFlatSlice(p.typ) {
				w.line("if %s != nil {\n%[1]s = make(%s, len(%[1]s))\ncopy(%[1]s, %[3]s)\n}", arg, w.typ(p.typ), w.in(p.slot))
			}
			w.replaceMark(p, arg)
			w.shareContext(p, arg)
			w.locate(p, arg)
		}
		args = append(args, arg)
	}
	return args
}

func (w *playerWriter) expression(o *op, args []string) string {
	list := func(args []string) string {
		if o.variadic {
			return "(" + strings.Join(args, ", ") + "...)"
		}
		return "(" + strings.Join(args, ", ") + ")"
	}
	switch spelt := o.spell(args); {
	case spelt != "":
		return spelt
	case o.form == supplying:
		return o.step.Play(w.names(), args)
	case o.form == invoking:
		return o.invoked(args[0]) + list(args[1:])
	case o.form == building && w.stubOf(o).IsShared():
		return w.stubOf(o).Constructor() + "(" + w.local("t") + ")"
	case o.form == building:
		var fields []string
		for i, p := range o.params {
			fields = append(fields, p.name+": "+args[i])
		}
		return "&" + w.typ(NamedOf(o.results[0].typ)) + "{" + strings.Join(fields, ", ") + "}"
	}
	// A promoted method has another receiver, and so is called as it is.
	if via, recv := w.Via(o.fn), o.fn.Signature().Recv(); via != "" && (recv == nil || types.Identical(NamedOf(recv.Type()), NamedOf(o.params[0].typ))) {
		if recv != nil && isPointer(o.params[0].typ) && !isPointer(recv.Type()) {
			return via + list(slices.Concat([]string{"*" + args[0]}, args[1:]))
		}
		return via + list(args)
	}
	if o.isMethod() {
		return args[0] + "." + o.fn.Name() + list(args[1:])
	}
	return w.object(o.fn) + list(args)
}

func (w *playerWriter) checkInvariants(o *op) {
	for i, p := range o.params {
		if p.role == handle {
			w.checkInvariant(p.kind, w.local("picked", i))
		}
	}
}

func (w *playerWriter) checkInvariant(kind int, step string) {
	if named, ok := w.kinds[kind].typ.(*types.Named); ok && w.Invariant(named) != "" {
		w.line("%s(%s[%s])", w.Invariant(named), w.local("held", kind), step)
	}
}

func (w *playerWriter) logResult(o *op, r result, name string) {
	w.line("_ = %s", name)
	w.logDetail(r, name)
	w.logCode(r, name)
	kept := "true"
	if r.role == handle {
		if at := slices.IndexFunc(o.results, func(other result) bool { return other.role == failure }); at >= 0 {
			kept = w.local("result", at) + " == nil"
		}
	}
	if r.isNil >= 0 {
		w.line("%s = %s && %s == nil", w.out(r.isNil), kept, name)
		kept += " && " + name + " != nil"
	}
	switch r.role {
	case handle:
		if w.kinds[r.kind].isStruct() && !isPointer(r.typ) {
			name = "&" + name
		}
		w.line("if %s {\n%s[%sat], %s[%[3]sat] = %[5]s, true", kept, w.local("held", r.kind), w.Common, w.local("has", r.kind), name)
		if w.kinds[r.kind].stub != nil {
			w.line("%snotes = append(%[1]snotes, &%s.calls)", w.Common, name)
		}
		// A literal may set its exported fields to anything.
		if o.form != building {
			w.checkInvariant(r.kind, w.local("at"))
		}
		w.line("}")
	case failure:
		w.line("switch {\ncase %s == nil:", name)
		for i, sentinel := range w.sentinels {
			w.line("case %sIs(%s, %s):\n%s = %d", w.Common, name, w.object(sentinel), w.out(r.slot), firstSentinel+i)
		}
		for i, t := range w.errorTypes {
			w.line("case %sAny(%s, func(err error) bool { _, ok := err.(%s); return ok }):\n%s = %d", w.Common, name, w.typ(t), w.out(r.slot), firstSentinel+len(w.sentinels)+i)
		}
		w.line("default:\n%s = %d\n}", w.out(r.slot), otherError)
	case dynamic:
		w.line("switch %s.(type) {\ncase int, string, bool:\n%s = %[1]s\n}", name, w.out(r.slot))
	case record:
		w.logRecord(r, name)
	case plain:
		w.logPlain(r.typ, r.slot, name)
	}
}

func (w *playerWriter) logPlain(t types.Type, slot int, name string) {
	switch {
	case isFlatSlice(t):
		// The copy keeps later calls from changing it, and makes an empty one nil.
		w.line("%s = append(%[1]s, %s...)", w.out(slot), name)
	case isFlatMap(t):
		w.line("for k, v := range %s {\nif %s == nil {\n%[2]s = %s{}\n}\n%[2]s[k] = v\n}", name, w.out(slot), w.typ(t))
	case isBasic(t, types.IsFloat):
		w.line("if %s != 0 {\n%s = %[1]s\n}", name, w.out(slot))
	default:
		w.line("%s = %s", w.out(slot), name)
	}
}

// How the log has an error that is not nil.
const (
	otherError    = 1
	firstSentinel = 2
)
