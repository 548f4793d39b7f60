package static

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/library"
	"github.com/fencepost-go/fencepost/internal/source/load"
)

// step carries out an instruction that is no phi and does not end a block. It reports whether the
// state then shows all that the instruction could do.
func (e *encoder) step(s *state, instr ssa.Instruction) (isWhole bool) {
	var result *term.Term
	switch instr := instr.(type) {
	case *ssa.DebugRef:
		return true
	case *ssa.Store:
		s.memory = &event{kind: stored, earlier: s.memory, address: e.through(s, instr.Addr), value: e.value(s, instr.Val)}
		return true
	case *ssa.Alloc:
		result = e.NewVar(handle)
		e.places[result] = place{isPrivate: e.staysPut(instr, map[ssa.Value]bool{})}
	case *ssa.BinOp:
		result, isWhole = e.binary(s, instr)
	case *ssa.UnOp:
		result, isWhole = e.unary(s, instr)
	case *ssa.Call:
		result, isWhole = e.call(s, instr)
	case *ssa.Convert:
		to, isInteger := e.integer(instr.Type())
		if _, fromInteger := e.integer(instr.X.Type()); isInteger && fromInteger {
			result, isWhole = e.Convert(to, e.value(s, instr.X)), true
		}
	case *ssa.ChangeType:
		if !isTypeParam(instr.Type()) && !isTypeParam(instr.X.Type()) {
			result, isWhole = e.value(s, instr.X), true
		}
	case *ssa.MakeInterface:
		result, isWhole = e.apply(application{name: "interface", of: instr.X.Type(), sort: handle}, e.value(s, instr.X)), true
	case *ssa.Extract:
		result, isWhole = e.part(e.value(s, instr.Tuple), e.position(instr.Index), e.sortOf(instr.Type())), true
		if call, ok := instr.Tuple.(*ssa.Call); ok && instr.Index == 0 {
			e.bound(result, call)
		}
	case *ssa.Field:
		result, isWhole = e.part(e.value(s, instr.X), e.position(instr.Field), e.sortOf(instr.Type())), true
	case *ssa.FieldAddr:
		result, isWhole = e.within(e.through(s, instr.X), e.position(instr.Field)), true
	case *ssa.Index:
		// A type parameter may stand for a slice, whose elements can change.
		if !isTypeParam(instr.X.Type()) {
			result, isWhole = e.part(e.value(s, instr.X), e.value(s, instr.Index), e.sortOf(instr.Type())), e.indexes(s, instr.X, instr.Index)
		}
	case *ssa.IndexAddr:
		result, isWhole = e.within(e.value(s, instr.X), e.value(s, instr.Index)), e.indexes(s, instr.X, instr.Index)
	case *ssa.Slice:
		result, isWhole = e.slice(s, instr)
	case *ssa.Lookup, *ssa.TypeAssert, *ssa.ChangeInterface, *ssa.MakeClosure, *ssa.MakeMap, *ssa.MakeSlice, *ssa.Range, *ssa.Next:
	default:
		e.forget(s, nil)
	}
	if v, ok := instr.(ssa.Value); ok {
		if result == nil {
			result = e.NewVar(e.sortOf(v.Type()))
		}
		s.values[v] = result
	}
	return isWhole
}

var operations = map[token.Token]term.Op{
	token.ADD: term.Add, token.SUB: term.Sub, token.MUL: term.Mul, token.QUO: term.Div, token.REM: term.Rem,
	token.AND: term.BitAnd, token.AND_NOT: term.BitAnd, token.OR: term.BitOr, token.XOR: term.BitXor, token.SHL: term.Shl, token.SHR: term.Shr,
}

func (e *encoder) binary(s *state, instr *ssa.BinOp) (result *term.Term, isWhole bool) {
	x, y := e.value(s, instr.X), e.value(s, instr.Y)
	op, computes := operations[instr.Op]
	if !computes {
		return e.compare(instr, x, y)
	}
	sort, isInteger := e.integer(instr.Type())
	if _, countsExactly := e.integer(instr.Y.Type()); !isInteger || !countsExactly {
		return nil, false
	}
	switch instr.Op {
	case token.AND_NOT:
		y = e.Unary(term.BitNot, y)
	case token.QUO, token.REM:
		s.need(e.Not(e.Eq(y, e.Int(sort, 0))))
	case token.SHL, token.SHR:
		s.need(e.Binary(term.Le, e.Int(y.Sort, 0), y))
		y = e.Convert(term.Sort{Kind: term.KindUint, Bits: y.Sort.Bits}, y)
	}
	if !y.IsConst() && (op == term.Div || op == term.Rem || op == term.Mul && !x.IsConst()) {
		// The solver would spend long on these, and seldom to any end.
		return e.apply(application{name: instr.Op.String(), sort: sort}, x, y), true
	}
	return e.Binary(op, x, y), true
}

