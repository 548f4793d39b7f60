package effect

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// holdsCode reports whether a value of the type can lead to a function.
func holdsCode(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] || isError(t) || isInert(t) {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Signature, *types.Interface, *types.Chan:
		return true
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return holdsCode(v.Type(), seen) })
	}
	return slices.ContainsFunc(parts(t), func(part types.Type) bool { return holdsCode(part, seen) })
}

func isInert(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && library.Inert.Covers(library.Symbol(named.Obj()))
}

// writes reports whether an instruction, or one that its result flows to, may change
// what a variable refers to. It follows addresses into static calls, but not through memory;
// the interpreter sees the writes that get past it.
func writes(prog *load.Program, instr ssa.Instruction, g *ssa.Global) bool {
	return (&tracker{prog, map[ssa.Value]bool{}, prog.IsOwn(g.Pkg.Pkg)}).writes(instr, g)
}

type tracker struct {
	prog *load.Program
	seen map[ssa.Value]bool
	// watched says that the variable is the module's own, so that a native run sees what fills it.
	watched bool
}

func (t *tracker) writes(instr ssa.Instruction, v ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		return instr.Addr == v
	case *ssa.MapUpdate:
		return instr.Map == v
	case ssa.CallInstruction:
		return t.callWrites(instr.Common(), v)
	case *ssa.Lookup:
		return instr.X == v && t.isWritten(instr)
	case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Field, *ssa.Index, *ssa.Slice, *ssa.Extract, *ssa.ChangeType, *ssa.MakeInterface:
		return t.isWritten(instr.(ssa.Value))
	}
	return false
}

func (t *tracker) isWritten(v ssa.Value) bool {
	if basic, ok := v.Type().Underlying().(*types.Basic); t.seen[v] || ok && basic.Kind() != types.UnsafePointer {
		return false
	}
	t.seen[v] = true
	return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool { return t.writes(use, v) })
}

func (t *tracker) callWrites(call *ssa.CallCommon, v ssa.Value) bool {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return slices.Contains([]string{"copy", "delete", "clear"}, builtin.Name()) && call.Args[0] == v
	}
	callee := call.StaticCallee()
	if boxed, ok := v.(*ssa.MakeInterface); ok {
		_, isPointer := boxed.X.Type().Underlying().(*types.Pointer)
		return !t.watched && callee != nil && (library.Fills.Covers(load.SymbolOf(callee)) || isPointer && callee.String() == "reflect.ValueOf")
	}
	pointer, isPointer := v.Type().Underlying().(*types.Pointer)
	if callee == nil || len(call.Args) == 0 || library.Caches.Covers(load.SymbolOf(callee)) || isPointer && isInert(pointer.Elem()) {
		return false
	}
	if t.prog.Body(callee) == nil || strings.HasPrefix(callee.String(), "(*sync") {
		return isPointer && call.Args[0] == v && !library.OnlyReads.Covers(load.SymbolOf(callee))
	}
	for i, arg := range call.Args {
		if arg == v && t.isWritten(callee.Params[i]) {
			return true
		}
	}
	return false
}
