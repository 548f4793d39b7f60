package interp

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
)

// callee compiles the target of a call. It returns the operands to pass, of which
// the first is the function or interface where that is not known beforehand.
func (c *compiler) callee(call *ssa.CallCommon) (native, []operand) {
	args := c.operands(call.Args)
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return c.builtin(builtin.Name(), call), args
	}
	if site := c.site(); site != nil {
		return c.siteCall(site, call), args
	}
	if static, ok := call.Value.(*ssa.Function); ok {
		fn := c.m.function(static)
		return func(m *Machine, args []Value) Value { return m.call(fn, args, nil) }, args
	}
	args = append([]operand{c.operand(call.Value)}, args...)
	if !call.IsInvoke() {
		return func(m *Machine, args []Value) Value { return m.callValue(args[0], args[1:]...) }, args
	}
	return func(m *Machine, args []Value) Value {
		receiver, ok := args[0].Ref.(*boxed)
		if !ok {
			m.fault(nilDereference)
		}
		args[0] = receiver.value
		method := m.method(receiver.typ, call.Method.Pkg(), call.Method.Name())
		if method == nil {
			// Only a stand-in lacks a method of its interface.
			m.halt(reason.UnknownPackage.Of(call.Method.Pkg().Path()))
		}
		return m.call(method, args, nil)
	}, args
}

func (c *compiler) calling(instr *ssa.Call) expr {
	m := c.m
	if effect.IsStopwatch(instr) {
		return func(*frame) Value { return swallow(m, nil) }
	}
	callee, args := c.callee(instr.Common())
	return func(fr *frame) Value {
		base := len(m.operands)
		for _, arg := range args {
			m.operands = append(m.operands, fr.get(arg))
		}
		result := callee(m, m.operands[base:])
		m.operands = m.operands[:base]
		return result
	}
}

func (c *compiler) deferring(instr *ssa.Defer) op {
	m, stack := c.m, c.operand(instr.DeferStack)
	callee, operands := c.callee(instr.Common())
	c.fn.defers = true
	return func(fr *frame) {
		// The body of a loop over a function defers to the frame around the loop.
		owner, ok := fr.get(stack).Ref.(*frame)
		if !ok {
			owner = fr
		}
		args := fr.gather(operands)
		owner.defers = append(owner.defers, func() { callee(m, args) })
	}
}

// boxed is the content of an interface.
type boxed struct {
	typ   *rtype
	value Value
}

func box(t *rtype, v Value) Value { return Value{Ref: &boxed{t, v}} }

// method returns a type's method, or nil.
func (m *Machine) method(t *rtype, pkg *types.Package, name string) *function {
	id := types.Id(pkg, name)
	fn, known := t.methods[id]
	if !known {
		// A generic method satisfies no interface.
		if selection := m.prog.SSA.MethodSets.MethodSet(t.goType).Lookup(pkg, name); selection != nil && m.prog.Method(selection) != nil {
			fn = m.function(m.prog.Method(selection))
		}
		if t.methods == nil {
			t.methods = map[string]*function{}
		}
		t.methods[id] = fn
	}
	return fn
}

func (c *compiler) typeAssert(instr *ssa.TypeAssert) expr {
	m, x, asserted := c.m, c.operand(instr.X), c.m.typeOf(instr.AssertedType)
	fits := map[*rtype]bool{}
	return func(fr *frame) Value {
		v := fr.get(x)
		b, ok := v.Ref.(*boxed)
		if ok {
			known := false
			if ok, known = fits[b.typ]; !known {
				ok = holds(asserted, b.typ)
				fits[b.typ] = ok
			}
		}
		switch {
		case !ok && !instr.CommaOk:
			m.fault("interface conversion: interface does not hold " + typeName(asserted.goType))
		case !ok:
			v = Value{}
		case asserted.kind != kindInterface:
			v = b.value
		}
		if instr.CommaOk {
			return tupleOf(v, boolValue(ok))
		}
		return v
	}
}

// holds reports whether a value of the dynamic type passes an assertion to t.
func holds(t, dynamic *rtype) bool {
	if required, ok := t.goType.Underlying().(*types.Interface); ok {
		return types.Implements(dynamic.goType, required)
	}
	return t == dynamic
}
