package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

// sending holds what a player and a test spell differently, in the statements that they have in common.
type sending struct {
	imports literal.Imports
	// req, context and route are the request, the variable for its framework's context, and that for chi's.
	req, context, route string
	// pathValue spells that of a key, and carry the statements of a carrier.
	pathValue func(key int) string
	carry     func(carrier int, variable string) []string
	// trust goes round the making of a context, since echo then asks whether there is a terminal.
	trust func(lines []string) []string
}

// pathValues returns the names and values of one kind, as source.
func (r *request) pathValues(s sending, kind library.Key) (names, values []string) {
	for i, key := range r.keys {
		if key.Kind == kind && len(r.routes) == 0 {
			names, values = append(names, literal.Quote(key.Name)), append(values, s.pathValue(i))
		}
	}
	return names, values
}

func (r *request) carried(s sending, in *store, variable string) (lines []string) {
	for i, c := range r.carriers {
		if c.In == in.path {
			lines = append(lines, s.carry(i, variable)...)
		}
	}
	return lines
}

// route returns the statements that do to the request what a router and middleware would have.
func (r *request) route(s sending) (lines []string) {
	if names, values := r.pathValues(s, library.PathValue); r.framework == nil {
		for i := range names {
			lines = append(lines, fmt.Sprintf("%s.SetPathValue(%s, %s)", s.req, names[i], values[i]))
		}
	}
	if names, values := r.pathValues(s, library.RouteValue); len(names) > 0 {
		chi := s.imports(library.Chi, "chi")
		lines = append(lines, s.route+" := "+chi+".NewRouteContext()")
		for i := range names {
			lines = append(lines, fmt.Sprintf("%s.URLParams.Add(%s, %s)", s.route, names[i], values[i]))
		}
		lines = append(lines, fmt.Sprintf("%s = %[1]s.WithContext(%s.WithValue(%[1]s.Context(), %[3]s.RouteCtxKey, %s))", s.req, s.imports("context", "context"), chi, s.route))
	}
	return append(lines, r.carried(s, standard, s.req)...)
}

// enter returns those that make the framework's context.
func (r *request) enter(s sending) []string {
	names, values := r.pathValues(s, library.PathValue)
	rec := recorderOf(s.context)
	return slices.Concat(
		[]string{rec + " := " + s.imports("net/http/httptest", "httptest") + ".NewRecorder()"},
		s.trust(r.framework.make(s.imports, s.context, rec, s.req, names, values)),
		r.carried(s, &r.framework.store, s.context),
	)
}

func (r *request) Write(scope *literal.Scope, shape *value.Shape, plain value.Value, notes []string, fresh func(string) string) (lines []string, arg string) {
	method, target, _ := strings.Cut(notes[1], " ")
	content := scope.Builtin("nil")
	if notes[0] != "" {
		content = scope.Std("strings", "NewReader") + "(" + scope.Document(notes[0]) + ")"
	}
	made := fmt.Sprintf("%s.NewRequest(%q, %s, %s)", scope.Import("net/http/httptest", "httptest"), method, scope.Document(target), content)
	s := sending{imports: scope.Import, req: fresh("req"), trust: slices.Clip[[]string]}
	s.pathValue = func(key int) string { return scope.Document(pathWord(r.words(plain, key))) }
	s.carry = func(i int, variable string) []string {
		if at := r.fieldOfCarrier(i); !plain.Elems[at].Nil {
			return []string{r.carriers[i].write(scope, variable, shape.At(at), plain.Elems[at])}
		}
		return nil
	}
	if slices.ContainsFunc(r.keys, func(key needs.Key) bool { return key.Kind == library.RouteValue }) {
		s.route = fresh("rctx")
	}
	lines = slices.Concat([]string{s.req + " := " + made}, r.additions(scope, plain, s.req, notes[2]), r.route(s))
	if r.framework == nil {
		return lines, s.req
	}
	for s.context == "" || fresh(recorderOf(s.context)) != recorderOf(s.context) {
		s.context = fresh("c")
	}
	if len(lines) == 1 {
		lines, s.req = nil, made
	}
	return append(lines, r.enter(s)...), s.context
}

// additions returns the statements that give a request its headers and the like.
func (r *request) additions(scope *literal.Scope, plain value.Value, req, implied string) (lines []string) {
	line := func(format string, texts ...string) {
		for i, text := range texts {
			texts[i] = scope.Document(text)
		}
		lines = append(lines, req+fmt.Sprintf(format, strings.Join(texts, ", ")))
	}
	if implied != "" {
		line(".Header.Set(%s)", contentType.Name, implied)
	}
	for i, key := range r.keys {
		switch words := r.words(plain, i); {
		case key == user && len(words)+len(r.words(plain, i+1)) > 0:
			line(".SetBasicAuth(%s)", strings.Join(words, ""), strings.Join(r.words(plain, i+1), ""))
		case len(words) == 0:
		case key.Kind == library.Header && len(words) == 1:
			line(".Header.Set(%s)", key.Name, words[0])
		case key.Kind == library.Header:
			for _, word := range words {
				line(".Header.Add(%s)", key.Name, word)
			}
		case key.Kind == library.Cookie:
			lines = append(lines, fmt.Sprintf("%s.AddCookie(&%s.Cookie{Name: %s, Value: %s})", req, scope.Import("net/http", "http"), literal.Quote(key.Name), scope.Document(words[0])))
		case key.Kind == library.Part:
			line("."+key.Name+" = %s", words[0])
		}
	}
	return lines
}
