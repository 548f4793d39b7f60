package impact

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// Exposed returns how the types of the values that a declaration hands out have changed: those
// that it returns, passes to a function that it is given, writes to an argument, panics with,
// or puts in an interface that its caller can come by. For a variable it is that of its value.
func (c *Change) Exposed(key Key, objects [2]types.Object) []Mismatch {
	s := c.newAPIDiff()
	var given, boxed [2][]types.Type
	var all [2]boxing
	for _, used := range sortedKeys(c.Reach(key)) {
		for side, d := range c.declarations(used) {
			if d != nil {
				all[side].boxed, all[side].escapes = append(all[side].boxed, d.boxed...), append(all[side].escapes, d.escapes...)
				all[side].writes = all[side].writes || d.writes
			}
		}
	}
	for side, obj := range objects {
		var held []types.Type
		given[side], held = outputs(obj, all[Old].writes || all[New].writes)
		reach := &interfaces{seen: map[types.Type]bool{}}
		for _, t := range slices.Concat(given[side], held, all[side].escapes) {
			reach.gather(t)
		}
		boxed[side] = append(slices.DeleteFunc(all[side].boxed, func(t types.Type) bool { return !reach.admit(t) }), all[side].escapes...)
	}
	// Which type a value has on each path is for the proof to compare, by its name.
	for _, lists := range [][2][]types.Type{given, boxed} {
		for _, now := range lists[New] {
			if at := slices.IndexFunc(lists[Old], func(old types.Type) bool { return Identical(old, now) }); at >= 0 {
				s.compare(place{lost: true}, lists[Old][at], now)
			}
		}
	}
	return s.found
}

// outputs returns the types of the values that a declaration gives its user, and of those that
// the user has already but that it could put an interface in.
func outputs(obj types.Object, writes bool) (given, held []types.Type) {
	fn, ok := obj.(*types.Func)
	if !ok {
		return []types.Type{obj.Type()}, nil
	}
	given = input.Types(fn.Signature().Results())
	for _, param := range input.Params(fn) {
		switch t := param.Type().Underlying().(type) {
		case *types.Signature:
			given = append(given, input.Types(t.Params())...)
		case *types.Interface:
			for method := range t.Methods() {
				given = append(given, input.Types(method.Signature().Params())...)
			}
		case *types.Chan:
			given = append(given, t.Elem())
		default:
			if held = append(held, t); writes && param != fn.Signature().Recv() && types.AssignableTo(types.Typ[types.UntypedNil], t) {
				given = append(given, param.Type())
			}
		}
	}
	return given, held
}

// interfaces gathers those that some values can hold.
type interfaces struct {
	seen  map[types.Type]bool
	found []*types.Interface
}

func (in *interfaces) gather(t types.Type) {
	if in.seen[t] {
		return
	}
	in.seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Interface:
		in.found = append(in.found, t)
	case *types.Struct:
		for field := range t.Fields() {
			in.gather(field.Type())
		}
	case *types.Map:
		in.gather(t.Key())
		in.gather(t.Elem())
	case container:
		in.gather(t.Elem())
	case *types.Signature:
		for _, operand := range operands(t) {
			in.gather(operand)
		}
	}
}

// admit reports whether one of them can hold a type. What that type can hold then counts too.
func (in *interfaces) admit(t types.Type) bool {
	named := story.NamedOf(t)
	fits := slices.ContainsFunc(in.found, func(required *types.Interface) bool {
		return named != nil && named.TypeParams().Len() > 0 || types.Implements(t, required)
	})
	if fits {
		in.gather(t)
	}
	return fits
}
