// Package flow says where the numbers and slices of some functions can go, without running them.
//
// A proof for short inputs, or for a few calls, is blind to what only happens later. [Limits]
// lists the places where that is likely: where a count meets a constant, or has a type that can
// wrap. [Capacities] lists the slices whose spare capacity some code depends on.
//
// Both read one graph. Its nodes are SSA values, fields and results. Numbers flow along edges,
// whatever the path or the caller. Pointers, slices and maps that may be the same are merged
// into one node, which also stands for all that they hold. So the answers may say too much,
// and serve only to withhold a proof or to choose inputs.
package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/source/load"
)

// place is what a node stands for: a value, a field, or one result of a function.
type place struct {
	value  ssa.Value
	field  *types.Var
	of     *ssa.Function
	result int
}

type node struct {
	merged *node
	facts
	out []edge
}

// edge says that a number depends on another. It is a copy unless there is an operation.
type edge struct {
	to *node
	op ssa.Instruction
}

func (n *node) root() *node {
	for n.merged != nil {
		if n.merged.merged != nil {
			n.merged = n.merged.merged
		}
		n = n.merged
	}
	return n
}

type graph struct {
	funcs      []*ssa.Function
	isStandard func(*types.Package) bool
	nodes      map[place]*node
	all        []*node
}

func newGraph(funcs []*ssa.Function, isStandard func(*types.Package) bool) *graph {
	g := &graph{funcs: funcs, isStandard: isStandard, nodes: map[place]*node{}}
	for instr := range Instructions(funcs) {
		g.add(instr)
	}
	return g
}

func (g *graph) at(p place) *node {
	if g.nodes[p] == nil {
		g.nodes[p] = &node{}
		g.all = append(g.all, g.nodes[p])
	}
	return g.nodes[p].root()
}

func (g *graph) of(v ssa.Value) *node { return g.at(place{value: v}) }

// field returns the node of the field that a value selects.
func (g *graph) field(v ssa.Value) *node {
	if field := selected(v); field != nil {
		return g.at(place{field: field})
	}
	return &node{}
}

// link makes a value of a type flow from one node to another.
func (g *graph) link(t types.Type, from, to *node) {
	switch from, to = from.root(), to.root(); {
	case from == to:
	case isContainer(t):
		from.merged, to.out = to, append(to.out, from.out...)
	default:
		from.out = append(from.out, edge{to: to})
	}
}

func (g *graph) pass(from ssa.Value, to *node) { g.link(from.Type(), g.of(from), to) }

func (g *graph) compute(instr ssa.Instruction, operands ...ssa.Value) {
	for _, operand := range operands {
		from := g.of(operand)
		from.out = append(from.out, edge{g.of(instr.(ssa.Value)), instr})
	}
}

func (g *graph) add(instr ssa.Instruction) {
	v, _ := instr.(ssa.Value)
	read := func(from *node) { g.link(v.Type(), from, g.of(v)) }
	switch instr := instr.(type) {
	case *ssa.Phi, *ssa.ChangeType, *ssa.Convert, *ssa.MultiConvert, *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.SliceToArrayPointer:
		for _, operand := range instr.Operands(nil) {
			g.pass(*operand, g.of(v))
		}
	case *ssa.BinOp:
		if !isComparison(instr.Op) {
			g.compute(instr, instr.X, instr.Y)
		}
	case *ssa.UnOp:
		if instr.Op != token.MUL || !isUpdatedOnce(instr) {
			read(g.of(instr.X))
		}
	case *ssa.Field, *ssa.FieldAddr:
		read(g.field(v))
	case *ssa.IndexAddr, *ssa.Index, *ssa.Lookup, *ssa.Slice, *ssa.TypeAssert:
		read(g.of(*instr.Operands(nil)[0]))
	case *ssa.Extract:
		g.addExtract(instr)
	case *ssa.Store:
		g.pass(instr.Val, g.of(instr.Addr))
	case *ssa.MapUpdate:
		g.pass(instr.Value, g.of(instr.Map))
	case *ssa.MakeClosure:
		for i, binding := range instr.Bindings {
			g.pass(binding, g.of(instr.Fn.(*ssa.Function).FreeVars[i]))
		}
	case *ssa.Return:
		for i, result := range instr.Results {
			g.pass(result, g.at(place{of: instr.Parent(), result: i}))
		}
	case ssa.CallInstruction:
		g.addCall(instr)
	}
}

