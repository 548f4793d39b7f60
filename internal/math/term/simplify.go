package term

// commutes leaves float arithmetic out, where the order picks a NaN's payload.
func commutes(op Op, s Sort) bool {
	switch op {
	case Eq:
		return true
	case And, Or, Add, Mul, BitAnd, BitOr, BitXor:
		return s.Kind != KindFloat
	}
	return false
}

func isIntegerConversion(t *Term) bool {
	return t.Op == Convert && t.Sort.IsInteger() && t.A.Sort.IsInteger()
}

// simplify returns a simpler term equal to x op y, or nil. At most one operand
// is constant, and it is y where the operation commutes.
func (b *Builder) simplify(op Op, x, y *Term) *Term {
	switch {
	case x.Sort == Bool:
		return b.simplifyLogic(op, x, y)
	case x.Sort.Kind == KindFloat:
		return nil
	case op == Eq || op == Lt || op == Le:
		return b.simplifyComparison(op, x, y)
	case y.IsConst():
		return b.simplifyByConstant(op, x, y)
	case x == y && (op == Sub || op == BitXor):
		return b.Const(x.Sort, 0)
	case x == y && (op == BitAnd || op == BitOr):
		return x
	case op == Sub:
		return b.simplifyDifference(x, y)
	}
	return nil
}

func (b *Builder) simplifyLogic(op Op, x, y *Term) *Term {
	opposite := x.Op == Not && x.A == y || y.Op == Not && y.A == x
	switch {
	case op == Eq && y.IsFalse():
		return b.Not(x)
	case op == Eq && (x == y || opposite):
		return b.Bool(x == y)
	case opposite:
		return b.Bool(op == Or)
	case x == y, y.IsTrue() && op != Or, y.IsFalse() && op == Or:
		return x
	case y.IsConst():
		return y
	}
	return nil
}

// simplifyComparison also gives integer orderings the single form x < y or
// its negation, so that a branch and its opposite share a term.
func (b *Builder) simplifyComparison(op Op, x, y *Term) *Term {
	switch {
	case x == y:
		return b.Bool(op != Lt)
	case op == Le:
		return b.Not(b.Binary(Lt, y, x))
	case op == Eq && y.IsConst() && x.Op == Add && x.B.IsConst():
		return b.Eq(x.A, b.Binary(Sub, y, x.B))
	}
	s := x.Sort
	lowX, highX := Bounds(x)
	lowY, highY := Bounds(y)
	less := func(p, q uint64) bool { return Binary(Lt, s, p, q) == 1 }
	switch {
	case less(highX, lowY):
		return b.Bool(op == Lt)
	case less(highY, lowX), op == Lt && highY == lowX:
		return b.Bool(false)
	}
	return nil
}

// Bounds returns a range that holds every value of an integer term, judged
// from its root alone.
func Bounds(t *Term) (low, high uint64) {
	switch {
	case t.IsConst():
		return t.Value, t.Value
	case isIntegerConversion(t) && t.Sort.Holds(t.A.Sort):
		return Bounds(t.A)
	case t.Op == BitAnd && t.B.IsConst() && int64(t.B.Value) >= 0:
		return 0, t.B.Value
	case t.Op == Shr && t.B.IsConst():
		return Binary(Shr, t.Sort, t.Sort.Min(), t.B.Value), Binary(Shr, t.Sort, t.Sort.Max(), t.B.Value)
	case t.Op == Rem && t.Sort.Kind == KindUint && t.B.IsConst() && t.B.Value != 0:
		return 0, t.B.Value - 1
	}
	return t.Sort.Min(), t.Sort.Max()
}

func (b *Builder) simplifyByConstant(op Op, x, y *Term) *Term {
	switch {
	case op == Sub:
		return b.Binary(Add, x, b.Unary(Neg, y))
	case y.Value == 0 && (op == Mul || op == BitAnd):
		return y
	case y.Value == 0 && op != Div,
		y.Value == 1 && (op == Mul || op == Div),
		y.Value == x.Sort.Wrap(^uint64(0)) && op == BitAnd:
		return x
	case x.Op == op && x.B.IsConst() && commutes(op, x.Sort):
		return b.Binary(op, x.A, b.Binary(op, x.B, y))
	}
	return nil
}

// simplifyDifference cancels a shared base, as in len(s) - (len(s) - 1).
func (b *Builder) simplifyDifference(x, y *Term) *Term {
	baseX, offsetX := splitOffset(x)
	baseY, offsetY := splitOffset(y)
	if baseX == baseY {
		return b.Const(x.Sort, x.Sort.Wrap(offsetX-offsetY))
	}
	return nil
}

func splitOffset(t *Term) (base *Term, offset uint64) {
	if t.Op == Add && t.B.IsConst() {
		return t.A, t.B.Value
	}
	return t, 0
}
