// Package web supplies both ends of HTTP, and opens no socket. A handler gets a request and a
// recorder, directly or through its router. A client gets a stub transport with scripted replies.
//
// The names of headers, cookies and parameters come from the lookups in the library table, so a
// framework that has entries there needs nothing here.
package web

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// Facility is HTTP.
var Facility = &facility.Facility{
	Sensor: needs.Sensor{
		Claims: reason.Requests, OnClaim: noteDefaultClient, OnNode: sense,
		Invokes: []string{serve, "RoundTrip"},
		Shared:  value.Symbol{Package: "net/http", Ident: "DefaultTransport"},
		Readers: []string{"net/http"},
	},
	Params: []*facility.Param{
		{Type: "*net/http.Request", Input: newRequest, Noted: []string{"Method", "URL"}},
		{Type: "net/http.ResponseWriter", Recorder: newRecorder},
	},
	Stub: transport,
	Handlers: &facility.Handlers{
		Is: isHandler, Method: serve,
		Routers: []string{"net/http.Handler", "*net/http.ServeMux", "net/http.HandlerFunc"},
		Adapter: value.Symbol{Package: "net/http", Ident: "HandlerFunc"},
	},
	SetUp: facility.SetUp{
		Guard: `if {{net/http}}.DefaultTransport = ($Refuser{}); {{net/http}}.DefaultClient.Transport != nil {
	{{net/http}}.DefaultClient.Transport = $Refuser{}
}`,
		GuardDecls: `type $Refuser struct{}
func ($Refuser) RoundTrip(*{{net/http}}.Request) (*{{net/http}}.Response, error) { REFUSE }`,
	},
}

const serve = "ServeHTTP"

// methods are those that a test sends.
var methods = strings.Fields("GET POST PUT DELETE PATCH HEAD OPTIONS")

func noteDefaultClient(s needs.Scan, name string) {
	if !strings.HasPrefix(name, "Client.") {
		s.Shares()
	}
}

func sense(s needs.Scan, node ast.Node) {
	switch node := node.(type) {
	case *ast.CompositeLit:
		// A client that nobody gave the code may have the default transport.
		if nameOf(s.Info.TypeOf(node)) == "net/http.Client" {
			s.Shares()
		}
	case *ast.CallExpr:
		noteRoute(s, node)
	}
}

var (
	pattern  = regexp.MustCompile(`^([A-Z]+ +)?/`)
	wildcard = regexp.MustCompile(`\{(\w+)`)
)

// noteRoute notes a call that gives a pattern and a handler to any router.
func noteRoute(s needs.Scan, call *ast.CallExpr) {
	if len(call.Args) != 2 {
		return
	}
	route := s.Text(call.Args[0])
	callee, ok := typeutil.Callee(s.Info, call).(*types.Func)
	if !ok || !pattern.MatchString(route) || !isHandler(s.Info.TypeOf(call.Args[1])) {
		return
	}
	if verb := strings.ToUpper(callee.Name()); slices.Contains(methods, verb) {
		route = verb + " " + route
	}
	s.Key(library.Route, strings.Join(strings.Fields(route), " "))
	for _, match := range wildcard.FindAllStringSubmatch(route, -1) {
		s.Key(library.PathValue, match[1])
	}
}

// isHandler reports whether a type has the method ServeHTTP, or is a function like it.
func isHandler(t types.Type) bool {
	if method := types.NewMethodSet(t).Lookup(nil, serve); method != nil {
		t = method.Type()
	}
	signature, ok := t.Underlying().(*types.Signature)
	return ok && signature.Params().Len() == 2 &&
		nameOf(signature.Params().At(0).Type()) == "net/http.ResponseWriter" && nameOf(signature.Params().At(1).Type()) == "net/http.Request"
}

// nameOf returns the path and name of a type, or of the one that it points to, or "".
func nameOf(t types.Type) string { return strings.TrimPrefix(input.LibraryName(t), "*") }

// newRecorder looks at the status, the body and the headers that the code sets.
func newRecorder(n *needs.Needs) *facility.Recorder {
	r := &facility.Recorder{New: "{{net/http/httptest}}.NewRecorder()", Noun: "rec", Fields: []facility.Field{
		{Kind: facility.Code, Label: "status", Selector: ".Code", Spell: status},
		{Kind: facility.Body, Label: "body", Selector: ".Body.String()", GoesWith: isSuccess},
	}}
	for _, key := range keysOf(n, library.SentHeader) {
		field := facility.Field{Kind: facility.Text, Label: key.Name, Selector: ".Header().Get(" + literal.Quote(key.Name) + ")"}
		if strings.EqualFold(key.Name, "Location") {
			field.GoesWith = isRedirect
		}
		if !strings.EqualFold(key.Name, "Content-Type") {
			r.Fields = append(r.Fields, field)
		}
	}
	return r
}
