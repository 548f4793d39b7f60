package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

const (
	// maxChoices bounds the types that one interface is given, and also its sentinels.
	maxChoices = 6
	// maxNesting is how many interfaces may lie one inside another.
	maxNesting = 3
)

// Usage is what a function's code says of the values worth putting in interfaces.
type Usage struct {
	// Asserted holds the types that it looks for in interfaces, and Boxed those that
	// it puts there.
	Asserted, Boxed []types.Type
	// Sentinels are the error variables that it mentions.
	Sentinels []*types.Var
	// Neighbours are the imports whose types may serve, after the package's own.
	Neighbours []*types.Package
	// HasEffects reports whether a type's methods may have side effects. It may be nil.
	HasEffects func(types.Type) bool
	// Constructions, if set, says which types are made by calls.
	Constructions Constructions
	// Masks holds the fields that are sets of bits.
	Masks map[*types.Var]bool
	// Zones says that its times are to have other zones than UTC, and Calendar one with summer time.
	Zones, Calendar bool
}

func (s *shaper) choice(t types.Type, methods *types.Interface) value.Shape {
	if _, isNamed := types.Unalias(t).(*types.Named); !isNamed && !methods.Empty() {
		return opaque(t)
	}
	if s.nesting >= maxNesting || s.nesting > 0 && s.size > maxShapeSize {
		return value.Shape{Kind: value.Cut}
	}
	s.nesting++
	defer func() { s.nesting-- }()

	form, alternatives, none := value.AsInterface, []value.Shape(nil), opaque(t)
	if types.Identical(t, errorType) {
		form, alternatives = value.AsError, s.errors()
	}
	for _, symbol := range s.choicesFor(t, methods) {
		switch alternative := s.content(Content(symbol, s.pkg)); {
		case alternative.Kind == value.Cut:
			none = alternative
		case !alternative.Blind():
			alternative.Symbol = &symbol
			alternatives = append(alternatives, alternative)
		}
	}
	if len(alternatives) == 0 {
		return none
	}
	selector := value.Shape{Kind: value.Uint, Bits: 8, Limited: true, Max: int64(len(alternatives) - 1)}
	parts := append([]value.Shape{selector}, alternatives...)
	return described(form, value.Shape{Kind: value.Struct, Form: value.AsChoice, Len: len(parts), Parts: parts})
}

// content returns the shape of what an interface holds, which a row writes as a literal.
func (s *shaper) content(t types.Type) value.Shape {
	if s.constructionOf(t) != nil {
		return s.literally(t)
	}
	return s.shape(t)
}

func (s *shaper) errors() []value.Shape {
	alternatives := []value.Shape{{Kind: value.String, Form: value.AsMessage}}
	for _, sentinel := range s.usage.Sentinels {
		if symbol, ok := s.symbolOf(sentinel); ok && len(alternatives) <= maxChoices {
			alternatives = append(alternatives, value.Shape{Kind: value.Struct, Form: value.AsSentinel, Symbol: &symbol})
		}
	}
	return alternatives
}

// choicesFor returns the types to put in an interface. They are settled once for a
// signature, so that whoever reads it later finds the same.
func (s *shaper) choicesFor(t types.Type, methods *types.Interface) []value.Symbol {
	key := types.TypeString(types.Unalias(t), nil)
	if methods.Empty() {
		key = emptyInterface
	}
	if choices, settled := s.choices[key]; settled {
		return choices
	}
	candidates, limit := s.usage.Asserted, maxChoices
	if methods.Empty() {
		basics := []types.Type{types.Typ[types.Int], types.Typ[types.String], types.Typ[types.Float64], types.Typ[types.Bool]}
		candidates, limit = append(basics, candidates...), 3*maxChoices
	} else if !types.Identical(t, errorType) {
		candidates = slices.Concat(candidates, slices.DeleteFunc(slices.Clone(s.usage.Boxed), s.isForeign), s.declared(methods))
	}
	var pure, impure []value.Symbol
	for _, candidate := range candidates {
		symbol, ok := s.typeSymbol(candidate)
		switch {
		case len(pure) == limit, !ok, slices.Contains(pure, symbol), slices.Contains(impure, symbol):
		case strings.HasPrefix(symbol.Ident, HarnessStem), isStub(candidate), types.IsInterface(candidate), !types.Implements(candidate, methods), s.isClosed(Content(symbol, s.pkg)):
		case s.usage.HasEffects != nil && s.usage.HasEffects(candidate):
			impure = append(impure, symbol)
		default:
			pure = append(pure, symbol)
		}
	}
	if len(pure) == 0 && !types.Identical(t, errorType) {
		pure = impure[:min(len(impure), limit)]
	}
	s.choices[key] = pure
	return pure
}

// HarnessStem begins the names that fencepost adds to a package, which no test can use.
const HarnessStem = "fencepostHarness"

// StubTag marks the first field of a stub that fencepost adds to a package.
const StubTag = `fencepost:"stub"`

func isStub(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	return ok && fields.NumFields() > 0 && fields.Tag(0) == StubTag
}

// isClosed reports whether a test could give a type no value but its zero.
func (s *shaper) isClosed(t types.Type) bool {
	outermost := shaper{pkg: s.pkg, sizes: s.sizes, nesting: maxNesting}
	shape := outermost.shape(t)
	return shape.Blind()
}

// isForeign reports whether a type comes from outside the package and its neighbours.
func (s *shaper) isForeign(t types.Type) bool {
	symbol, _ := s.typeSymbol(t)
	return symbol.Package != "" && !slices.ContainsFunc(s.usage.Neighbours, func(p *types.Package) bool { return p.Path() == symbol.Package })
}

// declared lists each type of the package and its neighbours, or a pointer to it
// where the type itself lacks the methods.
func (s *shaper) declared(methods *types.Interface) (list []types.Type) {
	for _, pkg := range append([]*types.Package{s.pkg}, s.usage.Neighbours...) {
		for _, name := range pkg.Scope().Names() {
			obj, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if !ok || obj.IsAlias() {
				continue
			}
			t := obj.Type()
			if named, ok := t.(*types.Named); !ok || named.TypeParams().Len() > 0 {
				continue
			}
			if !types.Implements(t, methods) {
				t = types.NewPointer(t)
			}
			list = append(list, t)
		}
	}
	return list
}
