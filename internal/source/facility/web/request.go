package web

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"net/url"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// request is what a handler gets. Its second note is its method and target.
type request struct {
	message
	// routes are the patterns that it can fill in. With none, it goes straight to a handler.
	routes []string
}

func newRequest(n *needs.Needs) facility.Input {
	// A test passes a parameter's own name where the code takes a key.
	keys := keysOf(&needs.Needs{Keys: slices.Concat(n.Keys, n.Passed)}, library.Query, library.Header, library.Cookie, library.PathValue)
	if len(n.Names(library.Credentials)) > 0 {
		keys = append(keys, user, password)
	}
	return &request{newMessage(n, small, text, keys), n.Names(library.Route)}
}

// These are the last keys of a request to code that asks for basic authentication.
var user, password = needs.Key{Kind: library.Credentials, Name: "user"}, needs.Key{Kind: library.Credentials, Name: "password"}

func (r *request) Refine(shape *value.Shape) {
	limit(shape.At(fieldChoice), len(r.routes))
	limit(shape.At(fieldMethod), len(methods))
}

func (r *request) Seed(shape *value.Shape, s facility.Sampler) value.Value {
	route := 0
	if len(r.routes) > 0 {
		route = 1 + s.Choose(len(r.routes))
	}
	v := r.seed(shape, s, route)
	if route == 0 {
		follow(v, s.Earlier())
	}
	// It may also have just one word, which is a number that code seldom expects.
	words := v.Elems[fieldWords].Elems
	if choice := s.Choose(1 + 2*len(words)); choice > 0 {
		clear(words)
		words[(choice-1)/2].Text = []string{"0", "-1"}[choice%2]
	}
	return v
}

// follow aims a request at the latest route that a story has itself given to a router.
func follow(request value.Value, earlier []string) {
	at := slices.IndexFunc(earlier, pattern.MatchString)
	if at < 0 {
		return
	}
	before, path, _ := strings.Cut(earlier[at], "/")
	request.Elems[fieldPath].Text = fuzz.Fill("/"+path, func(string) string { return "1" })
	// The method is in the pattern, or else is the argument before it or the name of the call.
	for _, word := range append([]string{before}, earlier[max(at-1, 0):min(at+3, len(earlier))]...) {
		if method := slices.Index(methods, strings.ToUpper(strings.TrimSpace(word))); method >= 0 {
			request.Elems[fieldMethod].Bits = uint64(1 + method)
			return
		}
	}
}

func (*request) Notes() int { return 2 }

func (r *request) Helpers() []string { return r.helpers(requestHelper) }

var requestHelper = `
func $Request(routes []string, route, method int16, path string, keys, words []string, body string, line *string) *{{net/http}}.Request {
	$Spend(150)
	verb, start := "GET", "/"
	if body != "" {
		verb = "POST"
	}
	if route > 0 {
		parts := {{strings}}.Fields(routes[route-1])
		if start = parts[len(parts)-1]; len(parts) > 1 {
			verb = parts[0]
		}
	}
	if method > 0 {
		verb = ` + fmt.Sprintf("%#v", methods) + `[method-1]
	}
	query, filled := {{net/url}}.Values{}, []string{"{\x24}", ""}
	for i, key := range keys {
		if word := words[i]; key[0] == '?' && word != "" {
			query.Set(key[1:], word)
		} else if key[0] == '/' {
			if word == "" {
				word = "1"
			}
			filled = append(filled, "{"+key[1:]+"}", word, "{"+key[1:]+"...}", word)
		}
	}
	for i := 0; i < len(filled); i += 2 {
		start = {{strings}}.ReplaceAll(start, filled[i], filled[i+1])
	}
	if {{strings}}.HasSuffix(start, "/") {
		path = {{strings}}.TrimPrefix(path, "/")
	}
	target := (&{{net/url}}.URL{Path: start + path, RawQuery: query.Encode()}).RequestURI()
	*line = verb + " " + target
	var content {{io}}.Reader
	if body != "" {
		content = {{strings}}.NewReader(body)
	}
	req := {{net/http/httptest}}.NewRequest(verb, target, content)
	for i, key := range keys {
		switch word := words[i]; {
		case key[0] == '/' && len(routes) == 0 && word == "":
			req.SetPathValue(key[1:], "1")
		case key[0] == '/' && len(routes) == 0:
			req.SetPathValue(key[1:], word)
		case key[0] == ':' && word != "":
			req.Header.Set(key[1:], word)
		case key[0] == '=' && word != "":
			req.AddCookie(&{{net/http}}.Cookie{Name: key[1:], Value: word})
		case key == "@user" && word+words[i+1] != "":
			req.SetBasicAuth(word, words[i+1])
		}
	}
	return req
}
`

