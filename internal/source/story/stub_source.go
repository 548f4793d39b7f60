package story

import (
	"fmt"
	"go/types"
	"go/version"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Imports imports a package into a file, by its name if it can, and returns the name that it got.
type Imports func(path, name string) string

func (imports Imports) qualifier(home *types.Package) types.Qualifier {
	return func(pkg *types.Package) string {
		if pkg == home {
			return ""
		}
		return imports(pkg.Path(), pkg.Name())
	}
}

// expand replaces each {{path}} in some source by the name of that standard package.
func (imports Imports) expand(source string) string {
	for {
		_, rest, found := strings.Cut(source, "{{")
		if !found {
			return source
		}
		path, _, _ := strings.Cut(rest, "}}")
		source = strings.ReplaceAll(source, "{{"+path+"}}", imports(path, path[strings.LastIndex(path, "/")+1:]))
	}
}

// StubMark follows the name in the comment of a stub's type.
const StubMark = " is a stub"

// Source returns the stub's declarations. Given the prefix of a package's players, it returns
// those for them, which are marked and charged for.
func (s *Stub) Source(imports Imports, players string) string {
	w := stubWriter{Stub: s, qualify: imports.qualifier(s.named.Obj().Pkg()), imports: imports}
	if players != "" {
		w.tag, w.spend = " `"+input.StubTag+"`", players+"Spend(40)\n"
	}
	if s.of == nil {
		return w.transport()
	}
	return w.scripted()
}

type stubWriter struct {
	*Stub
	qualify    types.Qualifier
	imports    Imports
	tag, spend string
}

func (w stubWriter) typ(t types.Type) string { return types.TypeString(t, w.qualify) }

func (w stubWriter) scripted() string {
	fields, funcs, subject := []string{"calls []string" + w.tag}, "", "function"
	if types.IsInterface(w.of) {
		subject = NamedOf(w.of).Obj().Name()
	}
	if w.isPartial() {
		fields = append(fields, w.typ(w.of))
	}
	for _, method := range slices.SortedFunc(slices.Values(w.methods), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
		field, source := w.method(method)
		fields, funcs = append(fields, field), funcs+source
	}
	return fmt.Sprintf("// %s%s %s. It notes its calls, and gives the scripted\n// results in turn, the last of them again and again.\ntype %[1]s struct {\n%[4]s\n}\n%s",
		w.Name, StubMark, subject, strings.Join(slices.DeleteFunc(fields, func(f string) bool { return f == "" }), "\n"), funcs)
}

// plainName matches the names of parameters that cannot clash with those which a stub makes up.
var plainName = regexp.MustCompile(`^\pL+$`)

// method returns the fields and the functions for one method.
func (w stubWriter) method(method *types.Func) (fields, source string) {
	signature, name := method.Signature(), literal.Capital(method.Name())
	var params, verbs, values, results, names []string
	for i, t := range input.Types(signature.Params()) {
		arg, typ := signature.Params().At(i).Name(), w.typ(t)
		if !plainName.MatchString(arg) || slices.Contains([]string{"s", "fmt", "len", "append"}, arg) {
			arg = "arg" + strconv.Itoa(i)
		}
		if signature.Variadic() && i == signature.Params().Len()-1 {
			typ = "..." + strings.TrimPrefix(typ, "[]")
		}
		if verb, shown := w.shown(arg, t, 0); verb != "" && !w.isLogger() {
			verbs, values = append(verbs, verb), append(values, shown...)
		} else {
			arg = "_"
		}
		params = append(params, arg+" "+typ)
	}
	for i, t := range input.Types(signature.Results()) {
		names, results = append(names, "r"+strconv.Itoa(i)), append(results, fmt.Sprintf("r%d %s", i, w.typ(t)))
	}
	note := strconv.Quote(method.Name() + "(" + strings.Join(verbs, ", ") + ")")
	if len(values) > 0 {
		note = w.imports("fmt", "fmt") + ".Sprintf(" + note + ", " + strings.Join(values, ", ") + ")"
	}
	body, list := w.spend+"s.calls = append(s.calls, "+note+")\n", strings.Join(results, ", ")
	if w.isLogger() {
		body = ""
	}
	if len(results) > 0 {
		getter := w.typ(types.NewSignatureType(nil, nil, nil, nil, tuple(input.Types(signature.Results())...), false))
		fields = fmt.Sprintf("last%s %s\nnext%[1]s []%[2]s", name, getter)
		source = fmt.Sprintf("\nfunc (s *%s) %s(%s) {\ns.next%s = append(s.next%[4]s, %s { return %s })\n}\n",
			w.Name, scriptName(method), list, name, getter, strings.Join(names, ", "))
		body += fmt.Sprintf("if len(s.next%s) > 0 {\ns.last%[1]s, s.next%[1]s = s.next%[1]s[0], s.next%[1]s[1:]\n}\nif s.last%[1]s != nil {\nreturn s.last%[1]s()\n}\nreturn %s\n",
			name, strings.Join(names, ", "))
	}
	return fields, source + fmt.Sprintf("\nfunc (s *%s) %s(%s) (%s) {\n%s}\n", w.Name, method.Name(), strings.Join(params, ", "), list, body)
}

// shown returns a format and its values that show an argument the same way on every machine.
// The format is empty if there is none.
func (w stubWriter) shown(arg string, t types.Type, depth int) (format string, values []string) {
	_, isSlice := t.Underlying().(*types.Slice)
	switch named := NamedOf(t); {
	case input.LibraryName(t) == "*net/http.Request":
		return "%s %s", []string{arg + ".Method", arg + ".URL"}
	case isTime(t):
		return "%v", []string{arg + ".UTC()"}
	case isBasic(t, types.IsString), types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte])):
		return "%q", []string{arg}
	case isBasic(t, types.IsNumeric|types.IsBoolean), isFlatSlice(t), isFlatMap(t), types.Identical(t, errorType):
		return "%v", []string{arg}
	case isSlice:
		return "%d items", []string{"len(" + arg + ")"}
	case named == nil || depth > 0 && isPointer(t) || depth > 1:
		return "", nil
	default:
		var parts []string
		for _, field := range fieldsOf(named) {
			if verb, shown := w.shown(arg+"."+field.Name(), field.Type(), depth+1); verb != "" && field.Name() != "_" && (field.Exported() || field.Pkg() == w.named.Obj().Pkg()) {
				parts, values = append(parts, field.Name()+": "+verb), append(values, shown...)
			}
		}
		if len(parts) == 0 {
			return "", nil
		}
		return "{" + strings.Join(parts, ", ") + "}", values
	}
}

