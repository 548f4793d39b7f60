package interp

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/source/input"
)

// region is memory that a pointer, slice or map leads to.
type region struct {
	// in is an *object or a *table. Of an object the region has the cells from from to to,
	// which hold values of the type elem.
	in       ref
	from, to int
	elem     *rtype
	// via is the pointer, slice or map, and typ its type.
	via Value
	typ *rtype
	// name is for people: that of the nearest field or parameter on the way to it.
	name string
	// place, for a part of an argument, is the same in both versions whatever the names.
	place string
	// hidden says that the way to it leads through an unexported field or a closure.
	hidden bool
}

// regionOf returns what a value leads to, and reports whether there is anything. That of a
// slice includes its spare capacity.
func (m *Machine) regionOf(t *rtype, v Value, name string) (r region, ok bool) {
	r = region{via: v, typ: t, name: name}
	switch to := v.Ref.(type) {
	case *table:
		r.in, r.to = to, 1
		return r, to.lifetime <= ofArgument
	case *window:
		if to.array == nil {
			return r, false
		}
		r.in, r.from, r.elem = to.array, to.offset, m.elem(t)
		// A capacity that depends on the inputs is zero for only some that take this path.
		if r.to = r.from + to.capacity.int()*r.elem.size; to.capacity.Sym != nil {
			r.to = max(r.to, r.from+1)
		}
		r.name += "[]"
	case *element:
		r.in = to.array
	case *object:
		r.in = to
	}
	if r.in == nil || isUnsafePointer(t.goType) {
		return r, false
	}
	if t.kind == kindPointer {
		r.elem, r.from = m.elem(t), v.int()
		r.to = r.from + r.elem.size
	}
	return r, r.in.(*object).lifetime <= ofArgument
}

func (r *region) overlaps(other *region) bool {
	return r.in == other.in && max(r.from, other.from) < min(r.to, other.to)
}

// locate names one of a region's cells, and gives its place among the fields that both versions
// have. A type of the standard library counts as one field. Exposed says that a caller who
// holds the region can set the cell.
func (m *Machine) locate(r *region, cell int, layout *input.Layout) (name, place string, exposed bool) {
	name, place, exposed = r.name, r.place, !r.hidden
	if r.elem == nil || r.elem.size == 0 {
		return name, place, exposed
	}
	for t, at := r.elem, (cell-r.from)%r.elem.size; t.kind == kindStruct || t.kind == kindArray; {
		if t.kind == kindArray {
			t, at, name, place = t.inner, at%t.inner.size, name+"[]", place+"[]"
			continue
		}
		i := slices.IndexFunc(t.fields, func(f field) bool { return at < f.offset+f.typ.size })
		declared := t.goType.Underlying().(*types.Struct).Field(i)
		if m.prog.IsStandard(declared.Pkg()) {
			break
		}
		exposed = exposed && declared.Exported()
		if m.prog.IsInPlayers(declared.Pos()) {
			return stubName, place, false
		}
		name, place = declared.Name(), place+fieldPlace(layout, t, i)
		t, at = t.fields[i].typ, at-t.fields[i].offset
	}
	return name, place, exposed
}

// stubName is what locate calls any part of a stub, which notes each call in itself.
const stubName = "code that it was given"

// fieldPlace numbers a field as both versions do.
func fieldPlace(layout *input.Layout, t *rtype, i int) string {
	if shared, differs := layout.Of(t.goType); differs {
		i = slices.Index(shared, i)
	}
	return "." + strconv.Itoa(i)
}

// tracer finds all the regions that some values lead to. It makes no decisions.
type tracer struct {
	*Machine
	regions []region
	entered map[entrance]bool
}

type entrance struct {
	in       ref
	from, to int
	hidden   bool
}

func (m *Machine) newTracer() *tracer { return &tracer{Machine: m, entered: map[entrance]bool{}} }

func (w *tracer) enter(e entrance) bool {
	first := !w.entered[e]
	w.entered[e] = true
	return first
}

func (w *tracer) follow(t *rtype, v Value, name string, hidden bool) {
	switch to := v.Ref.(type) {
	case nil, *text:
	case *pending:
		w.follow(t, to.built, name, hidden)
	case *boxed:
		w.follow(to.typ, to.value, name, hidden)
	case *closure:
		for i := 0; i < min(len(to.env), len(to.fn.ssa.FreeVars)); i++ {
			free := to.fn.ssa.FreeVars[i]
			w.follow(w.typeOf(free.Type()), to.env[i], free.Name(), true)
		}
	default:
		if t.isAggregate() {
			w.followParts(t, v, name, hidden)
		} else if r, ok := w.regionOf(t, v, name); ok {
			r.hidden = hidden
			if w.regions = append(w.regions, r); w.enter(entrance{r.in, r.from, r.to, hidden}) {
				w.followContent(r)
			}
		}
	}
}

func (w *tracer) followParts(t *rtype, v Value, name string, hidden bool) {
	fields, _ := t.goType.Underlying().(*types.Struct)
	for i := 0; i < t.count && (fields != nil || t.inner.kind > kindString); i++ {
		part, partName, partHidden := t.part(i).typ, name, hidden
		if fields != nil {
			if partHidden = hidden || !fields.Field(i).Exported(); !w.prog.IsStandard(fields.Field(i).Pkg()) {
				partName = fields.Field(i).Name()
			}
		}
		// An atomic.Pointer[T] holds its *T as an unsafe one.
		if named, ok := types.Unalias(t.goType).(*types.Named); ok && named.TypeArgs().Len() == 1 && isUnsafePointer(part.goType) && w.prog.IsStandard(named.Obj().Pkg()) && named.Obj().Name() == "Pointer" {
			part = w.typeOf(types.NewPointer(named.TypeArgs().At(0)))
		}
		w.follow(part, v.part(t.part(i)), partName, partHidden)
	}
}

func (w *tracer) followContent(r region) {
	switch in := r.in.(type) {
	case *table:
		for _, e := range in.entries {
			if !e.deleted {
				w.follow(in.key, e.key, r.name, r.hidden)
				w.follow(in.elem, e.value, r.name, r.hidden)
			}
		}
	case *object:
		for at := r.from; r.elem.kind > kindString && r.elem.size > 0 && at+r.elem.size <= min(r.to, len(in.cells)); at += r.elem.size {
			w.follow(r.elem, Value{Bits: uint64(at), Ref: in}.part(field{typ: r.elem}), r.name, r.hidden)
		}
	}
}
