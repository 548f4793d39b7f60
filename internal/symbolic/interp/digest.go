package interp

import (
	"fmt"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// maxDigest bounds the values in a digest.
const maxDigest = 5000

// Digest is a set of values in symbolic form, with all that they refer to. Two
// digests with one skeleton stand for the same values wherever their leaves agree.
type Digest struct {
	// Pins are the decisions, beyond those of the path, that fix the skeleton.
	Pins []Decision

	skeleton []byte
	leaves   []leaf
	// open says that the digest does not tell all, so that nothing equals it.
	open bool
	// portrait stands for all the rest, in a recipe that a Portrait will take in.
	portrait *Portrait
}

type leaf struct {
	value Value
	sort  term.Sort
}

// Differs returns the condition under which two outcomes differ, on a path that
// both their runs take. It is nil where that cannot be said.
func (d *Digest) Differs(b *term.Builder, other *Digest) *term.Term {
	if d == nil || other == nil || d.open || other.open || string(d.skeleton) != string(other.skeleton) {
		return nil
	}
	termOf := func(l leaf) *term.Term {
		if l.value.Sym != nil {
			return l.value.Sym
		}
		return b.Const(l.sort, l.value.Bits)
	}
	differs := b.Bool(false)
	for i, l := range d.leaves {
		differs = b.Or(differs, b.Not(b.Identical(termOf(l), termOf(other.leaves[i]))))
	}
	return differs
}

// digester writes one digest.
type digester struct {
	*Machine
	Digest
	// numbers holds the memory met so far, so that sharing and cycles show, and written
	// the values in it.
	numbers map[ref]int
	written map[content]bool
	// pins says whether a symbolic length may be pinned, to tell all of a value.
	pins bool
	// symbolic says that something written depends on the inputs.
	symbolic bool
}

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

func (m *Machine) newDigester() *digester {
	return &digester{Machine: m, numbers: map[ref]int{}, written: map[content]bool{}}
}

func (m *Machine) digest(args []Value, result Value, p *targetPanic) *Digest {
	d := m.newDigester()
	d.pins = true
	for i, arg := range args {
		if m.Signature.Params[i].Has(value.Bytes, value.Slice, value.Pointer, value.Map) {
			d.write(m.typeOf(m.Func.Params[i].Type()), arg)
		}
	}
	// The caller may still hold a part that the arguments no longer lead to.
	for _, part := range m.given {
		d.write(part.typ, part.value)
	}
	// A caller who holds a lock can tell whether it is asked for.
	for _, change := range m.lockChanges {
		d.mark("lock " + strconv.Itoa(change.by))
		d.first(content{address: change.at}, change.at.in.(*object).lifetime)
	}
	if p != nil {
		d.mark("panic")
		d.writeBoxed(p.value)
		for _, operand := range p.operands {
			d.leaf(term.Int64, d.widened(operand))
		}
		return &d.Digest
	}
	for i, v := range m.results(result) {
		d.write(m.resultType(i), v)
	}
	return &d.Digest
}

// recipe returns the digest of what text is made from: a method and some
// interface values. It is nil where they do not depend on the inputs.
func (m *Machine) recipe(method string, ingredients ...Value) *Digest {
	if m.terms == nil {
		return nil
	}
	if m.Portray != nil {
		return m.portrayRecipe(method, ingredients)
	}
	d := m.newDigester()
	d.mark(method)
	for _, v := range ingredients {
		d.writeBoxed(v)
	}
	if !d.symbolic && !d.open {
		return nil
	}
	return &d.Digest
}

func (d *digester) mark(s string) { d.skeleton = strconv.AppendQuote(d.skeleton, s) }

func (d *digester) leaf(sort term.Sort, v Value) {
	d.skeleton = append(d.skeleton, '.')
	d.leaves, d.symbolic = append(d.leaves, leaf{v, sort}), d.symbolic || v.Sym != nil
}

func (d *digester) widened(n Value) Value {
	if n.Sym == nil {
		return n
	}
	return d.cast(n.Sym.Sort, term.Int64, n)
}

func (d *digester) write(t *rtype, v Value) {
	if d.open = d.open || len(d.skeleton) > maxDigest; d.open {
		return
	}
	if v.Sym == unbuilt {
		d.mark("unbuilt")
		if p, ok := v.Ref.(*pending); ok {
			d.mark(fmt.Sprintf("%p", p.node))
			d.symbolic = true
		}
		return
	}
	switch t.kind {
	case kindScalar:
		d.leaf(t.sort, v)
	case kindString:
		d.writeString(v)
	case kindSlice:
		d.writeSlice(d.elem(t), v)
	case kindPointer:
		d.writePointer(t, v)
	case kindMap:
		d.writeMap(v)
	case kindInterface:
		d.writeBoxed(v)
	case kindComplex, kindStruct, kindArray:
		for i := 0; i < t.count && !d.open; i++ {
			d.write(t.part(i).typ, v.part(t.part(i)))
		}
	default:
		c, _ := v.Ref.(*closure)
		if d.open = c != nil && (len(c.env) > 0 || c.fn.ssa == nil); c != nil {
			d.mark(fmt.Sprintf("%p", c.fn))
		}
		d.mark("end")
	}
}

// fixed writes a length, and reports whether it is the same all along the path.
func (d *digester) fixed(length Value) bool {
	if length.Sym != nil && !d.pins {
		d.open = true
		return false
	}
	d.mark(strconv.Itoa(d.pin(length)))
	return true
}

func (d *digester) writeString(s Value) {
	switch t := s.text(); {
	case t.recipe != nil:
		d.mark(string(t.recipe.skeleton))
		d.leaves, d.open, d.symbolic = append(d.leaves, t.recipe.leaves...), t.recipe.open, true
	case t.origin != nil:
		d.mark(fmt.Sprintf("%p", t.origin))
		d.symbolic = true
	case d.fixed(s.length()):
		for i := range len(t.bytes) {
			d.leaf(term.Uint8, t.at(i))
		}
	}
}

func (d *digester) writeSlice(elem *rtype, slice Value) {
	w := slice.window()
	d.leaf(term.Bool, w.isNil())
	if d.pins {
		// A loose capacity may be larger than it seems, unless the program has set it.
		d.leaf(term.Int64, w.capacity)
		d.mark(strconv.FormatBool(w.loose && !w.clipped))
	}
	if w.array != nil && w.array.origin != nil {
		d.mark(fmt.Sprintf("%p+%d", w.array.origin, w.offset))
		d.leaf(term.Int64, slice.length())
		d.symbolic = true
	} else if d.fixed(slice.length()) && w.array != nil && (!d.pins || d.first(content{address{w.array, uint64(w.offset)}, elem, slice.int()}, w.array.lifetime)) {
		for i := 0; i < slice.int() && !d.open; i++ {
			d.write(elem, d.read(elem, w.array, w.offset+i*elem.size))
		}
	}
}

// first writes which memory something is, and reports whether its content must follow.
func (d *digester) first(at content, made lifetime) bool {
	if made >= ofLibrary {
		d.mark(fmt.Sprintf("%p+%d", at.in, at.offset))
		return false
	}
	number, known := d.numbers[at.in]
	if !known {
		number = len(d.numbers)
		d.numbers[at.in] = number
	}
	d.mark(fmt.Sprintf("%d+%d", number, at.offset))
	known, d.written[at] = d.written[at], true
	return !known
}

func (d *digester) writePointer(t *rtype, pointer Value) {
	switch {
	case d.decide(Pin, isNilPointer(pointer)):
		d.mark("nil")
	case isUnsafePointer(t.goType):
		d.open = true
	default:
		if o := d.target(pointer); d.first(content{address{o, pointer.Bits}, d.elem(t), 1}, o.lifetime) {
			d.write(d.elem(t), d.read(d.elem(t), o, pointer.int()))
		}
	}
}

func (d *digester) writeMap(v Value) {
	t := v.table()
	if t == nil {
		d.mark("nil")
	} else if d.first(content{address: address{in: t}}, t.lifetime) {
		for _, e := range t.entries {
			if !e.deleted {
				d.write(t.key, e.key)
				d.write(t.elem, e.value)
			}
		}
		d.mark("end")
	}
}

func (d *digester) writeBoxed(v Value) {
	b, ok := v.Ref.(*boxed)
	if !ok {
		d.mark("nil")
		return
	}
	d.mark(fmt.Sprintf("%p", b.typ))
	d.write(b.typ, b.value)
}
