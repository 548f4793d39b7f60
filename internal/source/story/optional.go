package story

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// A literal leaves out each field that points to something which its story has not made, as a person
// leaves the store out of a handler that is to refuse its request.

// isOptional reports whether an operation can do without a parameter of some type.
func (o *op) isOptional(t types.Type) bool { return o.form == building && isPointer(t) }

// isRequired reports whether a step is skipped unless there is a variable for the parameter.
func (p param) isRequired() bool { return p.role == handle && !p.optional }

// picked returns the argument that a parameter's variable gives, for which it may declare a name.
func (w *playerWriter) picked(i int, p param, name string) string {
	picked := w.local("picked", i)
	arg := p.wrapped(w.variable(p.kind, picked, p.typ), w.Imports)
	if !p.optional {
		return arg
	}
	w.line("var %s %s\nif %s >= 0 {\n%[1]s = %[4]s\n}", name, w.typ(p.wanted), picked, arg)
	return name
}

// literalIn returns the one that an expression is, or takes the address of, or else nil.
func literalIn(expr ast.Expr) *ast.CompositeLit {
	if address, ok := expr.(*ast.UnaryExpr); ok {
		expr = address.X
	}
	built, _ := expr.(*ast.CompositeLit)
	return built
}

// readBuilt adds the action for an operand that is a literal, as it is in a story from before its type held a dependency.
func (r *reader) readBuilt(operand ast.Expr) error {
	if _, isKnown := r.maker(operand); isKnown || literalIn(operand) == nil {
		return nil
	} else if at, _ := r.match(operand); at < 0 {
		return nil
	}
	err := r.expression(operand, nil)
	r.nested[operand] = len(r.actions) - 1
	return err
}

// isIdle reports whether a field points to a type of another package that the code does nothing with, or
// that only a side effect can make. With no fence in that package, a story could not run natively.
func (c collector) isIdle(field types.Type) bool {
	t := NamedOf(field)
	if !isPointer(field) || t.Obj().Pkg() == c.Home || c.needs.World == 0 || !c.HasMaker(t) {
		return false
	}
	isUsed := func(fn *types.Func) bool { return c.needs.Funcs[fn.Origin()] || c.needs.Invoked[fn.Name()] }
	return !slices.ContainsFunc(c.methods(t), isUsed) ||
		!slices.ContainsFunc(c.makers(t), func(fn *types.Func) bool { return c.Needs.Of(fn).Effect == reason.None })
}
