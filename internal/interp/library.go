package interp

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/effect"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/stdlib"
	"github.com/fencepost-go/fencepost/internal/term"
)

// replaced gives the function of package standin that runs in place of a
// standard one. Memory has no types, so only the layouts have to agree.
var replaced = map[string]string{
	"internal/bytealg.IndexByte":       "IndexByte",
	"internal/bytealg.IndexByteString": "IndexByteString",
	"internal/bytealg.Count":           "Count",
	"internal/bytealg.CountString":     "CountString",
	"internal/bytealg.Compare":         "Compare",
	"internal/bytealg.CompareString":   "CompareStrings",
	"internal/bytealg.MakeNoZero":      "MakeBytes",
	"internal/stringslite.Index":       "IndexString",
	"strings.Index":                    "IndexString",
	"bytes.Index":                      "Index",
	"errors.Is":                        "Is",
	"errors.As":                        "As",
	"math.archMax":                     "MathMax",
	"math.archMin":                     "MathMin",
	"fmt.Fprint":                       "Fprint",
	"fmt.Fprintf":                      "Fprintf",
	"fmt.Fprintln":                     "Fprintln",
	"fmt.Appendf":                      "Appendf",
}

// library returns what runs in place of a standard function, or nil if its own
// source does.
func (m *Machine) library(fn *ssa.Function, owner *types.Package) native {
	if fn.Parent() != nil {
		return nil
	}
	path, name := owner.Path(), program.NameOf(fn)
	if standIn := replaced[path+"."+name]; standIn != "" {
		return func(m *Machine, args []Value) Value { return m.call(m.standIn(standIn), args, nil) }
	}
	if f, ok := term.FuncNamed(name); ok && path == "math" {
		return applying(f)
	}
	for _, family := range []func(*ssa.Function, string) native{m.floor, m.synchronising, formatting} {
		if builtIn := family(fn, path+"."+name); builtIn != nil {
			return builtIn
		}
	}
	if owner == m.prog.StandIns.Pkg {
		return nil
	}
	// The insides of a harmless function are harmless, whatever their names.
	if reason := stdlib.Effect(path, name); reason != "" && (fn.Object() == nil || fn.Object().Exported() || m.prog.Body(fn) == nil) {
		return stopping(refusal(reason))
	}
	if m.prog.Body(fn) == nil {
		return stopping(limit(unmodelled(path)))
	}
	return nil
}

func unmodelled(path string) string { return "calls into package " + path }

func firstArgument(_ *Machine, args []Value) Value { return args[0] }

func nothing(*Machine, []Value) Value { return Value{} }

// floor returns the functions that are written with unsafe or reflection.
func (m *Machine) floor(fn *ssa.Function, name string) native {
	switch name {
	case "internal/stringslite.Clone", "internal/abi.NoEscape", "internal/reflectlite.ValueOf":
		return firstArgument
	case "strings.Builder.copyCheck", "strings.Builder.grow", "runtime.KeepAlive":
		return nothing
	case "internal/reflectlite.Value.Len":
		return func(_ *Machine, args []Value) Value { return args[0].Ref.(*boxed).value.length() }
	case "internal/reflectlite.Swapper":
		return (*Machine).swapper
	case "maps.clone":
		return (*Machine).cloneMap
	case "slices.overlaps":
		stride := m.elem(m.typeOf(fn.Params[0].Type())).size
		return func(m *Machine, args []Value) Value {
			a, b := args[0].window(), args[1].window()
			sizeA, sizeB := m.pin(args[0].length())*stride, m.pin(args[1].length())*stride
			return boolValue(a.array == b.array && max(a.offset, b.offset) < min(a.offset+sizeA, b.offset+sizeB))
		}
	case "fencepost/standin.isComparable":
		return func(_ *Machine, args []Value) Value {
			return boolValue(types.Comparable(args[0].Ref.(*boxed).typ.goType))
		}
	case "fencepost/standin.abs":
		return applying(term.Abs)
	case "fencepost/standin.copysign":
		return applying(term.Copysign)
	case "fencepost/standin.assign":
		return (*Machine).assignError
	}
	return nil
}

