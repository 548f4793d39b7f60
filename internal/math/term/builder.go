package term

import "encoding/binary"

// Builder makes and owns terms. It is not safe for concurrent use; each target
// has its own, which keeps term IDs, and so every search, reproducible.
type Builder struct {
	store
	tables map[string]*Table
	vars   []*Term
	// visited holds, by ID, the last of the walks to come to each term.
	visited []uint32
	walks   uint32
	found   []*Term
}

// NewBuilder returns a builder with no variables.
func NewBuilder() *Builder {
	return &Builder{tables: map[string]*Table{}}
}

// Len returns a number greater than every term's ID.
func (b *Builder) Len() int { return int(b.count) + 1 }

// Vars returns every variable, by index.
func (b *Builder) Vars() []*Term { return b.vars }

// VarsIn is the function Vars, made quick for the builder's own terms. The next call overwrites its result.
func (b *Builder) VarsIn(terms []*Term) []*Term {
	b.walks++
	b.visited = append(b.visited, make([]uint32, b.Len()-len(b.visited))...)
	b.found = appendVars(b.found[:0], terms, func(t *Term) (isNew bool) {
		isNew, b.visited[t.ID] = b.visited[t.ID] != b.walks, b.walks
		return isNew
	})
	return b.found
}

// NewVar returns a fresh variable, with the next index.
func (b *Builder) NewVar(s Sort) *Term {
	v := b.intern(Term{Op: Var, Sort: s, Value: uint64(len(b.vars))})
	b.vars = append(b.vars, v)
	return v
}

// Const returns the constant with a canonical value.
func (b *Builder) Const(s Sort, v uint64) *Term {
	return b.intern(Term{Op: Const, Sort: s, Value: v})
}

// Int returns an integer constant, wrapped to the sort.
func (b *Builder) Int(s Sort, v int64) *Term { return b.Const(s, s.Wrap(uint64(v))) }

// Float returns a float constant, rounded to the sort.
func (b *Builder) Float(s Sort, v float64) *Term { return b.Const(s, s.Round(v)) }

// Bool returns a boolean constant.
func (b *Builder) Bool(v bool) *Term { return b.Const(Bool, Truth(v)) }

// Not returns !x.
func (b *Builder) Not(x *Term) *Term { return b.Unary(Not, x) }

// And returns x && y.
func (b *Builder) And(x, y *Term) *Term { return b.Binary(And, x, y) }

// Or returns x || y.
func (b *Builder) Or(x, y *Term) *Term { return b.Binary(Or, x, y) }

// Eq returns x == y.
func (b *Builder) Eq(x, y *Term) *Term { return b.Binary(Eq, x, y) }

// Unary returns Not, Neg or BitNot of x.
func (b *Builder) Unary(op Op, x *Term) *Term {
	if x.Op == op {
		return x.A
	}
	return b.fold(Term{Op: op, Sort: x.Sort, A: x})
}

// Binary returns a two-operand operation on x and y.
func (b *Builder) Binary(op Op, x, y *Term) *Term {
	if op != Shl && op != Shr && x.Sort != y.Sort {
		panic("term: operands of sorts " + x.Sort.String() + " and " + y.Sort.String())
	}
	if commutes(op, x.Sort) && !y.IsConst() && (x.IsConst() || x.ID > y.ID) {
		x, y = y, x
	}
	if !x.IsConst() || !y.IsConst() {
		if simpler := b.simplify(op, x, y); simpler != nil {
			return simpler
		}
	}
	s := x.Sort
	if op == Eq || op == Lt || op == Le {
		s = Bool
	}
	return b.fold(Term{Op: op, Sort: s, A: x, B: y})
}

// Ite returns x where cond holds, and y elsewhere.
func (b *Builder) Ite(cond, x, y *Term) *Term {
	switch {
	case cond.IsTrue() || x == y:
		return x
	case cond.IsFalse():
		return y
	case x.Sort == Bool:
		return b.Or(b.And(cond, x), b.And(b.Not(cond), y))
	}
	return b.intern(Term{Op: Ite, Sort: x.Sort, A: cond, B: x, C: y})
}

// Convert returns x converted to another numeric sort.
func (b *Builder) Convert(to Sort, x *Term) *Term {
	if x.Sort == to {
		return x
	}
	if to.IsInteger() && isIntegerConversion(x) && (x.Sort.Holds(x.A.Sort) || to.Bits <= x.Sort.Bits) {
		return b.Convert(to, x.A)
	}
	return b.fold(Term{Op: Convert, Sort: to, A: x})
}

// Bitcast returns the encoding of a float, or the float that x encodes.
func (b *Builder) Bitcast(x *Term) *Term {
	to := Sort{KindFloat, x.Sort.Bits}
	if x.Sort.Kind == KindFloat {
		to.Kind = KindUint
	}
	// Only at 64 bits: widening a float32 quiets a signalling NaN.
	if x.Op == Bitcast && to.Bits == 64 {
		return x.A
	}
	return b.fold(Term{Op: Bitcast, Sort: to, A: x})
}

// Select returns values[index], where the values have sort s.
func (b *Builder) Select(s Sort, values []uint64, index *Term) *Term {
	content := make([]byte, 0, 2*len(values))
	for _, v := range values {
		content = binary.AppendUvarint(content, v)
	}
	table := b.tables[string(content)]
	if table == nil {
		table = &Table{Values: append([]uint64(nil), values...)}
		b.tables[string(content)] = table
	}
	return b.fold(Term{Op: Select, Sort: s, A: index, Table: table})
}

// Apply returns f(x), with a nil y, or f(x, y).
func (b *Builder) Apply(f Func, x, y *Term) *Term {
	if f == Abs && x.Op == Apply && Func(x.Value) == Abs {
		return x
	}
	return b.fold(Term{Op: Apply, Sort: Float64, A: x, B: y, Value: uint64(f)})
}

// Identical returns whether x and y cannot be told apart: unlike Eq, it holds
// between NaNs and not between zeros of opposite sign.
func (b *Builder) Identical(x, y *Term) *Term {
	if x == y {
		return b.Bool(true)
	}
	if x.Sort.Kind != KindFloat {
		return b.Eq(x, y)
	}
	sameBits := b.Eq(b.Bitcast(b.Convert(Float64, x)), b.Bitcast(b.Convert(Float64, y)))
	return b.Or(sameBits, b.And(b.Not(b.Eq(x, x)), b.Not(b.Eq(y, y))))
}

// fold interns t, or its value where its operands are constants.
func (b *Builder) fold(t Term) *Term {
	if !t.A.IsConst() || t.B != nil && !t.B.IsConst() {
		return b.intern(t)
	}
	var second uint64
	if t.B != nil {
		second = t.B.Value
	}
	return b.Const(t.Sort, Step(&t, t.A.Value, second, 0))
}
