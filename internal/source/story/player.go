package story

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Player says how to write the function that plays a story's steps.
type Player struct {
	// Prefix begins every name that the source declares, and Common those of Helpers.
	Prefix, Common string
	Imports        literal.Imports
	// Via returns a function to call in place of another, with its receiver first, or "".
	Via func(*types.Func) string
	// Invariant returns a function to give each value of a type after a call, or "".
	Invariant func(*types.Named) string
	// Shows adds a last result: the latest value of the Subject.
	Shows bool
}

type playerWriter struct {
	strings.Builder
	*Operations
	Player
}

func (w *playerWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *playerWriter) typ(t types.Type) string {
	return types.TypeString(t, w.Imports.Qualifier(w.home))
}

// object returns the name of a package's function or variable.
func (w *playerWriter) object(obj types.Object) string {
	return strings.TrimPrefix(w.Imports.Qualifier(w.home)(obj.Pkg())+"."+obj.Name(), ".")
}

// local returns the name of a local variable, which must hide none of the user's.
func (w *playerWriter) local(name string, number ...any) string {
	return w.Common + name + fmt.Sprint(number...)
}

// Types returns the source of the types of a step and of an entry in the log.
func (c *Operations) Types(p Player) string {
	w := &playerWriter{Operations: c, Player: p}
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

// Subject returns the type that the operations are for, or nil if that has no name.
func (c *Operations) Subject() *types.Named { return NamedOf(c.kinds[0].typ) }

// Play returns the source of a function with that name, which plays steps. It returns
// their log, all that was written to the story's writer, and a hash of the state. A deliberate panic ends
// the log, and any other goes on up.
func (c *Operations) Play(p Player, name string) string {
	w := &playerWriter{Operations: c, Player: p}
	shown := ""
	if p.Shows {
		shown = ", " + w.local("shown") + " " + w.typ(c.kinds[0].held())
	}
	w.line(`func %[1]s(%[3]ssteps []%[2]sStep) (%[3]slog []%[2]sEntry, %[3]swritten string, %[3]sstate uint64%[5]s) {
%[3]ssink := &%[3]sSink{}
var %[3]snotes []*[]string
var %[3]sentry %[2]sEntry
defer func() {
if %[3]swritten = string(%[3]ssink.written); len(%[3]slog) < len(%[3]ssteps) {
r := recover()
if _, ok := r.(interface{ RuntimeError() }); ok {
for _, calls := range %[3]snotes {
if len(*calls) > 0 {
r = %[3]sExcused{}
}
}
panic(r)
}
%[3]sentry.End = %[4]d
%[6]s
%[3]slog, %[3]swritten = append(%[3]slog, %[3]sentry), ""
}
}()`, name, p.Prefix, p.Common, panicked, shown, w.logMessage())
	for i, k := range c.kinds {
		w.line("var %s []%s\nvar %s []bool", w.local("held", i), w.typ(k.held()), w.local("has", i))
	}
	w.writePrelude()
	w.beginScene()
	w.beginConcurrency()
	w.declareTokens()
	w.declareClosings()
	if c.hasLate() {
		w.line("%slate := make([][]func(*%sEntry), len(%[1]ssteps))", p.Common, p.Prefix)
	}
	w.line("for %[1]sat, %[1]sstep := range %[1]ssteps {\n%[1]sentry = %[2]sEntry{}", p.Common, p.Prefix)
	for i := range c.kinds {
		w.line("%s, %s = append(%[1]s, nil), append(%[2]s, false)", w.local("held", i), w.local("has", i))
	}
	w.line("switch _ = %sat; %[1]sstep.Op {", p.Common)
	for i, o := range c.ops {
		w.line("case %d:", i)
		w.writeOp(o)
	}
	w.line("}\n%[1]slog = append(%[1]slog, %[1]sentry)\n}", p.Common)
	w.endConcurrency()
	w.logCalls()
	w.logViews()
	if c.hasLate() {
		w.line("for at, all := range %slate {\nfor _, note := range all {\nnote(&%[1]slog[at])\n}\n}", p.Common)
	}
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
	w.playClosings()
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
