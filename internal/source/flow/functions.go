package flow

import (
	"go/constant"
	"go/token"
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

// reachable returns some functions and those that they name, however indirectly, of the
// packages that are wanted. A value that is put in an interface names its methods.
func reachable(from []*ssa.Function, wanted func(*types.Package) bool) (funcs []*ssa.Function) {
	seen := map[*ssa.Function]bool{nil: true}
	add := func(fn *ssa.Function) {
		if seen[fn] {
			return
		}
		seen[fn] = true
		if owner := load.Owner(fn); owner == nil {
			funcs = append(funcs, fn)
		} else if wanted(owner) {
			fn.Prog.Package(owner).Build()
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

func isComparison(op token.Token) bool {
	return op == token.EQL || op == token.NEQ || op == token.LSS || op == token.LEQ || op == token.GTR || op == token.GEQ
}

// number returns a numeric constant, cut off at a size that no count reaches.
func number(v ssa.Value) (n int64, ok bool) {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil || c.Value.Kind() != constant.Int && c.Value.Kind() != constant.Float {
		return 0, false
	}
	f, _ := constant.Float64Val(c.Value)
	if n, exact := constant.Int64Val(constant.ToInt(c.Value)); exact && max(f, -f) < maxNumber {
		return n, true
	}
	// A fraction is met by what shrinks, or grows by small steps.
	if max(f, -f) < 1 && f != 0 {
		f = 1 / f
	}
	return int64(max(-maxNumber, min(f, maxNumber))), true
}

const maxNumber = 1 << 62

// offset takes a sum of a value and a constant apart.
func offset(v ssa.Value) (base ssa.Value, by int64) {
	if sum, ok := v.(*ssa.BinOp); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
		if n, ok := number(sum.Y); ok {
			return sum.X, map[token.Token]int64{token.ADD: n, token.SUB: -n}[sum.Op]
		}
	}
	return v, 0
}
