package seeds

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

const (
	// maxCalls bounds the calls of one function that are read, and maxInputs those that are kept.
	maxCalls, maxInputs = 400, 64
)

// Source is a package whose calls are to be lifted.
type Source struct {
	Fset  *token.FileSet
	Types *types.Package
	// Files are its own source, of which Info has the Uses.
	Files []*ast.File
	Info  *types.Info
	// Tests need only be parsed, and may be in the external test package. They must not include
	// generated tests, or one run's output would change the next.
	Tests []*ast.File
}

// Corpus holds the calls that a package's tests, examples and own code make of its functions.
// Any goroutine may use it.
type Corpus struct {
	// calls go by the name of the function or method, since tests have no types to tell more.
	calls map[string][]call
	// sequences has them again for each declaration, in order.
	sequences [][]Step
	// uses gives the calls of methods on what a call returned, or on a field of that.
	uses map[ast.Expr][]*ast.CallExpr

	mu     sync.Mutex
	parser *literal.Parser
}

// call is one that was lifted. Its expressions name no variable.
type call struct {
	// callee is nil for a call in a test, and receiver for that of a function.
	callee   *types.Func
	receiver ast.Expr
	args     []ast.Expr
	// spreads says that the last argument is followed by dots.
	spreads bool
}

// Call is a real call, as far as its arguments are constant.
type Call struct {
	// Args begins with a method's receiver, and has a variadic parameter as a slice.
	Args []value.Value
	// Known marks the arguments that were read. Each other one is as empty as its shape allows,
	// and so is a field or element that was not.
	Known []bool
	// isTest says that a test makes it.
	isTest bool
	// order is its place among the calls as they are written.
	order int
}

// Calls returns a varied choice of the real calls of a function or method, of which any first few
// are varied too. It reads the arguments in the given shapes, which begin with that of a method's
// receiver. One of kind Opaque is passed over.
func (c *Corpus) Calls(fn *types.Func, params []value.Shape) []Call {
	return varied(c.All(fn, params), maxInputs)
}

// All is Calls without the choice, in the order in which they are written.
func (c *Corpus) All(fn *types.Func, params []value.Shape) []Call {
	var lifted []call
	for _, found := range slices.Concat(c.calls[declaredName(fn)], c.calls[qualifiedName(fn)]) {
		if args, ok := found.argumentsOf(fn); ok && len(args) == len(params) {
			lifted = append(lifted, call{callee: found.callee, args: args})
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var calls []Call
	for i, found := range spread(lifted, maxCalls) {
		if call := c.read(fn, params, found.args); slices.Contains(call.Known, true) {
			call.order, call.isTest = i, found.callee == nil
			calls = append(calls, call)
		}
	}
	return calls
}

// argumentsOf returns an expression for the receiver and for each parameter, if the call can be
// one of the function.
func (c call) argumentsOf(fn *types.Func) (args []ast.Expr, ok bool) {
	sig := fn.Signature()
	if (c.receiver == nil) != (sig.Recv() == nil) || c.callee != nil && c.callee.Pos() != fn.Pos() {
		return nil, false
	}
	if c.receiver != nil {
		args = append(args, c.receiver)
	}
	fixed := sig.Params().Len() - 1
	switch {
	case !sig.Variadic() || c.spreads:
		return append(args, c.args...), len(c.args) == sig.Params().Len()
	case len(c.args) < fixed:
		return nil, false
	case len(c.args) == fixed:
		return append(append(args, c.args...), zero), true
	}
	return append(append(args, c.args[:fixed]...), &ast.CompositeLit{Elts: c.args[fixed:]}), true
}

// spread returns an even sample of a list that is too long.
func spread[T any](all []T, most int) []T {
	if len(all) <= most {
		return all
	}
	sample := make([]T, most)
	for i := range sample {
		sample[i] = all[i*len(all)/most]
	}
	return sample
}
