// Package effect judges, without running it, what a function could do.
//
// The native search feeds a function arbitrary inputs, so it may run only where
// no input can lead to a side effect. The analysis walks every function that
// the target mentions, and every method of the types that it puts in an
// interface or is given in one, down to the standard library, which package
// stdlib judges by name. A call through a value can then only reach code that
// was walked, unless the value came from a package variable; such variables count
// as effects. Doubt always counts as an effect: the interpreter still explores
// those functions.
package effect

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/stdlib"
	"github.com/fencepost-go/fencepost/internal/term"
)

// Summary is what a function could do, with all that it can call.
type Summary struct {
	// Effect is a side effect that it may reach, or empty if there is none.
	Effect string
	// Rounds says that its floats may differ in the last digits between
	// processors, through fused multiply-adds or package math.
	Rounds bool
	// Unordered says that it may iterate over a map.
	Unordered bool
	// Helpers names the declarations of its own package that it can call,
	// nearest first, itself included.
	Helpers []string
}

// SharedState is the effect of a function that writes to a package variable.
const SharedState = "changes a package variable"

type walker struct {
	prog    *program.Program
	home    *types.Package
	summary Summary
	queue   []task
	walked  int
	seen    map[task]bool
	named   map[string]bool
}

// task is a function to walk. Under a sync.Once it may set package variables,
// since that looks the same whenever it happens.
type task struct {
	fn   *ssa.Function
	once bool
}

func newWalker(prog *program.Program, home *types.Package) *walker {
	return &walker{prog: prog, home: home, seen: map[task]bool{}, named: map[string]bool{}}
}

// drain walks what has been added, and all that it leads to.
func (w *walker) drain() {
	for ; w.walked < len(w.queue); w.walked++ {
		w.walk(w.queue[w.walked])
	}
}

func (w *walker) add(t task) {
	if t.fn != nil && !w.seen[t] {
		w.seen[t] = true
		w.queue = append(w.queue, t)
	}
}

func (w *walker) found(effect string) {
	if w.summary.Effect == "" {
		w.summary.Effect = effect
	}
}

func (w *walker) walk(t task) {
	owner, name := program.Owner(t.fn), program.NameOf(t.fn)
	if owner != nil && w.prog.IsStandard(owner) {
		w.standard(owner.Path(), name)
		return
	}
	if owner == w.home && !w.named[name] {
		w.named[name] = true
		w.summary.Helpers = append(w.summary.Helpers, name)
	}
	blocks := w.prog.Body(t.fn)
	if blocks == nil {
		w.found("calls assembly or cgo")
	}
	for _, block := range blocks {
		for _, instr := range block.Instrs {
			w.instruction(instr, t.once)
		}
	}
}

func (w *walker) standard(path, name string) {
	w.found(stdlib.Effect(path, name))
	f, modelled := term.FuncNamed(name)
	w.summary.Rounds = w.summary.Rounds || path == "math/cmplx" ||
		path == "math" && (modelled && f.Approximate() || approximate[name])
	w.summary.Unordered = w.summary.Unordered || path == "maps" || path == "reflect"
}

// approximate are the inexact functions of package math that have no term.
var approximate = map[string]bool{
	"Sincos": true, "Lgamma": true, "Erfinv": true, "Erfcinv": true,
	"J0": true, "J1": true, "Jn": true, "Y0": true, "Y1": true, "Yn": true,
}

func (w *walker) instruction(instr ssa.Instruction, once bool) {
	switch instr := instr.(type) {
	case *ssa.Go, *ssa.Send:
		w.found(stdlib.Concurrency)
	case *ssa.Select:
		if !PollsContext(instr) {
			w.found(stdlib.Concurrency)
		}
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			w.found(stdlib.Concurrency)
		}
	case *ssa.BinOp:
		w.summary.Rounds = w.summary.Rounds || rounds(instr)
	case *ssa.Range:
		_, isMap := instr.X.Type().Underlying().(*types.Map)
		w.summary.Unordered = w.summary.Unordered || isMap
	case *ssa.MakeInterface:
		w.methods(instr.X.Type(), once, map[types.Type]bool{})
	case *ssa.Call:
		once = once || isOnce(instr.Common().StaticCallee())
	case *ssa.MakeClosure:
		once = once || passedToOnce(instr)
	}
	if !once && writtenGlobal(w.prog, instr) != nil {
		w.found(SharedState)
	}
	for _, operand := range instr.Operands(nil) {
		switch operand := (*operand).(type) {
		case *ssa.Function:
			w.add(task{operand, once})
		case *ssa.Global:
			w.found(globalEffect(w.prog, operand))
		}
	}
}

// methods adds what could be called on a value once it is in an interface,
// and, by the reflection of fmt and its like, on its parts.
func (w *walker) methods(t types.Type, once bool, seen map[types.Type]bool) {
	if seen[t] || types.IsInterface(t) {
		return
	}
	seen[t] = true
	for method := range w.prog.SSA.MethodSets.MethodSet(t).Methods() {
		// Only its own package can call an unexported method.
		if obj := method.Obj(); obj.Exported() || !w.prog.IsStandard(obj.Pkg()) {
			w.add(task{w.prog.SSA.MethodValue(method), once})
		}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if w.prog.IsStandard(named.Obj().Pkg()) {
			return
		}
		w.methods(types.NewPointer(named), once, seen)
	}
	for _, part := range parts(t) {
		w.methods(part, once, seen)
	}
}

func parts(t types.Type) []types.Type {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		var fields []types.Type
		for field := range t.Fields() {
			fields = append(fields, field.Type())
		}
		return fields
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	}
	return nil
}

// rounds reports whether some processors may fuse an operation with a later one.
func rounds(op *ssa.BinOp) bool {
	basic, ok := op.Type().Underlying().(*types.Basic)
	switch {
	case !ok || op.Op != token.MUL && op.Op != token.QUO:
		return false
	case basic.Info()&types.IsComplex != 0:
		return true
	case basic.Info()&types.IsFloat == 0 || op.Op == token.QUO:
		return false
	}
	// Inlining and registers can carry a product to an addition far away.
	for _, use := range *op.Referrers() {
		switch use := use.(type) {
		case *ssa.Convert, *ssa.MakeInterface:
		case *ssa.BinOp:
			if use.Op == token.ADD || use.Op == token.SUB {
				return true
			}
		default:
			return true
		}
	}
	return false
}

func isOnce(fn *ssa.Function) bool { return fn != nil && fn.String() == "(*sync.Once).Do" }

func passedToOnce(closure *ssa.MakeClosure) bool {
	uses := *closure.Referrers()
	if len(uses) != 1 {
		return false
	}
	call, ok := uses[0].(*ssa.Call)
	return ok && isOnce(call.Common().StaticCallee())
}
