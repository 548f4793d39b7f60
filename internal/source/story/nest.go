package story

import (
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A value that is made only to be passed to the next call needs no variable: New(Patient()), and
// b.WithBody(body).Write(). The calls still come in the order of the story, from left to right.

// findNested marks the actions that are written inside another.
func (w *sequenceWriter) findNested() {
	for at := len(w.actions) - 1; at >= 0; {
		at = w.nestIn(at)
	}
}

// nestIn marks the operands of an action that can go inside it, and returns the action before them all.
func (w *sequenceWriter) nestIn(at int) (before int) {
	s := &w.actions[at]
	o := w.operations.ops[s.op]
	// What is deferred or timed must take in no other call.
	isOpen := o.form <= invoking && s.times == 0 && s.end() == played && !w.isInLiteral(at) &&
		!slices.ContainsFunc(o.measures, func(m measure) bool { return w.isChecked(s, m.slot) })
	before = at - 1
	for i, p := range slices.Backward(o.params) {
		for _, made := range slices.Backward(s.from[i]) {
			for before >= 0 && w.isInLiteral(before) {
				before--
			}
			if isOpen && made == before && w.canNest(made, p, i == 0 && (o.isMethod() || o.form == invoking && (o.field != nil || w.made(s) < 0))) {
				w.nested[made] = true
				before = w.nestIn(made)
			}
		}
	}
	return before
}

func (w *sequenceWriter) canNest(made int, p param, isSubject bool) bool {
	s := &w.actions[made]
	o := w.operations.ops[s.op]
	if slices.ContainsFunc(o.params, param.isSupplied) || slices.ContainsFunc(s.args, func(arg value.Value) bool { return sizeOf(arg)-len(arg.Text) > maxSimple/2 }) {
		return false
	}
	if o.form > invoking || len(o.results) != 1 || s.times > 0 || w.uses(made) != 1 || p.wrap != nil || w.takes(made, waiting) || w.closing(made) >= 0 ||
		slices.ContainsFunc(w.checks, func(c check) bool { return c.step == s.step }) {
		return false
	}
	// A result has no address, and the story's subject is worth a name.
	k, wanted := w.operations.kinds[o.results[0].kind], p.typ
	if p.role == handles {
		wanted = literal.PartType(wanted, 0)
	}
	return (!k.isStruct() || isPointer(o.results[0].typ) && isPointer(wanted)) && (!isSubject || o.isMethod())
}

// readNested reads the calls that make the operands of another.
func (r *reader) readNested(expr ast.Expr) error {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return nil
	}
	first := call.Fun
	if method, ok := first.(*ast.SelectorExpr); ok {
		first = method.X
	}
	for _, operand := range slices.Insert(slices.Clone(call.Args), 0, first) {
		if _, isRead := r.nested[operand]; isRead {
			continue
		} else if _, isCall := operand.(*ast.CallExpr); !isCall {
			continue
		} else if err := r.readNested(operand); err != nil {
			return err
		}
		at, _ := r.match(operand)
		if at < 0 || len(r.operations.ops[at].results) != 1 || r.operations.ops[at].results[0].role != handle {
			continue
		} else if err := r.expression(operand, nil); err != nil {
			return err
		}
		r.nested[operand] = len(r.actions) - 1
	}
	return nil
}
