package web

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

var transport = &facility.Stub{
	Name: "HTTP", Noun: "api",
	Implements: value.Symbol{Package: "net/http", Ident: "RoundTripper"},
	Fits:       isClient,
	Wrap: func(imports literal.Imports, variable string) string {
		return "&" + imports("net/http", "http") + ".Client{Transport: " + variable + "}"
	},
	Unwrap:  transportOf,
	Scripts: []facility.Script{{Name: "reply", Input: newReply}, {Name: "fail", Fails: true}},
	Install: "install",
	Notes:   library.SentHeader,
	Source:  writeTransport,
	Implied: needsQueue,
	// A user agent most often has the program's version in it.
	IsBrittle: func(calls string) bool { return len(calls) > maxChecked || strings.Contains(calls, " User-Agent: ") },
}

// maxChecked is the length past which requests are not checked in full.
const maxChecked = 300

// isClient reports whether a type is, or can hold, a client or its transport.
func isClient(t types.Type, find facility.Finder) bool {
	name, http := input.LibraryName(t), find("net/http")
	if name == "*net/http.Client" || name == "net/http.RoundTripper" {
		return true
	}
	required, ok := t.Underlying().(*types.Interface)
	return ok && !required.Empty() && http != nil && http.Scope().Lookup("Client") != nil &&
		types.Implements(types.NewPointer(http.Scope().Lookup("Client").Type()), required)
}

func transportOf(expr ast.Expr) ast.Expr {
	if address, ok := expr.(*ast.UnaryExpr); ok {
		if client, ok := address.X.(*ast.CompositeLit); ok && len(client.Elts) == 1 {
			if field, ok := client.Elts[0].(*ast.KeyValueExpr); ok {
				return field.Value
			}
		}
	}
	return nil
}

// queue is the member that a stub has unless one reply for each story will do.
const queue = "next"

// needsQueue reports whether a story does other than give one reply, with no header, before anything is sent.
func needsQueue(member, variable string, lines []string) bool {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.Contains(line, variable+".install(") })
	if member != queue || len(lines) == 0 {
		return member == queue
	}
	first, _ := parser.ParseExpr(lines[0]) // What is not an expression is no call.
	call, ok := first.(*ast.CallExpr)
	return !ok || types.ExprString(call.Fun) != variable+".reply" || len(call.Args) != 2 || strings.Contains(strings.Join(lines[1:], "\n"), variable+".reply")
}

// transportSource has each part that only some files need between « and », after the names of members or forms.
const transportSource = `// NAME is a stub HTTP transport. It opens no socket.«queued|failing: It gives its scripted replies in turn,
// and repeats the last.»
type NAME struct {«calls:
	calls []string TAG»«canned:
	nextStatus int
	nextBody   string»«queued|failing:
	last  func() *{{net/http}}.Response
	next  []func() *{{net/http}}.Response»
}
«canned:
func (s *NAME) reply(status int, body string) { s.nextStatus, s.nextBody = status, body }
»«queued:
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
»«failing:
// fail scripts a failure to connect.
func (s *NAME) fail() { s.next = append(s.next, nil) }
»«install:
// install makes it the transport of every client that has none, until the test ends.
func (s *NAME) install(t *{{testing}}.T) {
	old := {{net/http}}.DefaultTransport
	{{net/http}}.DefaultTransport = s
	t.Cleanup(func() { {{net/http}}.DefaultTransport = old })
}
»
func (s *NAME) RoundTrip(req *{{net/http}}.Request) (*{{net/http}}.Response, error) {«calls:
	SPEND call := req.Method + " " + req.URL.String()
	HEADERS if req.Body != nil {
		body, err := {{io}}.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		call += " " + string(body)
	}
	s.calls = append(s.calls, call)»«canned:
	return &{{net/http}}.Response{
		StatusCode: s.nextStatus,
		Status: {{fmt}}.Sprint(s.nextStatus, " ", {{net/http}}.StatusText(s.nextStatus)),
		Header: {{net/http}}.Header{},
		Body: {{io}}.NopCloser({{strings}}.NewReader(s.nextBody)),
		ContentLength: int64(len(s.nextBody)),
		Request: req,
	}, nil»«queued|failing:
	if len(s.next) > 0 {
		s.last, s.next = s.next[0], s.next[1:]
	}
	if s.last != nil {
		resp := s.last()
		resp.Request = req
		return resp, nil
	}»«uncanned:
	return nil, {{fmt}}.Errorf("no connection to %q", req.URL.Host)»
}
`

func writeTransport(f facility.StubFile) string {
	headers := ""
	if len(f.Keys) > 0 {
		headers = fmt.Sprintf("for _, key := range %#v {\nif v := req.Header.Get(key); v != \"\" {\ncall += \" \" + key + \": \" + v\n}\n}\n", f.Keys)
	}
	replies, fails := f.Uses("reply"), f.Uses("fail")
	isCanned := replies && !f.Uses(queue) && !fails
	has := map[string]bool{
		"calls": f.Uses("calls"), "install": f.Uses("install"),
		"canned": isCanned, "uncanned": !isCanned, "queued": replies && !isCanned, "failing": fails,
	}
	f.Uses = func(part string) bool { return has[part] }
	source := f.Select(transportSource)
	source = strings.Replace(source, "struct {\n}", "struct{}", 1)
	if !f.Allows("1.16") {
		source = strings.ReplaceAll(source, "{{io}}", "{{io/ioutil}}")
	}
	if !f.Allows("1.14") {
		source = strings.NewReplacer("the test ends", "restore is called", ".T) {", ".T) (restore func()) {", "t.Cleanup(", "return ", "= old })", "= old }").Replace(source)
	}
	return strings.NewReplacer("NAME", f.Name, " TAG", f.Tag, "SPEND ", f.Spend, "HEADERS ", headers).Replace(f.Expand(source))
}
