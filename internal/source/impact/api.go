package impact

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// The API of a type is what those who hold a value can learn of it without reading its
// unexported fields: its methods, and the names, order, types and tags of its exported fields.

// Mismatch is one way in which the versions of a type have other APIs.
type Mismatch struct {
	// Type is the new version of the type that differs, which may lie within the one asked about.
	Type *types.Named
	// Reason is said of that type.
	Reason reason.Reason
	// Order says that it is in the order of the fields, and Method that it is in a method which
	// the type declares itself.
	Order, Method bool
	// Old and New, if they are set, are what the selectors in Probe give for the reflect.Type that
	// was asked about. Where Field is set, those lead to a struct, and the tag of that field does.
	Probe, Field, Old, New string
}

// apiDiff compares types across the two programs, whose objects have nothing in common.
type apiDiff struct {
	*Change
	seen  map[[2]types.Type]bool
	found []Mismatch
	// declared leaves out the exported types within the first, which have entries of their own.
	declared bool
}

func (c *Change) newAPIDiff() *apiDiff { return &apiDiff{Change: c, seen: map[[2]types.Type]bool{}} }

// place is where a comparison has come to.
type place struct {
	in *types.Named
	// probe leads there from the first type, unless lost says that nothing does.
	probe string
	lost  bool
}

func (at place) step(selector string) place {
	at.probe += selector
	return at
}

func (s *apiDiff) add(at place, why reason.Reason) *Mismatch {
	s.found = append(s.found, Mismatch{Type: at.in, Reason: why})
	return &s.found[len(s.found)-1]
}

func (m *Mismatch) show(at place, selector, old, now string) {
	if !at.lost {
		m.Probe, m.Old, m.New = at.probe+selector, old, now
	}
}

// compare takes two types that are Identical.
func (s *apiDiff) compare(at place, old, now types.Type) {
	old, now = types.Unalias(old), types.Unalias(now)
	if s.seen[[2]types.Type{old, now}] {
		return
	}
	s.seen[[2]types.Type{old, now}] = true
	switch b := now.(type) {
	case *types.Named:
		for i := range b.TypeArgs().Len() {
			s.compare(place{in: at.in, lost: true}, old.(*types.Named).TypeArgs().At(i), b.TypeArgs().At(i))
		}
		if pkg := b.Obj().Pkg(); pkg != nil && !s.versions[New].prog.IsStandard(pkg) && (!s.declared || at.in == nil || !b.Obj().Exported()) {
			s.compareNamed(at, old.(*types.Named), b)
		}
	case *types.Struct:
		s.compareFields(at, old.(*types.Struct), b)
	case *types.Map:
		s.compare(at.step(".Key()"), old.(*types.Map).Key(), b.Key())
		s.compare(at.step(".Elem()"), old.(*types.Map).Elem(), b.Elem())
	case container:
		s.compare(at.step(".Elem()"), old.(container).Elem(), b.Elem())
	case *types.Signature:
		for i, t := range operands(b) {
			s.compare(place{in: at.in, lost: true}, operands(old.(*types.Signature))[i], t)
		}
	}
}

type container interface{ Elem() types.Type }

func (s *apiDiff) compareNamed(at place, old, now *types.Named) {
	at.in = now
	_, wasStruct := old.Underlying().(*types.Struct)
	_, isStruct := now.Underlying().(*types.Struct)
	switch {
	case wasStruct && isStruct:
		s.compareFields(at, old.Underlying().(*types.Struct), now.Underlying().(*types.Struct))
	case types.IsInterface(old) && types.IsInterface(now) && now.Underlying().(*types.Interface).IsMethodSet():
	case Identical(old.Underlying(), now.Underlying()):
		s.compare(at, old.Underlying(), now.Underlying())
	default:
		s.add(at, transition(outlineOf(old), outlineOf(now)))
	}
	if types.Comparable(old) && !types.Comparable(now) && (s.declared || !strings.HasSuffix(at.probe, ".Elem()")) {
		s.add(at, reason.Incomparable)
	}
	s.compareMethods(at, old, now)
}

func outlineOf(t *types.Named) string {
	if _, ok := t.Underlying().(*types.Struct); ok {
		return "a struct"
	}
	return Spell(t.Underlying(), t.Obj().Pkg())
}

// shownFields returns the indices of the fields that are exported, or that promote some.
func shownFields(s *types.Struct, seen map[*types.Struct]bool) (shown []int) {
	seen[s] = true
	defer delete(seen, s)
	for i := range s.NumFields() {
		t := s.Field(i).Type()
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		inner, ok := t.Underlying().(*types.Struct)
		if s.Field(i).Exported() || s.Field(i).Embedded() && ok && !seen[inner] && len(shownFields(inner, seen)) > 0 {
			shown = append(shown, i)
		}
	}
	return shown
}

func (s *apiDiff) compareFields(at place, old, now *types.Struct) {
	had, has := shownFields(old, map[*types.Struct]bool{}), shownFields(now, map[*types.Struct]bool{})
	var order []int
	for _, j := range has {
		field := now.Field(j)
		i := slices.IndexFunc(slices.Collect(old.Fields()), func(other *types.Var) bool { return other.Name() == field.Name() })
		if !slices.Contains(had, i) {
			s.add(at, reason.FieldGained.Of(field.Name()))
			continue
		}
		order = append(order, i)
		inner := at.step(fmt.Sprintf(".Field(%d)", j))
		inner.lost = at.lost || i != j
		if old.Tag(i) != now.Tag(j) {
			m := s.add(at, reason.FieldTag.Of(field.Name()))
			if m.show(inner, ".Tag", quote(old.Tag(i)), quote(now.Tag(j))); i != j {
				m.show(at, "", quote(old.Tag(i)), quote(now.Tag(j)))
				m.Field = field.Name()
			}
		}
		switch {
		case old.Field(i).Embedded() != field.Embedded():
			s.add(at, reason.FieldEmbedded.Of(field.Name())).show(inner, ".Anonymous", fmt.Sprint(!field.Embedded()), fmt.Sprint(field.Embedded()))
		case !Identical(old.Field(i).Type(), field.Type()):
			s.add(at, reason.FieldType.Of(field.Name()).Because(transition(Spell(old.Field(i).Type(), old.Field(i).Pkg()), Spell(field.Type(), field.Pkg()))))
		default:
			s.compare(inner.step(".Type"), old.Field(i).Type(), field.Type())
		}
	}
	for _, i := range had {
		if !slices.Contains(order, i) {
			s.add(at, reason.FieldLost.Of(old.Field(i).Name()))
		}
	}
	if !slices.IsSorted(order) {
		s.add(at, reason.FieldOrder).Order = true
	}
}

func quote(tag string) string {
	if strconv.CanBackquote(tag) {
		return "`" + tag + "`"
	}
	return strconv.Quote(tag)
}
