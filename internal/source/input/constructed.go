package input

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Construction says how a test makes the values of a struct type, and how it looks at one.
type Construction struct {
	// Constructors begin with the Searched ones. Each is a function, or a variable that holds one value.
	Constructors []types.Object
	Searched     int
	// HasText says that a test can call its String method. Parser, which may be nil, is the one of
	// the Constructors that is likeliest to take that text.
	HasText bool
	Parser  types.Object
	// Detail, which may be nil, is a method that only returns an integer Field, such as the scale of a decimal.
	Detail *types.Func
	Field  int
}

// Constructions returns the Construction of a type, or nil for one that has none.
type Constructions func(*types.Named) *Construction

// Made returns the type of what a constructor gives.
func Made(constructor types.Object) types.Type {
	if fn, ok := constructor.(*types.Func); ok {
		return fn.Signature().Results().At(0).Type()
	}
	return constructor.Type()
}

// Takes returns the types of a constructor's parameters.
func Takes(constructor types.Object) []types.Type {
	if fn, ok := constructor.(*types.Func); ok {
		return Types(fn.Signature().Params())
	}
	return nil
}

// Pointee returns T, given T or *T, and whether it was given the pointer.
func Pointee(t types.Type) (pointee types.Type, isPointer bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return types.Unalias(pointer.Elem()), true
	}
	return types.Unalias(t), false
}

func givesPointer(constructor types.Object) bool {
	_, isPointer := Pointee(Made(constructor))
	return isPointer
}

// constructionOf returns that of a type, or of what it points to, if a test can name its first constructor.
func (s *shaper) constructionOf(t types.Type) *Construction {
	pointee, _ := Pointee(t)
	named, ok := pointee.(*types.Named)
	if !ok || s.usage.Constructions == nil || !Nameable(named, s.pkg) {
		return nil
	}
	if _, isVisible := s.symbolOf(named.Obj()); !isVisible {
		return nil
	}
	return s.usage.Constructions(named)
}

func (s *shaper) isOwn(t types.Type) bool {
	pointee, _ := Pointee(t)
	named, ok := pointee.(*types.Named)
	return ok && named.Obj().Pkg() == s.pkg
}

// constructed returns the shape of a type that has a Construction. A pointer to one whose
// constructors give no pointer is an ordinary pointer.
func (s *shaper) constructed(t types.Type) (shape value.Shape, ok bool) {
	if s.showing && s.isOwn(t) {
		return shape, false
	}
	c := s.constructionOf(t)
	_, isPointer := Pointee(t)
	if c == nil || isPointer && !givesPointer(c.Constructors[0]) {
		return shape, false
	}
	parts := []value.Shape{{Kind: value.Uint, Bits: 8, Limited: true, Max: int64(c.Searched - 1)}}
	for _, constructor := range c.Constructors {
		if isPointer && !givesPointer(constructor) {
			continue
		}
		symbol, _ := s.symbolOf(constructor)
		call := s.tuple(Takes(constructor))
		call.Form, call.Symbol = value.AsCall, &symbol
		if constructor == c.Parser && c.HasText && !s.isOwn(t) {
			call.Form = value.AsParsed
		}
		if symbol.Name() == "time.FixedZone" {
			call.Parts[1] = offsetShape
		}
		parts = append(parts, call)
	}
	// A mutant could change what the package's own parser makes of an expected text.
	if s.isOwn(t) {
		parts = append(parts, s.shown(t))
	}
	shape = described(value.AsConstructed, value.Shape{Kind: value.Struct, Form: value.AsChoice, Len: len(parts), Parts: parts})
	shape.Nillable, shape.Frozen = isPointer, !isPointer
	return shape, true
}

// shown returns the shape in which an outcome holds a type, where the package's own are their fields.
func (s *shaper) shown(t types.Type) value.Shape {
	defer func(outer bool) { s.showing = outer }(s.showing)
	s.showing = true
	return s.shape(t)
}

