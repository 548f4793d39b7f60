package story

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// Player says how to write the function that plays a cast's steps.
type Player struct {
	// Prefix begins every name that the source declares, and Common those of Helpers.
	Prefix, Common string
	Qualify        types.Qualifier
	// Via returns a function to call in place of another, with its receiver first, or "".
	Via func(*types.Func) string
	// Invariant returns a function to give each value of a type after a call, or "".
	Invariant func(*types.Named) string
	// Shows adds a last result: the latest value of the cast's Subject.
	Shows bool
}

// Helpers returns the source that all players in a package share.
func Helpers(prefix string) string {
	return strings.ReplaceAll(`
type PSink struct{ written []byte }

func (s *PSink) Write(p []byte) (int, error) {
	s.written = append(s.written, p...)
	return len(p), nil
}

func PIs(err, target error) bool {
	for err != nil {
		if matcher, ok := err.(interface{ Is(error) bool }); err == target || ok && matcher.Is(target) {
			return true
		}
		switch wrapper := err.(type) {
		case interface{ Unwrap() error }:
			err = wrapper.Unwrap()
			continue
		case interface{ Unwrap() []error }:
			for _, cause := range wrapper.Unwrap() {
				if PIs(cause, target) {
					return true
				}
			}
		}
		break
	}
	return false
}

func PDigits(n int) (digits string) {
	for ; n > 0; n /= 10 {
		digits = string(rune('0'+n%10)) + digits
	}
	return digits
}

// PMix keeps small numbers apart, and large ones by their size.
func PMix(hash uint64, n int64) uint64 {
	size := uint64(0)
	for ; n > 8 || n < -8; n /= 4 {
		size++
	}
	if size > 0 {
		n = n>>63 + 16*int64(size)
	}
	return (hash ^ uint64(n) + 1) * 0x9e3779b97f4a7c15
}

// PFind returns the step whose variable a pick stands for, or -1.
func PFind(has []bool, steps int, pick int16) int {
	for i := 0; i < steps; i++ {
		if at := (2*steps - 1 - int(pick)%steps - i) % steps; has[at] {
			return at
		}
	}
	return -1
}
`, "P", prefix)
}

// find is the helper of that name.
func find(has func(step int) bool, steps, pick int) int {
	for i := range steps {
		if at := (2*steps - 1 - pick%steps - i) % steps; has(at) {
			return at
		}
	}
	return -1
}

type playerWriter struct {
	strings.Builder
	*Cast
	Player
}

func (w *playerWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *playerWriter) typ(t types.Type) string { return types.TypeString(t, w.Qualify) }

// local returns the name of a local variable, which must hide none of the user's.
func (w *playerWriter) local(name string, number ...any) string {
	return w.Common + name + fmt.Sprint(number...)
}

// Types returns the source of the types of a step and of an entry in the log.
func (c *Cast) Types(p Player) string {
	w := &playerWriter{Cast: c, Player: p}
	w.line("type %sStep struct {\nOp, Mode, Times int16", p.Prefix)
	for i, s := range c.inputs {
		w.line("In%d %s", i, w.typ(s.typ))
	}
	w.line("}\ntype %sEntry struct {\nEnd int8", p.Prefix)
	for i, s := range c.outputs {
		w.line("Out%d %s", i, w.typ(s.typ))
	}
	w.line("}")
	return w.String()
}

// Subject returns the type that the cast was made for, or nil if that has no name.
func (c *Cast) Subject() *types.Named { return NamedOf(c.kinds[0].typ) }

// Play returns the source of a function with that name, which plays steps. It returns
// their log, all that was written to the story's writer, and a hash of the state. A deliberate panic ends
// the log, and any other goes on up.
func (c *Cast) Play(p Player, name string) string {
	w := &playerWriter{Cast: c, Player: p}
	shown := ""
	if p.Shows {
		shown = ", " + w.local("shown") + " " + w.typ(c.kinds[0].held())
	}
	w.line(`func %[1]s(%[3]ssteps []%[2]sStep) (%[3]slog []%[2]sEntry, %[3]swritten string, %[3]sstate uint64%[5]s) {
%[3]ssink := &%[3]sSink{}
defer func() {
if %[3]swritten = string(%[3]ssink.written); len(%[3]slog) < len(%[3]ssteps) {
r := recover()
if _, ok := r.(interface{ RuntimeError() }); ok {
panic(r)
}
%[3]slog, %[3]swritten = append(%[3]slog, %[2]sEntry{End: %[4]d}), ""
}
}()`, name, p.Prefix, p.Common, panicked, shown)
	for i, k := range c.kinds {
		w.line("var %s []%s\nvar %s []bool", w.local("held", i), w.typ(k.held()), w.local("has", i))
	}
	w.line("for %[1]sat, %[1]sstep := range %[1]ssteps {\nvar %[1]sentry %[2]sEntry", p.Common, p.Prefix)
	for i := range c.kinds {
		w.line("%s, %s = append(%[1]s, nil), append(%[2]s, false)", w.local("held", i), w.local("has", i))
	}
	w.line("switch %sstep.Op {", p.Common)
	for i, o := range c.ops {
		w.line("case %d:", i)
		w.writeOp(o)
	}
	w.line("}\n%[1]slog = append(%[1]slog, %[1]sentry)\n}", p.Common)
	for i, k := range c.kinds {
		if fields, ok := k.typ.Underlying().(*types.Struct); ok {
			last := w.local("last")
			w.line("if %s := %sFind(%s, len(%[3]s), 0); %[1]s >= 0 {", last, p.Common, w.local("has", i))
			if w.hash("1"); p.Shows && i == 0 {
				w.line("%s = %s[%s]", w.local("shown"), w.local("held", i), last)
			}
			w.hashFields(w.local("held", i)+"["+last+"]", fields)
			w.line("}")
		}
	}
	w.line("return\n}")
	return w.String()
}