func (e *encoder) compare(instr *ssa.BinOp, x, y *term.Term) (result *term.Term, isWhole bool) {
	site, isSite := e.index.At(instr.Pos())
	if !is(instr.X.Type(), types.IsInteger|types.IsString|types.IsBoolean) && !isNil(instr.X) && !isNil(instr.Y) && (!isSite || !isOrdered(site)) || x.Sort != y.Sort {
		return nil, false
	}
	switch instr.Op {
	case token.EQL:
		return e.Eq(x, y), true
	case token.NEQ:
		return e.Not(e.Eq(x, y)), true
	case token.LSS:
		return e.Binary(term.Lt, x, y), true
	case token.LEQ:
		return e.Binary(term.Le, x, y), true
	case token.GTR:
		return e.Binary(term.Lt, y, x), true
	}
	return e.Binary(term.Le, y, x), true
}

func (e *encoder) unary(s *state, instr *ssa.UnOp) (result *term.Term, isWhole bool) {
	switch _, isInteger := e.integer(instr.Type()); {
	case instr.Op == token.MUL && e.isUnordered(instr):
	case instr.Op == token.MUL:
		return e.load(s.memory, e.through(s, instr.X), e.sortOf(instr.Type())), true
	case instr.Op == token.ARROW:
		e.forget(s, nil)
	case is(instr.Type(), types.IsBoolean):
		return e.Not(e.value(s, instr.X)), true
	case isInteger && instr.Op == token.SUB:
		return e.Unary(term.Neg, e.value(s, instr.X)), true
	case isInteger:
		return e.Unary(term.BitNot, e.value(s, instr.X)), true
	}
	return nil, false
}

func (e *encoder) call(s *state, instr *ssa.Call) (result *term.Term, isWhole bool) {
	args := instr.Call.Args
	var builtin string
	if b, ok := instr.Call.Value.(*ssa.Builtin); ok {
		builtin = b.Name()
	}
	switch {
	case builtin == "len" && hasLength(args[0].Type()):
		return e.length(e.value(s, args[0])), true
	case builtin == "len", builtin == "cap":
		return e.count(), true
	case (builtin == "min" || builtin == "max") && is(instr.Type(), types.IsInteger):
		result = e.value(s, args[0])
		for _, arg := range args[1:] {
			if next := e.value(s, arg); builtin == "min" {
				result = e.Ite(e.Binary(term.Lt, next, result), next, result)
			} else {
				result = e.Ite(e.Binary(term.Lt, result, next), next, result)
			}
		}
		return result, true
	}
	e.forget(s, args)
	result = e.NewVar(e.sortOf(instr.Type()))
	e.bound(result, instr)
	return result, false
}

// bound holds the first result of a call to the range that its library promises.
func (e *encoder) bound(result *term.Term, call *ssa.Call) {
	r, ok := library.RangeOf(load.SymbolOf(call.Call.StaticCallee()))
	if ok && result.Sort != handle && result.Sort.IsInteger() {
		wide := e.Convert(term.Int64, result)
		e.axioms = append(e.axioms, e.Binary(term.Le, e.Int(wide.Sort, r.Min), wide), e.Binary(term.Le, wide, e.Int(wide.Sort, r.Max)))
	}
}

func hasLength(t types.Type) bool {
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice || is(t, types.IsString)
}

// indexes notes that an index must be in range, and reports whether it could.
func (e *encoder) indexes(s *state, x, index ssa.Value) bool {
	if _, isExact := e.integer(index.Type()); !isExact || !hasLength(x.Type()) {
		return false
	}
	at, length := e.Convert(term.Int64, e.value(s, index)), e.Convert(term.Int64, e.length(e.value(s, x)))
	s.need(e.Binary(term.Le, e.Int(at.Sort, 0), at), e.Binary(term.Lt, at, length))
	return true
}

// slice follows only those of strings, which have no capacity.
func (e *encoder) slice(s *state, instr *ssa.Slice) (result *term.Term, isWhole bool) {
	if !is(instr.X.Type(), types.IsString) || e.word == anyWord {
		return nil, false
	}
	x := e.value(s, instr.X)
	length := e.Convert(term.Int64, e.length(x))
	ends := [2]*term.Term{e.Int(term.Int64, 0), length}
	for i, end := range []ssa.Value{instr.Low, instr.High} {
		if end == nil {
			continue
		} else if _, isExact := e.integer(end.Type()); !isExact {
			return nil, false
		}
		ends[i] = e.Convert(term.Int64, e.value(s, end))
	}
	s.need(e.ascending(ends[0], ends[1], length)...)
	part, size := e.apply(application{name: "slice", sort: handle}, x, ends[0], ends[1]), e.Binary(term.Sub, ends[1], ends[0])
	e.lengths[part] = e.Convert(e.intSort(), size)
	return e.Ite(e.Eq(size, length), x, part), true
}