// literally returns the shape of a type where nothing is constructed: in a map's key, or as the
// very content of an interface.
func (s *shaper) literally(t types.Type) value.Shape {
	defer func(outer Constructions) { s.usage.Constructions = outer }(s.usage.Constructions)
	s.usage.Constructions = nil
	return s.shape(t)
}

// result returns what a test can see of a result that is no error.
func (s *shaper) result(t types.Type) value.Shape {
	c := s.constructionOf(t)
	_, isPointer := Pointee(t)
	// Package fmt prints a nil pointer for the test, and would prefer these methods.
	isFormatted := slices.ContainsFunc([]string{"Format", "Error"}, func(name string) bool {
		return isPointer && types.NewMethodSet(t).Lookup(nil, name) != nil
	})
	if c != nil && c.HasText && !isFormatted {
		shape := value.Shape{Kind: value.String, Form: value.AsText}
		if c.Detail != nil && !isPointer {
			shape.Detail, shape.Len = c.Detail.Name(), c.Field
		}
		return shape
	}
	return asResult(t, s.shown(t))
}

// requireConstructed keeps an argument, and the elements of one, from being values that no
// constructor made. A field may stay zero, since a row then need not mention it.
func requireConstructed(shape *value.Shape) {
	switch {
	case shape.Form == value.AsConstructed:
		shape.NonNil = true
	case shape.Kind == value.Slice, shape.Kind == value.Array:
		requireConstructed(&shape.Parts[0])
	}
}

// ShownIn returns the shape in which a signature's outcomes hold a type.
func ShownIn(sig *value.Signature, t types.Type, pkg *types.Package, sizes types.Sizes) value.Shape {
	s := newShaper(pkg, sizes, sig.Choices)
	known := map[types.Type]*Construction{}
	walk(sig, func(shape *value.Shape) {
		if shape.Form != value.AsConstructed {
			return
		}
		c := &Construction{}
		for _, alternative := range shape.At(0).Parts {
			if alternative.IsCall() {
				c.Constructors = append(c.Constructors, Lookup(*alternative.Symbol, pkg))
			}
			if alternative.Form == value.AsParsed {
				c.HasText, c.Parser = true, Lookup(*alternative.Symbol, pkg)
			}
		}
		made, _ := Pointee(Made(c.Constructors[0]))
		known[made] = c
	})
	s.usage.Constructions = func(t *types.Named) *Construction { return known[t] }
	return s.shown(t)
}

func walk(sig *value.Signature, visit func(*value.Shape)) {
	(&value.Shape{Parts: slices.Concat(sig.Params, sig.Results)}).Walk(visit)
}

// Called returns the constructors that a function's rows can call, and the String methods by which
// they look at values.
func Called(fn *types.Func, sig *value.Signature) (called []*types.Func) {
	add := func(obj types.Object) {
		if fn, ok := obj.(*types.Func); ok && !slices.Contains(called, fn) {
			called = append(called, fn)
		}
	}
	walk(sig, func(shape *value.Shape) {
		if shape.IsCall() {
			add(Lookup(*shape.Symbol, fn.Pkg()))
		}
		if shape.Form == value.AsParsed {
			add(StringMethod(Made(Lookup(*shape.Symbol, fn.Pkg()))))
		}
	})
	for i := range sig.Results {
		if sig.Results[i].Form == value.AsText {
			add(StringMethod(fn.Signature().Results().At(i).Type()))
		}
	}
	return called
}

// StringMethod returns the String method of a type, or of a pointer to it, or nil.
func StringMethod(t types.Type) types.Object {
	method, _, _ := types.LookupFieldOrMethod(t, true, nil, "String")
	text := types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(types.NewParam(0, nil, "", types.Typ[types.String])), false)
	if _, ok := method.(*types.Func); !ok || !types.Identical(method.Type(), text) {
		return nil
	}
	return method
}
