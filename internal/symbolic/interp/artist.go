package interp

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// maxStrokes bounds a portrait.
const maxStrokes = 20_000

// artist draws one portrait.
type artist struct {
	*Machine
	Portrait
	// seen numbers the memory met so far, so that sharing and cycles show.
	seen map[address]int
	// windows describes the slices met so far of each array that the run made.
	windows map[*object]string
	// inRecipe says that it draws what text is made from, and not the text.
	inRecipe bool
	// symbolic says that something drawn depends on the inputs.
	symbolic bool

	// past is the run's history, and sketching says that it draws a trait.
	past      *history
	sketching bool
	// field is the one being drawn, and shown holds the parts of arguments that have been.
	field heldIn
	shown map[content]bool
	// origins and capacities are the traits met while drawing the outcome.
	origins, capacities []trait
}

// heldIn is a field with its struct.
type heldIn struct {
	owner types.Type
	*types.Var
}

func (f heldIn) key() string {
	if f.Var == nil {
		return ""
	}
	return load.FieldName(f.owner, f.Var)
}

func (m *Machine) newArtist() *artist {
	return &artist{Machine: m, seen: map[address]int{}, windows: map[*object]string{}, shown: map[content]bool{}}
}

func (a *artist) mark(text string) {
	a.strokes = append(a.strokes, stroke{mark: text, vague: a.inRecipe})
}

func (a *artist) hint(format string, args ...any) {
	a.strokes = append(a.strokes, stroke{mark: fmt.Sprintf(format, args...), vague: true})
}

func (a *artist) number(sort term.Sort, v Value) {
	mark := string([]byte{'#', byte(sort.Kind), sort.Bits})
	a.strokes, a.symbolic = append(a.strokes, stroke{mark, a.termOf(v, sort), a.inRecipe}), a.symbolic || v.Sym != nil
}

func (a *artist) giveUp(reason string) { a.open = cmp.Or(a.open, reason) }

// abridge reports whether an argument may be named, and not spelt out.
func (a *artist) abridge() bool {
	if a.Portray.InFull && !a.inRecipe {
		return false
	}
	a.Abridged, a.symbolic = true, true
	return true
}

func (a *artist) draw(t *rtype, v Value) {
	if len(a.strokes) > maxStrokes {
		a.giveUp("has an outcome that is too large to compare")
	}
	if a.open != "" {
		return
	}
	if v.Sym == unbuilt {
		a.drawUnbuilt(t, v)
		return
	}
	switch t.kind {
	case kindScalar:
		a.number(t.sort, v)
	case kindString:
		a.drawString(v)
	case kindSlice:
		a.drawSlice(a.elem(t), v)
		a.noteCapacity(t, v)
	case kindPointer:
		a.drawPointer(t, v)
	case kindMap:
		a.drawMap(v)
	case kindInterface:
		a.drawBoxed(v, "Error")
	case kindComplex, kindStruct, kindArray:
		a.drawParts(t, v)
	default:
		if a.mark("nil"); v.Ref != nil {
			a.giveUp("hands back a function or a channel")
		}
	}
}

func (a *artist) drawUnbuilt(t *rtype, v Value) {
	a.symbolic = true
	switch ref := v.Ref.(type) {
	case *unknowable:
		a.hint("input %p", ref.node)
	case *pending:
		if ref.build == nil {
			a.draw(t, ref.built)
		} else {
			a.hint("input %p", ref.node)
		}
	default:
		a.giveUp("hands back an input that cannot be built")
	}
}

func (a *artist) drawParts(t *rtype, v Value) {
	shared, differs := a.Portray.Layout.Of(t.goType)
	if !differs || a.inRecipe {
		for i := range t.count {
			a.drawPart(t, v, i)
		}
		return
	}
	for _, i := range shared {
		a.drawPart(t, v, i)
	}
	for i := range t.count {
		if f := t.part(i); !slices.Contains(shared, i) && !isAlwaysZero(f.typ, v.part(f)) {
			a.giveUp("sets a field that only one version has")
		}
	}
}

func (a *artist) drawPart(t *rtype, v Value, i int) {
	outer := a.field
	if fields, ok := t.goType.Underlying().(*types.Struct); ok {
		a.field = heldIn{t.goType, fields.Field(i)}
	}
	a.draw(t.part(i).typ, v.part(t.part(i)))
	a.field = outer
}

// drawAt draws a value in memory.
func (a *artist) drawAt(t *rtype, o *object, offset int) {
	if o.lifetime == ofArgument && !a.sketching {
		a.shown[content{address{o, uint64(offset)}, t, 1}] = true
	}
	a.draw(t, a.read(t, o, offset))
}

func isAlwaysZero(t *rtype, v Value) bool {
	for i := range t.count {
		if !isAlwaysZero(t.part(i).typ, v.part(t.part(i))) {
			return false
		}
	}
	if v.Sym == unbuilt {
		p, isPending := v.Ref.(*pending)
		return !isPending || p.node == nil
	}
	return v.Sym == nil && v.window().nilSym == nil && v.text().recipe == nil && isZero(t, v)
}

func (a *artist) length(of Value) {
	a.symbolic = a.symbolic || of.Sym != nil
	a.mark("length " + strconv.Itoa(a.pin(of.length())))
}

func (a *artist) drawString(s Value) {
	switch t := s.text(); {
	case t.recipe != nil:
		a.strokes, a.symbolic = append(a.strokes, t.recipe.portrait.strokes...), true
		a.giveUp(t.recipe.portrait.open)
	case t.origin != nil && a.abridge():
		a.hint("input %p", t.origin.Var)
	default:
		a.length(s)
		for i := range len(t.bytes) {
			a.number(term.Uint8, t.at(i))
		}
	}
}

// drawBoxed also draws what some of the value's methods say, where they are the user's.
func (a *artist) drawBoxed(v Value, methods ...string) {
	b, ok := v.Ref.(*boxed)
	if v.Sym == unbuilt {
		a.drawUnbuilt(a.typeOf(errorType), v)
		return
	}
	if !ok {
		a.mark("nil")
		return
	}
	a.mark("not nil")
	a.hint("%s", a.spelling(b.typ))
	a.draw(b.typ, b.value)
	for _, name := range methods {
		method := a.textMethod(b.typ, name)
		if method == nil || a.inRecipe || a.prog.IsStandard(method.ssa.Object().Pkg()) {
			continue
		}
		if a.catch(func() { a.drawString(a.call(method, []Value{b.value}, nil)) }) != nil {
			a.giveUp("has a result that panics when it is printed")
		}
	}
}

// spelling writes a type with all that reflection could tell of its structure.
func (m *Machine) spelling(t *rtype) string {
	if t.spelling != "" {
		return t.spelling
	}
	seen := map[types.Type]bool{}
	var visit func(part types.Type)
	visit = func(part types.Type) {
		named, isNamed := types.Unalias(part).(*types.Named)
		if seen[part] || isNamed && (named.Obj().Pkg() == nil || m.prog.IsStandard(named.Obj().Pkg())) {
			return
		}
		seen[part] = true
		t.spelling += " " + typeName(part.Underlying())
		switch u := part.Underlying().(type) {
		case *types.Struct:
			for field := range u.Fields() {
				visit(field.Type())
			}
		case *types.Map:
			visit(u.Key())
			visit(u.Elem())
		case interface{ Elem() types.Type }:
			visit(u.Elem())
		}
	}
	t.spelling = typeName(t.goType)
	visit(t.goType)
	return t.spelling
}