const transportSource = `// NAME is a stub HTTP transport. It notes its requests, and gives the scripted
// replies in turn, the last of them again and again. It opens no socket.
type NAME struct {
	calls []string TAG
	last  func() *{{net/http}}.Response
	next  []func() *{{net/http}}.Response
}

// reply scripts a response. The header holds keys and values in turn.
func (s *NAME) reply(status int, body string, header ...string) {
	s.next = append(s.next, func() *{{net/http}}.Response {
		resp := &{{net/http}}.Response{StatusCode: status, Status: {{fmt}}.Sprint(status, " ", {{net/http}}.StatusText(status)), Header: {{net/http}}.Header{}}
		for i := 0; i < len(header); i += 2 {
			resp.Header.Set(header[i], header[i+1])
		}
		resp.Body, resp.ContentLength = {{io}}.NopCloser({{strings}}.NewReader(body)), int64(len(body))
		return resp
	})
}

// fail scripts a failure to connect.
func (s *NAME) fail() { s.next = append(s.next, nil) }

// install makes it the transport of every client that has none, until the test ends.
func (s *NAME) install(t *{{testing}}.T) {
	old := {{net/http}}.DefaultTransport
	{{net/http}}.DefaultTransport = s
	t.Cleanup(func() { {{net/http}}.DefaultTransport = old })
}

func (s *NAME) RoundTrip(req *{{net/http}}.Request) (*{{net/http}}.Response, error) {
	SPEND call := req.Method + " " + req.URL.String()
	HEADERS if req.Body != nil {
		body, err := {{io}}.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		call += " " + string(body)
	}
	s.calls = append(s.calls, call)
	if len(s.next) > 0 {
		s.last, s.next = s.next[0], s.next[1:]
	}
	if s.last == nil {
		return nil, {{fmt}}.Errorf("no connection to %q", req.URL.Host)
	}
	resp := s.last()
	resp.Request = req
	return resp, nil
}
`

func (w stubWriter) transport() string {
	headers := ""
	if len(w.headers) > 0 {
		headers = fmt.Sprintf("for _, key := range %#v {\nif v := req.Header.Get(key); v != \"\" {\ncall += \" \" + key + \": \" + v\n}\n}\n", w.headers)
	}
	source := transportSource
	if w.tag == "" && version.Compare(w.goVersion, "go1.16") < 0 {
		source = strings.ReplaceAll(source, "{{io}}", "{{io/ioutil}}")
	}
	if w.tag == "" && version.Compare(w.goVersion, "go1.14") < 0 {
		source = strings.NewReplacer("the test ends", "restore is called", ".T) {", ".T) (restore func()) {", "t.Cleanup(", "return ", "= old })", "= old }").Replace(source)
	}
	return strings.NewReplacer("NAME", w.Name, " TAG", w.tag, "SPEND ", w.spend, "HEADERS ", headers).Replace(w.imports.expand(source))
}
