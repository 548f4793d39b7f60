package interp

import (
	"go/types"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/input"
)

// construct calls a standard function of one argument. It returns the result as
// it is, and in an interface.
func (m *Machine) construct(path, name string, arg Value) (plain, inInterface Value) {
	pkg := m.prog.SSA.ImportedPackage(path)
	if pkg == nil || pkg.Func(name) == nil {
		panic(limit(reason.UnknownPackage.Of(path)))
	}
	fn := pkg.Func(name)
	plain = m.call(m.function(fn), []Value{arg}, nil)
	return plain, box(m.typeOf(fn.Signature.Results().At(0).Type()), plain)
}

func (b builder) buildReader(t *rtype, content Value) Value {
	plain, reader := b.construct("strings", "NewReader", content)
	switch input.LibraryName(t.goType) {
	case "*strings.Reader":
		return plain
	case "*bufio.Reader":
		reader, _ = b.construct("bufio", "NewReader", reader)
	case "io.ReadCloser":
		reader, _ = b.construct("io", "NopCloser", reader)
	}
	return reader
}

func (b builder) buildBuffer(t *rtype, content part) Value {
	switch input.LibraryName(t.goType) {
	case "*strings.Builder":
		return Value{Ref: b.allocate(b.elem(t).size)}
	case "*bytes.Buffer":
		buffer, _ := b.construct("bytes", "NewBufferString", b.buildString(content.node, content.Text))
		return buffer
	}
	_, writer := b.construct("bytes", "NewBuffer", Value{})
	return writer
}

// buildContext makes a context whose dynamic type is the interface itself, with
// methods that are built in, and whose value says whether it is cancelled.
func (m *Machine) buildContext(t *rtype, cancelled Value) Value {
	whenCancelled := func(result func() Value) *function {
		return builtInFunc(func(m *Machine, args []Value) Value {
			if m.decide(Branch, args[0]) {
				return result()
			}
			return Value{}
		})
	}
	canceled := m.prog.SSA.Package(types.Unalias(t.goType).(*types.Named).Obj().Pkg()).Var("Canceled")
	t.methods = map[string]*function{
		"Deadline": builtInFunc(nothing),
		"Value":    builtInFunc(nothing),
		"Done":     whenCancelled(func() Value { return Value{Ref: &channel{closed: true}} }),
		"Err": whenCancelled(func() Value {
			if canceled == nil {
				m.halt(reason.UnknownPackage.Of("context"))
			}
			return m.sentinel(canceled)
		}),
	}
	return box(t, cancelled)
}
