package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// Capacities names, as Type.field, the fields that hold slices on whose capacity the package of a
// function depends, or one that imports it. The name "" stands for what that function returns.
//
// Code depends on a capacity if it asks for it, slices past the length, appends to a field and
// keeps the result elsewhere, goes on using a slice that it has appended to, or hands out a field,
// or a pointer into one, that it also appends to.
func Capacities(fn *ssa.Function, isStandard func(*types.Package) bool) map[string]bool {
	home := load.Owner(fn)
	funcs := reachable(declared(fn.Prog.Package(home)), func(pkg *types.Package) bool { return pkg == home })
	g := newGraph(append(funcs, askers(fn.Prog, home)...), isStandard)
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	own := reachable([]*ssa.Function{fn}, func(pkg *types.Package) bool { return pkg == home })
	depends, asked, extended, handedOut := map[*node]bool{}, map[*node]bool{}, map[*node]bool{}, map[*node]bool{}
	for instr := range Instructions(g.funcs) {
		if slice, plainly := readsCapacity(instr); slice != nil {
			depends[g.of(slice)] = true
			asked[g.of(slice)] = asked[g.of(slice)] || plainly && !slices.Contains(own, instr.Parent())
		}
		switch instr := instr.(type) {
		case *ssa.Call:
			if slice := appendedTo(instr, 0); loadedField(slice, 0) != nil {
				extended[g.of(slice)] = true
				depends[g.of(slice)] = depends[g.of(slice)] || isForked(instr)
			}
		case *ssa.Return:
			for _, result := range instr.Results {
				slice := pointedInto(result)
				handedOut[g.of(slice)] = handedOut[g.of(slice)] || loadedField(slice, 0) != nil
			}
		}
	}
	names := map[string]bool{}
	for instr := range Instructions(g.funcs) {
		if v, ok := instr.(ssa.Value); ok && selected(v) != nil {
			if n := g.at(place{field: selected(v)}); depends[n] || extended[n] && handedOut[n] {
				names[load.FieldName((*instr.Operands(nil)[0]).Type(), selected(v))] = true
			}
		}
	}
	for p, n := range g.nodes {
		n = n.root()
		for i := 0; asked[n] && i < fn.Signature.Results().Len(); i++ {
			// A caller may pass the result on.
			param, ok := p.value.(*ssa.Parameter)
			passed := ok && token.IsExported(param.Parent().Name()) && types.Identical(param.Type(), fn.Signature.Results().At(i).Type())
			names[""] = names[""] || passed || p == place{of: fn, result: i}
		}
	}
	return names
}

// askers returns the functions that plainly depend on some capacity, in the packages that import one.
func askers(prog *ssa.Program, home *types.Package) (funcs []*ssa.Function) {
	for _, pkg := range prog.AllPackages() {
		if !slices.Contains(pkg.Pkg.Imports(), home) {
			continue
		}
		for _, fn := range reachable(declared(pkg), func(other *types.Package) bool { return other == pkg.Pkg }) {
			for instr := range Instructions([]*ssa.Function{fn}) {
				if _, plainly := readsCapacity(instr); plainly {
					funcs = append(funcs, fn)
					break
				}
			}
		}
	}
	return funcs
}

// pointedInto returns the slice that a pointer leads into. Any other value stands for itself.
func pointedInto(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		return pointedInto(v.X)
	case *ssa.IndexAddr:
		return v.X
	}
	return v
}

// readsCapacity returns the slice whose capacity an instruction may depend on, and whether it plainly does.
func readsCapacity(instr ssa.Instruction) (slice ssa.Value, plainly bool) {
	switch instr := instr.(type) {
	case *ssa.Call:
		if builtin(instr.Common()) == "cap" {
			return instr.Call.Args[0], true
		}
		if slice := appendedTo(instr, 0); slice != nil && outlives(slice, instr) {
			return slice, true
		}
	case *ssa.Slice:
		if mayExceedLength(instr) {
			sum, isSum := instr.High.(*ssa.BinOp)
			_, isConstant := instr.High.(*ssa.Const)
			return instr.X, isConstant || isSum && sum.Op == token.ADD
		}
	}
	return nil, false
}

// mayExceedLength reports whether a slice expression could take in spare capacity.
func mayExceedLength(slice *ssa.Slice) bool {
	if _, isSlice := slice.X.Type().Underlying().(*types.Slice); !isSlice || slice.High == nil {
		return false
	}
	high, by := offset(slice.High)
	if n, ok := number(slice.High); ok && n == 0 || by <= 0 && isLengthOf(high, slice.X) {
		return false
	}
	// Whatever a library finds in a slice lies within it.
	if call, ok := high.(*ssa.Call); ok && by <= 0 && slices.ContainsFunc(call.Call.Args, func(arg ssa.Value) bool {
		return builtin(call.Common()) == "min" && isLengthOf(arg, slice.X) || builtin(call.Common()) == "" && isSame(arg, slice.X) && call.Call.StaticCallee() != nil && load.Owner(call.Call.StaticCallee()) != load.Owner(slice.Parent())
	}) {
		return false
	}
	for block := slice.Block(); block.Idom() != nil; block = block.Idom() {
		if branch, ok := block.Idom().Instrs[len(block.Idom().Instrs)-1].(*ssa.If); ok && len(block.Preds) == 1 && ensuresWithin(branch, block == block.Idom().Succs[0], slice) {
			return false
		}
	}
	return true
}

var (
	negations = map[token.Token]token.Token{token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS}
	slack     = map[token.Token]int64{token.LSS: 1, token.GTR: 1}
)

// ensuresWithin reports whether one way out of a branch puts the end of a slice expression within the length.
func ensuresWithin(branch *ssa.If, holds bool, slice *ssa.Slice) bool {
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || negations[test.Op] == token.ILLEGAL {
		return false
	}
	op, less, greater := test.Op, test.X, test.Y
	if !holds {
		op = negations[op]
	}
	if op == token.GTR || op == token.GEQ {
		less, greater = greater, less
	}
	high, by := offset(slice.High)
	least, isLeast := number(less)
	end, isEnd := number(slice.High)
	return isLengthOf(greater, slice.X) && (isLeast && isEnd && end <= least+slack[op] || isSame(less, slice.High) || isSame(less, high) && by <= slack[op])
}

func isLengthOf(v, slice ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	return ok && builtin(call.Common()) == "len" && isSame(call.Call.Args[0], slice)
}

// isSame reports whether two values are one, or equal constants, or read from one field.
func isSame(a, b ssa.Value) bool {
	x, isNumber := number(a)
	y, isAlso := number(b)
	_, isLoad := a.(*ssa.UnOp)
	_, isLoadToo := b.(*ssa.UnOp)
	return a == b || isNumber && isAlso && x == y || isLoad && isLoadToo && loadedField(a, 0) != nil && loadedField(a, 0) == loadedField(b, 0)
}

// maxHops bounds the search through the values that a slice passes.
const maxHops = 6

// loadedField returns the field with whose value a slice may share its spare capacity, or nil.
func loadedField(v ssa.Value, hops int) *types.Var {
	var from []ssa.Value
	switch v := v.(type) {
	case *ssa.Field:
		return fieldOf(v.X.Type(), v.Field)
	case *ssa.UnOp:
		if address, ok := v.X.(*ssa.FieldAddr); ok {
			return fieldOf(address.X.Type(), address.Field)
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
