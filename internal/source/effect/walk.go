package effect

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

type walker struct {
	prog    *load.Program
	home    *types.Package
	summary Summary
	queue   []task
	walked  int
	seen    map[task]bool
	named   map[string]bool
	// traced and mixed hold the variables, and the initialisers' instructions, so far.
	traced map[*ssa.Global]bool
	mixed  map[ssa.Instruction]bool
	// world holds what the effects so far are about.
	world value.World
	// passOver, where set, says which functions another walk will see to.
	passOver func(task) bool
}

// task is a function to walk.
type task struct {
	fn   *ssa.Function
	when phase
}

// phase says when code runs. Only in a plain call is it an effect to set a package
// variable, since the others look the same whenever they happen.
type phase uint8

const (
	calling phase = iota
	underOnce
	starting
)

func newWalker(prog *load.Program, home *types.Package) *walker {
	return &walker{
		prog: prog, home: home, seen: map[task]bool{}, named: map[string]bool{},
		traced: map[*ssa.Global]bool{}, mixed: map[ssa.Instruction]bool{},
	}
}

// drain walks what has been added, and all that it leads to.
func (w *walker) drain() {
	for ; w.walked < len(w.queue) && (w.passOver == nil || !w.world.Has(value.Elsewhere)); w.walked++ {
		w.walk(w.queue[w.walked])
	}
}

// findsEffect walks only until there is an effect, and reports whether there is.
func (w *walker) findsEffect() bool {
	for ; w.walked < len(w.queue) && w.summary.Effect == reason.None; w.walked++ {
		w.walk(w.queue[w.walked])
	}
	return w.summary.Effect != reason.None
}

func (w *walker) add(t task) {
	if t.fn != nil && !w.seen[t] && (w.passOver == nil || !w.passOver(t)) {
		w.seen[t] = true
		w.queue = append(w.queue, t)
	}
}

// found notes an effect that no test can stand in for.
func (w *walker) found(effect reason.Reason) { w.foundIn(effect, value.Elsewhere, calling) }

// foundIn notes an effect. A test can stand in for the world only during a plain call.
func (w *walker) foundIn(effect reason.Reason, part value.World, when phase) {
	if part != 0 && when != calling {
		part = value.Elsewhere
	}
	w.summary.Effect, w.world = cmp.Or(w.summary.Effect, effect), w.world|part
}

// uses notes the effect of a standard function or variable.
func (w *walker) uses(path, name string, when phase) {
	w.summary.Traits |= library.TraitsOf(path, name)
	effect := cmp.Or(library.Effect(path, name), library.Risk(path, name))
	w.foundIn(effect, facilities.All.PartOf(effect), when)
}

func (w *walker) walk(t task) {
	owner, name := load.Owner(t.fn), load.NameOf(t.fn)
	if owner != nil && w.prog.IsStandard(owner) {
		w.standard(owner.Path(), name, t.when)
		return
	}
	if owner == w.home && !w.named[name] && t.when != starting {
		w.named[name] = true
		w.summary.Helpers = append(w.summary.Helpers, name)
	}
	blocks := w.prog.Body(t.fn)
	if blocks == nil {
		w.found(reason.Assembly)
	}
	for _, block := range blocks {
		for _, instr := range block.Instrs {
			w.instruction(instr, t.when)
		}
	}
}

func (w *walker) standard(path, name string, when phase) {
	w.uses(path, name, when)
	f, modelled := term.FuncNamed(name)
	w.summary.Rounds = w.summary.Rounds || library.Approximate.Covers(path, name) || path == "math" && modelled && f.Approximate()
	w.summary.Unordered = w.summary.Unordered || library.Unordered.Covers(path, name)
}

func (w *walker) instruction(instr ssa.Instruction, when phase) {
	if excused(instr) {
		return
	}
	// A function that start-up code does not call itself may be called at any time.
	later := when
	if when == starting {
		later = calling
	}
	var callee ssa.Value
	switch instr := instr.(type) {
	case *ssa.Go, *ssa.Send:
		w.found(reason.Concurrency)
	case *ssa.Select:
		if slices.ContainsFunc(instr.States, func(state *ssa.SelectState) bool { return state.Dir != types.RecvOnly }) {
			w.found(reason.Concurrency)
		} else if !PollsContext(instr) {
			w.foundIn(reason.Concurrency, facilities.All.Receiving(), when)
		}
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			w.foundIn(reason.Concurrency, facilities.All.Receiving(), when)
		}
	case *ssa.BinOp:
		w.summary.Rounds = w.summary.Rounds || rounds(instr)
	case *ssa.Range:
		_, isMap := instr.X.Type().Underlying().(*types.Map)
		w.summary.Unordered = w.summary.Unordered || isMap
	case *ssa.Convert:
		if ShowsAddress(instr) {
			w.found(reason.Address)
		}
	case *ssa.MakeInterface:
		w.methods(instr.X.Type(), later, map[types.Type]bool{})
	case *ssa.Call:
		if callee = instr.Call.Value; calls(instr, library.Once) {
			later = underOnce
		}
		if instr.Call.IsInvoke() && instr.Call.Method.Name() == "Local" {
			w.foundIn(reason.TimeZone, facilities.All.PartOf(reason.TimeZone), when)
		}
	case *ssa.MakeClosure:
		if passedToOnce(instr) {
			later = underOnce
		}
	}
	for _, operand := range instr.Operands(nil) {
		switch operand := (*operand).(type) {
		case *ssa.Function:
			if operand == callee {
				w.add(task{operand, when})
			} else {
				w.add(task{operand, later})
			}
		case *ssa.Global:
			w.global(instr, operand, when)
		}
	}
}

func (w *walker) global(instr ssa.Instruction, g *ssa.Global, when phase) {
	if when == calling && writes(w.prog, instr, g) {
		w.found(reason.SharedState)
	}
	switch {
	case isError(g.Type().(*types.Pointer).Elem()):
	case w.prog.IsStandard(g.Pkg.Pkg):
		w.uses(g.Pkg.Pkg.Path(), g.Name(), when)
	case !w.prog.HasSource(g.Pkg.Pkg):
		w.found(reason.Assembly)
	case w.passOver == nil:
		w.variable(g)
	case w.prog.IsSetUp(g.Object()):
	case w.prog.IsOutsideSetting(g.Object()):
		w.foundIn(reason.Environment, value.Settings, when)
	default:
		w.variable(g)
	}
}

// methods adds what could be called on a value once it is in an interface,
// and, by the reflection of fmt and its like, on its parts.
func (w *walker) methods(t types.Type, when phase, seen map[types.Type]bool) {
	if seen[t] || types.IsInterface(t) {
		return
	}
	seen[t] = true
	for method := range w.prog.SSA.MethodSets.MethodSet(t).Methods() {
		// Only its own package can call an unexported method, and no standard one
		// calls Time.Local through an interface.
		if obj := method.Obj(); obj.Pkg() == nil || obj.Exported() && obj.Name() != "Local" || !w.prog.IsStandard(obj.Pkg()) {
			w.add(task{w.prog.SSA.MethodValue(method), when})
		}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if w.prog.IsStandard(named.Obj().Pkg()) {
			return
		}
		w.methods(types.NewPointer(named), when, seen)
	}
	for _, part := range parts(t) {
		w.methods(part, when, seen)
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

func passedToOnce(closure *ssa.MakeClosure) bool {
	uses := *closure.Referrers()
	if len(uses) != 1 {
		return false
	}
	call, ok := uses[0].(*ssa.Call)
	return ok && calls(call, library.Once)
}
