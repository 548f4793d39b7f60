package web

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/needs"
)

var (
	pattern       = regexp.MustCompile(`^([A-Z]+ +)?/`)
	wildcard      = regexp.MustCompile(`\{(\w+)`)
	wholeWildcard = regexp.MustCompile(`\{\w+(\.\.\.)?\}`)
	// These match the wildcards of other routers: /:id, /*rest and /{id:[0-9]+}.
	colon, star, limited = regexp.MustCompile(`/:(\w+)`), regexp.MustCompile(`/\*(\w+)$`), regexp.MustCompile(`\{(\w+):(?:[^{}]|\{[^{}]*\})*\}`)
)

// verbs gives the method that a handler's name suggests by its first word.
var verbs = map[string]string{"create": "POST", "add": "POST", "post": "POST", "update": "PUT", "put": "PUT", "delete": "DELETE", "remove": "DELETE"}

var firstWord = regexp.MustCompile(`^(?:[Hh]andle)?(\pL\p{Ll}*)`)

// routeOf returns the pattern by which a handler is most likely reached.
func routeOf(n *needs.Needs) string {
	if word := firstWord.FindStringSubmatch(n.Name); n.Route == "" && word != nil {
		return strings.TrimSpace(verbs[strings.ToLower(word[1])] + " /")
	}
	return cmp.Or(n.Route, "/")
}

// routeReader finds the routes in one function.
type routeReader struct {
	needs.Scan
	// prefixes has that of each variable which holds a group of routes.
	prefixes map[types.Object]string
}

// noteRoutes notes each call that gives a pattern and a handler to any router, as http.ServeMux would spell it.
func noteRoutes(s needs.Scan, fn *ast.FuncDecl) {
	r := routeReader{s, map[types.Object]string{}}
	for node := range ast.Preorder(fn) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			if name, ok := node.Lhs[0].(*ast.Ident); ok && r.prefix(node.Rhs[0]) != "" {
				r.prefixes[s.Info.ObjectOf(name)] = r.prefix(node.Rhs[0])
			}
		case *ast.CallExpr:
			r.enter(node)
			r.note(node)
		}
	}
}

// prefix returns that of the routes which an expression is given.
func (r routeReader) prefix(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return r.prefixes[r.Info.ObjectOf(e)]
	case *ast.CallExpr:
		switch method, ok := e.Fun.(*ast.SelectorExpr); {
		case !ok:
		case len(e.Args) > 0 && (method.Sel.Name == "Group" || method.Sel.Name == "Route"):
			return join(r.prefix(method.X), r.Text(e.Args[0]))
		case method.Sel.Name == "With" || method.Sel.Name == "Use":
			return r.prefix(method.X)
		}
	}
	return ""
}

func join(prefix, path string) string {
	if prefix == "" || path == "" {
		return prefix + path
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
}

// enter takes in a call that hands a group to a function literal.
func (r routeReader) enter(call *ast.CallExpr) {
	for _, arg := range call.Args {
		if fn, ok := arg.(*ast.FuncLit); ok && len(fn.Type.Params.List) == 1 && len(fn.Type.Params.List[0].Names) == 1 && r.prefix(call) != "" {
			r.prefixes[r.Info.ObjectOf(fn.Type.Params.List[0].Names[0])] = r.prefix(call)
		}
	}
}

func (r routeReader) note(call *ast.CallExpr) {
	if len(call.Args) < 2 || r.Info.Types[call.Args[0]].Value == nil {
		return
	}
	route := r.Text(call.Args[0])
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		route = join(r.prefix(method.X), route)
	}
	callee, ok := typeutil.Callee(r.Info, call).(*types.Func)
	if !ok || !pattern.MatchString(route) || !isHandler(r.Info.TypeOf(call.Args[1])) {
		return
	}
	if verb := strings.ToUpper(callee.Name()); slices.Contains(methods, verb) {
		route = verb + " " + route
	}
	route = limited.ReplaceAllString(star.ReplaceAllString(colon.ReplaceAllString(route, "/{$1}"), "/{$1...}"), "{$1}")
	route = strings.Join(strings.Fields(strings.TrimSuffix(route, "*")), " ")
	r.Key(library.Route, route)
	for node := range ast.Preorder(call.Args[len(call.Args)-1]) {
		if _, isLiteral := node.(*ast.FuncLit); isLiteral {
			break
		} else if name, ok := node.(*ast.Ident); ok {
			if fn, ok := r.Info.Uses[name].(*types.Func); ok && isHandler(fn.Type()) {
				r.Serves(fn, route)
			}
		}
	}
	for _, match := range wildcard.FindAllStringSubmatch(route, -1) {
		r.Key(library.PathValue, match[1])
	}
}