func (w *playerWriter) hash(number string) {
	w.line("%sstate = %[1]sMix(%[1]sstate, %s)", w.Common, number)
}

// hashFields sums up a state by its counts, lengths and flags.
func (w *playerWriter) hashFields(of string, fields *types.Struct) {
	for field := range fields.Fields() {
		if field.Name() == "_" || !field.Exported() && field.Pkg() != w.home {
			continue
		}
		name := of + "." + field.Name()
		switch t := field.Type().Underlying().(type) {
		case *types.Struct:
			w.hashFields(name, t)
		case *types.Slice, *types.Map:
			w.hash("int64(len(" + name + "))")
		case *types.Basic:
			if t.Info()&types.IsInteger != 0 {
				w.hash("int64(" + name + ")")
			} else if t.Info()&types.IsBoolean != 0 {
				w.line("if %s {", name)
				w.hash("1")
				w.line("}")
			}
		}
	}
}

func (w *playerWriter) in(slot int) string  { return fmt.Sprint(w.Common, "step.In", slot) }
func (w *playerWriter) out(slot int) string { return fmt.Sprint(w.Common, "entry.Out", slot) }

func (w *playerWriter) writeOp(o *op) {
	for i, p := range o.params {
		w.pickVariables(i, p)
	}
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
		w.line("}")
	}
	args := w.arguments(o)
	var results []string
	for i := range o.results {
		results = append(results, w.local("result", i))
	}
	w.line("%s%s", assignment(results, " := "), w.expression(o, args))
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
		w.line("%s := %s\nif %[1]s < 0 {\nbreak\n}", picked, find(w.in(p.slot)))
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
			arg = w.variable(p.kind, w.local("picked", i), p.typ)
		case handles:
			arg = w.local("picked", i)
		case sink:
			arg = w.local("sink")
		default:
			if w.line("%s := %s", arg, w.in(p.slot)); isFlatSlice(p.typ) {
				w.line("if %s != nil {\n%[1]s = make(%s, len(%[1]s))\ncopy(%[1]s, %[3]s)\n}", arg, w.typ(p.typ), w.in(p.slot))
			}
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
	switch {
	case o.form == invoking:
		return args[0] + list(args[1:])
	case o.form == reading:
		return args[0] + "." + o.field.Name()
	case o.form == matching:
		return args[0] + " == " + args[1]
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
	if qualifier := w.Qualify(o.fn.Pkg()); qualifier != "" {
		return qualifier + "." + o.fn.Name() + list(args)
	}
	return o.fn.Name() + list(args)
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
	switch {
	case r.role == handle:
		if w.kinds[r.kind].isStruct() && !isPointer(r.typ) {
			name = "&" + name
		}
		w.line("if %s {\n%s[%sat], %s[%[3]sat] = %[5]s, true", kept, w.local("held", r.kind), w.Common, w.local("has", r.kind), name)
		// A literal may set its exported fields to anything.
		if o.form != building {
			w.checkInvariant(r.kind, w.local("at"))
		}
		w.line("}")
	case r.role == failure:
		w.line("switch {\ncase %s == nil:", name)
		for i, sentinel := range w.sentinels {
			w.line("case %sIs(%s, %s):\n%s = %d", w.Common, name,
				strings.TrimPrefix(w.Qualify(sentinel.Pkg())+"."+sentinel.Name(), "."), w.out(r.slot), firstSentinel+i)
		}
		w.line("default:\n%s = %d\n}", w.out(r.slot), otherError)
	case r.role == dynamic:
		w.line("switch %s.(type) {\ncase int, string, bool:\n%s = %[1]s\n}", name, w.out(r.slot))
	case r.role != plain:
	case isFlatSlice(r.typ):
		// The copy keeps later calls from changing it, and makes an empty one nil.
		w.line("%s = append(%[1]s, %s...)", w.out(r.slot), name)
	case isFlatMap(r.typ):
		w.line("for k, v := range %s {\nif %s == nil {\n%[2]s = %s{}\n}\n%[2]s[k] = v\n}", name, w.out(r.slot), w.typ(r.typ))
	case isBasic(r.typ, types.IsFloat):
		w.line("if %s != 0 {\n%s = %[1]s\n}", name, w.out(r.slot))
	default:
		w.line("%s = %s", w.out(r.slot), name)
	}
}

// How the log has an error that is not nil.
const (
	otherError    = 1
	firstSentinel = 2
)
