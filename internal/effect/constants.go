package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/program"
)

// Constants returns the variables of a package that keep their initial value:
// error sentinels, and unexported variables whose contents the package's
// functions only ever read. A proof may rest on those, and on no others.
func Constants(pkg *program.Package) map[*types.Var]bool {
	constant := map[*types.Var]bool{}
	for _, member := range pkg.SSA.Members {
		if g, ok := member.(*ssa.Global); ok && g.Object() != nil {
			constant[g.Object().(*types.Var)] = !ast.IsExported(g.Name()) || isError(g.Object().Type())
		}
	}
	pkg.SSA.Build()
	var visit func(fn *ssa.Function)
	visit = func(fn *ssa.Function) {
		for _, inner := range fn.AnonFuncs {
			visit(inner)
		}
		initial := fn.Parent() == nil && (fn.Name() == "init" || strings.HasPrefix(fn.Name(), "init#"))
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				for _, operand := range instr.Operands(nil) {
					g, ok := (*operand).(*ssa.Global)
					if ok && g.Object() != nil && !onlyReads(instr, g, initial) {
						constant[g.Object().(*types.Var)] = false
					}
				}
			}
		}
	}
	visit(pkg.SSA.Func("init"))
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if fn := pkg.SSA.Prog.FuncValue(pkg.Info.Defs[decl.Name].(*types.Func)); fn != nil {
					visit(fn)
				}
			}
		}
	}
	return constant
}

// onlyReads reports whether an instruction, and all that flows from it, leaves
// what v refers to as it is. Initialisers may store to it.
func onlyReads(instr ssa.Instruction, v ssa.Value, initial bool) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		return initial && instr.Addr == v
	case *ssa.MapUpdate:
		return initial && instr.Map == v
	case *ssa.BinOp:
		return true
	case *ssa.Call:
		if builtin, ok := instr.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name() == "len" || builtin.Name() == "cap"
		}
		return false
	case *ssa.UnOp:
		if instr.Op != token.MUL {
			return false
		}
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Field, *ssa.Index, *ssa.Slice, *ssa.Lookup, *ssa.Range, *ssa.Next, *ssa.Extract:
	default:
		return false
	}
	result := instr.(ssa.Value)
	if !refers(result.Type()) {
		return true
	}
	for _, use := range *result.Referrers() {
		if !onlyReads(use, result, initial) {
			return false
		}
	}
	return true
}

// refers reports whether a value of the type lets its holder change another's data.
func refers(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); isError(t) || ok && inert[types.TypeString(pointer.Elem(), nil)] {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Struct, *types.Array:
		return slices.ContainsFunc(parts(t), refers)
	}
	return true
}
