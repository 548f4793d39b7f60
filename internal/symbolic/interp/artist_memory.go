package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/term"
)

func (a *artist) drawSlice(elem *rtype, slice Value) {
	w := slice.window()
	a.number(term.Bool, w.isNil())
	if w.array != nil && w.array.origin != nil && a.abridge() {
		a.hint("input %p from %d", w.array.origin.Var, w.offset)
		a.number(term.Int64, slice.length())
		a.drawSharing(w)
		return
	}
	a.length(slice)
	for i := 0; i < slice.int() && a.open == ""; i++ {
		a.drawAt(elem, w.array, w.offset+i*elem.size)
	}
	if slice.int() > 0 {
		a.drawSharing(w)
	} else {
		a.drawRoom(w)
	}
}

// drawRoom is drawSharing for an empty slice, which shares memory once it is appended to.
func (a *artist) drawRoom(w *window) {
	hasRoom := w.loose && !w.clipped || w.capacity.int() > 0 || w.capacity.Sym != nil
	switch {
	case w.array == nil || a.inRecipe || a.Portray.Story || !hasRoom:
	case w.array.lifetime == ofArgument:
		if !a.decide(Pin, w.isNil()) {
			a.noteOrigin(w.array)
		}
	case a.windows[w.array] != "":
		a.drawSharing(w)
	default:
		a.windows[w.array] = " empty;"
	}
}

// drawSharing tells a slice of the caller's memory, or of a package's, from a copy.
func (a *artist) drawSharing(w *window) {
	switch {
	case a.inRecipe:
	case w.array.lifetime == ofRun && w.array.origin == nil:
		// Where two slices share an array, an append to one may overwrite the other.
		earlier, room := a.windows[w.array], -1
		if w.clipped {
			room = w.capacity.int()
		}
		if a.windows[w.array] += fmt.Sprintf(" from %d, clipped at %d;", w.offset, room); earlier == "" {
			a.hint("fresh")
		} else {
			a.hint("fresh,%s", a.windows[w.array])
		}
	default:
		number, _ := a.place(address{in: w.array})
		a.hint("lifetime %d, array %d from %d, clipped %t", w.array.lifetime, number, w.offset, w.clipped)
		if w.clipped {
			a.number(term.Int64, w.capacity)
			a.strokes[len(a.strokes)-1].vague = true
		}
		a.noteOrigin(w.array)
	}
}

func (a *artist) place(at address) (number int, first bool) {
	number, known := a.seen[at]
	if !known {
		number = len(a.seen)
		a.seen[at] = number
	}
	return number, !known
}

// refer draws which memory something is, and reports whether its content must follow.
func (a *artist) refer(at address, made lifetime) bool {
	number, first := a.place(at)
	a.mark("not nil")
	if made < ofLibrary {
		a.hint("object %d", number)
		a.noteOrigin(at.in)
		return first
	}
	name := a.variableHolding(at.in, made)
	if name == "" && made == ofProgram {
		name = a.wayTo(at.in)
	}
	if a.hint("object %d, shared as %s+%d", number, name, at.offset); made == ofLibrary && name == "" {
		a.giveUp("hands back a part of the standard library")
	}
	return first && made != ofLibrary
}

// variableHolding names the package variable that is, or refers to, some memory.
func (m *Machine) variableHolding(memory ref, made lifetime) (name string) {
	for g, o := range m.globals {
		holds := ref(o) == memory
		if len(o.cells) == 1 {
			held := o.cells[0]
			if b, ok := held.Ref.(*boxed); ok {
				held = b.value
			}
			holds = holds || held.Ref == memory
		}
		if holds && o.lifetime == made {
			name = max(name, g.Pkg.Pkg.Name()+"."+g.Name())
		}
	}
	return name
}

// wayTo says by which cells and entries the first of the package variables leads to some memory, or
// is "". That tells apart the parts of a table, such as two errors with one message.
func (m *Machine) wayTo(memory ref) string {
	type stop struct {
		ref
		way string
	}
	var queue []stop
	for g, o := range m.globals {
		if o.lifetime == ofProgram {
			queue = append(queue, stop{o, g.Pkg.Pkg.Name() + "." + g.Name()})
		}
	}
	slices.SortFunc(queue, func(x, y stop) int { return strings.Compare(x.way, y.way) })
	for seen := map[ref]bool{}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.ref == memory {
			return at.way
		}
		add := func(to ref, step int) {
			if _, isText := to.(*text); to != nil && !isText && !seen[to] {
				seen[to], queue = true, append(queue, stop{to, at.way + "." + strconv.Itoa(step)})
			}
		}
		switch in := at.ref.(type) {
		case *object:
			for i := 0; i < len(in.cells) && in.lifetime == ofProgram; i++ {
				add(in.cells[i].Ref, i)
			}
		case *table:
			for i, e := range in.entries {
				add(e.key.Ref, 2*i)
				add(e.value.Ref, 2*i+1)
			}
		case *boxed:
			add(in.value.Ref, 0)
		case *window:
			if in.array != nil {
				add(in.array, 0)
			}
		}
	}
	return ""
}

func (a *artist) drawPointer(t *rtype, pointer Value) {
	a.symbolic = a.symbolic || pointer.Sym != nil
	switch {
	case a.decide(Pin, isNilPointer(pointer)):
		a.mark("nil")
	case isUnsafePointer(t.goType):
		a.giveUp(usesUnsafe)
	default:
		o := a.target(pointer)
		if a.refer(address{o, pointer.Bits}, o.lifetime) {
			a.drawAt(a.elem(t), o, pointer.int())
		}
		if !a.inRecipe && o.lifetime == ofArgument {
			// A pointer into an argument is not the same as one to a copy.
			number, _ := a.place(address{in: o})
			a.hint("within %d at %d", number, pointer.Bits)
		}
	}
}

func (a *artist) drawMap(v Value) {
	if t, ok := v.Ref.(*table); ok && t.open != nil && !a.inRecipe && a.abridge() {
		number, _ := a.place(address{in: t})
		a.hint("unread map %d", number)
		a.noteOrigin(t)
		return
	}
	t := v.table()
	if t == nil {
		a.mark("nil")
		return
	}
	if !a.refer(address{in: t}, t.lifetime) {
		return
	}
	// Any pairing of the entries will do to show that they are equal.
	entries := slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return e.deleted })
	slices.SortStableFunc(entries, func(x, y entry) int {
		return cmp.Or(strings.Compare(x.key.string(), y.key.string()), cmp.Compare(x.key.Bits, y.key.Bits))
	})
	a.mark("entries " + strconv.Itoa(len(entries)))
	from := len(a.strokes)
	for _, e := range entries {
		a.draw(t.key, e.key)
		a.draw(t.elem, e.value)
	}
	for i := from; i < len(a.strokes) && len(entries) > 1; i++ {
		a.strokes[i].vague = true
	}
}
