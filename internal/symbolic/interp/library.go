package interp

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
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
	"internal/reflectlite.TypeOf":      "TypeOf",
	"errors.Is":                        "Is",
	"errors.As":                        "As",
	"time.Time.Sub":                    "SubTimes",
	"math.archMax":                     "MathMax",
	"math.archMin":                     "MathMin",
	"sync.Map.Load":                    "MapLoad",
	"sync.Map.Store":                   "MapSwap",
	"sync.Map.Swap":                    "MapSwap",
	"sync.Map.LoadOrStore":             "MapLoadOrStore",
	"sync.Map.LoadAndDelete":           "MapDelete",
	"sync.Map.Delete":                  "MapDelete",
	"sync.Map.CompareAndSwap":          "MapCompareAndSwap",
	"sync.Map.CompareAndDelete":        "MapCompareAndDelete",
	"sync.Map.Clear":                   "MapClear",
	"sync.Map.Range":                   "MapRange",
	"sync/atomic.Value.Load":           "ValueLoad",
	"sync/atomic.Value.Store":          "ValueStore",
	"sync/atomic.Value.Swap":           "ValueSwap",
	"sync/atomic.Value.CompareAndSwap": "ValueCompareAndSwap",
	"fmt.Appendf":                      "Appendf",
}

// library returns what runs in place of a standard function, or nil if its own
// source does.
func (m *Machine) library(fn *ssa.Function, owner *types.Package) native {
	if fn.Parent() != nil {
		return nil
	}
	path, name := owner.Path(), load.NameOf(fn)
	if owner == m.prog.Machine.Pkg {
		return machineCalls[name]
	}
	if model := m.model(fn, path, name); model != nil || m.prog.IsStandIn(owner) {
		return model
	}
	// The insides of a harmless function are harmless, whatever their names.
	if why := library.Effect(path, name); why != reason.None && (fn.Object() == nil || fn.Object().Exported() || m.prog.Body(fn) == nil) {
		return stopping(refusal(why))
	}
	if m.prog.Body(fn) != nil {
		return nil
	}
	if portable := m.prog.SSA.Package(owner).Func(name + "_g"); portable != nil && path == "math/big" {
		return func(m *Machine, args []Value) Value { return m.call(m.function(portable), args, nil) }
	}
	return stopping(limit(reason.UnknownPackage.Of(path)))
}

// model returns the interpreter's own version of a standard function, or nil. A model either
// does just what the function does, or marks its run so that nothing is proved from it.
func (m *Machine) model(fn *ssa.Function, path, name string) native {
	if standIn := replaced[path+"."+name]; standIn != "" {
		return func(m *Machine, args []Value) Value { return m.call(m.standIn(standIn), args, nil) }
	}
	if f, ok := term.FuncNamed(name); ok && path == "math" {
		return applying(f)
	}
	for _, family := range []func(*ssa.Function, string) native{
		m.floor, m.building, m.supplying, m.synchronising, m.pooling, m.atomics, m.logging, formatting,
	} {
		if builtIn := family(fn, path+"."+name); builtIn != nil {
			return builtIn
		}
	}
	return nil
}

func firstArgument(_ *Machine, args []Value) Value { return args[0] }

func nothing(*Machine, []Value) Value { return Value{} }

