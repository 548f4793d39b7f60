package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
)

type address struct {
	in     ref
	offset uint64
}

// content is a run of values in memory.
type content struct {
	address
	typ   *rtype
	count int
}

func (e *encoder) place(at address) (number int, first bool) {
	number, known := e.seen[at]
	if !known {
		number = len(e.seen)
		e.seen[at] = number
	}
	return number, !known
}

// refer adds which memory something is, and reports whether its content must follow.
func (e *encoder) refer(at content, made lifetime) (first bool) {
	switch e.mark("not nil"); {
	case e.portable:
		return e.referByName(at.address, made)
	case made >= ofLibrary:
		e.hint("%p+%d", at.in, at.offset)
		return false
	}
	number, _ := e.place(address{in: at.in})
	e.hint("object %d+%d", number, at.offset)
	first, e.written[at] = !e.written[at], true
	return first
}

// referByName is refer where offsets and lasting memory may differ between the versions.
func (e *encoder) referByName(at address, made lifetime) bool {
	number, first := e.place(at)
	if made < ofLibrary {
		e.hint("object %d", number)
		e.noteOrigin(at.in)
		return first
	}
	name := e.variableHolding(at.in, made)
	if name == "" && made == ofProgram {
		name = e.wayTo(at.in)
	}
	if e.hint("object %d, shared as %s+%d", number, name, at.offset); made == ofLibrary && name == "" {
		e.giveUp(reason.LibraryResult)
	}
	return first && made != ofLibrary
}

// encodeAt adds a value in memory.
func (e *encoder) encodeAt(t *rtype, o *object, offset int) {
	if e.past != nil && o.lifetime == ofArgument {
		e.written[content{address{o, uint64(offset)}, t, 1}] = true
	}
	e.encode(t, e.read(t, o, offset))
}

func (e *encoder) encodePointer(t *rtype, pointer Value) {
	e.symbolic = e.symbolic || e.portable && pointer.Sym != nil
	switch {
	case e.decide(Pin, isNilPointer(pointer)):
		e.mark("nil")
	case isUnsafePointer(t.goType):
		e.giveUp(reason.Unsafe)
	default:
		o := e.target(pointer)
		if e.refer(content{address{o, pointer.Bits}, e.elem(t), 1}, o.lifetime) {
			e.encodeAt(e.elem(t), o, pointer.int())
		}
		if e.portable && !e.inRecipe && o.lifetime == ofArgument {
			// A pointer into an argument is not the same as one to a copy.
			number, _ := e.place(address{in: o})
			e.hint("within %d at %d", number, pointer.Bits)
		}
	}
}

func (e *encoder) encodeSlice(elem *rtype, slice Value) {
	// Text shows no capacity and no sharing. An outcome shows all of both, or else hints at the sharing.
	w, exact, hints := slice.window(), !e.inRecipe && !e.portable, !e.inRecipe && e.portable
	if e.number(term.Bool, w.isNil()); exact {
		// A loose capacity may be larger than it seems, unless the program has set it.
		e.number(term.Int64, w.capacity)
		e.hint("loose %t", w.loose && !w.clipped)
	}
	named := w.array != nil && w.array.origin != nil && e.abridge()
	switch {
	case named:
		e.hint("input %p from %d", w.array.origin.Var, w.offset)
		e.number(term.Int64, slice.length())
	case !e.length(slice) || w.array == nil:
		return
	case !exact || e.refer(content{address{w.array, uint64(w.offset)}, elem, slice.int()}, w.array.lifetime):
		for i := 0; i < slice.int() && e.obstacle == reason.None; i++ {
			e.encodeAt(elem, w.array, w.offset+i*elem.size)
		}
	}
	if hints && (named || slice.int() > 0) {
		e.encodeSharing(w)
	} else if hints {
		e.encodeRoom(w)
	}
}

// encodeRoom is encodeSharing for an empty slice, which shares memory once it is appended to.
func (e *encoder) encodeRoom(w *window) {
	hasRoom := w.loose && !w.clipped || w.capacity.int() > 0 || w.capacity.Sym != nil
	switch {
	case e.Encoding.Story || !hasRoom:
	case w.array.lifetime == ofArgument:
		if !e.decide(Pin, w.isNil()) {
			e.noteOrigin(w.array)
		}
	case e.windows[w.array] != "":
		e.encodeSharing(w)
	default:
		e.windows[w.array] = " empty;"
	}
}

// encodeSharing tells a slice of the caller's memory, or of a package's, from a copy.
func (e *encoder) encodeSharing(w *window) {
	if w.array.lifetime != ofRun || w.array.origin != nil {
		number, _ := e.place(address{in: w.array})
		e.hint("lifetime %d, array %d from %d, clipped %t", w.array.lifetime, number, w.offset, w.clipped)
		if w.clipped {
			e.number(term.Int64, w.capacity)
			e.tokens[len(e.tokens)-1].vague = true
		}
		e.noteOrigin(w.array)
		return
	}
	// Where two slices share an array, an append to one may overwrite the other.
	earlier, room := e.windows[w.array], -1
	if w.clipped {
		room = w.capacity.int()
	}
	if e.windows[w.array] += fmt.Sprintf(" from %d, clipped at %d;", w.offset, room); earlier == "" {
		e.hint("fresh")
	} else {
		e.hint("fresh,%s", e.windows[w.array])
	}
}

func (e *encoder) encodeMap(v Value) {
	if t, ok := v.Ref.(*table); ok && t.open != nil && e.portable && !e.inRecipe && e.abridge() {
		number, _ := e.place(address{in: t})
		e.hint("unread map %d", number)
		e.noteOrigin(t)
		return
	}
	t := v.table()
	if t == nil {
		e.mark("nil")
		return
	}
	if !e.refer(content{address: address{in: t}}, t.lifetime) {
		return
	}
	entries := slices.DeleteFunc(slices.Clone(t.entries), func(x entry) bool { return x.deleted })
	if e.portable {
		// Any pairing of the entries will do to show that they are equal.
		slices.SortStableFunc(entries, func(x, y entry) int {
			return cmp.Or(strings.Compare(x.key.string(), y.key.string()), cmp.Compare(x.key.Bits, y.key.Bits))
		})
	}
	e.mark("entries " + strconv.Itoa(len(entries)))
	from := len(e.tokens)
	for _, entry := range entries {
		e.encode(t.key, entry.key)
		e.encode(t.elem, entry.value)
	}
	for i := from; i < len(e.tokens) && len(entries) > 1; i++ {
		e.tokens[i].vague = true
	}
}
