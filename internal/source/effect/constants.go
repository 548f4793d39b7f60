package effect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Constants returns the variables of a package that keep their initial value:
// error sentinels, and unexported variables whose contents the package's
// functions only ever read. A proof may rest on those, and on no others. What the linker or
// another build could do to one is for load.Program.BuildBounds to say.
func Constants(pkg *load.Package) map[*types.Var]bool {
	constant := map[*types.Var]bool{}
	for _, member := range pkg.SSA.Members {
		if g, ok := member.(*ssa.Global); ok && g.Object() != nil {
			constant[g.Object().(*types.Var)] = !ast.IsExported(g.Name()) || isError(g.Object().Type())
		}
	}
	eachInstruction(pkg, func(instr ssa.Instruction) {
		for _, operand := range instr.Operands(nil) {
			g, ok := (*operand).(*ssa.Global)
			if ok && g.Object() != nil && !onlyReads(instr, g, isInitial(instr.Parent())) {
				constant[g.Object().(*types.Var)] = false
			}
		}
	})
	return constant
}

type assignedIn struct{ pkg *load.Package }

// IsAssigned reports whether a function of a package stores to a variable, or to a part of it,
// other than as the program starts or under a sync.Once.
func IsAssigned(prog *load.Program, pkg *load.Package, g *ssa.Global) bool {
	return load.Remember(prog, assignedIn{pkg}, func() map[*ssa.Global]bool { return assignments(pkg) })[g]
}

func assignments(pkg *load.Package) map[*ssa.Global]bool {
	stores, once := map[*ssa.Function][]*ssa.Global{}, map[ssa.Value]bool{}
	eachInstruction(pkg, func(instr ssa.Instruction) {
		var targets []ssa.Value
		switch instr := instr.(type) {
		case *ssa.Store:
			targets = []ssa.Value{instr.Addr}
		case *ssa.MapUpdate:
			targets = []ssa.Value{instr.Map}
		case *ssa.Call:
			if callee := instr.Call.StaticCallee(); callee != nil && callee.String() == "(*sync.Once).Do" {
				once[instr.Call.Args[1]] = true
			} else {
				// This is how flag.IntVar and json.Unmarshal are told what to set.
				targets = slices.DeleteFunc(slices.Clone(instr.Call.Args), func(arg ssa.Value) bool { return !isPlainAddress(arg) })
			}
		}
		for _, target := range targets {
			if g := variableUnder(target); g != nil {
				stores[instr.Parent()] = append(stores[instr.Parent()], g)
			}
		}
	})
	assigned := map[*ssa.Global]bool{}
	for fn, variables := range stores {
		for _, g := range variables {
			assigned[g] = assigned[g] || !isInitial(fn) && !once[fn]
		}
	}
	return assigned
}

// isPlainAddress reports whether a value is the address of a number or string, or is any
// address in an interface.
func isPlainAddress(v ssa.Value) bool {
	if boxed, ok := v.(*ssa.MakeInterface); ok {
		_, isVariable := boxed.X.(*ssa.Global)
		return isVariable
	}
	pointer, ok := v.Type().Underlying().(*types.Pointer)
	if ok {
		_, ok = pointer.Elem().Underlying().(*types.Basic)
	}
	return ok
}

// variableUnder returns the package variable that an address is in, or is reached through.
func variableUnder(v ssa.Value) *ssa.Global {
	switch v := v.(type) {
	case *ssa.Global:
		return v
	case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.UnOp, *ssa.MakeInterface:
		return variableUnder(*v.(ssa.Instruction).Operands(nil)[0])
	}
	return nil
}

func isInitial(fn *ssa.Function) bool {
	return fn.Parent() == nil && (fn.Name() == "init" || strings.HasPrefix(fn.Name(), "init#"))
}

func eachInstruction(pkg *load.Package, do func(ssa.Instruction)) {
	pkg.Build()
	var visit func(fn *ssa.Function)
	visit = func(fn *ssa.Function) {
		for _, inner := range fn.AnonFuncs {
			visit(inner)
		}
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				do(instr)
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
	if pointer, ok := t.(*types.Pointer); isError(t) || ok && isInert(pointer.Elem()) {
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
