package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// FieldUsers returns those of some functions that look into the fields of a type by code which a
// story's player never runs.
func FieldUsers(prog Program, player *ssa.Function, funcs []*ssa.Function, t *types.Named) (users []*ssa.Function) {
	fields, ok := t.Origin().Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	isHome := only(t.Obj().Pkg())
	played := map[string]bool{}
	for _, fn := range reachable(prog, []*ssa.Function{player}, isHome) {
		played[load.NameOf(fn)] = true
	}
	for _, fn := range funcs {
		unplayed := slices.DeleteFunc(reachable(prog, []*ssa.Function{fn}, isHome), func(fn *ssa.Function) bool { return played[load.NameOf(fn)] })
		for instr := range Instructions(unplayed) {
			if v, ok := instr.(ssa.Value); ok && slices.Contains(slices.Collect(fields.Fields()), selected(v)) {
				users = append(users, fn)
				break
			}
		}
	}
	return users
}

// selected returns the field that a value is, or is the address of, or nil.
func selected(v ssa.Value) *types.Var {
	switch v := v.(type) {
	case *ssa.Field:
		return fieldOf(v.X.Type(), v.Field)
	case *ssa.FieldAddr:
		return fieldOf(v.X.Type(), v.Field)
	}
	return nil
}

// fieldOf returns a field of a struct, or of what a pointer leads to.
func fieldOf(t types.Type, i int) *types.Var {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return fields.Field(i).Origin()
	}
	return nil
}

// maxHops bounds the search through the values that a slice passes.
const maxHops = 6

// loadedField returns the field with whose value a slice may share its spare capacity, or nil.
func loadedField(v ssa.Value, hops int) *types.Var {
	var from []ssa.Value
	switch v := v.(type) {
	case *ssa.Field:
		return selected(v)
	case *ssa.UnOp:
		if address, ok := v.X.(*ssa.FieldAddr); ok {
			return selected(address)
		}
		// A function that defers keeps its results in variables.
		if variable, ok := v.X.(*ssa.Alloc); ok {
			for _, use := range *variable.Referrers() {
				if store, ok := use.(*ssa.Store); ok {
					from = append(from, store.Val)
				}
			}
		}
	case *ssa.Slice:
		if v.Max == nil {
			from = append(from, v.X)
		}
	case *ssa.ChangeType:
		from = append(from, v.X)
	case *ssa.Phi:
		from = v.Edges
	}
	for i := 0; i < len(from) && hops < maxHops; i++ {
		if field := loadedField(from[i], hops+1); field != nil {
			return field
		}
	}
	return nil
}
