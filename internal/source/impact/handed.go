package impact

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// boxing is what one version of a declaration does with interfaces.
type boxing struct {
	// boxed are the types of the values that it may put in one, and asserted the interfaces
	// that it asks a value for.
	boxed    []types.Type
	asserted []*types.Interface
	// escapes are the types of what it panics with, or stores in a package variable.
	escapes []types.Type
	// writes says that it stores to memory that it may not have made.
	writes bool
}

func (b *boxing) noteAll(fn *ssa.Function) {
	for _, inner := range fn.AnonFuncs {
		b.noteAll(inner)
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			b.note(instr)
		}
	}
}

func (b *boxing) note(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.MakeInterface:
		b.boxed = append(b.boxed, instr.X.Type())
	case *ssa.TypeAssert:
		if required, ok := instr.AssertedType.Underlying().(*types.Interface); ok {
			b.asserted = append(b.asserted, required)
		}
	case *ssa.Panic:
		b.escapes = append(b.escapes, unboxed(instr.X).Type())
	case *ssa.MapUpdate:
		b.store(instr.Map, instr.Value)
	case *ssa.Store:
		b.store(instr.Addr, instr.Val)
	}
}

func (b *boxing) store(to, v ssa.Value) {
	switch to := to.(type) {
	case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
	case *ssa.FieldAddr:
		b.store(to.X, v)
	case *ssa.IndexAddr:
		b.store(to.X, v)
	case *ssa.UnOp:
		b.store(to.X, v)
	case *ssa.Global:
		b.escapes = append(b.escapes, unboxed(v).Type())
	default:
		b.writes = true
	}
}

func unboxed(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return v.X
	case *ssa.ChangeInterface:
		return v.X
	}
	return v
}

// Handed returns how the types of the values that a declaration hands out have changed: those
// that it returns, passes to a function that it is given, writes to an argument, panics with,
// or puts in an interface that its caller can come by. For a variable it is that of its value.
func (c *Change) Handed(key Key, objects [2]types.Object) []Mismatch {
	s := &surfaces{Change: c, seen: map[[2]types.Type]bool{}}
	var given, boxed [2][]types.Type
	var all [2]boxing
	for _, used := range sortedKeys(c.Reach(key)) {
		for side, decls := range c.decls {
			if d := decls[used]; d != nil {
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
			if at := slices.IndexFunc(lists[Old], func(old types.Type) bool { return Alike(old, now) }); at >= 0 {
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

// linkAssertions makes a function that asks for an interface depend on each type that it can
// see and that has it in only one version, and on that type's methods.
func (c *Change) linkAssertions() {
	for key, now := range c.decls[New] {
		var named [2]types.Type
		for side, d := range []*declaration{c.decls[Old][key], now} {
			if obj, ok := d.object(key).(*types.TypeName); ok && !obj.IsAlias() && !types.IsInterface(obj.Type()) {
				named[side] = obj.Type()
			}
		}
		if named[Old] == nil || named[New] == nil {
			continue
		}
		s := &surfaces{Change: c}
		s.compareMethods(place{}, named[Old], named[New])
		if s.compareMethods(place{}, types.NewPointer(named[Old]), types.NewPointer(named[New])); len(s.found) > 0 {
			c.linkAsserters(key, named)
		}
	}
}

func (c *Change) linkAsserters(owner Key, named [2]types.Type) {
	home := c.decls[New][owner].pkg
	for key, now := range c.decls[New] {
		old := c.decls[Old][key]
		if old == nil || len(old.asserted) != len(now.asserted) || len(now.asserted) == 0 || now.pkg != home && !slices.Contains(now.pkg.Types.Imports(), home.Types) {
			continue
		}
		for i := range now.asserted {
			required := [2]*types.Interface{old.asserted[i], now.asserted[i]}
			if implements(named[Old], required[Old]) == implements(named[New], required[New]) {
				continue
			}
			c.link(key, owner)
			for side, t := range named {
				for method := range required[side].Methods() {
					if found, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name()); found != nil {
						c.readers[side].linkObject(key, found)
					}
				}
			}
		}
	}
}

// implements says whether a type has an interface's methods, and whether a pointer to it has.
func implements(t types.Type, required *types.Interface) (has [2]bool) {
	for i, holder := range []types.Type{t, types.NewPointer(t)} {
		set := types.NewMethodSet(holder)
		has[i] = !slices.ContainsFunc(slices.Collect(required.Methods()), func(method *types.Func) bool {
			found := set.Lookup(method.Pkg(), method.Name())
			return found == nil || story.NamedOf(t).TypeParams().Len() == 0 && !types.Identical(found.Type(), method.Type())
		})
	}
	return has
}
