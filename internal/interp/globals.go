package interp

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/stdlib"
	"github.com/fencepost-go/fencepost/internal/value"
)

// initFuel bounds the initialisation of one package.
const initFuel = 20_000_000

const initialiser = "reads a variable whose initialiser "

var errorType = types.Universe.Lookup("error").Type()

func (m *Machine) lifetimeOf(pkg *ssa.Package) lifetime {
	if m.prog.IsStandard(pkg.Pkg) {
		return ofLibrary
	}
	return ofProgram
}

// global returns the object of a package variable, which may not be initialised yet.
func (m *Machine) global(g *ssa.Global) *object {
	if o := m.globals[g]; o != nil {
		return o
	}
	t := m.elem(m.typeOf(g.Type()))
	o := &object{lifetime: m.lifetimeOf(g.Pkg)}
	m.globals[g] = o
	if t.size > maxCells {
		o.unknown = limit(tooLarge)
		return o
	}
	o.cells = make([]Value, t.size)
	switch path := g.Pkg.Pkg.Path(); {
	case m.prog.HasSource(g.Pkg.Pkg), path == "internal/cpu":
	case types.Identical(t.goType, errorType):
		sentinel := &object{cells: []Value{stringValue(g.String())}, lifetime: o.lifetime}
		o.cells[0] = box(m.typeOf(types.NewPointer(m.standInType("Error").goType)), Value{Ref: sentinel})
	case g.String() == "os.Stdout", g.String() == "os.Stderr":
		o.cells[0] = Value{Ref: console}
	case g.String() == "log/slog.DiscardHandler":
		o.cells[0] = box(m.typeOf(types.NewPointer(t.goType)), Value{Ref: console})
	case stdlib.Effect(path, g.Name()) != "":
		o.unknown = refusal(stdlib.Effect(path, g.Name()))
	default:
		o.unknown = limit(unmodelled(path))
	}
	return o
}

// touch returns the op that comes before each use of a package variable.
func (m *Machine) touch(g *ssa.Global) op {
	variable, _ := g.Object().(*types.Var)
	isError := variable != nil && types.Identical(variable.Type(), errorType)
	sourced := m.prog.HasSource(g.Pkg.Pkg)
	steady := m.constant[variable] || sourced && (m.prog.IsStandard(g.Pkg.Pkg) || isError && g.Pkg != m.home.SSA)
	if m.prog.IsEmbedded(variable) {
		m.global(g).unknown = limit("reads an embedded file")
	}
	return func(*frame) {
		if sourced && !m.started[g.Pkg] {
			m.start(g.Pkg)
		}
		if !steady {
			m.doubt("reads a package variable that could change")
			m.trace.Unset = m.trace.Unset || m.once == 0 && m.isUnset(g)
		}
		m.trace.Guessed = m.trace.Guessed || !sourced && isError
	}
}

// isUnset reports whether a variable is zero, and is not one that is meant to be,
// such as a lock.
func (m *Machine) isUnset(g *ssa.Global) bool {
	t, o := m.elem(m.typeOf(g.Type())), m.global(g)
	if named, ok := t.goType.(*types.Named); o.unknown != nil || ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "sync" {
		return false
	}
	if t.isAggregate() {
		return isZero(t, Value{Ref: o})
	}
	return isZero(t, o.cells[0])
}

// start initialises a package, unless that has begun. The run under way, if any,
// neither pays for it nor records it.
func (m *Machine) start(pkg *ssa.Package) {
	if m.started[pkg] {
		return
	}
	m.started[pkg] = true
	outer := m.run
	m.run = run{
		Call: Call{Func: pkg.Func("init")}, trace: &Trace{}, fuel: initFuel,
		reachAt: make([]int32, len(m.reachAt)), lifetime: m.lifetimeOf(pkg),
	}
	defer func() { m.run = outer }()
	fn := m.function(m.Func)
	m.prog.Body(fn.ssa)
	fn.home, fn.standard = pkg == m.home.SSA, m.prog.IsStandard(pkg.Pkg)
	(&compiler{m: m, fn: fn}).compile()
	(&initializer{m: m, frame: m.enter(fn), spoilt: map[ssa.Value]*halt{}}).run()
	// The code of a large table is many times its size, and never runs again.
	delete(m.functions, fn.ssa)
}

