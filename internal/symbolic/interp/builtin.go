package interp

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// plainBuiltins do not depend on the types of their arguments.
var plainBuiltins = map[string]native{
	"recover": func(m *Machine, _ []Value) Value { return m.recover() },
	"complex": func(_ *Machine, args []Value) Value { return complexValue(args[0], args[1]) },
	"close":   (*Machine).closeChannel,
	"print":   swallow,
	"println": swallow,
	"panic": func(m *Machine, args []Value) Value {
		m.panicWith(args[0])
		return Value{}
	},
	"ssa:wrapnilchk": func(m *Machine, args []Value) Value { return m.nonNil(args[0]) },
}

func swallow(m *Machine, _ []Value) Value {
	m.doubt(reason.Prints)
	return Value{}
}

func (c *compiler) builtin(name string, call *ssa.CallCommon) native {
	if plain := plainBuiltins[name]; plain != nil {
		return plain
	}
	if name == "ssa:deferstack" {
		c.fn.defers = true
		return func(m *Machine, _ []Value) Value { return Value{Ref: m.frame} }
	}
	t := c.typeOf(call.Args[0])
	switch name {
	case "len", "cap":
		return c.size(name, t)
	case "append":
		stride := c.m.elem(t).size
		return func(m *Machine, args []Value) Value { return m.appendTo(args[0], args[1], stride) }
	case "copy":
		stride := c.m.elem(t).size
		return func(m *Machine, args []Value) Value { return m.copyTo(args[0], args[1], stride) }
	case "delete":
		key := c.m.key(t)
		return func(m *Machine, args []Value) Value {
			m.deleteEntry(args[0].table(), m.find(args[0].table(), key, args[1]))
			return Value{}
		}
	case "clear":
		return func(m *Machine, args []Value) Value {
			m.clear(t, args[0])
			return Value{}
		}
	case "min":
		return c.extremum(border.Lt, t)
	case "max":
		return c.extremum(border.Gt, t)
	case "real":
		return func(_ *Machine, args []Value) Value { return args[0].part(t.part(0)) }
	case "imag":
		return func(_ *Machine, args []Value) Value { return args[0].part(t.part(1)) }
	}
	return c.unsafeBuiltin(name)
}

func (c *compiler) size(name string, t *rtype) native {
	if t.kind == kindPointer {
		t = c.m.elem(t)
	}
	return func(m *Machine, args []Value) Value {
		v := args[0]
		switch c, isChannel := v.Ref.(*channel); {
		case isChannel && c.lifetime == ofProgram:
			panic(concurrent)
		case isChannel && name == "cap":
			return c.capacity
		case t.kind == kindArray:
			return intValue(t.count)
		case t.kind == kindString:
			m.inspect(v)
		case t.kind == kindMap && v.table() != nil:
			m.noteAccess(v.table(), 0, 1, false)
			return intValue(v.table().size)
		case name == "cap":
			if v.window().loose {
				m.useCapacity(v.window())
			}
			return v.window().capacity
		}
		return v.length()
	}
}

func (m *Machine) clear(t *rtype, v Value) {
	if t.kind == kindSlice {
		if size := m.pin(v.length()) * m.elem(t).size; size > 0 {
			clear(m.writable(v.window().array, v.window().offset, size))
		}
	} else if entries := v.table(); entries != nil {
		for at := range entries.entries {
			m.deleteEntry(entries, at)
		}
	}
}

// unsafeBuiltin knows the usual way to see bytes as a string.
func (c *compiler) unsafeBuiltin(name string) native {
	switch name {
	case "SliceData":
		return func(m *Machine, args []Value) Value { return m.arrayPointer(args[0], 0) }
	case "String":
		return func(m *Machine, args []Value) Value {
			length := m.pin(args[1])
			if length == 0 {
				return Value{}
			}
			array, offset := m.target(args[0]), args[0].int()
			if length < 0 || length > len(array.cells)-offset {
				m.halt(reason.Unsafe)
			}
			if !m.frame.fn.standard {
				m.doubt(reason.Unsafe)
			}
			return m.stringOf(sliceValue(window{array: array, offset: offset}, intValue(length)))
		}
	}
	return stopping(limit(reason.Unsafe))
}

func (m *Machine) byteSlice() *rtype { return m.typeOf(types.NewSlice(types.Typ[types.Byte])) }