// floor returns the functions that are written with unsafe or reflection.
func (m *Machine) floor(fn *ssa.Function, name string) native {
	switch name {
	case "internal/stringslite.Clone", "internal/reflectlite.ValueOf":
		return firstArgument
	case "runtime.KeepAlive":
		return nothing
	case "math/big.Int.ProbablyPrime":
		// Its random numbers are seeded by the argument.
		return stopping(limit(reason.UnknownPackage.Of("math/rand")))
	case "time.LoadLocation":
		return m.loadingZone(fn)
	case "internal/godebug.New":
		return func(_ *Machine, args []Value) Value { return Value{Ref: &object{cells: slices.Clone(args)}} }
	case "internal/godebug.Setting.Value":
		return (*Machine).debugSetting
	case "unique.Make":
		t := m.typeOf(fn.Signature.Params().At(0).Type())
		return func(m *Machine, args []Value) Value { return m.intern(t, args[0]) }
	case "unique.Handle.Value":
		t := m.typeOf(fn.Signature.Results().At(0).Type())
		return func(m *Machine, args []Value) Value {
			return m.load(t, m.settle(args[0].part(field{typ: m.basicType(types.UnsafePointer)})))
		}
	case "fencepost/standin.hidden":
		return func(m *Machine, _ []Value) Value {
			m.doubt(reason.SyncMap)
			return Value{}
		}
	case "internal/reflectlite.Value.Len":
		return func(m *Machine, args []Value) Value { return m.reflectedSlice(args[0]).value.length() }
	case "internal/reflectlite.Swapper":
		return (*Machine).swapper
	case "maps.clone":
		return (*Machine).cloneMap
	case "slices.overlaps":
		stride := m.elem(m.typeOf(fn.Signature.Params().At(0).Type())).size
		return func(m *Machine, args []Value) Value {
			a, b := args[0].window(), args[1].window()
			sizeA, sizeB := m.pin(args[0].length())*stride, m.pin(args[1].length())*stride
			return boolValue(a.array == b.array && max(a.offset, b.offset) < min(a.offset+sizeA, b.offset+sizeB))
		}
	case "fencepost/standin.isComparable":
		return func(_ *Machine, args []Value) Value {
			return boolValue(types.Comparable(args[0].Ref.(*boxed).typ.goType))
		}
	case "fencepost/standin.sameType":
		return func(_ *Machine, args []Value) Value {
			return boolValue(args[0].Ref.(*boxed).typ == args[1].Ref.(*boxed).typ)
		}
	case "fencepost/standin.targetFault":
		return (*Machine).targetFault
	case "fencepost/standin.abs":
		return applying(term.Abs)
	case "fencepost/standin.copysign":
		return applying(term.Copysign)
	case "fencepost/standin.assign":
		return (*Machine).assignError
	}
	return nil
}

// loadingZone leaves to the native run each name that is looked for in the zone data.
func (m *Machine) loadingZone(fn *ssa.Function) native {
	source := &function{ssa: fn, ready: true, standard: true}
	m.prog.Body(fn)
	(&compiler{m: m, fn: source}).compile()
	return func(m *Machine, args []Value) Value {
		if !slices.ContainsFunc([]string{"", "UTC", "Local"}, func(name string) bool { return m.decide(Branch, m.equalStrings(args[0], stringValue(name))) }) {
			m.halt(reason.ZoneData)
		}
		return m.call(source, args, nil)
	}
}

func (m *Machine) reflectedSlice(v Value) *boxed {
	b, ok := v.Ref.(*boxed)
	if !ok || b.typ.kind != kindSlice {
		m.halt(reason.UnknownPackage.Of("reflect"))
	}
	return b
}

func (m *Machine) swapper(args []Value) Value {
	b := m.reflectedSlice(args[0])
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
	m.noteAccess(b.value.table(), 0, 1, false)
	for _, e := range b.value.table().entries {
		if !e.deleted {
			m.insert(clone, e.key, e.value)
		}
	}
	return box(b.typ, Value{Ref: clone})
}

// targetFault returns the message with which errors.As refuses a target, or "".
func (m *Machine) targetFault(args []Value) Value {
	target, ok := args[0].Ref.(*boxed)
	switch {
	case !ok:
		return stringValue("errors: target cannot be nil")
	case target.typ.kind != kindPointer || isUnsafePointer(target.typ.goType) || m.decide(Check, isNilPointer(target.value)):
		return stringValue("errors: target must be a non-nil pointer")
	case m.elem(target.typ).kind != kindInterface && !holds(m.typeOf(errorType), m.elem(target.typ)):
		return stringValue("errors: *target must be interface or implement error")
	}
	return Value{}
}

// assignError is the step of errors.As that sets its target, if the error fits.
func (m *Machine) assignError(args []Value) Value {
	target := args[0].Ref.(*boxed)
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

// debugSetting leaves a GODEBUG setting to the native run, since its default comes
// from go.mod. One is read for every URL's query, and matters only for huge ones.
func (m *Machine) debugSetting(args []Value) Value {
	if m.load(m.basicType(types.String), args[0]).string() != "urlmaxqueryparams" {
		m.halt(reason.Godebug)
	}
	return Value{}
}

// intern is unique.Make.
func (m *Machine) intern(t *rtype, v Value) Value {
	at := slices.IndexFunc(m.interned, func(b boxed) bool { return b.typ == t && m.decide(Branch, m.equal(t, v, m.load(t, b.value))) })
	if at < 0 {
		o := m.allocate(t.size)
		put(o.cells, t, v)
		at, m.interned = len(m.interned), append(m.interned, boxed{t, Value{Ref: o}})
		if m.lifetime < ofLibrary {
			m.undo = append(m.undo, func() { m.interned = slices.DeleteFunc(m.interned, func(b boxed) bool { return b.value.Ref == o }) })
		}
	}
	return Value{Ref: &object{cells: []Value{m.interned[at].value}}}
}
