package effect

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// A trail is all that matters to a walk in some code. Many walks pass the same code, so it is
// read only once.
type trail struct {
	// effect is the first, and world what all of them are about.
	effect            reason.Reason
	world             value.World
	traits            library.Trait
	rounds, unordered bool
	// steps are in the order of the code, each once.
	steps []step
}

// step leads on from a trail in one of three ways. The zero step marks the place of its first effect.
type step struct {
	task     *task
	methods  *trail
	variable *ssa.Global
	when     phase
}

// task is a function to walk.
type task struct {
	use
	owner *types.Package
	trail func() *trail
}

type use struct {
	fn   *ssa.Function
	when phase
}

// phase says when code runs. Only in a plain call is it an effect to set a package
// variable, since the others look the same whenever they happen.
type phase uint8

const (
	calling phase = iota
	// filling is a plain call whose result a memo keeps for later ones.
	filling
	underOnce
	starting
)

// in returns the phase of a function's own instructions.
func (when phase) in(prog *load.Program, fn *ssa.Function) phase {
	if when == calling && len(MemoWrites(prog, fn)) > 0 {
		return filling
	}
	return when
}

// allows returns the part of the world that an effect is about. A test can stand in for one
// only during a plain call, though a memo may keep what is the same in every test.
func (when phase) allows(part value.World) value.World {
	if part != 0 && when != calling && (when != filling || !facilities.All.IsConstant(part)) {
		return value.Elsewhere
	}
	return part
}

// atlas holds the trails of a program.
type atlas struct {
	prog *load.Program

	mu    sync.Mutex
	tasks map[use]*task
	// boxed holds a func() *trail for each type, by phase.
	boxed [starting + 1]typeutil.Map
}

type atlasKey struct{}

func atlasOf(prog *load.Program) *atlas {
	return load.Remember(prog, atlasKey{}, func() *atlas { return &atlas{prog: prog, tasks: map[use]*task{}} })
}

func (a *atlas) taskOf(fn *ssa.Function, when phase) *task {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.tasks[use{fn, when}]
	if t == nil {
		t = &task{use: use{fn, when}, owner: load.Owner(fn)}
		t.trail = sync.OnceValue(func() *trail { return a.read(func(r *reader) { r.function(t) }) })
		a.tasks[t.use] = t
	}
	return t
}

// methodsOf returns the trail of a value that is put in an interface.
func (a *atlas) methodsOf(t types.Type, when phase) *trail {
	a.mu.Lock()
	read, known := a.boxed[when].At(t).(func() *trail)
	if !known {
		read = sync.OnceValue(func() *trail { return a.read(func(r *reader) { r.methods(t, when, map[types.Type]bool{}) }) })
		a.boxed[when].Set(t, read)
	}
	a.mu.Unlock()
	return read()
}

// reader makes a trail.
type reader struct {
	*atlas
	*trail
	has      map[step]bool
	operands []*ssa.Value
}

func (a *atlas) read(code func(*reader)) *trail {
	r := &reader{atlas: a, trail: &trail{}, has: map[step]bool{}}
	code(r)
	return r.trail
}

func (r *reader) add(s step) {
	if !r.has[s] {
		r.has[s], r.steps = true, append(r.steps, s)
	}
}

func (r *reader) names(fn *ssa.Function, when phase) {
	if fn != nil {
		r.add(step{task: r.taskOf(fn, when)})
	}
}

// found notes an effect that no test can stand in for.
func (r *reader) found(effect reason.Reason) { r.foundIn(effect, value.Elsewhere, calling) }

func (r *reader) foundIn(effect reason.Reason, part value.World, when phase) {
	if r.world |= when.allows(part); effect != reason.None {
		r.effect = cmp.Or(r.effect, effect)
		r.add(step{})
	}
}

// uses notes the effect of a standard function or variable.
func (r *reader) uses(path, name string, when phase) {
	r.traits |= library.TraitsOf(path, name)
	effect := cmp.Or(library.Effect(path, name), library.Risk(path, name))
	r.foundIn(effect, facilities.All.PartOf(effect), when)
}

