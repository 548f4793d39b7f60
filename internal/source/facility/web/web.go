// Package web supplies both ends of HTTP, and opens no socket. A handler gets a request and a
// recorder, directly or through its router, or else a context of gin or echo that holds the two.
// Middleware is seen by what it hands to the next handler. A client gets a stub transport with
// scripted replies.
//
// The names of headers, cookies, parameters and context values come from the lookups in the library
// table, so a framework that has entries there needs no more here than a way to make its context.
package web

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/zone"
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
		// A value with a time in it may be written as JSON.
		Brings: &zone.Facility.Sensor,
	},
	Params: []*facility.Param{
		{Type: requestType, Input: newRequest, Noted: []string{"Method", "URL"}, Sights: requestSights},
		{Type: writerType, Recorder: newRecorder, Brings: &zone.Facility.Sensor},
		{Type: contextType, For: contextParam, IsLastResort: true},
		{Type: gin.context, Input: gin.input, Recorder: ginRecorder},
		{Type: echo.context, Input: echo.input, Recorder: echoRecorder, Noted: []string{"Request().Method", "Request().URL"}, Sights: echoSights, Brings: &zone.Facility.Sensor},
	},
	Stub: transport,
	Handlers: &facility.Handlers{
		Is: isHandler, Method: serve,
		Routers: []string{
			"net/http.Handler", "*net/http.ServeMux", "net/http.HandlerFunc",
			"*" + library.Chi + ".Mux", library.Chi + ".Router", "*" + library.Gin + ".Engine", "*" + library.Echo + ".Echo",
		},
		Adapter: value.Symbol{Package: "net/http", Ident: "HandlerFunc"},
	},
	SetUp: facility.SetUp{
		Test:   func(scope *literal.Scope, _ string, n *needs.Needs) []string { return quietGin(scope.Import, n) },
		Player: func(p facility.Player, n *needs.Needs) []string { return quietGin(p.Imports, n) },
		Guard: `if {{net/http}}.DefaultTransport = ($Refuser{}); {{net/http}}.DefaultClient.Transport != nil {
	{{net/http}}.DefaultClient.Transport = $Refuser{}
}`,
		GuardDecls: `type $Refuser struct{}
func ($Refuser) RoundTrip(*{{net/http}}.Request) (*{{net/http}}.Response, error) { REFUSE }`,
	},
}

const (
	serve       = "ServeHTTP"
	requestType = "*net/http.Request"
	writerType  = "net/http.ResponseWriter"
)

// methods are those that a test sends.
var methods = strings.Fields("GET POST PUT DELETE PATCH HEAD OPTIONS")

func noteDefaultClient(s needs.Scan, name string) {
	if !strings.HasPrefix(name, "Client.") && !strings.HasPrefix(name, "Transport.") {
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
	case *ast.FuncDecl:
		noteRoutes(s, node)
	case *ast.SelectorExpr:
		noteParts(s, node)
		noteFramework(s, node)
	case *ast.AssignStmt:
		noteChanges(s, node)
	case *ast.CallExpr:
		noteChanges(s, node)
		noteXML(s, node)
	}
}

// isHandler reports whether a type has the method ServeHTTP, or is a function like it or like a framework's.
func isHandler(t types.Type) bool {
	if method := types.NewMethodSet(t).Lookup(nil, serve); method != nil {
		t = method.Type()
	}
	signature, ok := t.Underlying().(*types.Signature)
	if !ok {
		return false
	}
	var params []string
	for _, param := range input.Types(signature.Params()) {
		params = append(params, input.LibraryName(param))
	}
	switch strings.Join(params, " ") {
	case writerType + " " + requestType:
		return true
	case gin.context:
		return signature.Results().Len() == 0
	case echo.context:
		return signature.Results().Len() == 1 && signature.Results().At(0).Type().String() == "error"
	}
	return false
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
		if !strings.EqualFold(key.Name, contentType.Name) {
			r.Fields = append(r.Fields, field)
		}
	}
	r.Fields = append(r.Fields, facility.Field{Kind: facility.Flag, Fails: true, Selector: ".Code >= 400"})
	return r
}
