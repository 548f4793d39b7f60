package interp

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
)

var concurrent = refusal(reason.Concurrency)

// expr computes the value of an instruction.
type expr func(*frame) Value

// instruction compiles an instruction, or returns nil if it needs no op.
func (c *compiler) instruction(instr ssa.Instruction) op {
	m := c.m
	switch instr := instr.(type) {
	case *ssa.Phi, *ssa.DebugRef:
		return nil
	case ssa.Value:
		target, compute := c.register(instr), c.steered(instr, c.sizing(instr, c.expression(instr)))
		return func(fr *frame) { fr.regs[target] = compute(fr) }
	case *ssa.Jump:
		return c.edge(0)
	case *ssa.If:
		cond, then, otherwise := c.operand(instr.Cond), c.edge(0), c.edge(1)
		steerable := c.fn.watched && IsCondition(instr)
		return c.folding(instr, func(fr *frame) {
			holds := m.decide(Branch, fr.get(cond))
			if steerable && m.Watcher != nil {
				holds = m.Watcher.Decide(instr, holds)
			}
			if holds {
				then(fr)
			} else {
				otherwise(fr)
			}
		})
	case *ssa.Return:
		if c.fn.defers {
			return c.returningLate(instr)
		}
		return c.returning(instr)
	case *ssa.Store:
		t, address, v := c.typeOf(instr.Val), c.operand(instr.Addr), c.operand(instr.Val)
		return func(fr *frame) { m.store(t, fr.get(address), fr.get(v)) }
	case *ssa.MapUpdate:
		in, key, v := c.operand(instr.Map), c.operand(instr.Key), c.operand(instr.Value)
		return func(fr *frame) { m.assign(fr.get(in), fr.get(key), fr.get(v)) }
	case *ssa.Defer:
		return c.deferring(instr)
	case *ssa.RunDefers:
		return (*frame).runDefers
	case *ssa.Panic:
		x := c.operand(instr.X)
		return func(fr *frame) { m.panicWith(fr.get(x)) }
	}
	return func(*frame) { panic(concurrent) }
}

func (m *Machine) panicWith(v Value) {
	b, ok := v.Ref.(*boxed)
	if !ok {
		m.halt(reason.PanicsWithNil)
	}
	if m.recovered != nil && m.recovered.value.Ref == v.Ref {
		panic(m.recovered)
	}
	panic(&targetPanic{value: v, fault: m.method(b.typ, nil, "RuntimeError") != nil, foreign: m.inLibrary(), position: m.position(), under: m.outermost()})
}

func (c *compiler) returning(instr *ssa.Return) op {
	results := c.operands(instr.Results)
	if len(results) == 1 {
		return func(fr *frame) { fr.pc, fr.result = -1, fr.get(results[0]) }
	}
	return func(fr *frame) {
		if fr.pc = -1; len(results) > 0 {
			fr.result = tupleOf(fr.gather(results)...)
		}
	}
}

// returningLate covers the calls that only the body of a loop over a function
// deferred, for which go/ssa leaves no RunDefers. They may change the results.
func (c *compiler) returningLate(instr *ssa.Return) op {
	plain := c.returning(instr)
	return func(fr *frame) {
		if plain(fr); len(fr.defers) > 0 {
			if fr.runDefers(); fr.fn.recoverAt >= 0 {
				fr.pc = fr.fn.recoverAt
			}
		}
	}
}

func (fr *frame) gather(operands []operand) []Value {
	values := make([]Value, len(operands))
	for i, o := range operands {
		values[i] = fr.get(o)
	}
	return values
}

