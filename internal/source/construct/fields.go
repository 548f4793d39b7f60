package construct

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// A builder or a persistent list is never changed either, but its methods lead to values that no
// constructor makes. Only a story gets to those.

// grown stands, among the indices of fields, for one that a method appends to.
const grown = -1

// variedFields returns the fields in which values can differ once they have been made: those that
// some uses set in what they return, and those that any caller can set. A flag has no border.
func variedFields(prog *load.Program, t *types.Named, uses []use) map[int]bool {
	varied := map[int]bool{}
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() && field.Type().Underlying() != types.Typ[types.Bool] {
			varied[i] = true
		}
	}
	seen := map[*ssa.Function]bool{}
	for _, u := range uses {
		eachStore(prog, t, u.fn, seen, func(field int, store *ssa.Store) {
			if !initialises(store) {
				varied[field] = true
			}
			if call, ok := store.Val.(*ssa.Call); ok && call.Call.Value.Name() == "append" {
				varied[grown] = true
			}
		})
	}
	return varied
}

// givesAll reports whether a constructor sets each of some fields to more than a constant.
func givesAll(prog *load.Program, t *types.Named, constructor *types.Func, fields map[int]bool) bool {
	given := map[int]bool{}
	eachStore(prog, t, prog.SSA.FuncValue(constructor), map[*ssa.Function]bool{}, func(field int, store *ssa.Store) {
		if _, isConst := store.Val.(*ssa.Const); !isConst && fields[field] {
			given[field] = true
		}
	})
	return len(given) == len(fields)
}

// eachStore visits the stores to a type's fields in a function, and in those of the type's package that it calls.
func eachStore(prog *load.Program, t *types.Named, fn *ssa.Function, seen map[*ssa.Function]bool, visit func(field int, store *ssa.Store)) {
	if fn == nil || seen[fn] || !slices.Contains([]*types.Package{nil, t.Obj().Pkg()}, load.Owner(fn)) || fn.Object() != nil && isDecoder(fn.Object()) {
		return
	}
	seen[fn] = true
	for _, block := range prog.Body(fn) {
		for _, instr := range block.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				for address := instr.Addr; address != nil; address = within(address) {
					if field, ok := address.(*ssa.FieldAddr); ok && story.NamedOf(field.X.Type()) == t {
						visit(field.Field, instr)
					}
				}
			case ssa.CallInstruction:
				eachStore(prog, t, instr.Common().StaticCallee(), seen, visit)
			}
		}
	}
}

// within returns the address of the struct or array that an address lies in, or nil.
func within(address ssa.Value) ssa.Value {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return address.X
	case *ssa.IndexAddr:
		return address.X
	}
	return nil
}