func (m *Machine) swapper(args []Value) Value {
	b, ok := args[0].Ref.(*boxed)
	if !ok || b.typ.kind != kindSlice {
		m.halt(unmodelled("reflect"))
	}
	elem, w := m.elem(b.typ), b.value.window()
	return Value{Ref: &closure{fn: &function{ready: true, native: func(m *Machine, args []Value) Value {
		i := m.elementAt(w.array, w.offset, elem.size, args[0], b.value.length())
		j := m.elementAt(w.array, w.offset, elem.size, args[1], b.value.length())
		first, second := m.load(elem, i), m.load(elem, j)
		m.store(elem, i, second)
		m.store(elem, j, first)
		return Value{}
	}}}}
}

func (m *Machine) cloneMap(args []Value) Value {
	b := args[0].Ref.(*boxed)
	clone := m.newTable(b.typ)
	for _, e := range b.value.table().entries {
		if !e.deleted {
			m.insert(clone, e.key, e.value)
		}
	}
	return box(b.typ, Value{Ref: clone})
}

// assignError is the step of errors.As that sets its target, if the error fits.
func (m *Machine) assignError(args []Value) Value {
	target, ok := args[0].Ref.(*boxed)
	if !ok || target.typ.kind != kindPointer {
		m.halt("calls errors.As without a pointer")
	}
	wanted, err := m.elem(target.typ), args[1].Ref.(*boxed)
	if !holds(wanted, err.typ) {
		return Value{}
	}
	if wanted.kind == kindInterface {
		m.store(wanted, target.value, args[1])
	} else {
		m.store(wanted, target.value, err.value)
	}
	return boolValue(true)
}

// synchronising returns the functions of sync and sync/atomic, for one goroutine.
func (m *Machine) synchronising(fn *ssa.Function, name string) native {
	switch name {
	case "sync.Mutex.Lock", "sync.Mutex.Unlock", "sync.RWMutex.Lock", "sync.RWMutex.Unlock",
		"sync.RWMutex.RLock", "sync.RWMutex.RUnlock":
		return func(m *Machine, args []Value) Value {
			m.nonNil(args[0])
			return Value{}
		}
	case "sync.Pool.Put":
		return nothing
	case "sync.Pool.Get":
		pool := m.elem(m.typeOf(fn.Signature.Recv().Type()))
		makeNew := pool.fields[pool.count-1]
		return func(m *Machine, args []Value) Value {
			if f := m.load(pool, args[0]).part(makeNew); m.settle(f).Ref != nil {
				return m.callValue(f)
			}
			return Value{}
		}
	case "sync.Once.Do":
		return (*Machine).doOnce
	case "sync/atomic.Value.Load", "sync/atomic.Value.Store":
		return atomic(strings.TrimPrefix(name, "sync/atomic.Value."), m.typeOf(types.Universe.Lookup("any").Type()))
	}
	if operation, ok := strings.CutPrefix(name, "sync/atomic."); ok && fn.Signature.Recv() == nil && m.prog.Body(fn) == nil {
		if params := fn.Signature.Params(); params.Len() > 0 {
			return atomic(operation, m.elem(m.typeOf(params.At(0).Type())))
		}
	}
	return nil
}

func (m *Machine) doOnce(args []Value) Value {
	flag := m.basicType(types.Bool)
	if m.load(flag, args[0]).Bits == 0 {
		// What a lasting Once makes from a call's own variables shows in later calls.
		if f, ok := args[1].Ref.(*closure); ok && !m.frame.fn.standard && m.target(args[0]).lifetime >= ofLibrary &&
			slices.ContainsFunc(f.env, func(v Value) bool { o, ok := v.Ref.(*object); return ok && o.lifetime < ofLibrary }) {
			panic(refusal(effect.SharedState))
		}
		m.once++
		m.store(flag, args[0], boolValue(true))
		m.callValue(args[1])
		m.once--
	}
	return Value{}
}

func atomic(operation string, t *rtype) native {
	is := func(prefix string) bool { return strings.HasPrefix(operation, prefix) }
	if !is("Load") && !is("Store") && !is("Swap") && !is("Add") && !is("CompareAndSwap") {
		return nil
	}
	return func(m *Machine, args []Value) Value {
		old := m.load(t, args[0])
		switch {
		case is("Store"), is("Swap"):
			m.store(t, args[0], args[1])
		case is("Add"):
			sum := m.binary(term.Add, t.sort, old, args[1])
			m.store(t, args[0], sum)
			return sum
		case is("CompareAndSwap"):
			swaps := m.decide(Branch, m.equal(t, old, args[1]))
			if swaps {
				m.store(t, args[0], args[2])
			}
			return boolValue(swaps)
		}
		return old
	}
}