func (r *request) Play(p facility.Player, plain string, notes []string, name string) (statements []string, arg string) {
	return append(r.playBody(p, plain, notes[0]), fmt.Sprintf("%s := %sRequest(%#v, %s.%s, %[4]s.%[6]s, %[4]s.%[7]s, %s, %s, &%s)", name, p.Prefix,
		r.routes, plain, fieldName(fieldChoice), fieldName(fieldMethod), fieldName(fieldPath), r.playWords(plain), notes[0], notes[1])), name
}

func (r *request) Write(scope *literal.Scope, _ *value.Shape, plain value.Value, notes []string, fresh func(string) string) (lines []string, req string) {
	method, target, _ := strings.Cut(notes[1], " ")
	req, content := fresh("req"), scope.Builtin("nil")
	if notes[0] != "" {
		content = scope.Std("strings", "NewReader") + "(" + scope.Document(notes[0]) + ")"
	}
	lines = []string{fmt.Sprintf("%s := %s.NewRequest(%q, %s, %s)", req, scope.Import("net/http/httptest", "httptest"), method, scope.Document(target), content)}
	words := plain.Elems[fieldWords].Elems
	for i, key := range r.keys {
		switch name, word := literal.Quote(key.Name), words[i].Text; {
		case key == user && word+words[i+1].Text != "":
			lines = append(lines, fmt.Sprintf("%s.SetBasicAuth(%s, %s)", req, scope.Document(word), scope.Document(words[i+1].Text)))
		case key.Kind == library.PathValue && len(r.routes) == 0:
			lines = append(lines, fmt.Sprintf("%s.SetPathValue(%s, %s)", req, name, scope.Document(cmp.Or(word, "1"))))
		case key.Kind == library.Header && word != "":
			lines = append(lines, fmt.Sprintf("%s.Header.Set(%s, %s)", req, name, scope.Document(word)))
		case key.Kind == library.Cookie && word != "":
			lines = append(lines, fmt.Sprintf("%s.AddCookie(&%s.Cookie{Name: %s, Value: %s})", req, scope.Import("net/http", "http"), name, scope.Document(word)))
		}
	}
	return lines, req
}

func (r *request) Read(w facility.Written, shape *value.Shape, args []ast.Expr) (value.Value, error) {
	m, req := &reader{message: &r.message, parser: w.Parser, v: value.Zero(shape)}, types.ExprString(args[0])
	made, _ := w.Values[req].(*ast.CallExpr)
	if made == nil || len(made.Args) != 3 {
		return m.v, errForeign
	}
	m.v.Elems[fieldMethod].Bits = uint64(1 + slices.Index(methods, m.text(made.Args[0])))
	target, err := url.ParseRequestURI(m.text(made.Args[1]))
	if err != nil {
		return m.v, cmp.Or(m.err, err)
	}
	// The first slash is sent whether or not the path has it.
	if m.v.Elems[fieldPath].Text = target.Path; !strings.HasPrefix(target.Path, "//") {
		m.v.Elems[fieldPath].Text = strings.TrimPrefix(target.Path, "/")
	}
	for name := range target.Query() {
		m.set(library.Query, name, target.Query().Get(name))
	}
	if content, ok := made.Args[2].(*ast.CallExpr); ok && len(content.Args) == 1 {
		m.v.Elems[fieldBody].Text = m.text(content.Args[0])
	}
	for _, call := range w.Calls[req] {
		switch kind, parts := addition(call); {
		case len(parts) != 2:
		case kind == library.Credentials:
			m.set(kind, user.Name, m.text(parts[0]))
			m.set(kind, password.Name, m.text(parts[1]))
		default:
			m.set(kind, m.text(parts[0]), m.text(parts[1]))
		}
	}
	return m.v, m.err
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
	for node := range ast.Preorder(call) {
		if field, ok := node.(*ast.KeyValueExpr); ok {
			parts = append(parts, field.Value)
		}
	}
	return library.Cookie, parts
}
