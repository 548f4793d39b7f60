package interp

import (
	"go/types"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

// kind says how the values of a type are held.
type kind uint8

const (
	kindOther kind = iota // channels, tuples and iterators
	kindScalar
	kindString
	kindPointer
	kindSlice
	kindMap
	kindFunc
	kindInterface
	// The kinds from here on take several cells.
	kindComplex
	kindStruct
	kindArray
)

// rtype is a type with its layout. Identical types share one rtype.
type rtype struct {
	goType types.Type
	kind   kind
	// sort is that of a scalar.
	sort term.Sort
	// size counts cells, and is at most maxCells+1.
	size int
	// count is the number of parts of a complex number, struct or array.
	count  int
	fields []field
	// inner caches Machine.elem, which is lazy since types can be cyclic.
	inner   *rtype
	methods map[string]*function
	// spelling caches Machine.spelling.
	spelling string
}

type field struct {
	offset int
	typ    *rtype
	blank  bool
}

func (t *rtype) isAggregate() bool { return t.kind >= kindComplex }

// part returns field or element i of an aggregate.
func (t *rtype) part(i int) field {
	if t.kind == kindStruct {
		return t.fields[i]
	}
	return field{offset: i * t.inner.size, typ: t.inner}
}

func (m *Machine) typeOf(goType types.Type) *rtype {
	if known, ok := m.types.At(goType).(*rtype); ok {
		return known
	}
	t := &rtype{goType: goType, size: 1}
	switch u := goType.Underlying().(type) {
	case *types.Basic:
		m.layOutBasic(t, types.Default(u).(*types.Basic))
	case *types.Pointer:
		t.kind = kindPointer
	case *types.Slice:
		t.kind = kindSlice
	case *types.Map:
		t.kind = kindMap
	case *types.Signature:
		t.kind = kindFunc
	case *types.Interface:
		t.kind = kindInterface
	case *types.Array:
		t.kind, t.count, t.inner = kindArray, int(u.Len()), m.typeOf(u.Elem())
		t.size = min(min(t.count, maxCells+1)*t.inner.size, maxCells+1)
	case *types.Struct:
		t.kind, t.count, t.size = kindStruct, u.NumFields(), 0
		for f := range u.Fields() {
			typ := m.typeOf(f.Type())
			t.fields = append(t.fields, field{t.size, typ, f.Name() == "_"})
			t.size = min(t.size+typ.size, maxCells+1)
		}
	}
	m.types.Set(goType, t)
	return t
}

func (m *Machine) layOutBasic(t *rtype, basic *types.Basic) {
	info := basic.Info()
	switch {
	case info&types.IsString != 0:
		t.kind = kindString
	case info&types.IsBoolean != 0:
		t.kind, t.sort = kindScalar, term.Bool
	case info&types.IsComplex != 0:
		part := types.Float64
		if basic.Kind() == types.Complex64 {
			part = types.Float32
		}
		t.kind, t.count, t.size, t.inner = kindComplex, 2, 2, m.typeOf(types.Typ[part])
	case info&types.IsNumeric != 0:
		t.kind, t.sort = kindScalar, term.Sort{Kind: term.KindInt, Bits: uint8(8 * m.prog.Sizes.Sizeof(basic))}
		if info&types.IsUnsigned != 0 {
			t.sort.Kind = term.KindUint
		} else if info&types.IsFloat != 0 {
			t.sort.Kind = term.KindFloat
		}
	case basic.Kind() == types.UnsafePointer:
		t.kind = kindPointer
	}
}

// elem returns the element type of a pointer, slice, array or map.
func (m *Machine) elem(t *rtype) *rtype {
	if t.inner == nil {
		t.inner = m.typeOf(t.goType.Underlying().(interface{ Elem() types.Type }).Elem())
	}
	return t.inner
}

func (m *Machine) key(t *rtype) *rtype { return m.typeOf(t.goType.Underlying().(*types.Map).Key()) }

// typeName returns a type as the runtime and package fmt write it.
func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
