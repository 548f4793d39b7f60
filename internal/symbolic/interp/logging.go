package interp

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// console is what os.Stdout, os.Stderr, a logger and a log's handler all point to.
// Nothing can be read from it.
var console = &object{cells: make([]Value, 64), lifetime: ofLibrary, unknown: limit(reason.InspectsLogger)}

// logging returns the functions that print, or that prepare to.
func (m *Machine) logging(fn *ssa.Function, name string) native {
	switch name {
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln":
		return func(m *Machine, args []Value) Value {
			if isConsole(args[0]) && !m.usesCount() {
				return m.swallowed(fn, args)
			}
			return m.call(m.standIn(fn.Name()), args, nil)
		}
	case "os.File.Write", "os.File.WriteString":
		return func(m *Machine, args []Value) Value {
			if args[0].Ref != console {
				panic(refusal(reason.Files))
			}
			m.inspect(args[1])
			swallow(m, args)
			return tupleOf(args[1].length(), Value{})
		}
	case "log.New", "log/slog.New", "log/slog.NewTextHandler", "log/slog.NewJSONHandler":
		return func(m *Machine, args []Value) Value { return m.newLogger(fn, args) }
	}
	path, name := load.Owner(fn).Path(), load.NameOf(fn)
	if !library.Logs.Covers(path, name) {
		return nil
	}
	return func(m *Machine, args []Value) Value {
		if fn.Signature.Recv() != nil {
			m.checkLogger(args[0])
		}
		if path == "fmt" && m.usesCount() {
			text := m.printed(fn, args)
			m.inspect(text)
			swallow(m, args)
			return tupleOf(text.length(), Value{})
		}
		if strings.HasPrefix(fn.Name(), "Panic") {
			m.panicWith(m.stringArgument(m.printed(fn, args)))
		}
		return m.swallowed(fn, args)
	}
}

func isConsole(writer Value) bool {
	b, ok := writer.Ref.(*boxed)
	return ok && (b.value.Ref == console || types.TypeString(b.typ.goType, nil) == "io.discard")
}

// newLogger makes a logger or a handler whose output nobody can read. Any other
// would show the time of day.
func (m *Machine) newLogger(fn *ssa.Function, args []Value) Value {
	if !isConsole(args[0]) {
		panic(refusal(reason.Clock))
	}
	if strings.HasSuffix(fn.Name(), "Handler") {
		m.rehearse(m.typeOf(fn.Signature.Params().At(1).Type()), args[1], func() { m.halt(reason.UnknownPackage.Of("log/slog")) })
	}
	return Value{Ref: console}
}

// checkLogger stops at a logger that no constructor made, whose methods panic.
func (m *Machine) checkLogger(logger Value) {
	if m.nonNil(logger).Ref != console {
		m.halt(reason.UnsetLogger)
	}
}

// usesCount reports whether the running call looks at how many bytes it printed.
func (m *Machine) usesCount() bool {
	call, ok := m.frame.fn.instrs[m.frame.pc-1].(*ssa.Call)
	return ok && slices.ContainsFunc(*call.Referrers(), func(use ssa.Instruction) bool {
		result, ok := use.(*ssa.Extract)
		return ok && result.Index == 0 && len(*result.Referrers()) > 0
	})
}

// printed returns the text of a function like Print, Printf or Println.
func (m *Machine) printed(fn *ssa.Function, args []Value) Value {
	switch last := len(args) - 1; {
	case strings.HasSuffix(fn.Name(), "f"):
		return m.sprint(m.formatArguments(args[last-1:]), printFormat)
	case strings.HasSuffix(fn.Name(), "ln"):
		return m.sprint(m.variadic(args[last]), printLine)
	default:
		return m.sprint(m.variadic(args[last]), printPlain)
	}
}

// swallowed stands for a call whose output nobody reads.
func (m *Machine) swallowed(fn *ssa.Function, args []Value) Value {
	params, results := fn.Signature.Params(), fn.Signature.Results()
	for i, arg := range args[len(args)-params.Len():] {
		if t := params.At(i).Type(); types.TypeString(t, nil) != "context.Context" {
			m.rehearse(m.typeOf(t), arg, func() {})
		}
	}
	swallow(m, args)
	if results.Len() != 1 {
		return Value{}
	}
	switch t := m.typeOf(results.At(0).Type()); t.kind {
	case kindPointer:
		return Value{Ref: console}
	case kindStruct:
		// An attribute keeps only its key.
		attribute := m.allocate(t.size)
		attribute.cells[0] = args[0]
		return Value{Ref: attribute}
	}
	return Value{}
}

// describers are the methods by which printing can come to run the program's code.
var describers = []string{"Error", "String", "GoString", "LogValue", "MarshalJSON", "MarshalText", "Level"}

// rehearse calls the program's methods that printing a value might, since a native
// run will. It calls atFunction for each function in the value.
func (m *Machine) rehearse(t *rtype, v Value, atFunction func()) {
	seen := map[address]bool{}
	var visit func(t *rtype, v Value)
	visit = func(t *rtype, v Value) {
		if m.spend(1); v.Sym == unbuilt {
			if v.Ref == nil || t.kind != kindInterface {
				return
			}
			v = m.settle(v)
		}
		if b, ok := v.Ref.(*boxed); ok {
			t, v = b.typ, b.value
		}
		if t.kind == kindInterface || v.Ref == console || m.describes(t, v) {
			return
		}
		switch at := (address{v.Ref, v.Bits}); {
		case v.Ref == nil || seen[at] && !t.isAggregate():
		case t.isAggregate():
			for i := range t.count {
				visit(t.part(i).typ, v.part(t.part(i)))
			}
		case t.kind == kindFunc:
			atFunction()
		case t.kind == kindPointer && !isUnsafePointer(t.goType):
			if o := m.target(v); o.lifetime != ofLibrary {
				seen[at] = true
				visit(m.elem(t), m.read(m.elem(t), o, v.int()))
			}
		case t.kind == kindSlice:
			seen[at] = true
			for i := range v.int() {
				visit(m.elem(t), m.read(m.elem(t), v.window().array, v.window().offset+i*m.elem(t).size))
			}
		case t.kind == kindMap && v.table() != nil:
			seen[at] = true
			for _, e := range v.table().entries {
				visit(m.key(t), e.key)
				visit(m.elem(t), e.value)
			}
		}
	}
	visit(t, v)
}

// describes calls the describers that the program gave a type. It reports whether
// they leave printing no need to look inside the value.
func (m *Machine) describes(t *rtype, v Value) (whole bool) {
	own := func(method *function) bool {
		return method != nil && method.ssa.Object() != nil && method.ssa.Object().Pkg() != nil && !m.prog.IsStandard(method.ssa.Object().Pkg())
	}
	if format := m.method(t, nil, "Format"); own(format) && isFormatter(format.ssa.Signature) {
		m.sprint([]Value{box(t, v)}, printPlain)
		return true
	}
	for _, name := range describers {
		if method := m.method(t, nil, name); own(method) && method.ssa.Signature.Params().Len() == 0 {
			_ = m.catch(func() { m.call(method, []Value{v}, nil) })
			whole = whole || name == "Error"
		}
	}
	return whole
}
