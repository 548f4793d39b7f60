package seeds

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// Step is a real call among those of one test, example or caller.
type Step struct {
	call
	name string
	// Result is what later steps have for an argument that came from this one.
	Result ast.Expr
}

// Sequences returns the calls that each declaration makes of the package, in order.
func (c *Corpus) Sequences() [][]Step { return c.sequences }

// Choose reads an even sample of some passages from them, and returns the most varied inputs first.
func Choose[P any](passages []P, read func(P) (args []value.Value, ok bool)) (inputs [][]value.Value) {
	const maxRead, maxKept = 120, 40
	var calls []Call
	for _, passage := range spread(passages, maxRead) {
		if args, ok := read(passage); ok {
			calls = append(calls, Call{Args: args})
		}
	}
	for _, call := range varied(calls, maxKept) {
		inputs = append(inputs, call.Args)
	}
	return inputs
}

// Arguments returns an expression for the receiver and for each parameter, if the step can be a
// call of a function. A variadic parameter has a composite literal.
func (s Step) Arguments(fn *types.Func) (args []ast.Expr, ok bool) {
	if s.name != declaredName(fn) && s.name != qualifiedName(fn) {
		return nil, false
	}
	return s.argumentsOf(fn)
}

// Value reads an argument, as far as it is constant.
func (c *Corpus) Value(arg ast.Expr, t types.Type, shape *value.Shape) (v value.Value, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.argument(arg, t, shape)
}

// Built lets read parse an argument that a call made, such as a request, with the calls of methods
// on it. Whatever is not constant in them is an empty text.
func (c *Corpus) Built(arg ast.Expr, read func(parser *literal.Parser, made *ast.CallExpr, uses []*ast.CallExpr)) {
	made, ok := arg.(*ast.CallExpr)
	if !ok {
		return
	}
	var uses []*ast.CallExpr
	for _, use := range c.uses[arg] {
		uses = append(uses, withoutUnknown(use))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	read(c.parser, withoutUnknown(made), uses)
}

func withoutUnknown(call *ast.CallExpr) *ast.CallExpr {
	known := &ast.CallExpr{Fun: call.Fun, Args: slices.Clone(call.Args)}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		known.Fun = &ast.SelectorExpr{X: ast.NewIdent("_"), Sel: method.Sel}
	}
	for i, arg := range call.Args {
		if !isSmall(arg) || hasUnknown(arg) {
			known.Args[i] = &ast.BasicLit{Kind: token.STRING, Value: `""`}
		}
	}
	return known
}

func (l *lifter) noteUse(method *ast.SelectorExpr, use *ast.CallExpr) {
	switch owner := method.X.(type) {
	case *ast.SelectorExpr:
		l.noteUse(owner, use)
	case *ast.CallExpr:
		l.uses[owner] = append(l.uses[owner], use)
	}
}
