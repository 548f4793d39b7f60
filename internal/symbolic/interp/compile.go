package interp

import (
	"go/constant"
	"go/types"
	"hash/fnv"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// op is a compiled instruction.
type op func(*frame)

// native is a function that the interpreter carries out itself.
type native func(m *Machine, args []Value) Value

// function is an SSA function, compiled on its first call.
type function struct {
	ssa    *ssa.Function
	ready  bool
	native native

	code []op
	// instrs has the source of each op.
	instrs    []ssa.Instruction
	constants []Value
	// register numbers the values. Parameters come first, then free variables.
	register  map[ssa.Value]operand
	registers int
	entryCost int
	// recoverAt is where a recovered call goes on, or -1 to return zeros.
	recoverAt int
	defers    bool
	hash      uint64
	// home and standard say whose source it is in. A wrapper is in nobody's.
	home, standard, wrapper bool
	// watched marks the user's own code, which a Watcher follows.
	watched bool
	// bounded says that its source rests on something that another build could change.
	bounded bool
	spare   []*frame
}

func (m *Machine) function(fn *ssa.Function) *function {
	f := m.functions[fn]
	if f == nil {
		f = &function{ssa: fn}
		m.functions[fn] = f
	}
	return f
}

// HasEntered reports whether any run of the machine has called a function.
func (m *Machine) HasEntered(fn *ssa.Function) bool {
	return m.functions[fn] != nil && m.functions[fn].ready
}

func (m *Machine) prepare(fn *function) {
	owner := load.Owner(fn.ssa)
	fn.wrapper, fn.home = owner == nil, owner == m.home.Types
	fn.standard = owner != nil && m.prog.IsStandard(owner)
	fn.watched = owner != nil && !fn.standard && !load.IsHarness(fn.ssa) && !m.prog.IsInPlayers(fn.ssa.Pos())
	fn.bounded = fn.watched && len(m.prog.BuildBounds(declaration(fn.ssa))) > 0
	if fn.standard {
		if fn.native = m.library(fn.ssa, owner); fn.native != nil && eventOf(fn.ssa) != "" {
			fn.native = noted(eventOf(fn.ssa), fn.native)
		}
	}
	if load.IsHarness(fn.ssa) {
		fn.native = m.playerHelper(fn.ssa)
	}
	if fn.native == nil && m.prog.Body(fn.ssa) == nil {
		fn.native = stopping(refusal(reason.Assembly))
	}
	if fn.native == nil {
		(&compiler{m: m, fn: fn}).compile()
	}
	fn.ready = true
}

func stopping(stop *halt) native {
	return func(*Machine, []Value) Value { panic(stop) }
}

// compiler turns one function's instructions into ops.
type compiler struct {
	m  *Machine
	fn *function
	// starts holds the first op of each block, once all are compiled.
	starts []int
	// current is the instruction being compiled.
	current ssa.Instruction
}

func (c *compiler) compile() {
	fn, source := c.fn, c.fn.ssa
	hash := fnv.New64a()
	hash.Write([]byte(source.String()))
	fn.hash, fn.register = hash.Sum64(), map[ssa.Value]operand{}
	for _, param := range source.Params {
		c.register(param)
	}
	for _, free := range source.FreeVars {
		c.register(free)
	}
	c.starts = make([]int, len(source.Blocks))
	fills := effect.MemoWrites(c.m.prog, source)
	for _, block := range source.Blocks {
		c.starts[block.Index] = len(fn.code)
		for _, c.current = range block.Instrs {
			if run := c.instruction(c.current); slices.Contains(fills, c.current) {
				c.emit(c.m.trusting(run))
			} else if run != nil {
				c.emit(run)
			}
		}
	}
	fn.entryCost, fn.recoverAt = len(source.Blocks[0].Instrs), -1
	if source.Recover != nil {
		fn.defers, fn.recoverAt = true, c.starts[source.Recover.Index]
	}
}

func (c *compiler) emit(run op) {
	c.fn.code, c.fn.instrs = append(c.fn.code, run), append(c.fn.instrs, c.current)
}

func (c *compiler) register(v ssa.Value) operand {
	o, ok := c.fn.register[v]
	if !ok {
		o = operand(c.fn.registers)
		c.fn.register[v] = o
		c.fn.registers++
	}
	return o
}

func (c *compiler) typeOf(v ssa.Value) *rtype { return c.m.typeOf(v.Type()) }

// operand returns where a value is found. For a package variable it first emits
// the op that initialises it.
func (c *compiler) operand(v ssa.Value) operand {
	switch v := v.(type) {
	case nil:
		return c.constant(Value{})
	case *ssa.Const:
		return c.constant(c.m.constantValue(c.typeOf(v), v.Value))
	case *ssa.Function:
		return c.constant(Value{Ref: &closure{fn: c.m.function(v)}})
	case *ssa.Global:
		c.emit(c.m.touch(v))
		return c.constant(Value{Ref: c.m.global(v)})
	}
	return c.register(v)
}

func (c *compiler) operands(values []ssa.Value) []operand {
	operands := make([]operand, len(values))
	for i, v := range values {
		operands[i] = c.operand(v)
	}
	return operands
}

func (c *compiler) constant(v Value) operand {
	c.fn.constants = append(c.fn.constants, v)
	return ^operand(len(c.fn.constants) - 1)
}

func (m *Machine) constantValue(t *rtype, v constant.Value) Value {
	switch {
	case v == nil:
		return Value{}
	case t.kind == kindString && v.Kind() == constant.String:
		return stringValue(constant.StringVal(v))
	case t.kind == kindComplex:
		return complexValue(m.constantValue(t.inner, constant.Real(v)), m.constantValue(t.inner, constant.Imag(v)))
	case t.sort == term.Bool:
		return boolValue(constant.BoolVal(v))
	case t.sort == term.Float32:
		f, _ := constant.Float32Val(v)
		return Value{Bits: t.sort.Round(float64(f) + 0)}
	case t.sort == term.Float64:
		f, _ := constant.Float64Val(v)
		return Value{Bits: t.sort.Round(f + 0)}
	case t.sort.Kind == term.KindInt:
		n, _ := constant.Int64Val(constant.ToInt(v))
		return Value{Bits: uint64(n)}
	}
	n, _ := constant.Uint64Val(constant.ToInt(v))
	return Value{Bits: n}
}

// edge returns the op that passes from the current block to its successor i.
func (c *compiler) edge(i int) op {
	m, from := c.m, c.current.Block()
	to := from.Succs[i]
	var sources, targets []operand
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			sources, targets = append(sources, c.operand(phi.Edges[predecessorIndex(from, i)])), append(targets, c.register(phi))
		}
	}
	start, cost, moved := &c.starts[to.Index], len(to.Instrs), make([]Value, len(sources))
	id, isTurn, stamp := Edge(mix(c.fn.hash, uint64(from.Index))<<1|uint64(i)), c.fn.home && len(from.Succs) > 1, uint32(0)
	return func(fr *frame) {
		if isTurn {
			if m.turn(id); stamp != m.epoch {
				stamp, m.trace.Edges = m.epoch, append(m.trace.Edges, id)
			}
		}
		m.watch(fr.fn, to)
		for i, source := range sources {
			moved[i] = fr.get(source)
		}
		for i, target := range targets {
			fr.regs[target] = moved[i]
		}
		if fr.pc = *start; fr.fn.ssa == m.Func {
			m.trace.Route = mix(m.trace.Route, uint64(fr.pc))
		}
		m.spend(cost)
	}
}

// predecessorIndex returns the place of a block among the predecessors of its
// successor i. Both successors of a block may be the same.
func predecessorIndex(from *ssa.BasicBlock, i int) int {
	skip := i == 1 && from.Succs[0] == from.Succs[1]
	for index, pred := range from.Succs[i].Preds {
		if pred == from {
			if !skip {
				return index
			}
			skip = false
		}
	}
	panic("interp: a block is not among its successor's predecessors")
}

// standIn returns a function of package standin.
func (m *Machine) standIn(name string) *function { return m.function(m.prog.StandIns.Func(name)) }

func (m *Machine) standInType(name string) *rtype { return m.typeOf(m.prog.StandIns.Type(name).Type()) }

func (m *Machine) basicType(kind types.BasicKind) *rtype { return m.typeOf(types.Typ[kind]) }
