package story

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// secretsSource gives a test its random bytes.
const secretsSource = "defer func(old {{io}}.Reader) { {{crypto/rand}}.Reader = old }({{crypto/rand}}.Reader)\n{{crypto/rand}}.Reader = MATH.New(MATH.NewSource(1))"

func (imports Imports) secrets() string {
	return strings.ReplaceAll(imports.expand(secretsSource), "MATH", imports("math/rand", "mathrand"))
}

// clearing returns the statements that empty the environment variables.
func (c *Operations) clearing(imports Imports, empty func(name string) string) (lines []string) {
	for _, name := range c.variables() {
		lines = append(lines, empty(name))
	}
	for _, name := range c.needs.Names(needs.OptionalVariable) {
		lines = append(lines, fmt.Sprintf("_ = %s.Unsetenv(%q)", imports("os", "os"), name))
	}
	return lines
}

func (w *playerWriter) writePrelude() {
	if !w.world.Has(value.Staged) {
		return
	}
	t := w.local("t")
	empty := func(name string) string { return fmt.Sprintf(`%s.Setenv(%q, "")`, t, name) }
	w.line("%s := %sTester()\n_ = %[1]s\n%[3]s", t, w.Common, strings.Join(w.clearing(w.Imports, empty), "\n"))
	if w.world.Has(value.Secrets) {
		w.line("defer %sSecretsNatively(%[1]sSecretsNatively(nil))", w.Common)
	}
	if w.setsUp {
		w.line("%sTrust(true)\n%s(%s)\n%[1]sTrust(false)", w.Common, needs.Setup, t)
	}
	w.line("%s := map[string]bool{}\n_ = %[1]s", w.local("set"))
}

// awaitSettings skips a step until the variables that start with a value from outside are set.
func (w *playerWriter) awaitSettings(o *op) {
	for _, other := range w.ops {
		if other.setting.Outside && o.form != configuring {
			w.line("if !%s[%q] {\nbreak\n}", w.local("set"), other.setting.Text)
		}
	}
}

// rehearse logs the request of a step that Rehearsal has marked, and does not send it.
func (w *playerWriter) rehearse(o *op) {
	for i, p := range o.params {
		if p.role == request {
			w.line("if %sstep.Times < 0 {", w.Common)
			w.line("_, %sentry.End = %s, %d\nbreak\n}", w.Common, w.message(p, w.local("arg", i)), panicked)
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
	if o.took >= 0 {
		w.line("%s := %s.Now()", w.local("start"), w.Imports("time", "time"))
	}
}

func (w *playerWriter) after(o *op, args []string) {
	if o.trusted || o.form == configuring {
		w.line("%sTrust(false)", w.Common)
	}
	if o.took >= 0 {
		w.line("%s = int64(%s.Since(%s))", w.out(o.took), w.Imports("time", "time"), w.local("start"))
	}
	for i, p := range o.params {
		if p.role == recorder {
			w.logRecorder(p, p.shown, args[i])
		}
	}
}

// logRecorder puts a recorder's status, body and headers in some fields of the log.
func (w *playerWriter) logRecorder(p param, slots []int, recorder string) {
	w.line("%s, %s = %s.Code, %[3]s.Body.String()", w.out(slots[0]), w.out(slots[1]), recorder)
	for at, key := range p.message.keys {
		w.line("%s = %s.Header().Get(%q)", w.out(slots[2+at]), recorder, key.Name)
	}
}

// logCalls gives the step that made each stub all the calls that it got.
func (w *playerWriter) logCalls() {
	for _, o := range w.ops {
		if o.form == building && w.stubOf(o) != nil {
			made := o.results[0]
			w.line("for %[1]sat, %[1]sstub := range %[2]s {\nif %[1]sstub != nil {\n%[1]slog[%[1]sat].Out%[3]d = %[1]sstub.calls\n}\n}", w.Common, w.local("held", made.kind), made.slot)
		}
	}
}

// message makes a request, a reply or a recorder, and returns it as arguments. The log gets the
// text of what is sent, so that a test can be written with no second way to work it out.
func (w *playerWriter) message(p param, arg string) string {
	if p.role == recorder {
		w.line("%s := %s.NewRecorder()", arg, w.Imports("net/http/httptest", "httptest"))
		return arg
	}
	field := func(at int) string { return w.in(p.slot) + ".F" + strconv.Itoa(at) }
	body := w.out(p.shown[0])
	w.line("%s = %s", body, field(messageBody))
	for at := range p.message.documents() {
		w.line("if %s != nil {\n%s = %sJSON(%[1]s)\n}", field(messageDocuments+at), body, w.Common)
	}
	var keys []string
	for _, key := range p.message.keys {
		keys = append(keys, keyMarks[key.Kind]+key.Name)
	}
	if p.role == reply {
		return fmt.Sprintf("%sStatus(%s), %s, %[1]sHeader(%#[4]v, %s[:])...", w.Common, field(messageChoice), body, keys, field(messageWords))
	}
	w.line("%s := %sRequest(%#v, %s, %s, %s, %#v, %s[:], %s, &%s)", arg, w.Common,
		p.message.routes, field(messageChoice), field(messageMethod), field(messagePath), keys, field(messageWords), body, w.out(p.shown[1]))
	return arg
}

// keyMarks tell the helper that makes a request what each key is for.
var keyMarks = map[needs.Kind]string{needs.Query: "?", needs.Header: ":", needs.Cookie: "=", needs.PathValue: "/"}
