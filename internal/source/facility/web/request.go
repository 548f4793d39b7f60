package web

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// request is what a handler gets. Its second note is its method and target, and its third is the
// Content-Type that its body implies.
type request struct {
	message
	// routes are the patterns that it can fill in. With none, it goes straight to a handler, by its own
	// route or, as a second choice, from the root.
	routes []string
	own    string
	// paths are some more to start from, for code that looks at them.
	paths []string
	// framework is the one whose context holds it, or nil.
	framework *framework
	// isTyped says that a framework may choose by the Content-Type how to read the body.
	isTyped   bool
	isPartial bool
}

// The keys that no lookup names. The user and the password come last, for code that asks for basic authentication.
var (
	user, password   = needs.Key{Kind: library.Credentials, Name: "user"}, needs.Key{Kind: library.Credentials, Name: "password"}
	remoteAddr, host = needs.Key{Kind: library.Part, Name: "RemoteAddr"}, needs.Key{Kind: library.Part, Name: "Host"}
	contentType      = needs.Key{Kind: library.Header, Name: "Content-Type"}
)

const formType, jsonType = "application/x-www-form-urlencoded", "application/json"

var notedParts = []string{"PostForm", "Form", "FormValue", "URL", "Path", "Query", "RawQuery", remoteAddr.Name, host.Name}

// noteParts notes the fields of a request that say where its keys are sent, or that are inputs themselves.
func noteParts(s needs.Scan, selector *ast.SelectorExpr) {
	if slices.Contains(notedParts, selector.Sel.Name) && partOf(s, selector) != "" {
		s.Key(library.Part, partOf(s, selector))
	}
}

func newRequest(n *needs.Needs) facility.Input { return requestIn(nil, n) }

func requestIn(f *framework, n *needs.Needs) *request {
	// A test passes a parameter's own name where the code takes a key.
	all := &needs.Needs{Keys: slices.Concat(n.Keys, n.Passed)}
	r := &request{framework: f, own: routeOf(n), isTyped: f != nil || usesFramework(n)}
	r.repeated, r.carriers = all.Names(library.Repeated), carriersOf(n, standard)
	if f != nil {
		r.carriers = append(r.carriers, carriersOf(n, &f.store)...)
	} else {
		r.routes = n.Names(library.Route)
	}
	if len(r.routes) > 0 {
		// Behind a router, what its own middleware sets can come from nowhere else.
		r.carriers = slices.DeleteFunc(r.carriers, func(c carrier) bool { return c.isAlsoSet })
	}
	parts := all.Names(library.Part)
	uses := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(parts, name) })
	}
	if uses("URL.Path") && len(r.routes) == 0 {
		r.paths = []string{"a", "a/", "//", "a/b.json"}
	}
	hasQuery := r.isTyped || uses("Form", "FormValue", "URL.Query", "URL.RawQuery") || uses("URL") && !uses("PostForm")
	// A lookup in url.Values does not show which of them it is given.
	if uses("PostForm") {
		for _, name := range all.Names(library.Query) {
			all.Keys = append(all.Keys, needs.Key{Kind: library.Form, Name: name})
		}
	}
	r.keys = slices.DeleteFunc(keysOf(all, library.Query, library.Form, library.Header, library.Cookie, library.PathValue, library.RouteValue), func(key needs.Key) bool {
		return key.Kind == library.RouteValue && len(r.routes) > 0 || key.Kind == library.Query && !hasQuery
	})
	for _, key := range []needs.Key{remoteAddr, host} {
		if uses(key.Name) {
			r.keys = append(r.keys, key)
		}
	}
	if len(n.Names(library.Credentials)) > 0 {
		r.keys = append(r.keys, user, password)
	}
	// A wildcard that the handler does not read has a fixed value.
	r.own = wholeWildcard.ReplaceAllStringFunc(r.own, func(part string) string {
		name := strings.Trim(part, "{.}")
		if slices.Contains(r.keys, needs.Key{Kind: library.PathValue, Name: name}) || slices.Contains(r.keys, needs.Key{Kind: library.RouteValue, Name: name}) {
			return part
		}
		return "1"
	})
	r.isPartial = f != nil || slices.ContainsFunc(n.Carried, func(c needs.Carried) bool { return !c.IsSet })
	r.describe(n, small, text)
	return r
}

// IsPartial holds where middleware or a router would have filled the context.
func (r *request) IsPartial() bool { return r.isPartial }

