package instrument

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

// orderer is a library function that compares two values.
type orderer struct {
	// form is Call where it returns whether op holds, and otherwise ThreeWay.
	form border.Form
	op   border.Op
	// operands is None where the arguments settle it.
	operands border.Operands
	probe    string
}

var orderers = map[string]orderer{
	"(time.Time).Before":  {border.Call, border.Lt, border.Times, "OrderTimes"},
	"(time.Time).After":   {border.Call, border.Gt, border.Times, "OrderTimes"},
	"(time.Time).Equal":   {border.Call, border.Eq, border.Times, "OrderTimes"},
	"(time.Time).Compare": {border.ThreeWay, border.Eq, border.Times, "OrderTimes"},
	"cmp.Less":            {border.Call, border.Lt, border.None, "Order"},
	"cmp.Compare":         {border.ThreeWay, border.Eq, border.None, "Order"},
	"strings.Compare":     {border.ThreeWay, border.Eq, border.Strings, "Order"},
	"bytes.Compare":       {border.ThreeWay, border.Eq, border.Strings, "OrderBytes"},
}

// ordering is a call of an orderer.
type ordering struct {
	orderer
	call *ast.CallExpr
	x, y ast.Expr
}

// orderingIn returns the ordering that an expression is, if a probe can take its operands.
func (f *file) orderingIn(e ast.Expr) (o ordering, ok bool) {
	if o.orderer, ok = orderers[f.callee(e)]; !ok {
		return o, false
	}
	o.call = ast.Unparen(e).(*ast.CallExpr)
	selector, selects := o.call.Fun.(*ast.SelectorExpr)
	switch args := o.call.Args; {
	case !selects:
		return o, false
	case o.operands == border.Times && len(args) == 1:
		o.x, o.y = selector.X, args[0]
		receiver := f.info.TypeOf(o.x)
		if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
			receiver = pointer.Elem()
		}
		return o, types.Identical(receiver, f.info.TypeOf(o.y))
	case o.operands != border.Times && len(args) == 2:
		o.x, o.y = args[0], args[1]
		return o, (f.constant(o.x) == nil || f.constant(o.y) == nil) && (o.operands != border.None || f.ordered(o.x))
	}
	return o, false
}

// signTest returns what a comparison of a three-way result with a constant asks
// of the call's own operands.
func (f *file) signTest(n ast.Node) (o ordering, ok bool) {
	e, ok := n.(*ast.BinaryExpr)
	if !ok || !f.isComparison(e) {
		return o, false
	}
	result, limit, way := e.X, f.constant(e.Y), 1.0
	if limit == nil {
		result, limit, way = e.Y, f.constant(e.X), -1
	}
	if o, ok = f.orderingIn(result); !ok || limit == nil {
		return o, false
	}
	c, _ := constant.Float64Val(limit)
	o.form = border.Call
	for o.op = border.Eq; o.op <= border.Ge; o.op++ {
		agrees := func(sign float64) bool { return o.op.Holds(sign) == comparisons[e.Op].Holds(way*(sign-c)) }
		if agrees(-1) && agrees(0) && agrees(1) {
			return o, true
		}
	}
	return o, false
}

// orderingCall finds a comparison that is a call. A test of its sign is part of it.
func (f *finder) orderingCall(call *ast.CallExpr, parent ast.Node) {
	o, ok := f.orderingIn(call)
	if !ok {
		return
	}
	var whole ast.Expr = call
	if test, ok := f.signTest(parent); ok {
		o, whole = test, parent.(ast.Expr)
	}
	site := f.compared(o.form, o.op, o.x, o.y)
	if o.operands != border.None {
		site.Operands, site.Mutants = o.operands, border.Smallest(0, o.op, o.operands)
	}
	// With Ordered operands, a shift would mean one thing for integers and another for the rest.
	if o.form == border.ThreeWay && (site.Operands.IsFloat() || site.Operands == border.Strings) {
		site.Mutants = []border.Mutant{border.ShiftOf(0, -1), border.ShiftOf(0, 1)}
	}
	site.Text = f.text(whole)
	f.add(site, call, call, call.Lparen)
}

// ordering instruments a comparison that is a call.
func (r *rewriter) ordering(call *ast.CallExpr, site *located) {
	o, _ := r.orderingIn(call)
	if o.form == border.Call {
		r.wrap(call, "(", r.code(" %v 0)", o.op))
	}
	probe := r.code("$.%s(%s, %d,", o.probe, r.at(site), site.Op)
	if o.operands == border.Times {
		if _, isPointer := r.info.TypeOf(o.x).Underlying().(*types.Pointer); isPointer {
			probe += "*"
		}
		r.insert(call.Pos(), probe)
		r.replace(o.x.End(), call.Lparen+1, ","+r.newlines(o.x.End(), call.Lparen))
		return
	}
	r.infers = true
	r.replace(call.Pos(), call.Lparen+1, probe+r.newlines(call.Pos(), call.Lparen))
	// The file may have no other use for the import.
	use := "; var _ = " + r.text(call.Fun)
	if o.operands == border.None {
		use += r.code("[$.Int]")
	}
	r.insert(r.syntax.End(), use)
}
