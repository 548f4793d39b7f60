package needs

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// use says that a function looks something up by one of its arguments, or decodes into it.
type use struct {
	kind Kind
	// at counts parameters, or from -1 down the type parameters.
	at int
}

var standardUses = map[string]use{
	"os.Getenv": {Variable, 0}, "os.LookupEnv": {OptionalVariable, 0},
	"net/url.Values.Get": {Query, 0}, "net/url.Values.Has": {Query, 0}, "net/http.Request.FormValue": {Query, 0},
	"net/http.Header.Get": {Header, 0}, "net/http.Header.Values": {Header, 0},
	"net/http.Header.Set": {SentHeader, 0}, "net/http.Header.Add": {SentHeader, 0},
	"net/http.Request.Cookie": {Cookie, 0}, "net/http.Request.PathValue": {PathValue, 0},
	"encoding/json.Unmarshal": {document, 1}, "encoding/json.Decoder.Decode": {document, 0},
}

// impliedKeys are those that a call stands for.
var impliedKeys = map[string]Key{
	"net/http.Request.UserAgent": {Header, "User-Agent"}, "net/http.Request.Referer": {Header, "Referer"},
	"net/http.Redirect": {SentHeader, "Location"},
}

var (
	pattern  = regexp.MustCompile(`^([A-Z]+ +)?/`)
	wildcard = regexp.MustCompile(`\{(\w+)`)
	flagger  = regexp.MustCompile(`pflag\.FlagSet\.(?:Int|Uint|Float|Duration|String|Bool)\d*(Var)?P?$`)
)

func (s scanner) call(call *ast.CallExpr) {
	callee, ok := typeutil.Callee(s.info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return
	}
	s.route(callee, call)
	name := callee.Pkg().Path() + "." + memberName(callee)
	if key, ok := impliedKeys[name]; ok {
		s.Keys = append(s.Keys, key)
	}
	var uses []use
	if u, ok := standardUses[name]; ok {
		uses = []use{u}
	} else if match := flagger.FindStringSubmatch(name); match != nil {
		uses = []use{{Flag, min(len(match[1]), 1)}}
	} else if s.IsOwn(callee.Pkg()) {
		uses = s.factsOf(callee.Origin()).forwards
	}
	for _, u := range uses {
		switch {
		case u.at < 0:
			s.decodes(s.typeArgument(call, -1-u.at))
		case u.at < len(call.Args):
			s.key(u.kind, call.Args[u.at])
		}
	}
}

func (s scanner) typeArgument(call *ast.CallExpr, at int) types.Type {
	for node := range ast.Preorder(call.Fun) {
		if name, ok := node.(*ast.Ident); ok && s.info.Instances[name].TypeArgs.Len() > at {
			return s.info.Instances[name].TypeArgs.At(at)
		}
	}
	return nil
}

func (s scanner) constant(e ast.Expr) (string, bool) {
	if v := s.info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

// key notes an argument that is used as a key. One that is a parameter is left to the callers.
func (s scanner) key(kind Kind, arg ast.Expr) {
	name, isConstant := s.constant(arg)
	at := -1
	if ident, ok := arg.(*ast.Ident); ok && s.signature != nil {
		at = slices.IndexFunc(slices.Collect(s.signature.Params().Variables()), func(v *types.Var) bool { return v == s.info.Uses[ident] })
	}
	switch {
	case kind == document && !types.IsInterface(s.info.TypeOf(arg)):
		if pointer, ok := s.info.TypeOf(arg).Underlying().(*types.Pointer); ok {
			s.decodes(pointer.Elem())
		}
	case isConstant && name != "":
		s.Keys = append(s.Keys, Key{kind, name})
	case at >= 0:
		s.forwards = append(s.forwards, use{kind, at})
	case kind <= OptionalVariable:
		s.Effect = cmp.Or(s.Effect, reason.Environment)
	}
}

func (s scanner) decodes(t types.Type) {
	if parameter, ok := t.(*types.TypeParam); ok {
		s.forwards = append(s.forwards, use{document, -1 - parameter.Index()})
	} else if t != nil {
		s.Documents = append(s.Documents, t)
	}
}

// route notes a call that gives a pattern and a handler to any router.
func (s scanner) route(callee *types.Func, call *ast.CallExpr) {
	if len(call.Args) != 2 || !IsHandler(s.info.TypeOf(call.Args[1])) {
		return
	}
	route, _ := s.constant(call.Args[0])
	if !pattern.MatchString(route) {
		return
	}
	if verb := strings.ToUpper(callee.Name()); slices.Contains(Methods, verb) {
		route = verb + " " + route
	}
	s.Keys = append(s.Keys, Key{Route, strings.Join(strings.Fields(route), " ")})
	for _, match := range wildcard.FindAllStringSubmatch(route, -1) {
		s.Keys = append(s.Keys, Key{PathValue, match[1]})
	}
}

// Methods are those of HTTP that a test sends.
var Methods = strings.Fields("GET POST PUT DELETE PATCH HEAD OPTIONS")

// IsHandler reports whether a type has the method ServeHTTP, or is a function like it.
func IsHandler(t types.Type) bool {
	if method := types.NewMethodSet(t).Lookup(nil, "ServeHTTP"); method != nil {
		t = method.Type()
	}
	signature, ok := t.Underlying().(*types.Signature)
	return ok && signature.Params().Len() == 2 &&
		nameOf(signature.Params().At(0).Type()) == "net/http.ResponseWriter" && nameOf(signature.Params().At(1).Type()) == "net/http.Request"
}
