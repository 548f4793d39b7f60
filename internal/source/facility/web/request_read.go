package web

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

func (r *request) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (value.Value, error) {
	m, operand := r.newReader(w.Parser, shape), args[0]
	if r.framework != nil {
		context := types.ExprString(operand)
		operand = r.framework.read(m, w, context)
		for _, owner := range slices.Sorted(maps.Keys(w.Calls)) {
			for _, call := range w.Calls[owner] {
				m.carry(context, call)
			}
		}
	}
	req := ""
	if name, ok := operand.(*ast.Ident); ok {
		req, operand = name.Name, w.Values[name.Name]
	}
	made, _ := operand.(*ast.CallExpr)
	if made == nil || len(made.Args) != 3 {
		return m.v, errForeign
	}
	m.v.Elems[fieldMethod].Bits = uint64(1 + slices.Index(methods, m.text(made.Args[0])))
	target, err := url.ParseRequestURI(m.text(made.Args[1]))
	if err != nil {
		return m.v, cmp.Or(m.err, err)
	}
	if len(r.routes) == 0 && r.own != "/" {
		m.v.Elems[fieldChoice].Bits = 1
	}
	// The first slash is sent whether or not the path has it.
	if m.v.Elems[fieldPath].Text = target.Path; !strings.HasPrefix(target.Path, "//") {
		m.v.Elems[fieldPath].Text = strings.TrimPrefix(target.Path, "/")
	}
	m.setAll(library.Query, target.Query())
	if content, ok := made.Args[2].(*ast.CallExpr); ok && len(content.Args) == 1 {
		m.v.Elems[fieldBody].Text = m.text(content.Args[0])
	}
	for i, call := range w.Calls[req] {
		switch kind, parts := addition(call); {
		case len(parts) != 2:
		case kind == library.Credentials:
			m.set(kind, user.Name, m.text(parts[0]))
			m.set(kind, password.Name, m.text(parts[1]))
		case i == 0 && m.text(parts[0]) == contentType.Name && r.implies(m, m.text(parts[1])):
		default:
			m.set(kind, m.text(parts[0]), m.text(parts[1]))
		}
	}
	for _, set := range w.Sets[req] {
		m.assign(w, req, set)
	}
	return m.v, m.err
}

func (r *reader) setAll(kind library.Key, values url.Values) {
	for name, words := range values {
		for _, word := range words {
			r.set(kind, name, word)
		}
	}
}

// implies reports whether the body that has been read is sent with a Content-Type of itself. A form is
// taken apart, if its fields would be sent as the same text.
func (r *request) implies(m *reader, bodyType string) bool {
	body := &m.v.Elems[fieldBody]
	if bodyType != formType || body.Text == "" {
		return bodyType == jsonType && r.isTyped && body.Text != ""
	}
	sent, _ := url.ParseQuery(body.Text) // What it cannot parse is missed below.
	trial, again := r.newReader(m.parser, m.shape), url.Values{}
	trial.setAll(library.Form, sent)
	for i, key := range r.keys {
		again[key.Name] = append(again[key.Name], r.words(trial.v, i)...)
	}
	if again.Encode() != body.Text {
		return false
	}
	body.Text = ""
	m.setAll(library.Form, sent)
	return true
}

// assign takes in an assignment to a request or to one of its fields. It passes over a value in the
// context that the code no longer reads.
func (r *reader) assign(w facility.Written, req string, set *ast.KeyValueExpr) {
	switch _, field, _ := strings.Cut(types.ExprString(set.Key), "."); {
	case field == remoteAddr.Name, field == host.Name:
		r.set(library.Part, field, r.text(set.Value))
	case field != "":
		r.err = cmp.Or(r.err, errForeign)
	case !r.carry(req, set.Value):
		for node := range ast.Preorder(set.Value) {
			if route, ok := node.(*ast.Ident); ok {
				r.routeValues(w.Calls[route.Name])
			}
		}
	}
}

func (r *reader) routeValues(calls []*ast.CallExpr) {
	for _, call := range calls {
		if strings.HasSuffix(types.ExprString(call.Fun), ".URLParams.Add") && len(call.Args) == 2 {
			r.set(library.RouteValue, r.text(call.Args[0]), r.text(call.Args[1]))
		}
	}
}

// addition returns what a call adds to a request, with its name and word.
func addition(call *ast.CallExpr) (kind library.Key, parts []ast.Expr) {
	if strings.HasSuffix(types.ExprString(call.Fun), ".SetPathValue") {
		return library.PathValue, call.Args
	}
	if strings.HasSuffix(types.ExprString(call.Fun), ".SetBasicAuth") {
		return library.Credentials, call.Args
	}
	if len(call.Args) != 1 {
		return library.Header, call.Args
	}
	return library.Cookie, fieldValues(call)
}

// fieldValues returns those of the literals in an expression.
func fieldValues(e ast.Expr) (values []ast.Expr) {
	for node := range ast.Preorder(e) {
		if field, ok := node.(*ast.KeyValueExpr); ok {
			values = append(values, field.Value)
		}
	}
	return values
}