func (r *request) Refine(shape *value.Shape) {
	limit(shape.At(fieldChoice), max(len(r.routes), 1))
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
	// It may also have just one word, which code seldom expects.
	if choice := s.Choose(1 + 2*len(r.keys) + len(r.paths)); choice > 2*len(r.keys) {
		v = value.Zero(shape)
		v.Elems[fieldPath].Text = r.paths[choice-1-2*len(r.keys)]
	} else if choice > 0 {
		key, odd := (choice-1)/2, []string{"0", "-1"}
		if v.Elems[fieldWords] = value.Zero(shape.At(fieldWords)); r.isList(key) {
			odd[1] = ""
		} else if samples := samplesOf(r.keys[key]); len(samples) > 0 {
			odd = []string{samples[0], samples[1%len(samples)]}
		}
		r.add(v, key, odd[choice%2])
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

func (*request) Notes() int { return 3 }

func (r *request) Helpers() []string { return r.helpers(requestHelper) }

// requestHelper must do just what Write spells.
var requestHelper = `
func $PathValue(word string) string {
	if word == "" {
		return "1"
	}
	return word
}

func $Request(routes []string, route, method int16, path string, keys []string, words [][]string, bodyType string, body, line, implied *string) *{{net/http}}.Request {
	$Spend(150)
	query, form, filled := {{net/url}}.Values{}, {{net/url}}.Values{}, []string{"{\x24}", ""}
	for i, key := range keys {
		switch {
		case key[0] == '/', key[0] == '-':
			word := $PathValue({{strings}}.Join(words[i], ""))
			filled = append(filled, "{"+key[1:]+"}", word, "{"+key[1:]+"...}", word)
		case len(words[i]) == 0:
		case key[0] == '?':
			query[key[1:]] = words[i]
		case key[0] == '&':
			form[key[1:]] = words[i]
		}
	}
	if len(form) > 0 {
		*body, bodyType = form.Encode(), "` + formType + `"
	}
	verb, start := "GET", "/"
	var content {{io}}.Reader
	if *implied = ""; *body != "" {
		verb, content, *implied = "POST", {{strings}}.NewReader(*body), bodyType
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
	for i := 0; i < len(filled); i += 2 {
		start = {{strings}}.ReplaceAll(start, filled[i], filled[i+1])
	}
	if {{strings}}.HasSuffix(start, "/") {
		path = {{strings}}.TrimPrefix(path, "/")
	}
	target := (&{{net/url}}.URL{Path: start + path, RawQuery: query.Encode()}).RequestURI()
	*line = verb + " " + target
	req := {{net/http/httptest}}.NewRequest(verb, target, content)
	for i, key := range keys {
		switch word := {{strings}}.Join(words[i], ""); {
		case key[0] == ':':
			for _, word := range words[i] {
				req.Header.Add(key[1:], word)
			}
		case key == "@user" && len(words[i])+len(words[i+1]) > 0:
			req.SetBasicAuth(word, {{strings}}.Join(words[i+1], ""))
		case word == "":
		case key[0] == '=':
			req.AddCookie(&{{net/http}}.Cookie{Name: key[1:], Value: word})
		case key == ".RemoteAddr":
			req.RemoteAddr = word
		case key == ".Host":
			req.Host = word
		}
	}
	if len(req.Header["Content-Type"]) > 0 {
		*implied = ""
	} else if *implied != "" {
		req.Header.Set("Content-Type", *implied)
	}
	return req
}
`

func (r *request) Play(p facility.Player, plain string, notes []string, name string) (statements []string, arg string) {
	req, bodyType, routes, route := name, "", r.routes, plain+"."+fieldName(fieldChoice)
	if len(routes) == 0 {
		routes, route = []string{r.own, "/"}, route+"+1"
	}
	if r.framework != nil {
		req += "Request"
	}
	if r.isTyped {
		bodyType = jsonType
	}
	statements = append(r.playBody(p, plain, notes[0]), fmt.Sprintf("%s := %sRequest(%#v, %s, %s.%s, %[5]s.%[7]s, %s, %q, &%s, &%s, &%s)", req, p.Prefix,
		routes, route, plain, fieldName(fieldMethod), fieldName(fieldPath), r.playWords(p, plain), bodyType, notes[0], notes[1], notes[2]))
	s := sending{imports: p.Imports, req: req, context: name, route: name + "Route", trust: p.Trusted}
	s.pathValue = func(key int) string { return p.Prefix + "PathValue(" + wordField(plain, key) + ")" }
	s.carry = func(i int, variable string) []string {
		return []string{r.carriers[i].play(p.Imports, variable, plain+"."+fieldName(r.fieldOfCarrier(i)))}
	}
	statements = append(statements, r.route(s)...)
	if r.framework != nil {
		statements = append(statements, r.enter(s)...)
	}
	return statements, name
}

func pathWord(words []string) string { return cmp.Or(strings.Join(words, ""), "1") }