func (c *compiler) expression(instr ssa.Value) expr {
	m := c.m
	switch instr := instr.(type) {
	case *ssa.BinOp:
		return c.binOp(instr)
	case *ssa.UnOp:
		return c.unOp(instr)
	case *ssa.Call:
		return c.calling(instr)
	case *ssa.Convert:
		return c.convert(instr)
	case *ssa.ChangeType:
		return c.same(instr.X)
	case *ssa.ChangeInterface:
		return c.same(instr.X)
	case *ssa.Extract:
		x := c.operand(instr.Tuple)
		return func(fr *frame) Value { return fr.get(x).result(instr.Index) }
	case *ssa.MakeInterface:
		t, x := c.typeOf(instr.X), c.operand(instr.X)
		return func(fr *frame) Value { return box(t, fr.get(x)) }
	case *ssa.TypeAssert:
		return c.typeAssert(instr)
	case *ssa.MakeClosure:
		fn, env := m.function(instr.Fn.(*ssa.Function)), c.operands(instr.Bindings)
		return func(fr *frame) Value { return Value{Ref: &closure{fn, fr.gather(env)}} }
	case *ssa.MakeMap:
		t := c.typeOf(instr)
		return func(*frame) Value { return Value{Ref: m.newTable(t)} }
	case *ssa.Lookup:
		return c.lookUp(instr)
	case *ssa.Range:
		x := c.operand(instr.X)
		return func(fr *frame) Value { return Value{Ref: &cursor{over: fr.get(x)}} }
	case *ssa.Next:
		x, next := c.operand(instr.Iter), m.nextEntry
		if instr.IsString {
			next = m.nextRune
		}
		return func(fr *frame) Value { return next(fr.get(x).Ref.(*cursor)) }
	case *ssa.Select:
		return c.selecting(instr)
	case *ssa.MakeChan:
		size := c.integer(instr.Size)
		return func(fr *frame) Value { return m.makeChannel(size(fr)) }
	}
	return c.access(instr)
}

// access compiles the instructions that make memory or reach into it.
func (c *compiler) access(instr ssa.Value) expr {
	m := c.m
	switch instr := instr.(type) {
	case *ssa.Alloc:
		size := m.elem(c.typeOf(instr)).size
		return m.allocating(size)
	case *ssa.Field:
		x, f := c.operand(instr.X), c.typeOf(instr.X).fields[instr.Field]
		return func(fr *frame) Value { return m.settle(fr.get(x).part(f)) }
	case *ssa.FieldAddr:
		x, offset := c.operand(instr.X), m.elem(c.typeOf(instr.X)).fields[instr.Field].offset
		return func(fr *frame) Value {
			pointer := m.nonNil(fr.get(x))
			pointer.Bits += uint64(offset)
			return pointer
		}
	case *ssa.Index:
		return c.index(instr.X, instr.Index)
	case *ssa.IndexAddr:
		return c.indexAddr(instr)
	case *ssa.Slice:
		return c.slice(instr)
	case *ssa.MakeSlice:
		elem, length, capacity := m.elem(c.typeOf(instr)), c.integer(instr.Len), c.integer(instr.Cap)
		return func(fr *frame) Value { return m.makeSlice(elem, length(fr), capacity(fr)) }
	case *ssa.SliceToArrayPointer:
		x, count := c.operand(instr.X), m.elem(c.typeOf(instr)).count
		return func(fr *frame) Value { return m.arrayPointer(fr.get(x), count) }
	}
	return c.stop(limit(reason.UnknownInstruction.Of(fmt.Sprintf("%T", instr))))
}

func (c *compiler) unOp(instr *ssa.UnOp) expr {
	switch instr.Op {
	case token.ARROW:
		return c.receiving(instr)
	case token.MUL:
		if load := c.reinterpret(instr); load != nil {
			return load
		}
		m, t, address := c.m, c.typeOf(instr), c.operand(instr.X)
		return func(fr *frame) Value { return m.load(t, fr.get(address)) }
	}
	return c.negation(instr)
}

func (c *compiler) same(v ssa.Value) expr {
	x := c.operand(v)
	return func(fr *frame) Value { return fr.get(x) }
}

func (c *compiler) stop(stop *halt) expr {
	return func(*frame) Value { panic(stop) }
}
