package impact

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// member is a method that a type has.
type member struct {
	*types.Func
	// via spells the embedded fields that promote it, and is "" for one of the type's own.
	via string
}

// methodsOf leaves out the unexported methods that no interface asks for.
func (c *Change) methodsOf(t types.Type) map[string]member {
	methods := map[string]member{}
	for selection := range types.NewMethodSet(t).Methods() {
		if fn := selection.Obj().(*types.Func); c.versions[Old].isObservable(fn) || c.versions[New].isObservable(fn) {
			methods[fn.Name()] = member{fn, promoters(selection)}
		}
	}
	return methods
}

func promoters(selection *types.Selection) string {
	var spelt []string
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		t = field.Type()
		spelt = append(spelt, Spell(t, field.Pkg()))
	}
	return strings.Join(spelt, ".")
}

// compareMethods takes those of a type, and then those of a pointer to it.
func (s *apiDiff) compareMethods(at place, old, now types.Type) {
	s.compareMethodSets(at, old, now)
	s.compareMethodSets(at, types.NewPointer(old), types.NewPointer(now))
}

func (s *apiDiff) compareMethodSets(at place, old, now types.Type) {
	had, has := s.methodsOf(old), s.methodsOf(now)
	for _, name := range slices.Sorted(maps.Keys(had)) {
		switch was, is := had[name], has[name]; {
		case is.Func == nil:
			s.add(at, reason.MethodLost.Of(name)).Method = was.via == ""
		case !Identical(was.Type(), is.Type()):
			s.add(at, reason.MethodSignature.Of(name)).Method = was.via == "" && is.via == ""
		case was.via != is.via:
			s.add(at, reason.MethodPromoted.Of(name, cmp.Or(is.via, "itself"), cmp.Or(was.via, "itself")))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(has)) {
		if had[name].Func == nil {
			s.add(at, reason.MethodGained.Of(name)).Method = has[name].via == ""
		}
	}
}

// Methods returns the exported methods of a type that the change reaches, promoted ones too.
func (c *Change) Methods(key Key) []Key {
	now, reached := c.versions[New], map[Key]bool{}
	for selection := range types.NewMethodSet(types.NewPointer(now.decls[key].object(key).Type())).Methods() {
		if method, ok := now.keyOf(selection.Obj()); ok && selection.Obj().Exported() && c.affected[method] && now.decls[method] != nil {
			reached[method] = true
		}
	}
	return sortedKeys(reached)
}
