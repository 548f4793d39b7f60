package literal

import (
	"go/ast"
	"go/parser"
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// Witness is Go source that makes one call inside the function's package.
type Witness struct {
	// Setup holds the statements that come before the call.
	Setup []string `json:"setup"`
	Call  string   `json:"call"`
	// Imports holds import paths. One whose package cannot go by its own name
	// comes after the name that it is given, and a space.
	Imports []string `json:"imports"`
}

// Call writes a call of a function. A method's receiver is the first argument.
func Call(fn *types.Func, sig *value.Signature, args []value.Value) Witness {
	s := NewScope(fn.Pkg(), nil)
	var texts []string
	for i, param := range input.Params(fn) {
		texts = append(texts, s.Value(param.Type(), &sig.Params[i], args[i]))
	}
	call := s.Call(fn, texts)
	if len(sig.Results) == 1 && sig.Results[0].Form == value.AsCollected {
		call = s.Std("slices", "Collect") + "(" + call + ")"
	}
	return s.Witness(nil, call)
}

// Witness returns a call that the scope wrote, after some statements that it wrote too.
func (s *Scope) Witness(setup []string, call string) Witness {
	w := Witness{Setup: append(s.Helpers(), setup...), Call: call, Imports: []string{}}
	for _, spec := range s.Imports() {
		if s.renamed[spec.Path] {
			spec.Path = spec.Alias + " " + spec.Path
		}
		w.Imports = append(w.Imports, spec.Path)
	}
	return w
}

// Call writes a call with the given expressions for a function's receiver, if
// any, and parameters. That of a variadic parameter is a slice.
func (s *Scope) Call(fn *types.Func, args []string) string {
	callee, sig := fn.Name(), fn.Signature()
	if recv := sig.Recv(); recv != nil {
		callee, args = s.receiver(recv.Type(), args[0])+"."+callee, args[1:]
	}
	dots := ""
	if last := len(args) - 1; sig.Variadic() {
		// Vet rejects a call like Printf(format) that has no further argument.
		if args[last] == "nil" && !isEmptyInterface(PartType(sig.Params().At(last).Type(), 0)) {
			args = args[:last]
		} else {
			dots = "..."
		}
	}
	return callee + "(" + strings.Join(args, ", ") + dots + ")"
}

// Uninstantiated parts an expression from the type arguments that follow it, if any do.
func Uninstantiated(expr ast.Expr) (generic ast.Expr, args []ast.Expr) {
	switch expr := expr.(type) {
	case *ast.IndexExpr:
		return expr.X, []ast.Expr{expr.Index}
	case *ast.IndexListExpr:
		return expr.X, expr.Indices
	}
	return expr, nil
}

func isEmptyInterface(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

// receiver gives an expression the type t, and makes it fit before a dot.
func (s *Scope) receiver(t types.Type, text string) string {
	expr, _ := parser.ParseExpr(text)
	switch expr := expr.(type) {
	case *ast.CompositeLit, *ast.StarExpr:
		return "(" + text + ")"
	case *ast.UnaryExpr:
		if strings.HasPrefix(text, "&") {
			return "(" + text + ")"
		}
	case *ast.Ident:
		if s.pkg.Scope().Lookup(expr.Name) != nil {
			return text
		}
	case *ast.SelectorExpr:
		if types.ExprString(expr.X) != s.imports["math"] {
			return text
		}
	case *ast.CallExpr:
		_, isStruct := t.Underlying().(*types.Struct)
		if _, isPointer := types.Unalias(t).(*types.Pointer); isPointer || isStruct || types.ExprString(expr.Fun) == s.Type(t) {
			return text
		}
	}
	return s.convert(t, text)
}
