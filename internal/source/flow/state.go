package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Outsiders returns those of some functions that look into the fields of a type by code which a
// story's player never runs.
func Outsiders(player *ssa.Function, funcs []*ssa.Function, t *types.Named) (outsiders []*ssa.Function) {
	fields, ok := t.Origin().Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	isHome := func(pkg *types.Package) bool { return pkg == t.Obj().Pkg() }
	played := map[string]bool{}
	for _, fn := range reachable([]*ssa.Function{player}, isHome) {
		played[load.NameOf(fn)] = true
	}
	for _, fn := range funcs {
		unplayed := slices.DeleteFunc(reachable([]*ssa.Function{fn}, isHome), func(fn *ssa.Function) bool { return played[load.NameOf(fn)] })
		for instr := range Instructions(unplayed) {
			if v, ok := instr.(ssa.Value); ok && slices.Contains(slices.Collect(fields.Fields()), selected(v)) {
				outsiders = append(outsiders, fn)
				break
			}
		}
	}
	return outsiders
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