// isUpdatedOnce reports whether a load is of the element at a loop's counter, which the loop
// then replaces. That makes no count of it.
func isUpdatedOnce(load *ssa.UnOp) bool {
	element, ok := load.X.(*ssa.IndexAddr)
	if !ok || isContainer(load.Type()) {
		return false
	}
	counter, _ := offset(element.Index)
	if _, isPhi := counter.(*ssa.Phi); !isPhi {
		return false
	}
	return slices.ContainsFunc(*element.Index.Referrers(), func(use ssa.Instruction) bool {
		other, ok := use.(*ssa.IndexAddr)
		return ok && other.X == element.X && slices.ContainsFunc(*other.Referrers(), func(use ssa.Instruction) bool { _, ok := use.(*ssa.Store); return ok })
	})
}

func (g *graph) addExtract(instr *ssa.Extract) {
	switch tuple := instr.Tuple.(type) {
	case *ssa.Call:
		for _, callee := range g.callees(tuple.Common()) {
			g.link(instr.Type(), g.at(place{of: callee, result: instr.Index}), g.of(instr))
		}
	case *ssa.Next:
		if instr.Index == 2 {
			g.link(instr.Type(), g.of(tuple.Iter.(*ssa.Range).X), g.of(instr))
		}
	case *ssa.Lookup, *ssa.TypeAssert:
		if instr.Index == 0 {
			g.link(instr.Type(), g.of(*tuple.(ssa.Instruction).Operands(nil)[0]), g.of(instr))
		}
	}
}

func (g *graph) addCall(instr ssa.CallInstruction) {
	call, v := instr.Common(), instr.Value()
	for _, callee := range g.callees(call) {
		for i, arg := range call.Args {
			g.pass(arg, g.of(callee.Params[len(callee.Params)-len(call.Args)+i]))
		}
		if v != nil && callee.Signature.Results().Len() == 1 {
			g.link(v.Type(), g.at(place{of: callee}), g.of(v))
		}
	}
	switch name := builtin(call); {
	case v == nil:
	case name == "append":
		g.pass(call.Args[0], g.of(v))
		g.link(types.Typ[types.Int], g.of(call.Args[1]), g.of(v))
	case name == "min", name == "max":
		g.compute(instr, call.Args...)
	case name == "copy":
		g.link(types.Typ[types.Int], g.of(call.Args[1]), g.of(call.Args[0]))
	case g.library(call) != "":
		for _, arg := range call.Args {
			if types.Identical(arg.Type(), v.Type()) {
				g.pass(arg, g.of(v))
			}
		}
	}
}

// library returns the path of the standard package that a call goes to, or "".
func (g *graph) library(call *ssa.CallCommon) string {
	if callee := call.StaticCallee(); callee != nil && load.Owner(callee) != nil && g.isStandard(load.Owner(callee)) {
		return load.Owner(callee).Path()
	}
	return ""
}

// callees returns the user's functions that a call could go to.
func (g *graph) callees(call *ssa.CallCommon) (funcs []*ssa.Function) {
	if builtin(call) != "" || g.library(call) != "" {
		return nil
	}
	if callee := call.StaticCallee(); callee != nil {
		funcs = []*ssa.Function{callee}
	} else {
		for _, fn := range g.funcs {
			isMethod := fn.Signature.Recv() != nil
			if isMethod == call.IsInvoke() && (!isMethod || fn.Name() == call.Method.Name()) && types.Identical(fn.Signature, call.Signature()) {
				funcs = append(funcs, fn)
			}
		}
	}
	return slices.DeleteFunc(funcs, func(fn *ssa.Function) bool { return len(fn.Params) < len(call.Args) })
}
