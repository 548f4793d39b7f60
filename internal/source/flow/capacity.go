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
func Capacities(prog Program, fn *ssa.Function) map[string]bool {
	home := load.Owner(fn)
	funcs := reachable(prog, declared(fn.Prog.Package(home)), only(home))
	g := newGraph(append(funcs, capacityReaders(prog, fn.Prog.AllPackages(), home)...), prog.IsStandard)
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	own := reachable(prog, []*ssa.Function{fn}, only(home))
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
			if n := g.field(v); depends[n] || extended[n] && handedOut[n] {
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

// capacityReaders returns the functions that plainly depend on some capacity, in the packages that import one.
func capacityReaders(prog Program, all []*ssa.Package, home *types.Package) (funcs []*ssa.Function) {
	for _, pkg := range all {
		if !slices.Contains(pkg.Pkg.Imports(), home) {
			continue
		}
		for _, fn := range reachable(prog, declared(pkg), only(pkg.Pkg)) {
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
