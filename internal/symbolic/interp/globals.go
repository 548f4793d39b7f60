package interp

import (
	"cmp"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// initFuel bounds the initialisation of one package.
const initFuel = 20_000_000

var errorType = types.Universe.Lookup("error").Type()

// Program returns the one that the machine runs.
func (m *Machine) Program() *load.Program { return m.prog }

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
		o.unknown = limit(reason.TooMuchMemory)
		return o
	}
	o.cells = make([]Value, t.size)
	if data, ok := m.prog.DataOf(g.Object()); ok && !m.layData(o.cells, t, data, o.lifetime) {
		o.unknown = blame(m.nameOf(g), limit(reason.TooMuchMemory))
	}
	switch path := g.Pkg.Pkg.Path(); {
	case m.prog.HasSource(g.Pkg.Pkg), path == "internal/cpu":
	case types.Identical(t.goType, errorType):
		o.cells[0] = m.foreignError(g)
	case library.Console.Covers(path, g.Name()):
		o.cells[0] = Value{Ref: console}
	case g.String() == "log/slog.DiscardHandler":
		o.cells[0] = box(m.typeOf(types.NewPointer(t.goType)), Value{Ref: console})
	case library.Effect(path, g.Name()) != reason.None:
		o.unknown = refusal(library.Effect(path, g.Name()))
	default:
		o.unknown = limit(reason.UnknownPackage.Of(path))
	}
	return o
}

// foreignError returns the value of an error variable whose package has no source.
func (m *Machine) foreignError(g *ssa.Global) Value {
	message, origin := library.Sentinel(g.Pkg.Pkg.Path(), g.Name())
	if pkg := m.prog.SSA.ImportedPackage(origin); pkg != nil && m.prog.HasSource(pkg.Pkg) {
		m.start(pkg)
		return m.global(pkg.Var(g.Name())).cells[0]
	}
	sentinel := &object{cells: []Value{stringValue(cmp.Or(message, g.String()))}, lifetime: m.lifetimeOf(g.Pkg)}
	return box(m.typeOf(types.NewPointer(m.standInType("Error").goType)), Value{Ref: sentinel})
}

// touch returns the op that comes before each use of a package variable.
func (m *Machine) touch(g *ssa.Global) op {
	variable, _ := g.Object().(*types.Var)
	isError := variable != nil && types.Identical(variable.Type(), errorType)
	sourced := m.prog.HasSource(g.Pkg.Pkg)
	message, _ := library.Sentinel(g.Pkg.Pkg.Path(), g.Name())
	steady := m.constant[variable] || message != "" || sourced && (m.prog.IsStandard(g.Pkg.Pkg) || isError && g.Pkg != m.home.SSA)
	if m.prog.IsEmbedded(variable) {
		m.global(g).unknown = limit(reason.EmbeddedFile)
	}
	if variable != nil && m.prog.IsLinked(variable) {
		m.global(g).unknown = limit(reason.LinkerVariable.Of(m.nameOf(g)))
	}
	mayBeUnordered := !isError && !m.prog.IsStandard(g.Pkg.Pkg) && !m.prog.IsInPlayers(g.Pos())
	assigned := !steady && effect.IsAssigned(m.prog, m.home, g)
	isSetting := m.home.IsOutsideSetting(variable) && !m.elem(m.typeOf(g.Type())).isAggregate() && m.elem(m.typeOf(g.Type())).kind != kindPointer
	isLoaded := variable != nil && m.home.IsLoaded(variable)
	return func(fr *frame) {
		if isLoaded && m.Signature != nil && m.Signature.World != 0 {
			m.halt(reason.LoadedVariable.Of(m.nameOf(g)))
		}
		if isSetting && m.prog.IsInPlayers(fr.fn.ssa.Pos()) {
			m.takeOver(m.global(g))
		}
		if assigned && m.trace.Assigned == "" {
			m.trace.Assigned = m.nameOf(g)
		}
		if sourced && !m.started[g.Pkg] {
			m.start(g.Pkg)
		}
		if mayBeUnordered && m.unordered[g.Pkg] {
			m.trace.UnorderedStart = true
			m.doubt(reason.MapOrder)
		}
		if !steady && !load.Reads(m.Func, g) {
			m.doubt(reason.MutableVariable)
			if m.trace.Unset == "" && m.once == 0 && m.isUnset(g) {
				m.trace.Unset = m.nameOf(g)
			}
		}
		m.trace.Guessed = m.trace.Guessed || !sourced && isError && message == ""
	}
}

// trusting lets an op change a package variable, until the run ends.
func (m *Machine) trusting(change op) op {
	return func(fr *frame) {
		defer func(trusted bool) { m.trusted = trusted }(m.trusted)
		m.trusted = true
		change(fr)
	}
}

// takeOver lets a story set a variable whose first value is not known. It does so before any
// call, and reads that value only to put it back.
func (m *Machine) takeOver(o *object) {
	if unknown := o.unknown; unknown != nil {
		o.unknown, m.undo = nil, append(m.undo, func() { o.unknown = unknown })
	}
}

// nameOf writes a variable as the package under test would.
func (m *Machine) nameOf(g *ssa.Global) string {
	if g.Pkg == m.home.SSA {
		return g.Name()
	}
	return g.Pkg.Pkg.Name() + "." + g.Name()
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
		Call: Call{Func: pkg.Func("init"), Order: m.startOrder}, trace: &Trace{}, fuel: initFuel,
		reachAt: make([]int32, len(m.reachAt)), lifetime: m.lifetimeOf(pkg),
	}
	defer func() { m.run = outer }()
	fn := m.function(m.Func)
	m.prog.Body(fn.ssa)
	fn.home, fn.standard = pkg == m.home.SSA, m.prog.IsStandard(pkg.Pkg)
	(&compiler{m: m, fn: fn}).compile()
	(&initializer{m: m, frame: m.enter(fn), spoilt: map[ssa.Value]*halt{}}).run()
	m.unordered[pkg] = !fn.standard && (m.trace.Unordered || m.trace.UnorderedStart)
	// The code of a large table is many times its size, and never runs again.
	delete(m.functions, fn.ssa)
}