// initializer runs a package's initialiser. What it cannot compute spoils only
// the variables that depend on it.
type initializer struct {
	m     *Machine
	frame *frame
	// spoilt says why each value that is not known is not.
	spoilt map[ssa.Value]*halt
}

func (in *initializer) run() {
	fr := in.frame
	for fr.pc >= 0 {
		at := fr.pc
		instr := fr.fn.instrs[at]
		fr.pc++
		reason := in.spoiltOperand(instr)
		if reason == nil {
			reason = in.try(fr.fn.code[at])
		}
		if reason == nil {
			continue
		}
		if fr.pc = at + 1; !in.spoil(instr, reason) && !in.shortCircuit(at, reason) {
			in.spoilMentioned(fr.fn.ssa, reason, map[*ssa.Function]bool{})
			return
		}
	}
}

func (in *initializer) try(step op) *halt {
	m := in.m
	var p *targetPanic
	if stop := m.attempt(func() { p = m.catch(func() { step(in.frame) }) }); stop != nil {
		m.fuel = max(m.fuel, initFuel/100)
		return &halt{end: value.Stopped, reason: initialiser + strings.TrimPrefix(stop.reason, initialiser), unsteady: stop.unsteady}
	}
	if p != nil {
		return limit(initialiser + "panics")
	}
	return nil
}

func (in *initializer) spoiltOperand(instr ssa.Instruction) *halt {
	if len(in.spoilt) > 0 {
		for _, operand := range instr.Operands(nil) {
			if reason := in.spoilt[*operand]; reason != nil {
				return reason
			}
		}
	}
	return nil
}

// spoil marks what an instruction would have set, and reports whether the
// initialiser can go on without it.
func (in *initializer) spoil(instr ssa.Instruction, reason *halt) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		in.spoilTarget(instr.Addr, reason)
	case *ssa.MapUpdate:
		in.spoilt[instr.Map] = reason
	case *ssa.Call:
		in.spoilt[instr] = reason
		in.spoilMentioned(instr.Call.StaticCallee(), reason, map[*ssa.Function]bool{})
	case ssa.Value:
		in.spoilt[instr] = reason
	default:
		return false
	}
	return true
}

// shortCircuit passes over the rest of an && or || whose left side is not known,
// and reports whether the instruction was that.
func (in *initializer) shortCircuit(at int, reason *halt) bool {
	fr := in.frame
	branch, ok := fr.fn.instrs[at].(*ssa.If)
	if !ok {
		return false
	}
	for i, join := range branch.Block().Succs {
		if join.Comment != "binop.done" {
			continue
		}
		for _, block := range fr.fn.ssa.Blocks {
			for _, instr := range block.Instrs {
				if _, isPhi := instr.(*ssa.Phi); isPhi && block == join || branch.Block().Succs[1-i].Dominates(block) {
					in.spoil(instr, reason)
				}
			}
		}
		fr.pc = slices.IndexFunc(fr.fn.instrs, func(instr ssa.Instruction) bool { return instr.Block() == join })
		return true
	}
	return false
}

func (in *initializer) spoilTarget(address ssa.Value, reason *halt) {
	if g, ok := address.(*ssa.Global); ok {
		in.m.global(g).unknown = reason
	} else if at, ok := in.frame.fn.register[address]; ok {
		if o, ok := in.frame.regs[at].Ref.(*object); ok {
			o.unknown = reason
		}
	}
}

// spoilMentioned marks the variables that a function of the package, or one that
// it calls there, could have set.
func (in *initializer) spoilMentioned(fn *ssa.Function, reason *halt, seen map[*ssa.Function]bool) {
	pkg := in.frame.fn.ssa.Pkg
	if fn == nil || fn.Pkg != pkg || seen[fn] {
		return
	}
	seen[fn] = true
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			for _, operand := range instr.Operands(nil) {
				switch operand := (*operand).(type) {
				case *ssa.Function:
					in.spoilMentioned(operand, reason, seen)
				case *ssa.Global:
					if operand.Pkg == pkg && mayChange(instr) {
						in.m.global(operand).unknown = reason
					}
				}
			}
		}
	}
}

// mayChange reports whether an instruction may do more with a variable than read
// a plain value from it.
func mayChange(instr ssa.Instruction) bool {
	load, ok := instr.(*ssa.UnOp)
	if !ok {
		return true
	}
	_, basic := load.Type().Underlying().(*types.Basic)
	return !basic && !types.Identical(load.Type(), errorType)
}
