package load

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/library"
)

// BuildBounds returns what a package-level object or a method rests on that another build
// could change: the system, the build constraints, or a variable that the linker can set.
// Each bound is a phrase such as "GOOS=linux". They come from the object's own file, and from
// the constants, types and variables that it names, however indirectly. Of a function that
// it names only the file counts, so a caller must also ask about each function that runs.
func (p *Program) BuildBounds(obj types.Object) []string { return p.BoundsBeyond(token.NoPos, obj) }

// BoundsBeyond is BuildBounds among the builds that have the file at a position.
func (p *Program) BoundsBeyond(given token.Pos, obj types.Object) []string {
	return p.bounds(given, boundsKey{obj: obj})
}

// BoundsOfForm is BoundsBeyond a function's own file, for a proof that takes no variable to have any value.
func (p *Program) BoundsOfForm(fn *types.Func) []string {
	return p.bounds(fn.Pos(), boundsKey{obj: fn, isOfForm: true})
}

func (p *Program) bounds(given token.Pos, key boundsKey) []string {
	b := p.variant
	if given.IsValid() {
		key.given = p.Fset.File(given).Name()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	bounds, known := b.bounds[key]
	if !known {
		w := &boundsWalk{variant: b, given: key.given, isOfForm: key.isOfForm, found: map[string]bool{}, seen: map[*declaration]bool{}}
		w.object(key.obj, true, false)
		bounds = slices.Sorted(maps.Keys(w.found))
		b.bounds[key] = bounds
	}
	return bounds
}

// BoundsOfAll is BuildBounds for some objects and for all the functions that they name, however
// indirectly. Each file counts, even where no other build declares the name.
func (p *Program) BoundsOfAll(objects []types.Object) []string {
	p.variant.mu.Lock()
	defer p.variant.mu.Unlock()
	w := &boundsWalk{variant: p.variant, everyFile: true, found: map[string]bool{}, seen: map[*declaration]bool{}}
	for _, obj := range objects {
		w.object(obj, true, true)
	}
	return slices.Sorted(maps.Keys(w.found))
}

// IsNamedElsewhere reports whether a file that this build leaves out uses an object's name.
func (p *Program) IsNamedElsewhere(obj types.Object) bool {
	p.variant.mu.Lock()
	defer p.variant.mu.Unlock()
	s := p.variant.sourceOf(obj.Pkg())
	return s != nil && s.namedIn[obj.Name()] != ""
}

type boundsKey struct {
	obj      types.Object
	given    string
	isOfForm bool
}

// WordBound is the bound of a proof that rests on the size of int.
func (p *Program) WordBound() string { return p.variant.arch() }

// boundsWalk gathers the bounds of one object.
type boundsWalk struct {
	*variant
	// given is a file whose constraints do not count.
	given string
	// everyFile counts those of a file whose declarations no other build has.
	everyFile bool
	// isOfForm leaves out what gives a variable its value, unless that could also give it a size.
	isOfForm bool
	found    map[string]bool
	seen     map[*declaration]bool
}

func (w *boundsWalk) add(bounds ...string) {
	for _, bound := range bounds {
		w.found[bound] = true
	}
}

func (w *boundsWalk) file(at token.Pos) {
	if at.IsValid() && w.fset.File(at).Name() != w.given {
		w.add(w.constraintsOf(w.fset.File(at).Name())...)
	}
}

// object visits what a name refers to. Enter asks for the body of a function, and deep for
// those of all that it names, as when they give a variable its value.
func (w *boundsWalk) object(obj types.Object, enter, deep bool) {
	if obj == nil || obj.Pkg() == nil {
		return
	}
	fn, isFunc := obj.(*types.Func)
	name := obj.Name()
	if isFunc {
		obj, name = fn.Origin(), nameOf(fn)
	} else if obj.Parent() != obj.Pkg().Scope() {
		return
	}
	source := w.sourceOf(obj.Pkg())
	if source == nil {
		w.library(obj.Pkg().Path(), name)
		return
	}
	if w.everyFile || source.declaredElsewhere[name] {
		w.file(obj.Pos())
	}
	if v, ok := obj.(*types.Var); ok {
		w.variable(source, v)
	} else if enter || !isFunc {
		w.declaration(w.declarationOf(source, obj), deep)
	}
}

func (w *boundsWalk) library(path, name string) {
	if library.BySystem.Covers(path, name) {
		w.add(w.system())
	}
	if library.ByProcessor.Covers(path, name) {
		w.add(w.arch())
	}
}

func (w *boundsWalk) variable(source *source, v *types.Var) {
	if _, isBasic := v.Type().Underlying().(*types.Basic); w.isOfForm && !isBasic && !holdsArray(v.Type(), map[types.Type]bool{}) {
		return
	}
	d := w.declarationOf(source, v)
	if d != nil && d.isConstant && types.Identical(v.Type(), types.Typ[types.String]) {
		w.add(v.Pkg().Name() + "." + v.Name() + " not set by -ldflags -X")
	}
	if file := source.changedElsewhere(v); file != "" {
		w.add("a build without " + file)
	}
	w.declaration(d, true)
	for _, init := range source.inits {
		if d := w.declarationOf(source, init); slices.Contains(d.changes, v) {
			w.file(init.Pos())
			w.declaration(d, true)
		}
	}
}

// holdsArray reports whether a type leads to one whose length is a constant, which a build may choose.
func holdsArray(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Array:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return holdsArray(field.Type(), seen) })
	case *types.Signature:
		return slices.ContainsFunc(slices.Collect(t.Results().Variables()), func(result *types.Var) bool { return holdsArray(result.Type(), seen) })
	case interface{ Elem() types.Type }:
		return holdsArray(t.Elem(), seen)
	}
	return false
}

func (w *boundsWalk) declaration(d *declaration, deep bool) {
	if d == nil || w.seen[d] {
		return
	}
	if w.seen[d] = true; d.learnsWord {
		w.add(w.arch())
	}
	for _, named := range d.names {
		w.object(named, deep, deep)
	}
}

// IsWord reports whether the size of an integer type depends on the processor.
func IsWord(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Int || basic.Kind() == types.Uint || basic.Kind() == types.Uintptr)
}