func (r *reader) function(t *task) {
	if t.owner != nil && r.prog.IsStandard(t.owner) {
		r.standard(t.owner.Path(), load.NameOf(t.fn), t.when)
		return
	}
	if isApart(r.prog, t.fn) {
		return
	}
	blocks := r.prog.Body(t.fn)
	if blocks == nil {
		r.found(reason.Assembly)
	}
	when := t.when.in(r.prog, t.fn)
	for _, block := range blocks {
		for _, instr := range block.Instrs {
			r.instruction(instr, when)
		}
	}
}

func (r *reader) standard(path, name string, when phase) {
	r.uses(path, name, when)
	f, modelled := term.FuncNamed(name)
	r.rounds = library.Approximate.Covers(path, name) || path == "math" && modelled && f.Approximate()
	r.unordered = library.Unordered.Covers(path, name)
}

func (r *reader) instruction(instr ssa.Instruction, when phase) {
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
		r.foundIn(reason.Concurrency, facilities.All.Scheduling(), when)
	case *ssa.Select:
		if slices.ContainsFunc(instr.States, func(state *ssa.SelectState) bool { return state.Dir != types.RecvOnly }) {
			r.foundIn(reason.Concurrency, facilities.All.Scheduling(), when)
		} else if !PollsContext(instr) {
			r.foundIn(reason.Concurrency, facilities.All.Receiving(), when)
		}
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			r.foundIn(reason.Concurrency, facilities.All.Receiving(), when)
		}
	case *ssa.BinOp:
		r.rounds = r.rounds || rounds(instr)
	case *ssa.Range:
		_, isMap := instr.X.Type().Underlying().(*types.Map)
		r.unordered = r.unordered || isMap
	case *ssa.Convert:
		if ShowsAddress(instr) {
			r.found(reason.Address)
		}
	case *ssa.MakeInterface:
		r.add(step{methods: r.methodsOf(instr.X.Type(), later)})
	case *ssa.Call:
		if callee = instr.Call.Value; isLasting(instr) {
			later = underOnce
		}
		if instr.Call.IsInvoke() && instr.Call.Method.Name() == "Local" {
			r.foundIn(reason.TimeZone, facilities.All.PartOf(reason.TimeZone), when)
		}
	case *ssa.MakeClosure:
		if passedToOnce(instr) {
			later = underOnce
		}
	}
	r.operands = instr.Operands(r.operands[:0])
	for _, operand := range r.operands {
		switch operand := (*operand).(type) {
		case *ssa.Function:
			if operand == callee {
				r.names(operand, when)
			} else {
				r.names(operand, later)
			}
		case *ssa.Global:
			r.global(instr, operand, when)
		}
	}
}

func (r *reader) global(instr ssa.Instruction, g *ssa.Global, when phase) {
	if when <= filling && writes(r.prog, instr, g) && !isMemo(r.prog, g) {
		r.found(reason.SharedState)
	}
	switch {
	case isError(g.Type().(*types.Pointer).Elem()):
	case r.prog.IsStandard(g.Pkg.Pkg):
		r.uses(g.Pkg.Pkg.Path(), g.Name(), when)
	case !r.prog.HasSource(g.Pkg.Pkg):
		r.found(reason.Assembly)
	default:
		r.add(step{variable: g, when: when})
	}
}

// methods adds what could be called on a value once it is in an interface,
// and, by the reflection of fmt and its like, on its parts.
func (r *reader) methods(t types.Type, when phase, seen map[types.Type]bool) {
	if seen[t] || types.IsInterface(t) {
		return
	}
	if seen[t] = true; isNarrowed(t) {
		return
	}
	for method := range r.prog.SSA.MethodSets.MethodSet(t).Methods() {
		// Only its own package can call an unexported method, and no standard one
		// calls Time.Local through an interface.
		if obj := method.Obj(); obj.Pkg() == nil || obj.Exported() && obj.Name() != "Local" || !r.prog.IsStandard(obj.Pkg()) {
			r.names(r.prog.Method(method), when)
		}
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if r.prog.IsStandard(named.Obj().Pkg()) {
			return
		}
		r.methods(types.NewPointer(named), when, seen)
	}
	for _, part := range parts(t) {
		r.methods(part, when, seen)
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
	return ok && isLasting(call)
}
