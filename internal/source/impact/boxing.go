package impact

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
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
