package story

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// The interpreter knows these helpers by the ends of their names. The native build sets the variables.
const subtestHelpers = `
var (
	$T        *{{testing}}.T
	$Trusting func(bool)
	$Spending func(int)
	$Refusing func()
	$Missing  func(string)
)

func $Tester() *{{testing}}.T { return $T }
func $Trust(on bool)          { $Trusting(on) }
func $Spend(steps int)        { $Spending(steps) }

func $MissNatively(name string) { $Missing(name) }
`

// worldHelpers returns those that some story uses.
func worldHelpers(prefix string, imports literal.Imports, operationSets []*Operations) string {
	var used []string
	for _, c := range operationSets {
		if c.world.Has(value.Subtest) {
			used = append(used, subtestHelpers)
		}
		if c.isConcurrent() {
			used = append(used, concurrentHelpers)
		}
		for _, f := range c.facilities() {
			used = append(used, f.SetUp.Helpers)
		}
		for _, s := range c.inputs {
			if s.input != nil {
				used = append(used, s.input.Helpers()...)
			}
		}
	}
	slices.Sort(used)
	return strings.ReplaceAll(imports.Expand(strings.Join(slices.Compact(used), "")), "$", prefix)
}

// names returns what a facility needs to write a part of the player.
func (w *playerWriter) names() facility.Player {
	return facility.Player{Imports: w.Imports, T: w.local("t"), Prefix: w.Common}
}

func (w *playerWriter) statements(lines []string) {
	for _, line := range lines {
		w.line("%s", line)
	}
}

func (w *playerWriter) writePrelude() {
	if !w.world.Has(value.Subtest) {
		return
	}
	t := w.local("t")
	w.line("%s := %sTester()\n_ = %[1]s", t, w.Common)
	for _, f := range w.facilities() {
		if f.SetUp.Player != nil {
			w.statements(f.SetUp.Player(w.names(), w.needs))
		}
	}
	if w.setsUp {
		w.line("%sTrust(true)\n%s(%s)\n%[1]sTrust(false)", w.Common, needs.Setup, t)
	}
	w.line("%s := map[string]bool{}\n_ = %[1]s", w.local("set"))
}

// awaitSettings skips a step until the variables that start with a value from outside are set.
func (w *playerWriter) awaitSettings(o *op) {
	for _, other := range w.ops {
		if other.setting.Outside && o.form != configuring && !w.stubOf(o).IsShared() && !o.trusted {
			w.line("if !%s[%q] {\nbreak\n}", w.local("set"), other.setting.Text)
		}
	}
}

// dryRun makes the input of a step that DryRun has marked, for its notes, and skips the call.
func (w *playerWriter) dryRun(o *op) {
	for i, p := range o.params {
		if p.isRehearsed() {
			w.line("if %sstep.Times < 0 {", w.Common)
			w.line("_, %sentry.End = %s, %d\nbreak\n}", w.Common, w.derive(p, w.local("arg", i)), panicked)
		}
	}
}

func (w *playerWriter) before(o *op) {
	if o.trusted || o.form == configuring {
		w.line("%sTrust(true)", w.Common)
	}
	if o.form == configuring {
		w.line("defer func(%[1]sold %[2]s) {\n%[1]sTrust(true)\n%[3]s = %[1]sold\n}(%[3]s)\n%[4]s[%[3]q] = true", w.Common, w.typ(o.setting.Type), o.setting.Text, w.local("set"))
	}
	for _, m := range o.measures {
		w.line("%s := %s", w.local("start", m.slot), w.Imports.Expand(m.Start))
	}
}

func (w *playerWriter) after(o *op, args []string) {
	if o.trusted || o.form == configuring {
		w.line("%sTrust(false)", w.Common)
	}
	for _, m := range o.measures {
		w.line("%s = int64(%s)", w.out(m.slot), fmt.Sprintf(w.Imports.Expand(m.End), w.local("start", m.slot)))
	}
	for i, p := range o.params {
		if p.role == recorder {
			w.logRecorder(p, p.shown, args[i])
		}
	}
}

// logRecorder puts a recorder's fields in some of the log's.
func (w *playerWriter) logRecorder(p param, slots []int, recorder string) {
	for i, field := range p.recorder.Fields {
		w.line("%s = %s", w.out(slots[i]), field.Of(w.Imports, recorder))
	}
}

// logCalls gives the step that made each stub all the calls that it got.
func (w *playerWriter) logCalls() {
	for _, o := range w.ops {
		if o.form == building && w.stubOf(o) != nil {
			made := o.results[0]
			w.line("for %[1]sat, %[1]sstub := range %[2]s {\nif %[1]sstub != nil {\n%[1]slog[%[1]sat].Out%[3]d = %[1]sstub.calls", w.Common, w.local("held", made.kind), made.slot)
			for _, one := range o.texts {
				w.line("%slog[%[1]sat].Out%d = %s", w.Common, one.slot, one.Of(w.Imports, w.local("stub")))
			}
			w.line("}\n}")
		}
	}
}

// derive makes what a facility supplies, for which it may declare a name, and returns it as arguments.
func (w *playerWriter) derive(p param, name string) string {
	if p.input == nil {
		w.line("%s := %s", name, w.Imports.Expand(p.recorder.New))
		return name
	}
	var notes []string
	for _, slot := range p.notes {
		notes = append(notes, w.out(slot))
	}
	statements, arg := p.input.Play(w.names(), w.in(p.slot), notes, name)
	w.statements(statements)
	return arg
}
