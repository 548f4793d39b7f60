package flow

import (
	"go/types"
	"iter"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Instructions yields those of some functions.
func Instructions(funcs []*ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, fn := range funcs {
			for _, block := range fn.Blocks {
				for _, instr := range block.Instrs {
					if !yield(instr) {
						return
					}
				}
			}
		}
	}
}

// Program is what is needed of a [load.Program].
type Program interface {
	IsStandard(*types.Package) bool
	Build(*types.Package)
}

// reachable returns some functions and those that they name, however indirectly, of the
// packages that are wanted. A value that is put in an interface names its methods.
func reachable(program Program, from []*ssa.Function, wanted func(*types.Package) bool) (funcs []*ssa.Function) {
	seen := map[*ssa.Function]bool{nil: true}
	add := func(fn *ssa.Function) {
		if seen[fn] {
			return
		}
		seen[fn] = true
		if owner := load.Owner(fn); owner == nil {
			funcs = append(funcs, fn)
		} else if wanted(owner) {
			program.Build(owner)
			funcs = append(funcs, fn)
		}
	}
	for _, fn := range from {
		add(fn)
	}
	for i := 0; i < len(funcs); i++ {
		prog := funcs[i].Prog
		for instr := range Instructions(funcs[i : i+1]) {
			for _, operand := range instr.Operands(nil) {
				if fn, ok := (*operand).(*ssa.Function); ok {
					add(fn)
				}
			}
			if boxing, ok := instr.(*ssa.MakeInterface); ok {
				for method := range prog.MethodSets.MethodSet(boxing.X.Type()).Methods() {
					add(prog.FuncValue(method.Obj().(*types.Func).Origin()))
				}
			}
		}
	}
	return funcs
}

func only(wanted *types.Package) func(*types.Package) bool {
	return func(pkg *types.Package) bool { return pkg == wanted }
}

// declared returns the functions and methods of a package.
func declared(pkg *ssa.Package) (funcs []*ssa.Function) {
	for _, name := range slices.Sorted(maps.Keys(pkg.Members)) {
		switch member := pkg.Members[name].(type) {
		case *ssa.Function:
			funcs = append(funcs, member)
		case *ssa.Type:
			if named, ok := member.Type().(*types.Named); ok {
				for method := range named.Methods() {
					funcs = append(funcs, pkg.Prog.FuncValue(method))
				}
			}
		}
	}
	return slices.DeleteFunc(funcs, func(fn *ssa.Function) bool { return fn == nil || load.IsHarness(fn) })
}
